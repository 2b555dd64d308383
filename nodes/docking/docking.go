// Package docking is the node that keeps the dock database, and drives the robot on and off the docks.
// Like Nav2's docking server, it serves the actions dock_robot and undock_robot.
package docking

import (
	"cmp"
	"errors"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	drive.Body
	wheels.Topics
	state.Params
	Dock       dock.Design `param:"dock"`
	Docks      string      `param:"docks" doc:"where a docked robot stands on the map, as in \"hall: 1.2 0.4 3.14; study: 6 2 0\""`
	Staging    float64     `param:"staging_distance,live" range:"0.2 2" doc:"m from the dock to the staging pose, at which the approach begins"`
	Speed      float64     `param:"docking_speed,live" range:"0.02 0.3" doc:"m/s on and off the dock"`
	Retries    int         `param:"docking_retries,live" range:"0 20" doc:"further attempts after the first"`
	ChargeWait float64     `param:"charge_wait,live" range:"0.5 60" doc:"s within which charge must flow"`
}

// Check validates the kind of dock and the list of docks. [ros.Node.Declare] calls it.
func (p *params) Check() error {
	_, err := parseDocks(p.Docks)
	return cmp.Or(p.Dock.CheckKind(), err)
}

const (
	// retryPause gives whatever is in the way time to move.
	retryPause = 3 * time.Second
	// stagingPatience limits the retries for a dock that cannot be reached, since each contains all of the navigator's.
	stagingPatience = time.Minute
)

type docking struct {
	params
	node         *ros.Node
	locator      *sense.Locator
	hold         *sense.Hold
	restrictions *sense.Restrictions
	goals        *knownfloor.Goals
	navigate     *ros.ActionClient[*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
	wheels       *sense.Predictor
	motion       *handover.Slot // held by the one goal that may move the robot
	database     *database
	detector     *detector
	base         *selfDockingBase // nil unless the base docks by itself

	charging, bumped bool
}

// Start runs the node.
func Start(n *ros.Node) error {
	d := &docking{node: n, params: params{
		Frames: convert.DefaultFrames(), Body: drive.Vacuum(), Dock: dock.DefaultDesign(),
		Staging: 0.5, Speed: 0.15, Retries: 3, ChargeWait: 3,
	}}
	err := n.Declare(&d.params)
	if err != nil {
		return err
	}
	d.locator = sense.NewLocator(n, d.Frames)
	d.hold = sense.NewHold(n)
	d.hold.FollowBase()
	d.restrictions = sense.NewRestrictions(n)
	d.database, err = newDatabase(n, &d.params, d.locator, func() bool { return d.charging && d.Dock.Kind != dock.Park })
	if err != nil {
		return err
	}
	d.detector = newDetector(n, &d.params, d.locator, d.database.noteBeacon)
	if d.Dock.Kind == dock.Base {
		d.base = newSelfDockingBase(n)
	}
	d.goals = knownfloor.NewGoals(n)
	d.navigate = knownfloor.NewClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose)
	d.wheels = sense.NewPredictor(d.locator, d.Advertise(n, "cmd_vel_dock"))
	sense.OnBattery(n, func(b sense.Battery) { d.charging = b.Charging })
	ros.Subscribe(n, "bumper", ros.SensorQoS(), func(m *wend_msgs.Bumper) { d.bumped = m.Left || m.Right })
	d.motion = handover.NewSlot(n)
	handover.SignAs(n, "dock_robot")
	lifecycle := managed.New(n, "docking_server")
	managed.ListPlugins(n, "docking_server", map[string][]string{"dock_plugins": {d.Dock.Kind}})
	managed.ServeAction(lifecycle, "dock_robot", nav2_msgs.DockRobot, d.dockRobot)
	managed.ServeAction(lifecycle, "undock_robot", nav2_msgs.UndockRobot, d.undockRobot)
	return nil
}

// parks reports whether the robot has no dock, and so only returns to where it started.
func (d *docking) parks() bool {
	db := d.database
	noSignOfDock := !db.beaconSeen && !db.docks.anyConfirmed() && (d.Dock.Kind == dock.Beacon || db.docks.onlyPutDown())
	return d.Dock.Kind == dock.Park || db.mayLackDock() && noSignOfDock
}

// begin cancels any earlier goal, activates the detector, and waits until a dock's pose is known.
func (d *docking) begin(t *ros.Task) error {
	err := d.motion.Take(t)
	if err != nil {
		return err
	}
	d.detector.activate()
	return d.database.await(t)
}

func (d *docking) undockRobot(t *ros.Task, _ *nav2_msgs.UndockRobotGoal, _ func(*nav2_msgs.UndockRobotFeedback),
) (*nav2_msgs.UndockRobotResult, error) {
	defer d.detector.deactivate()
	err := d.begin(t)
	if err == nil {
		d.database.setAway(true)
		err = d.undock(t)
	}
	if err != nil {
		return &nav2_msgs.UndockRobotResult{ErrorCode: errorCode(err), ErrorMsg: err.Error()}, err
	}
	return &nav2_msgs.UndockRobotResult{Success: true}, nil
}

func (d *docking) undock(t *ros.Task) error {
	if d.parks() {
		return nil
	}
	if d.base != nil {
		return d.retryAfterHolds(t, func() error { return d.undockByBase(t) })
	}
	return d.retryAfterHolds(t, func() error { return d.undockByReversing(t) })
}

// retryAfterHolds runs a move again if it is interrupted by a hold, or fails during one.
func (d *docking) retryAfterHolds(t *ros.Task, move func() error) error {
	return d.hold.Retry(t, func() error {
		err := move()
		if err != nil && d.hold.Held() {
			return sense.ErrHeld
		}
		return err
	})
}

// request is the state of one goal of dock_robot.
type request struct {
	stage     bool // true if the robot is to navigate to the staging pose first
	attempted bool
	retries   uint16
	report    func(state uint16)
}

func (d *docking) dockRobot(t *ros.Task, goal *nav2_msgs.DockRobotGoal, feedback func(*nav2_msgs.DockRobotFeedback),
) (*nav2_msgs.DockRobotResult, error) {
	// A goal for an unknown dock preempts nothing.
	if err := d.checkID(t, goal); err != nil {
		return &nav2_msgs.DockRobotResult{ErrorCode: errorCode(err), ErrorMsg: err.Error()}, err
	}
	defer d.detector.deactivate()
	began := d.node.Now()
	r := &request{stage: goal.NavigateToStagingPose}
	r.report = func(state uint16) {
		feedback(&nav2_msgs.DockRobotFeedback{State: state, NumRetries: r.retries, DockingTime: convert.DurationMsg(d.node.Now() - began)})
	}
	candidates, err := d.candidates(t, goal)
	if err == nil && len(candidates) > 0 {
		err = d.dockAtAny(t, candidates, r)
	}
	if err != nil {
		return &nav2_msgs.DockRobotResult{NumRetries: r.retries, ErrorCode: errorCode(err), ErrorMsg: err.Error()}, err
	}
	d.database.setAway(false)
	return &nav2_msgs.DockRobotResult{Success: true, NumRetries: r.retries}, nil
}

// namesDock reports whether a goal asks for a dock by its id. One that has an id and no pose does, whatever use_dock_id says.
func namesDock(goal *nav2_msgs.DockRobotGoal) bool {
	hasPose := goal.DockPose.Header.FrameID != "" || convert.Pose(goal.DockPose.Pose) != geom.Pose{}
	return goal.DockID != "" && (goal.UseDockID || !hasPose)
}

func (d *docking) checkID(t *ros.Task, goal *nav2_msgs.DockRobotGoal) error {
	if !namesDock(goal) {
		return nil
	}
	if err := d.database.await(t); err != nil {
		return err
	}
	_, err := d.database.docks.named(goal.DockID)
	return err
}

// candidates returns the docks that a goal allows, the best first. It returns none if the robot is already on one of them.
// If the robot is on another dock, it undocks.
func (d *docking) candidates(t *ros.Task, goal *nav2_msgs.DockRobotGoal) (docks, error) {
	err := d.begin(t)
	if err != nil {
		return nil, err
	}
	var wanted entry
	switch {
	case !goal.UseDockID && !namesDock(goal):
		wanted.Pose, err = d.locator.OnMap(goal.DockPose.Header.FrameID, goal.DockPose.Pose)
	case goal.DockID != "":
		wanted, err = d.database.docks.named(goal.DockID)
	case d.charging:
		return nil, nil
	default:
		return d.database.ranked(t)
	}
	if err != nil {
		return nil, err
	}
	if !d.charging {
		return docks{wanted}, nil
	}
	robot, err := d.locator.Await(t)
	if err != nil || robot.Dist(wanted.Point) < sameDockRadius {
		return nil, err
	}
	return docks{wanted}, d.undock(t)
}

// dockAtAny tries the docks in turn. If all fail, it returns the error of the first.
// Once one succeeds, the learnt docks that were not found are removed.
func (d *docking) dockAtAny(t *ros.Task, candidates docks, r *request) error {
	defer d.database.unlockTarget()
	var firstErr error
	var gone []string
	for i, candidate := range candidates {
		if i > 0 {
			d.node.Log().Warn("trying another dock", "dock", candidate.id)
		}
		d.database.lockTarget(candidate.id)
		err := d.dockAt(t, candidate.Pose, r)
		if err == nil {
			d.database.forget(gone)
		}
		if err == nil || t.Err() != nil {
			return err
		}
		if errors.Is(err, errNotFound) {
			gone = append(gone, candidate.id)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}

// dockAt docks at a pose on the map, with retries.
func (d *docking) dockAt(t *ros.Task, at geom.Pose, r *request) error {
	var giveUpAt time.Duration
	for left := d.Retries; ; left-- {
		err := d.retryAfterHolds(t, func() error {
			// Whoever held the robot may have driven it onto the dock.
			if r.attempted && d.charging {
				return nil
			}
			err := d.attempt(t, &at, r)
			r.stage, r.attempted = true, true
			return err
		})
		if err == nil || t.Err() != nil || left <= 0 || errors.Is(err, errKeepOut) {
			return err
		}
		giveUpAt = cmp.Or(giveUpAt, d.hold.FreeTime()+stagingPatience)
		if errors.Is(err, errNoStaging) && d.hold.FreeTime() > giveUpAt {
			return err
		}
		d.node.Log().Warn("docking failed; trying again", "cause", err)
		r.retries++
		r.report(nav2_msgs.DockRobotFeedbackRetry)
		err = t.Sleep(retryPause)
		if err != nil || d.charging {
			return err
		}
	}
}

// attempt tries once, and corrects the dock's pose if it turns out to be elsewhere.
func (d *docking) attempt(t *ros.Task, at *geom.Pose, r *request) error {
	if d.parks() {
		// A beacon or charge may still reveal a dock on the way.
		goingHome := d.database.docks.at(at.Point) >= 0
		err := d.navigateUntil(t, *at, func() bool { return !d.parks() })
		if d.parks() || d.charging || t.Err() != nil {
			return err
		}
		if goingHome && len(d.database.docks) == 1 {
			*at = d.database.docks[0].Pose
		}
	}
	if d.base != nil {
		return d.dockByBase(t, *at, r)
	}
	return d.dockByApproach(t, at, r)
}

func (d *docking) awaitCharge(t *ros.Task, r *request) error {
	r.report(nav2_msgs.DockRobotFeedbackWaitForCharge)
	err := t.Until(ros.Seconds(d.ChargeWait), func() bool { return d.charging })
	if errors.Is(err, ros.ErrTimeout) {
		return errNoCharge
	}
	return err
}
