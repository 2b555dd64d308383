package dashboard

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"
)

//go:generate go run ./web/bundle

//go:embed openapi.yaml web/static
var files embed.FS

const (
	defaultAddress = "127.0.0.1:8080"
	bodyLimit      = 64 << 10
	// These durations are wall time.
	requestTimeout    = 20 * time.Second
	connectionTimeout = time.Minute
)

// Listen starts the HTTP server, which runs until the node closes. The node must be on a live runtime.
// It returns the bound address, and a link to the page that includes the token if there is one.
func (d *Dashboard) Listen() (address, link string, err error) {
	var config net.ListenConfig
	listener, err := config.Listen(d.ctx, "tcp", cmp.Or(d.startupParams.Listen, defaultAddress))
	if d.startupParams.Listen == "" && errors.Is(err, syscall.EADDRINUSE) {
		listener, err = config.Listen(d.ctx, "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return "", "", fmt.Errorf("cannot serve the page: %w; choose another address with --listen", err)
	}
	g, err := d.newGuard(listener.Addr().(*net.TCPAddr))
	if err != nil {
		return "", "", errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler:           g.protect(d.routes()),
		BaseContext:       func(net.Listener) context.Context { return d.ctx },
		ReadHeaderTimeout: requestTimeout,
		ReadTimeout:       connectionTimeout,
		WriteTimeout:      connectionTimeout,
		MaxHeaderBytes:    bodyLimit,
	}
	// The server closes with the node, so the address is free again by the time the runtime has closed.
	d.node.Post(func() { d.node.OnClose(func() { _ = server.Close() }) })
	go func() { _ = server.Serve(listener) }() // Serve returns only after Close.
	go d.runWallClockLoop()
	go d.desk.KeepChecking(d.ctx)
	host, _, _ := net.SplitHostPort(cmp.Or(d.startupParams.Listen, defaultAddress))
	return net.JoinHostPort(host, strconv.Itoa(g.listener.Port)), g.link(), nil
}

// handler writes a response, or returns the error to respond with.
type handler func(http.ResponseWriter, *http.Request) error

// api returns the routes that openapi.yaml describes.
func (d *Dashboard) api() map[string]handler {
	return map[string]handler{
		"GET /api/state":       d.serveState,
		"GET /api/live":        websocketHandler(d.serveViewer),
		"GET /api/drive":       websocketHandler(d.serveTeleop),
		"GET /api/video":       d.serveFrame,
		"GET /api/history.csv": d.serveHistory,

		"POST /api/mission":        jsonHandler(d, d.startMission),
		"POST /api/mission/pause":  jsonHandler(d, d.holdMission),
		"POST /api/mission/resume": jsonHandler(d, d.holdMission),
		"POST /api/mission/stop":   jsonHandler(d, d.controlMission),
		"POST /api/go":             jsonHandler(d, d.goTo),
		"PUT /api/emergency-stop":  jsonHandler(d, d.setEmergencyStop),
		"DELETE /api/notices/{id}": jsonHandler(d, d.dismissNotice),

		"POST /api/floors":           jsonHandler(d, d.editFloors),
		"POST /api/rooms":            jsonHandler(d, d.editRooms),
		"POST /api/zones":            jsonHandler(d, d.addZone),
		"DELETE /api/zones":          jsonHandler(d, d.removeZone),
		"PATCH /api/zones":           jsonHandler(d, d.renameZone),
		"POST /api/hazards":          jsonHandler(d, d.editHazards),
		"DELETE /api/hazards":        jsonHandler(d, d.forgetHazards),
		"PUT /api/schedules/{id}":    jsonHandler(d, d.putSchedule),
		"DELETE /api/schedules/{id}": jsonHandler(d, d.removeSchedule),

		"POST /api/orders":         jsonHandler(d, d.deliver),
		"POST /api/orders/cancel":  jsonHandler(d, d.closeDeliveryOrder),
		"POST /api/orders/confirm": jsonHandler(d, d.closeDeliveryOrder),
		"POST /api/orders/load":    jsonHandler(d, d.closeDeliveryOrder),
		"POST /api/orders/unload":  jsonHandler(d, d.closeDeliveryOrder),
		"POST /api/orders/collect": jsonHandler(d, d.collectDeliveryOrder),
		"PUT /api/settings/{name}": jsonHandler(d, d.changeSetting),

		"POST /api/commission/maps":        d.takeMap,
		"PUT /api/commission/draft":        d.putDraft,
		"POST /api/commission/save":        d.saveBuilding,
		"GET /api/commission/building.zip": d.serveBuilding,

		"POST /api/simulation/boxes":               jsonHandler(d, d.dropBox),
		"DELETE /api/simulation/boxes":             jsonHandler(d, d.clearBoxes),
		"PUT /api/simulation/plan":                 d.uploadPlan,
		"POST /api/simulation/drawing":             d.importDrawing,
		"POST /api/simulation/comparison":          jsonHandler(d, d.compare),
		"DELETE /api/simulation/comparison":        jsonHandler(d, d.cancelComparison),
		"GET /api/simulation/comparison/{picture}": d.servePicture,
	}
}

func (d *Dashboard) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range d.api() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				writeError(w, err)
			}
		})
	}
	static, _ := fs.Sub(files, "web/static") // The folder is embedded.
	mux.Handle("GET /", http.FileServerFS(static))
	mux.HandleFunc("GET /api/openapi.yaml", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "openapi.yaml")
	})
	return mux
}
