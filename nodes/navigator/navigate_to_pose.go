package navigator

import (
	"errors"
	"math"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/recovery"
	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/ros"
)

const (
	// A goal within rotateOnlyWithin metres of the robot needs only a rotation.
	rotateOnlyWithin = 0.01
	// A goal that is not the last counts as passed within passedWithin metres.
	passedWithin = 0.5
	// anyHeading is the yaw tolerance that every heading meets.
	anyHeading = math.Pi
)

// trip is one goal of navigate_to_pose or navigate_through_poses. Its route loses each pose that the robot has passed.
type trip struct {
	route
	controller motion.Controller
	// watchesForMovers is true while pure pursuit has the trip only because nothing that moves has been seen.
	watchesForMovers bool
	policy           recovery.Policy
	report           progressFunc
	// These were last reported.
	pose      geom.Pose
	remaining float64
}

func (t *trip) destination() geom.Pose { return t.goals[len(t.goals)-1] }

func (t *trip) dropPassedGoals(robot geom.Point) {
	for len(t.goals) > 1 && robot.Dist(t.goals[0].Point) < passedWithin {
		t.goals = t.goals[1:]
	}
}

func (v *navigator) navigateToPose(t *ros.Task, goal *nav2_msgs.NavigateToPoseGoal,
	feedback func(*nav2_msgs.NavigateToPoseFeedback),
) (*nav2_msgs.NavigateToPoseResult, error) {
	err := v.navigate(t, []geometry_msgs.PoseStamped{goal.Pose}, goal.BehaviorTree, func(f *nav2_msgs.NavigateThroughPosesFeedback) {
		feedback(&nav2_msgs.NavigateToPoseFeedback{
			CurrentPose: f.CurrentPose, NavigationTime: f.NavigationTime, EstimatedTimeRemaining: f.EstimatedTimeRemaining,
			NumberOfRecoveries: f.NumberOfRecoveries, DistanceRemaining: f.DistanceRemaining,
		})
	})
	if err != nil {
		return &nav2_msgs.NavigateToPoseResult{ErrorCode: errorCode(err), ErrorMsg: err.Error()}, err
	}
	return &nav2_msgs.NavigateToPoseResult{}, nil
}

func (v *navigator) navigateThroughPoses(t *ros.Task, goal *nav2_msgs.NavigateThroughPosesGoal,
	feedback func(*nav2_msgs.NavigateThroughPosesFeedback),
) (*nav2_msgs.NavigateThroughPosesResult, error) {
	err := v.navigate(t, goal.Poses, goal.BehaviorTree, feedback)
	if err != nil {
		return &nav2_msgs.NavigateThroughPosesResult{ErrorCode: throughErrorCode(err), ErrorMsg: err.Error()}, err
	}
	return &nav2_msgs.NavigateThroughPosesResult{}, nil
}

// navigate takes the wheels, and drives through some poses from wherever a hold leaves the robot.
func (v *navigator) navigate(t *ros.Task, poses []geometry_msgs.PoseStamped, tree string,
	feedback func(*nav2_msgs.NavigateThroughPosesFeedback),
) (err error) {
	trip := &trip{}
	isCautious := tree == knownfloor.ID || tree == knownfloor.ExactID
	var selected selection
	if handover.IsOutside(t) {
		selected = v.selected
	}
	trip.route, err = v.newRoute(poses, selected.planner, isCautious)
	if err != nil {
		return err
	}
	trip.controller, err = v.controllers.get(v.controllerID(selected.controller))
	if err != nil {
		return err
	}
	if tree == knownfloor.ExactID && v.robot.Polygon == nil {
		trip.controller = v.pursuit
	}
	trip.tracked = trip.tracked || !isPurePursuit(trip.controller)
	trip.watchesForMovers = v.ControllerID+selected.controller == "" && isPurePursuit(trip.controller) && !isCautious
	began := v.node.Now()
	trip.report = func(pose geom.Pose, remaining float64) {
		trip.pose, trip.remaining = pose, remaining
		feedback(&nav2_msgs.NavigateThroughPosesFeedback{
			CurrentPose:            convert.MapPoseMsg(v.node, pose),
			DistanceRemaining:      float32(remaining),
			NavigationTime:         convert.DurationMsg(v.node.Now() - began),
			EstimatedTimeRemaining: convert.DurationMsg(ros.Seconds(remaining / v.TravelSpeed)),
			NumberOfRecoveries:     int16(trip.policy.Count()),
			NumberOfPosesRemaining: int16(len(trip.goals)),
		})
	}
	if err := v.motion.Take(t); err != nil {
		return err
	}
	if trip.tracked || trip.watchesForMovers {
		defer v.obstacles.surroundings.activate()()
	}
	return v.blameForDrive(v.hold.Retry(t, func() error { return v.reach(t, trip) }))
}

// reach plans, drives and recovers in turn, until the robot arrives or the recovery policy gives up.
func (v *navigator) reach(t *ros.Task, trip *trip) error {
	defer v.stop()
	to := trip.destination()
	// A disc needs no path to rotate, and a robot that has not yet mapped its surroundings may find none.
	here, err := v.locator.Pose()
	isThere := err == nil && len(trip.goals) == 1 && here.Dist(to.Point) < max(rotateOnlyWithin, v.XYTolerance)
	if isThere && v.canTurnRound(here) {
		return v.rotateTo(t, to.Yaw)
	}
	if trip.allowUnknown {
		defer v.obstacles.openUnknown(trip.goals)()
	}
	if !isPurePursuit(trip.controller) {
		if err := v.calibrateLidar(t); err != nil {
			return err
		}
	}
	trip.policy = recovery.Policy{}
	trip.pose, trip.remaining = here, here.Dist(to.Point)
	for {
		cause := v.planAndDrive(t, trip)
		if cause == nil {
			return v.rotateTo(t, to.Yaw)
		}
		if errors.Is(cause, errAmongMovers) {
			return v.reachAmongMovers(t, trip)
		}
		if errors.Is(cause, errGoalOutside) && !errors.Is(cause, errGoalWalledOff) || trip.policy.Exhausted() {
			return cause
		}
		shouldRetrace, err := v.recover(t, cause, &trip.policy)
		trip.report(trip.pose, trip.remaining)
		if err != nil {
			return err
		}
		if shouldRetrace {
			v.obstacles.clearGlass()
			if err := v.retrace(t, trip); err != nil {
				v.node.Log().Debug("cannot retrace the trail", "cause", err)
			}
		}
	}
}

// reachAmongMovers hands the rest of a trip to the predictive controller, since pure pursuit cannot step aside.
func (v *navigator) reachAmongMovers(t *ros.Task, trip *trip) (err error) {
	trip.controller, err = v.controllers.get(predictiveID)
	if err != nil {
		return err
	}
	trip.tracked, trip.watchesForMovers = true, false
	v.node.Log().Info("something moves nearby; going on with the predictive controller")
	return v.reach(t, trip)
}

// planAndDrive makes one attempt to drive a trip.
func (v *navigator) planAndDrive(t *ros.Task, trip *trip) error {
	path, err := v.planWhileMoving(t, trip)
	if err != nil {
		return err
	}
	_, err = v.drive(t, path, driveOptions{controller: trip.controller, speed: v.TravelSpeed, trip: trip}, trip.report)
	return err
}

// planWhileMoving plans from the point at which pure pursuit could stop, so that it does not have to.
// If the way to that point is not clear, the robot stops first. Other controllers find their own way onto the path.
func (v *navigator) planWhileMoving(t *ros.Task, trip *trip) (motion.Path, error) {
	pose, err := v.locator.Await(t)
	if err != nil {
		return nil, err
	}
	pose = v.predictor.Ahead(pose)
	if !isPurePursuit(trip.controller) {
		return v.plan(t, trip.route, pose, nil)
	}
	from := geom.Pose{Point: pose.Ahead(max(0, v.stoppingDistance())), Yaw: pose.Yaw}
	costmap := v.obstacles.updateCostmap()
	if costmap.Clear(pose.Point, from.Point, costmap.Least()) {
		return v.plan(t, trip.route, from, nil)
	}

	v.stop()
	stoppingTime := max(0, v.velocity.Linear) / v.Acceleration
	if err := t.Sleep(ros.Seconds(stoppingTime)); err != nil {
		return nil, err
	}
	pose, err = v.locator.Pose()
	if err != nil {
		return nil, err
	}
	return v.plan(t, trip.route, pose, nil)
}
