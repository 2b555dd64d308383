package dashboard

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const planLimitMB = 8

func (d *Dashboard) uploadPlan(w http.ResponseWriter, r *http.Request) error {
	resolution, err := strconv.ParseFloat(cmp.Or(r.URL.Query().Get("resolution"), "0.05"), 64)
	if err != nil || !(resolution > 0) {
		return errors.New("resolution: give the side of a pixel in metres, such as 0.05")
	}
	picture, err := readBody(w, r, planLimitMB<<20)
	if err != nil {
		return err
	}
	d.uploading.RLock()
	defer d.uploading.RUnlock()
	err = d.respondFromTask(w, r, func(t *ros.Task) error {
		return d.plans.call(d, t, &wend_msgs.LoadPlanRequest{Picture: picture, Resolution: resolution})
	})
	if err == nil {
		_ = http.NewResponseController(w).Flush() // An error means that the client has disconnected.
	}
	return err
}

// AfterUploads calls restart once each upload of a floor plan has been answered, so that closing the node cuts off no answer.
// It waits, so no node may call it.
func (d *Dashboard) AfterUploads(restart func()) {
	d.uploading.Lock()
	defer d.uploading.Unlock()
	restart()
}

type drawingRequest struct {
	Picture    []byte `json:"picture"`
	Resolution number `json:"resolution"`
	Strokes    []struct {
		Points []point `json:"points"`
		Radius number  `json:"radius"`
		Wall   bool    `json:"wall"`
	} `json:"strokes"`
	Load bool `json:"load"`
}

func (d *Dashboard) importDrawing(w http.ResponseWriter, r *http.Request) error {
	// Base64 takes a third more, and the rest is for the strokes.
	body, err := readJSON[drawingRequest](w, r, planLimitMB<<20*3/2)
	if err != nil {
		return err
	}
	request := &wend_msgs.ImportPlanRequest{Picture: body.Picture, Resolution: float64(body.Resolution), Load: body.Load}
	for _, s := range body.Strokes {
		stroke := wend_msgs.Stroke{Points: mapSlice(s.Points, point.msg), Radius: float64(s.Radius), Wall: s.Wall}
		request.Strokes = append(request.Strokes, stroke)
	}
	d.uploading.RLock()
	defer d.uploading.RUnlock()
	var reading *wend_msgs.ImportPlanResponse
	err = d.inTask(r.Context(), func(t *ros.Task) (err error) {
		reading, err = d.drawings.ask(d, t, request)
		return err
	})
	if err != nil {
		return err
	}
	text, err := json.Marshal(object{"summary": reading.Message, "doubts": append([]string{}, reading.Doubts...), "overlay": reading.Overlay})
	if err == nil {
		err = send(w, "application/json", text)
		_ = http.NewResponseController(w).Flush() // An error means that the client has disconnected.
	}
	return err
}
