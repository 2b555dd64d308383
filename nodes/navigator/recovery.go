package navigator

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/recovery"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// retraceSpeed is the speed, in m/s, at which the robot drives back along its trail.
const retraceSpeed = 0.15

// recover runs the recovery behaviours that the policy chooses for a failure, and returns the cause if the policy gives up.
// Retracing the trail needs a goal, so that step is left to the caller.
func (v *navigator) recover(t *ros.Task, cause error, policy *recovery.Policy) (shouldRetrace bool, err error) {
	if errors.Is(cause, ros.ErrCanceled) {
		return false, cause
	}
	// A hold is no failure, and what fails during one may be the person's doing.
	if errors.Is(cause, sense.ErrHeld) || v.hold.Held() {
		v.stop()
		return false, v.hold.AwaitRelease(t)
	}
	failure := recovery.Failure{
		Cause: recoveryCause(cause), Time: v.hold.FreeTime(), Bumped: v.obstacles.bumped, AtHazard: v.obstacles.atHazard(),
	}
	pose, err := v.locator.Pose()
	if err == nil {
		failure.Position = &pose.Point
		v.resumeTrail(pose.Point)
	}
	plan := policy.Next(failure, v.Recoveries)
	v.node.Log().Debug("recovering", "cause", cause, "x", pose.X, "y", pose.Y, "times", plan.Attempt)

	if plan.BackUp.Duration > 0 && v.hasRoomBehind(plan.BackUp) {
		v.stop()
		if err := v.backUp(t, plan.BackUp); err != nil {
			return false, err
		}
		// If the bumper is still pressed, something stands behind the robot too.
		if err := v.feelPast(t); err != nil {
			return false, err
		}
	}
	if failure.AtHazard && plan.Attempt > 2 {
		if err := v.leaveEdge(t); err != nil {
			return false, err
		}
	}
	if err := v.escape(t, plan.LastResort); err != nil {
		return false, err
	}
	if plan.GiveUp {
		return false, cause
	}
	if plan.Wait > 0 {
		v.stop()
		if err := t.Sleep(plan.Wait); err != nil {
			return false, err
		}
	}
	return plan.Retrace, nil
}

func recoveryCause(err error) recovery.Cause {
	switch {
	case errors.Is(err, errTooNarrow):
		return recovery.TooNarrow
	case errors.Is(err, errBlocked), errors.Is(err, errNoControl):
		return recovery.Blocked
	case errors.Is(err, errStuck):
		return recovery.NoProgress
	case errors.Is(err, space.ErrNoRoute), errors.Is(err, space.ErrStartBlocked), errors.Is(err, space.ErrGoalBlocked):
		return recovery.NoPath
	}
	return recovery.Other
}

// hasRoomBehind reports whether a back-up is safe. A disc's is if nobody is about, since it returns the way that it came.
func (v *navigator) hasRoomBehind(b recovery.BackUp) bool {
	if v.obstacles.surroundings.hasMoverWithin(companyGap) && !v.obstacles.atHazard() {
		return false
	}
	if v.robot.Polygon == nil {
		return true
	}
	pose, err := v.locator.Pose()
	if err != nil {
		return false
	}
	behind := geom.Pose{Point: pose.Ahead(-b.Speed * b.Duration.Seconds()), Yaw: pose.Yaw}
	view := v.obstacles.surroundings.around(pose, true)
	return !slices.ContainsFunc(view.Obstacles, func(p geom.Point) bool {
		return v.robot.Distance(behind.Local(p)) < min(v.gap(), v.robot.Distance(pose.Local(p))-0.01)
	})
}

func (v *navigator) backUp(t *ros.Task, b recovery.BackUp) error {
	defer v.sendRecovery(drive.Twist{})
	leavesHazard := v.obstacles.atHazard()
	for range int(b.Duration / controlPeriod) {
		pose, err := v.locator.Pose()
		if err == nil && !leavesHazard && backsTowardDrop(pose, v.obstacles.floor.Hazards, v.Radius) {
			break
		}
		v.sendRecovery(drive.Twist{Linear: -b.Speed})
		if err := t.Sleep(controlPeriod); err != nil {
			return err
		}
	}
	v.sendRecovery(drive.Twist{})
	return t.Sleep(b.Settle)
}

// feelPast takes a disc whose bumper is pressed past what it touches, where backing up does not help.
// It turns away whenever the bumper is pressed, and otherwise creeps forward.
func (v *navigator) feelPast(t *ros.Task) error {
	const speed, turnRate = 0.1, 0.8 // m/s and rad/s
	const creepTime, timeout = 1400 * time.Millisecond, 6 * time.Second
	o := v.obstacles
	if !o.bumped || v.robot.Polygon != nil {
		return nil
	}
	defer v.sendRecovery(drive.Twist{})
	var crept time.Duration
	for end := v.node.Now() + timeout; v.node.Now() < end && crept < creepTime && !o.atHazard() && !v.hold.Held(); {
		switch {
		case !o.bumped:
			v.sendRecovery(drive.Twist{Linear: speed})
			crept += controlPeriod
		case o.bumpIsLeft:
			v.sendRecovery(drive.Twist{Angular: -turnRate})
		default:
			v.sendRecovery(drive.Twist{Angular: turnRate})
		}
		if err := t.Sleep(controlPeriod); err != nil {
			return err
		}
	}
	return nil
}

// backUpOnce backs up by the shortest distance.
func (v *navigator) backUpOnce(t *ros.Task) error {
	return v.backUp(t, recovery.NewBackUp(1, v.obstacles.atHazard()))
}

// escape drives back along the trail if the robot is in a hazard's margin or in a keep-out zone that was drawn over it.
// As a last resort, the robot also leaves a place that a new hazard has made too narrow.
func (v *navigator) escape(t *ros.Task, lastResort bool) error {
	floor := v.obstacles.floor
	costmap := v.obstacles.updateCostmap()
	pose, err := v.locator.Pose()
	if err != nil {
		return nil // The next attempt waits for the pose.
	}
	inForbiddenCell := floor.At(pose.Point, 0) != floor.Raw.At(pose.Point, 0)
	hemmedIn := lastResort && recovery.HemmedIn(costmap, floor.Hazards, pose.Point)
	if !inForbiddenCell && !hemmedIn {
		return nil
	}
	back, before := v.trail.WayOut(pose.Point, costmap.Fits)
	if back == nil {
		return nil
	}
	err = v.driveTrail(t, back, checkNone, func(geom.Pose, float64) {})
	v.stop()
	if err == nil {
		v.trail = before
	} else if v.obstacles.mustBackUp() {
		return v.backUpOnce(t)
	}
	return t.Err()
}

// retrace is the recovery for a goal to which the costmap shows no path. The robot returns to where its trail is blocked.
// If the gap has narrowed only on the map, it drives through. Otherwise the lidar gets to see whether the obstacle has gone.
func (v *navigator) retrace(t *ros.Task, toward *trip) error {
	// A trail has no headings, so it does not show where a polygon has fitted.
	if v.robot.Polygon != nil {
		v.obstacles.surroundings.forgetStatic()
		return nil
	}
	back := v.planner.retrace(t, v.trail.Path(), toward.goals[0].Point)
	// The trail is cleared if localization is lost during the search.
	if back == nil || len(v.trail.Path()) == 0 {
		return v.leaveCableMargin(t, toward)
	}
	defer v.stop()
	if !v.trail.EndsNear(back[0]) {
		toTrail := &trip{route: toward.route, controller: toward.controller, report: toward.report}
		toTrail.goals = []geom.Pose{{Point: back[0]}}
		if err := v.planAndDrive(t, toTrail); err != nil {
			return err
		}
	}
	costmap := v.obstacles.updateCostmap()
	isClosed := func(p geom.Point) bool { return !v.fitsOnTrail(costmap, p) }
	if slices.ContainsFunc(back, isClosed) {
		back = keepOffEdges(back, v.obstacles.floor.Hazards, v.Radius)
	}
	if slices.ContainsFunc(back, isClosed) {
		return nil
	}
	return v.feelAlong(t, back, toward.report)
}

// feelAlong drives a trail, and goes on after a bump for as long as that takes it further. The robot has fitted there,
// though perhaps with less than the gap that it keeps from what the lidar shows.
func (v *navigator) feelAlong(t *ros.Task, trail geom.Path, report progressFunc) error {
	for {
		cause := v.driveTrail(t, trail, checkLenient, report)
		if cause == nil || !v.obstacles.bumped {
			return cause
		}
		v.stop()
		if err := v.feelPast(t); err != nil {
			return err
		}
		robot, err := v.locator.Pose()
		byDistance := func(a, b geom.Point) int { return cmp.Compare(robot.Dist(a), robot.Dist(b)) }
		nearest := slices.Index(trail, slices.MinFunc(trail, byDistance))
		if err != nil || nearest == 0 || nearest == len(trail)-1 || robot.Dist(trail[nearest]) > v.Radius/2 {
			return cause
		}
		trail = trail[nearest+1:]
	}
}

func (v *navigator) driveTrail(t *ros.Task, trail geom.Path, check collisionCheck, report progressFunc) error {
	v.isOnTrail = true
	defer func() { v.isOnTrail = false }()
	_, err := v.drive(t, motion.Through(trail), driveOptions{controller: v.pursuit, speed: retraceSpeed, check: check}, report)
	return err
}

// fitsOnTrail reports whether the robot may drive through a point of its trail again.
// The margin of a cable or a shoe does not count, because it is a guess and the robot has passed there.
func (v *navigator) fitsOnTrail(costmap *space.Space, p geom.Point) bool {
	floor := v.obstacles.floor
	if costmap.FitsAgain(p) || floor.Hazards.Near(wend_msgs.HazardCable, costmap.Least(), p) {
		return true
	}
	// A zone is larger on the map than it is, so the robot goes by its outline, and by the lidar for the gap's other side.
	_, toKeepOut := floor.NearestKeepOut(p)
	isBesideZone := toKeepOut > costmap.Least() && toKeepOut < costmap.Least()+sense.ZoneMargin+floor.Resolution
	// Hazards that are close together are joined, so the line between two shoes may cross the trail.
	const halfJoin = 0.3 // m
	isNear := func(kind string) bool { return floor.Hazards.Near(kind, costmap.Least()+halfJoin, p) }
	isBesideShoe := isNear(wend_msgs.HazardBump) || isNear(wend_msgs.HazardEcho)
	if toKeepOut <= costmap.Least() {
		return false
	}
	if !isNear(wend_msgs.HazardCliff) {
		return isBesideShoe || isBesideZone
	}
	// A drop too is larger on the map than its margin, which can close the way between stairs and a wall.
	isBesideEdge := floor.Hazards.Near(wend_msgs.HazardCliff, costmap.Least()+2*floor.Resolution, p)
	return isBesideEdge && !floor.Hazards.Near(wend_msgs.HazardCliff, v.Radius-edgeTolerance, p)
}
