package run

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/groundtruth/record"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
	"github.com/wend-robotics/wend/stack"
)

// Recorder collects what a report needs: the simulator's ground truth, and what the robot publishes.
type Recorder struct {
	*stack.Stack
	seed      uint64
	history   *record.Keeper // the ground truth of earlier runs in the state folder
	requested request

	// The robot has published these. Positions are in the map frame.
	floors   wend_msgs.Storeys
	robotMap grid.Occupancy
	mask     grid.Occupancy // of keep-out cells
	status   wend_msgs.MissionStatus
	// endedDocked is the truth at the mission's end. The run goes on for up to a second, in which the dock may lose its power.
	endedDocked bool
	control     wend_msgs.Control
	job         string // the latest job that is scored; docking is not
	order       wend_msgs.CleaningOrder
	zones       []wend_msgs.Zone
	// zoneHistory has each outline that a zone has had, oldest first.
	zoneHistory []wend_msgs.Zone
	rooms       rooms.Plan
	hazards     hazard.List
	warnings    warningLog
	log         nodeLog

	missedRounds spans

	round      wend_msgs.DeliveryStatus
	ordersSent int
	orders     *orderLog
	isDay      bool
	// earlierRecharges counts those of the rounds before this one.
	earlierRecharges uint16

	// In a fleet, every recorder has the lead, which alone has the crew and the name of the dispatcher.
	lead       *Recorder
	crew       []*Recorder
	dispatcher string
	givingWay  spans

	trip *tripLog // nil unless the job is [Navigate]

	// These measure the localization error.
	frames          *tf.Buffer
	odomFrame       string
	lost            bool
	squaredErrorSum float64 // m²
	poseSamples     float64

	// These detect a stalled mission. Any change in progress counts.
	progress     float32
	progressTime float64 // s, simulated

	// If set, these override the outcome and the message that the mission reports.
	outcome, message string
}

// NewRecorder returns a recorder for a stack that includes a simulator.
func NewRecorder(s *stack.Stack, seed uint64) *Recorder {
	r := &Recorder{Stack: s, seed: seed, job: wend_msgs.RunMissionGoalExplore, orders: &orderLog{}}
	r.history = cmp.Or(s.Record, &record.Keeper{Record: &record.Record{}})
	r.onFloors(&wend_msgs.Storeys{Shown: r.history.Floor})
	return r
}

// Listen subscribes to the robot's topics on n, which must be in the robot's namespace.
// On a live runtime n must be the simulator's node, because the callbacks read the ground truth.
func (r *Recorder) Listen(n *ros.Node) {
	r.frames = tf.Listen(n, nil)
	ros.Subscribe(n, "odom", ros.SensorQoS(), func(m *nav_msgs.Odometry) { r.odomFrame = m.Header.FrameID })
	ros.Subscribe(n, "localized", ros.LatchedQoS(), func(m *std_msgs.Bool) { r.lost = !m.Data })
	ros.Subscribe(n, "diagnostics", ros.QoS{Depth: 100}, r.warnings.onDiagnostics)
	ros.Subscribe(n, "control", ros.LatchedQoS(), func(m *wend_msgs.Control) { r.control = *m })
	if r.lead == nil || r.lead == r {
		r.log.listen(n)
	}
	n.Every(200*time.Millisecond, r.samplePoseError)
	if r.Site != nil {
		ros.Subscribe(n, "delivery_status", ros.LatchedQoS(), r.onDeliveryStatus)
		return
	}
	ros.Subscribe(n, "map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { r.robotMap, _ = convert.Grid(m) })
	ros.Subscribe(n, "floors", ros.LatchedQoS(), r.onFloors)
	ros.Subscribe(n, "mission_status", ros.LatchedQoS(), r.onMissionStatus)
	ros.Subscribe(n, "hazards", ros.LatchedQoS(), func(m *wend_msgs.Hazards) { r.hazards = convert.Hazards(m) })
	ros.Subscribe(n, "keepout_mask", ros.LatchedQoS(), r.onKeepOutMask)
	ros.Subscribe(n, "missed_round", ros.LatchedQoS(), func(m *std_msgs.Bool) { r.missedRounds.set(m.Data, r.Truth.State().Time) })
	ros.Subscribe(n, "zones", ros.LatchedQoS(), r.onZones)
	ros.Subscribe(n, "rooms", ros.LatchedQoS(), func(m *wend_msgs.Rooms) {
		r.rooms = convert.Rooms(m)
		if !hasRooms(r.requested.rooms, r.order.Rooms) {
			r.requested.rooms = r.rooms
		}
	})
}

// samplePoseError counts only the time in which the robot is localized and off the dock.
func (r *Recorder) samplePoseError() {
	offset, localized := r.PoseError()
	if localized && !r.Truth.State().Docked {
		r.squaredErrorSum += offset.Dot(offset.Point)
		r.poseSamples++
	}
}

func (r *Recorder) onKeepOutMask(m *nav_msgs.OccupancyGrid) {
	if mask, ok := convert.Grid(m); ok {
		r.mask = mask
	}
}

func (r *Recorder) onZones(m *wend_msgs.Zones) {
	for _, z := range m.Zones {
		if !containsZone(r.zones, z) {
			r.zoneHistory = append(r.zoneHistory, z)
		}
	}
	r.zones = m.Zones
}

func (r *Recorder) onMissionStatus(m *wend_msgs.MissionStatus) {
	if m.Outcome != r.status.Outcome {
		r.endedDocked = m.Outcome != "" && r.Truth.State().Docked
	}
	active := m.Job != "" && m.Outcome == ""
	wasIdle := r.status.Job == "" || r.status.Outcome != ""
	begins := active && (wasIdle || !sameArea(m.Order, r.order))
	r.status = *m
	given := r.requested.goal
	switch {
	case m.Job == wend_msgs.RunMissionGoalDock:
	case given != nil:
		// The mission only fills in what the order left open.
		r.order.Strategy = cmp.Or(given.Order.Strategy, m.Order.Strategy)
		r.order.Mode = cmp.Or(given.Order.Mode, m.Order.Mode)
	default:
		r.job = cmp.Or(m.Job, r.job)
		r.order = m.Order
		if begins {
			r.requested.rooms = r.rooms
		}
	}
}

// Mission is a RunMission goal, with the zones to add before it starts. Positions are in the world frame.
type Mission struct {
	wend_msgs.RunMissionGoal
	Zones []wend_msgs.Zone
	// Goal is that of the job [Navigate], which has no order and no zones.
	Goal Goal
}

// Send adds the mission's zones and then sends its goal. The node must be the one given to [Recorder.Listen].
func (r *Recorder) Send(n *ros.Node, m Mission) {
	if m.Job == Navigate {
		r.sendGoal(n, m.Goal)
		return
	}
	editZones := ros.NewClient(n, "rooms/edit_zones", wend_msgs.EditZones)
	missions := ros.NewActionClient(n, "run_mission", wend_msgs.RunMission)
	zoneErr := r.checkZones(m.Zones)
	r.expect(m)
	n.Spawn(func(t *ros.Task) {
		if err := cmp.Or(r.checkFree(), zoneErr); err != nil {
			r.refuse(err.Error())
			return
		}
		if m.namesPlaces() && r.awaitFloor(t, missions) != nil {
			return
		}
		m := r.expect(m) // The frame is that of the floor which the robot has found.
		r.requested.zones = append(r.requested.zones, m.Zones...)
		if len(m.Zones) > 0 {
			response, err := ros.Await(t, editZones.Call(&wend_msgs.EditZonesRequest{Add: m.Zones}))
			if err != nil {
				return
			}
			if !response.Success {
				r.refuse(response.Message)
				return
			}
		}
		missions.Send(&m.RunMissionGoal, nil)
	})
}

// expect notes what the robot is to be scored for, and returns the mission in the map frame.
func (r *Recorder) expect(m Mission) Mission {
	worldToMap := r.Truth.MapOrigin.Inverse()
	m.Zones = reframe.Zones(m.Zones, worldToMap)
	m.Order = reframe.Order(m.Order, worldToMap)
	if m.Job == wend_msgs.RunMissionGoalClean || m.Job == wend_msgs.RunMissionGoalExplore {
		r.job, r.order = m.Job, m.Order
		r.requested.goal = &m.RunMissionGoal
		r.requested.rooms = r.rooms
	}
	return m
}

// PoseError returns the robot's estimated pose relative to its true pose.
// Localized is false while the robot has no estimate, reports that it is lost, or is in a lift.
func (r *Recorder) PoseError() (offset geom.Pose, localized bool) {
	transform, _, err := r.frames.Latest(convert.MapFrame, r.odomFrame)
	odomInMap := geom.NewPose(transform.Translation.X, transform.Translation.Y, convert.Yaw(transform.Rotation))
	odometry, _ := r.Truth.Odometry()
	estimate := r.Truth.MapOrigin.Compose(odomInMap.Compose(odometry))
	localized = err == nil && !r.lost && !r.Truth.InLift()
	return r.Truth.State().Pose.To(estimate), localized
}

// Result scores the run so far. The nodes must have closed.
func (r *Recorder) Result(wall time.Duration) *Result {
	if r.outcome != "" {
		return r.evaluate(r.outcome, r.message, wall)
	}
	if r.status.Outcome == "" {
		return r.evaluate(outcomeInterrupted, "stopped before the end", wall)
	}
	return r.evaluate(r.status.Outcome, r.spotsInWorldFrame(r.status.Message), wall)
}

// spotsInWorldFrame converts the coordinates of a refused spot in a message from the map frame
// to the world frame, in which the user gave them.
func (r *Recorder) spotsInWorldFrame(message string) string {
	const form = "spot at %.4g, %.4g "
	for _, spot := range r.order.Spots {
		given := r.Truth.MapOrigin.Global(convert.Point(spot))
		message = strings.Replace(message, fmt.Sprintf(form, spot.X, spot.Y), fmt.Sprintf(form, given.X, given.Y), 1)
	}
	return message
}
