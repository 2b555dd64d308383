// Package dashboard is the node that serves the web page and its HTTP API, with a live map, teleop and
// an emergency stop. It knows only the ROS graph, and offers the features whose servers it finds there.
//
// The node's callbacks put the latest message of each topic into a cache, which each viewer reads
// at its own pace. HTTP requests reach the node through [ros.Node.Post].
package dashboard

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/dashboard/internal/commission"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/nodes/internal/wanted"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
)

type stateParams = state.Params

type params struct {
	convert.Frames
	stateParams
	wheels.Topics
	job.ControlParams
	space.Margins
	Listen    string  `param:"listen" doc:"HOST:PORT; empty for port 8080 on loopback, or a free one if that is taken"`
	Hosts     string  `param:"hosts" doc:"more names under which the page is reached, with commas between; any makes a token necessary"`
	TokenFile string  `param:"token_file" doc:"a file with the token; if empty, a token is generated when one is needed"`
	Radius    float64 `param:"radius" range:"0.05 1.5" doc:"m, of the circular footprint; with a polygon, it is that of the circumscribed disc"`
	Footprint string  `param:"footprint" format:"list" doc:"the corners of a polygon in m, as in Nav2: [[x, y], ...]; empty for a disc"`
	Width     float64 `param:"cleaning_width" range:"0.1 1.2" doc:"m, side brushes included"`
	Speed     float64 `param:"manual_speed,live" range:"0.02 1.5" doc:"m/s, the top linear speed in teleop"`
	Turn      float64 `param:"manual_turn,live" range:"0.1 5" doc:"rad/s, the top angular speed in teleop"`
}

// describeBody returns the robot's shape as the page gets it. A disc has no footprint.
func (p params) describeBody() (object, error) {
	body := object{"radius": number(p.Radius), "cleaning_width": number(p.Width)}
	outline, err := drive.Body{Footprint: p.Footprint}.Outline()
	var corners []point
	for _, corner := range outline {
		corners = append(corners, newPoint(corner))
	}
	if corners != nil {
		body["footprint"] = corners
	}
	return body, err
}

// stored is the node's file in the state folder.
type stored struct {
	Token     string     `json:"token,omitempty"`
	Schedules []schedule `json:"schedules"`
}

func (s stored) Check() error {
	if len(s.Schedules) > maxSchedules {
		return errTooManySchedules
	}
	var errs []error
	for _, schedule := range s.Schedules {
		errs = append(errs, schedule.check())
	}
	return errors.Join(errs...)
}

// Dashboard is the running node.
type Dashboard struct {
	node *ros.Node
	ctx  context.Context //nolint:containedctx // It is canceled when the node closes.

	// Any goroutine may use these fields.
	cache         stateCache
	video         video
	teleopTaken   atomic.Bool  // Only one client at a time may drive.
	dustViewers   atomic.Int32 // the number of viewers that show the dust layer
	uploading     sync.RWMutex // Each upload of a floor plan holds a read lock until it is answered.
	desk          *commission.Desk
	startupParams params // a copy that never changes

	// Only the node's callbacks use the remaining fields.
	params
	clients
	file         *state.File[stored]
	stored       stored
	served       map[string]bool    // the services that have a server, and the topics that have a publisher
	requestTopic func(topic string) // asks for a topic that is only published on demand
	control      control
	teleop       teleop
	fleet        *fleet
	notices      notices
	scheduler    scheduler
	comparison   comparison
	requested    requests
	started      startedMission
	removedZones map[string]bool // by [zoneKey]

	// These are the latest reports of the other nodes.
	faults       map[string]reportedFault
	history      []historyEntry
	mission      wend_msgs.MissionStatus
	delivery     wend_msgs.DeliveryStatus
	charging     bool
	floors       wend_msgs.Storeys
	knownMap     grid.Occupancy
	knownDocks   []geom.Pose
	knownRooms   roomList
	knownZones   []wend_msgs.Zone
	knownHazards []wend_msgs.Hazard
}

// Start runs the node. It serves nothing before [Dashboard.Listen].
func Start(n *ros.Node) (*Dashboard, error) {
	d := &Dashboard{
		node:         n,
		params:       params{Frames: convert.DefaultFrames(), Radius: drive.Vacuum().Radius, Width: 0.30, Speed: 0.25, Turn: 1},
		faults:       map[string]reportedFault{},
		notices:      notices{bySubject: map[string]*notice{}},
		removedZones: map[string]bool{},
	}
	d.Margins = space.DefaultMargins()
	if err := n.Declare(&d.params); err != nil {
		return nil, err
	}
	body, err := d.describeBody()
	if err != nil {
		return nil, err
	}
	file, known, err := state.Open[stored](n, d.stateParams, "dashboard")
	if err != nil {
		return nil, err
	}
	d.file = file
	d.startupParams = d.params
	if known != nil {
		d.stored = *known
	}
	ctx, cancel := context.WithCancel(context.Background())
	n.OnClose(cancel)
	d.ctx = ctx
	d.clients = newClients(n, d.Frames)
	d.requestTopic = wanted.Ask(n)
	d.cache.set("body", body)
	if err := d.watchFloors(); err != nil {
		return nil, err
	}
	if err := d.openDraft(); err != nil {
		return nil, err
	}
	d.watchRobot()
	d.watchMap()
	d.watchRooms()
	d.watchZones()
	d.watchHazards()
	d.watchMission()
	d.watchBuilding()
	d.watchCamera()
	d.watchControl()
	d.startTeleop()
	d.showNotices()
	return d, nil
}

// Remembers reports whether the robot has a state folder.
func (d *Dashboard) Remembers() bool { return d.startupParams.Folder != "" }

// runWallClockLoop does the periodic work that must continue while a simulation is paused.
func (d *Dashboard) runWallClockLoop() {
	ticks := time.Tick(wanted.Period)
	for {
		d.node.Post(func() {
			d.refreshGraph()
			d.readSettings()
			d.showFaults()
			d.showControl()
			d.repeatEmergencyStop()
			d.refreshFleet()
			d.startDueSchedules(time.Now())
			if d.video.watched() {
				d.requestTopic(wanted.Camera)
			}
			if d.dustViewers.Load() > 0 {
				d.requestTopic(wanted.Dust)
			}
		})
		select {
		case <-ticks:
		case <-d.ctx.Done():
			return
		}
	}
}

// features maps each feature of the page to the action, service or topic that it needs.
var features = map[string]string{
	"clean":   missionAction + sendGoal,
	"go":      navigateAction + sendGoal,
	"compare": compareAction + sendGoal,
	"rooms":   "rooms/edit",
	"deliver": "delivery/add",
	"boxes":   "simulation/place_boxes",
	"plan":    "lab/load_plan",
	"camera":  wanted.Camera,
	"dust":    wanted.Dust,
}

// refreshGraph reads the ROS graph, and updates the list of available features.
func (d *Dashboard) refreshGraph() {
	d.served = map[string]bool{}
	for _, e := range d.node.Graph() {
		if e.Role == ros.RoleServer || e.Role == ros.RolePublisher {
			d.served[e.Name] = true
		}
	}
	found := []string{}
	for feature, name := range features {
		if d.isServed(name) {
			found = append(found, feature)
		}
	}
	if d.Folder != "" {
		found = append(found, "memory")
	}
	if d.fleet != nil {
		found = append(found, "fleet")
	}
	if d.canCommission() {
		found = append(found, "commission")
	}
	slices.Sort(found)
	d.cache.set("features", found)
}

func (d *Dashboard) isServed(name string) bool { return d.served[d.node.Resolve(name)] }
