package homeassistant

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	rcl "github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nodes/homeassistant/internal/broker"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// These are the states of a vacuum in Home Assistant.
const (
	idle      = "idle"
	docked    = "docked"
	cleaning  = "cleaning"
	paused    = "paused"
	returning = "returning"
	inError   = "error"
)

const modeParameter = "mode"

var (
	errStopped   = errors.New("the emergency stop is on; release it on the robot's own page")
	errDriven    = errors.New("somebody is driving by hand; they must hand the robot back first")
	errNoMission = errors.New("the robot's mission node is not running")
)

// robot holds the latest reports of the other nodes.
type robot struct {
	node    *ros.Node
	hold    *sense.Hold
	control wend_msgs.Control
	mission wend_msgs.MissionStatus
	lastRun string
	// mended is true once the robot has been put on its dock after the last run.
	mended bool

	battery    sense.Battery
	tank       *wend_msgs.WaterTank // nil if the robot reports none
	faults     map[string]reportedFault
	floors     wend_msgs.Storeys
	plan       rooms.Plan       // of the floor that the robot is on
	shownRooms *wend_msgs.Rooms // the last message, which is of another floor while the owner browses
	knowsRooms bool

	parameters *ros.Client[*rcl.GetParametersRequest, *rcl.GetParametersResponse]
	mode       string
	askingMode bool
}

type reportedFault struct {
	faults.Fault
	at time.Duration
}

func watchRobot(n *ros.Node) *robot {
	r := &robot{
		node: n, hold: sense.NewHold(n), battery: sense.Battery{Level: math.NaN()}, faults: map[string]reportedFault{},
		parameters: ros.NewClient(n, "mission/get_parameters", rcl.GetParameters),
	}
	ros.Subscribe(n, "control", ros.LatchedQoS(), func(m *wend_msgs.Control) { r.control = *m })
	ros.Subscribe(n, "mission_status", ros.LatchedQoS(), r.onMission)
	ros.Subscribe(n, "water_tank", ros.SensorQoS(), func(m *wend_msgs.WaterTank) { r.tank = m })
	ros.Subscribe(n, "rooms", ros.LatchedQoS(), func(m *wend_msgs.Rooms) {
		r.shownRooms = m
		r.adoptRooms()
	})
	state.OnFloors(n, func(m *wend_msgs.Storeys) {
		r.floors = *m
		n.After(time.Second, r.adoptRooms) // The rooms may have overtaken the end of the browsing.
	})
	sense.OnBattery(n, func(b sense.Battery) {
		putOnDock := b.Charging && !r.battery.Charging && !math.IsNaN(r.battery.Level)
		r.mended = r.mended || putOnDock && !r.running()
		r.battery = b
	})
	faults.Listen(n, r.onFault)
	n.Every(faults.Period, func() {
		maps.DeleteFunc(r.faults, func(_ string, f reportedFault) bool { return n.Now()-f.at > 2*faults.Period })
	})
	return r
}

func (r *robot) onMission(m *wend_msgs.MissionStatus) {
	r.mission = *m
	r.mended = r.mended && !r.running()
	if m.Outcome != "" {
		r.lastRun = strings.TrimSuffix(m.Outcome+": "+m.Message, ": ")
	}
}

// browsing reports whether the map and the rooms are those of a floor that the owner only looks at.
func (r *robot) browsing() bool { return r.floors.State == wend_msgs.StoreysBrowsing }

func (r *robot) asksForFloor() bool { return r.floors.State == wend_msgs.StoreysAsking }

func (r *robot) adoptRooms() {
	if r.shownRooms != nil && !r.browsing() {
		r.plan = convert.Rooms(r.shownRooms)
		r.knowsRooms = true
	}
}

// onFault leaves out the emergency stop, of which the hold knows sooner, and the link's troubles, which are over when it is up.
func (r *robot) onFault(f faults.Fault) {
	const maxFaults = 50
	_, known := r.faults[f.Name]
	if f.Name != faults.EmergencyStop && !strings.HasPrefix(f.Name, broker.TroublePrefix) && (known || len(r.faults) < maxFaults) {
		r.faults[f.Name] = reportedFault{f, r.node.Now()}
	}
}

// askMode reads the mission's parameter, which anybody may have changed.
func (r *robot) askMode() {
	if r.askingMode || !r.parameters.Ready() {
		return
	}
	r.askingMode = true
	r.parameters.Call(&rcl.GetParametersRequest{Names: []string{modeParameter}}).Then(func(response *rcl.GetParametersResponse, err error) {
		r.askingMode = false
		if err == nil && len(response.Values) == 1 {
			r.mode = strings.ToLower(response.Values[0].StringValue)
		}
	})
}

func (r *robot) running() bool {
	return r.mission.State != "" && r.mission.State != wend_msgs.MissionStatusIdle
}

func (r *robot) missionGone() bool { return r.mission.State != "" && !r.parameters.Ready() }

// runFailed reports whether the last run has ended with a fault that nobody has seen to.
func (r *robot) runFailed() bool {
	harmless := []string{
		"", wend_msgs.RunMissionResultDone, wend_msgs.RunMissionResultIncomplete,
		wend_msgs.RunMissionResultCanceled, wend_msgs.RunMissionResultBadOrder,
	}
	return !r.running() && !r.mended && !slices.Contains(harmless, r.mission.Outcome)
}

// checkMayMove returns an error while a person holds the robot, or while nothing tells whether one does.
func (r *robot) checkMayMove() error {
	switch {
	case r.hold.Stopped():
		return errStopped
	case r.hold.DrivenByHand():
		return errDriven
	case r.control.State == "":
		return errNoMission
	}
	return nil
}

// activity returns the vacuum's state, or "" before the mission has reported.
// A robot that moves is not shown in error, whatever a driver says, so that Home Assistant still offers to pause it.
func (r *robot) activity() string {
	doing := r.mission.State
	onDock := doing == wend_msgs.MissionStatusCharging || doing == wend_msgs.MissionStatusRefilling
	moving := r.running() && !onDock && doing != wend_msgs.MissionStatusPaused
	stopping := slices.ContainsFunc(slices.Collect(maps.Values(r.faults)), func(f reportedFault) bool { return f.Stops })
	switch {
	case r.hold.Stopped(), r.missionGone(), r.asksForFloor(), stopping && !moving, r.runFailed() && !r.battery.Charging:
		return inError
	case doing == "":
		return ""
	case doing == wend_msgs.MissionStatusPaused:
		return paused
	case moving && (doing == wend_msgs.MissionStatusReturning || r.mission.Job == wend_msgs.RunMissionGoalDock):
		return returning
	case moving:
		return cleaning
	case onDock, r.battery.Charging:
		return docked
	}
	return idle
}

// status says what the robot does in Wend's own words, which are finer than a vacuum's states.
func (r *robot) status() string {
	switch {
	case r.missionGone():
		return ""
	case r.hold.Stopped():
		return wend_msgs.ControlStopped
	case r.hold.DrivenByHand():
		return wend_msgs.ControlDrivenByHand
	}
	return r.mission.State
}

// problems lists what keeps the robot from working, and what it only warns of.
func (r *robot) problems() (stops, warnings []string) {
	if r.hold.Stopped() {
		stops = append(stops, errStopped.Error())
	}
	if r.asksForFloor() {
		stops = append(stops, r.floors.Message)
	}
	switch {
	case r.missionGone():
		stops = append(stops, errNoMission.Error())
	case r.runFailed():
		stops = append(stops, cmp.Or(r.mission.Message, r.mission.Outcome))
	case r.mission.State == wend_msgs.MissionStatusRefilling:
		stops = append(stops, "the water tank is empty; fill it, and the robot goes on")
	}
	for _, name := range slices.Sorted(maps.Keys(r.faults)) {
		f := r.faults[name]
		message := cmp.Or(f.Message, name)
		if !f.Stops {
			warnings = append(warnings, message)
		} else if !slices.Contains(stops, message) {
			stops = append(stops, message)
		}
	}
	return stops, warnings
}
