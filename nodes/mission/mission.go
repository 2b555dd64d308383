// Package mission is the task executive of a cleaning robot, the role that a behaviour tree has in Nav2. It serves the
// run_mission action: undock, explore, clean, recharge and resume as often as needed, and dock.
package mission

import (
	"maps"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

type mission struct {
	params
	node         *ros.Node
	robot        *job.Robot
	localization *sense.Localization
	explorer     *ros.ActionClient[*wend_msgs.ExploreGoal, *wend_msgs.ExploreResult, *wend_msgs.ExploreFeedback]
	coverage     *ros.ActionClient[*wend_msgs.CoverGoal, *wend_msgs.CoverResult, *wend_msgs.CoverFeedback]
	rooms        *ros.Client[*wend_msgs.EditRoomsRequest, *wend_msgs.EditRoomsResponse]
	forget       func(hazard.List)
	self         *ros.ActionClient[*wend_msgs.RunMissionGoal, *wend_msgs.RunMissionResult, *wend_msgs.RunMissionFeedback]
	statuses     *ros.Publisher[*wend_msgs.MissionStatus]
	memory       *memory
	strategies   map[string]cover.Strategy

	floors wend_msgs.Storeys
	floor  *sense.Map
	plan   rooms.Plan
	zones  *zoneWatch

	battery    wend_msgs.EnergyStatus // battery is zero if the robot reports none.
	hasCharged bool                   // hasCharged is set whenever charge flows, and reset before docking to charge.
	tankEmpty  bool

	control      *job.Control
	heldByPerson bool                       // heldByPerson is true during an emergency stop and driving by hand.
	startingUp   bool                       // startingUp is true until the first run begins, or the node finds that none is due.
	userGoal     *geometry_msgs.PoseStamped // userGoal is a goal_pose that has paused the mission and is yet to be sent on.

	// The remaining fields describe the current run. The slot admits one run at a time.
	slot       ros.Slot
	latest     *ros.Task // latest serves the last goal that was accepted, which may still wait for the slot. It is nil when idle.
	running    *ros.Task // running is nil between runs.
	status     wend_msgs.MissionStatus
	feedback   func(*wend_msgs.RunMissionFeedback)
	cancelGoal func() // cancelGoal is nil unless the run is waiting for a goal.
	mopping    bool
	runFloor   uint16

	lostFault    error // lostFault is set once relocalization has failed.
	abortedBy    error // abortedBy is why the robot cannot drive.
	storeFailure error // storeFailure is a failed save that a node has reported.
}

// Start runs the node.
func Start(n *ros.Node) error { return StartWith(n, nil) }

// StartWith is [Start] beside a coverage node that has more strategies. Their capabilities decide when the mission explores.
func StartWith(n *ros.Node, strategies map[string]cover.Strategy) error {
	m := &mission{node: n, params: defaultParams(), strategies: cover.Strategies()}
	maps.Copy(m.strategies, strategies)
	m.status.State = wend_msgs.MissionStatusIdle
	m.localization = sense.NewLocalization(n)
	m.forget = lookout.Forgetter(n)
	m.explorer = ros.NewActionClient(n, "explore", wend_msgs.Explore)
	m.coverage = ros.NewActionClient(n, "cover", wend_msgs.Cover)
	m.robot = job.NewRobot(n, m.localization)
	m.rooms = ros.NewClient(n, "rooms/edit", wend_msgs.EditRooms)
	m.self = ros.NewActionClient(n, "run_mission", wend_msgs.RunMission)
	m.statuses = ros.Advertise[*wend_msgs.MissionStatus](n, "mission_status", ros.LatchedQoS())
	if err := n.Declare(&m.params); err != nil {
		return err
	}
	ros.Subscribe(n, "energy_status", ros.LatchedQoS(), m.onEnergyStatus)
	var err error
	m.memory, err = openMemory(n, m.Params)
	if err != nil {
		return err
	}
	if err := m.followFloors(); err != nil {
		return err
	}
	m.control, err = job.NewControl(n, m.ControlParams, m.Folder)
	if err != nil {
		return err
	}
	m.control.OnChange = m.onControlChange
	m.control.Yield(m.hasRun, m.delegate)
	m.floor = sense.NewMap(n)
	m.zones = newZoneWatch(n, &m.params, m.floor)
	ros.Subscribe(n, "rooms", ros.LatchedQoS(), func(r *wend_msgs.Rooms) { m.plan = convert.Rooms(r) })
	ros.Subscribe(n, "cleaner_status", ros.LatchedQoS(), m.onCleanerStatus)
	faults.Listen(n, m.onFault)
	m.localization.OnLost = m.interruptGoal

	// A docking node that restarts learns from this copy where the dock is.
	lastDock := ros.Advertise[*geometry_msgs.PoseStamped](n, "last_dock_pose", ros.LatchedQoS())
	ros.Subscribe(n, "dock_pose", ros.LatchedQoS(), lastDock.Publish)

	n.Every(job.StatusPeriod, m.tick)
	ros.ServeAction(n, "run_mission", wend_msgs.RunMission, m.runMission)
	m.serveCommands()
	m.scheduleStartup()
	return nil
}

// tick publishes the status, keeps the stored run up to date, and ends a run that a keep-out zone has trapped.
func (m *mission) tick() {
	m.publishStatus()
	if m.running != nil && m.status.Job != wend_msgs.RunMissionGoalDock {
		m.memory.update(m.status)
	}
	driving := m.cancelGoal != nil
	if err := m.zones.checkInside(m.control.WorkTime(), driving); err != nil {
		m.abort(err)
	}
}

func (m *mission) onEnergyStatus(status *wend_msgs.EnergyStatus) {
	m.battery = *status
	m.hasCharged = m.hasCharged || status.Charging
	if m.mustReturnToDock() {
		m.interruptGoal()
	}
}

func (m *mission) onCleanerStatus(status *wend_msgs.CleanerStatus) {
	m.tankEmpty = status.NeedsWater
	if m.mustReturnToDock() {
		m.interruptGoal()
	}
}

// onFault notes a failed save, and cancels the run if the base refuses to drive.
func (m *mission) onFault(f faults.Fault) {
	if m.running == nil {
		return
	}
	switch f.Name {
	case wend_msgs.RunMissionResultNotStored:
		m.storeFailure = f
	case wend_msgs.RunMissionResultTrapped, wend_msgs.RunMissionResultSensorFailed:
		// A robot that is held may be lifted or unplugged. The base repeats a fault that outlasts the pause.
		if !m.control.Paused() {
			m.abort(f)
		}
	}
}

func (m *mission) setState(state string) {
	m.node.Log().Info(state, "battery", m.battery.Level)
	m.status.State = state
	m.publishStatus()
}

// publishStatus also sends the status as the action's feedback. The states paused and lost hide the underlying state.
func (m *mission) publishStatus() {
	status := m.status
	status.Header = convert.Header(m.node, "")
	if m.running != nil && m.control.Paused() {
		status.State = wend_msgs.MissionStatusPaused
	} else if m.running != nil && m.localization.Lost() {
		status.State = wend_msgs.MissionStatusLost
	}
	m.statuses.Publish(&status)
	if m.feedback != nil {
		m.feedback(&wend_msgs.RunMissionFeedback{Status: status})
	}
}
