package navigator

import (
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/recovery"
	"github.com/wend-robotics/wend/nav/safety"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	stepsPerCollisionCheck = 2
	stepsPerFeedback       = 10
	// collisionCheckDistance is how far, in metres, the path is checked beyond the stopping distance.
	collisionCheckDistance = 0.8
)

// progressFunc receives the robot's pose and the length of path that remains.
type progressFunc func(pose geom.Pose, remaining float64)

// driveOptions say how to drive a path.
type driveOptions struct {
	controller motion.Controller
	speed      float64 // m/s
	check      collisionCheck
	// trip is nil unless the path leads to a trip's goals, and so may be replanned.
	trip *trip
}

// collisionCheck is how strictly a path is checked against the costmap.
type collisionCheck int

const (
	checkNormal collisionCheck = iota
	// checkLenient is for the robot's own trail, where it has fitted whatever the map now says.
	checkLenient
	// checkNone is for the trail out of a keep-out zone or a hazard's margin.
	checkNone
)

// driving is the state of the control loop on one path.
type driving struct {
	*navigator
	driveOptions
	progress  progress
	replanner *replanner // nil if the path is fixed
	// The first checker is for pure pursuit, and the second for the other controllers.
	alongPath  recovery.ProgressChecker
	toNewPoses recovery.PoseChecker
}

// drive is the control loop that follows a path from the robot's position.
// If it fails, it returns the points that are still to be driven. It does not stop the wheels.
func (v *navigator) drive(t *ros.Task, path motion.Path, options driveOptions, report progressFunc) (geom.Path, error) {
	pose, err := v.locator.Await(t)
	if err != nil {
		return path.Points(), err
	}
	v.resumeTrail(pose.Point)
	pose = v.predictor.Ahead(pose)
	d := &driving{navigator: v, driveOptions: options}
	d.setPath(path, pose)
	d.alongPath = recovery.NewProgressChecker(v.node.Now(), d.progress.Remaining())
	d.toNewPoses = recovery.NewPoseChecker(v.node.Now())
	if d.trip != nil && (d.trip.allowUnknown || !isPurePursuit(d.controller)) {
		d.replanner = v.newReplanner(d.trip)
		defer d.replanner.close()
	}
	for step := 0; !d.hasArrived(pose); step++ {
		v.trail.Add(pose.Point)
		if d.replanner != nil {
			d.switchPath(d.replanner.poll(pose, d.progress), pose)
		}
		if step%stepsPerFeedback == 0 {
			report(pose, d.progress.Remaining())
		}
		pose, err = d.step(t, pose, step%stepsPerCollisionCheck == 0)
		if err != nil {
			d.brakeAmongMovers(err)
			return slices.Collect(d.progress.Ahead()), err
		}
	}
	return nil, nil
}

func (d *driving) setPath(path motion.Path, robot geom.Pose) {
	if isPurePursuit(d.controller) {
		d.progress = d.pursuit
		d.controller.SetPath(path, d.state(robot))
		d.plans.Publish(convert.PathMsg(d.node, append(geom.Path{robot.Point}, path.Points()...).Densify(pathStep)))
		return
	}
	// A disc turns to its last heading afterwards. A polygon may have no room for that, so its path has the turn.
	yawTolerance := anyHeading
	if d.robot.Polygon != nil {
		yawTolerance = d.YawTolerance / 2
	}
	d.progress = newPathProgress(path, yawTolerance)
	d.controller.SetPath(path, d.state(robot))
	d.plans.Publish(d.pathMsg(path.Densify(pathStep, pathTurn)))
}

// switchPath takes a path that was planned under way, if there is one.
func (d *driving) switchPath(path motion.Path, robot geom.Pose) {
	if path == nil {
		return
	}
	before := d.progress.Remaining()
	d.setPath(path, robot)
	d.alongPath.Rebase(d.progress.Remaining() - before)
}

func (d *driving) hasArrived(robot geom.Pose) bool {
	if tracked, ok := d.progress.(*pathProgress); ok {
		tracked.update(robot, d.velocity)
	}
	if d.trip != nil {
		d.trip.dropPassedGoals(robot.Point)
	}
	return d.progress.Done() || d.isWithinTolerance(robot) && math.Abs(d.velocity.Linear) < arrivalSpeed
}

// isWithinTolerance reports whether the robot may stop short of its trip's goal.
func (d *driving) isWithinTolerance(robot geom.Pose) bool {
	if d.trip == nil || len(d.trip.goals) > 1 || robot.Dist(d.trip.destination().Point) >= d.XYTolerance {
		return false
	}
	return math.Abs(geom.Wrap(d.trip.destination().Yaw-robot.Yaw)) <= d.YawTolerance || d.canTurnRound(robot)
}

// step follows the path for one period, and returns the pose for the next step.
func (d *driving) step(t *ros.Task, pose geom.Pose, checkPath bool) (geom.Pose, error) {
	blocked := d.obstacles.mustBackUp()
	// Pure pursuit never leaves its path, so the path must be clear.
	if !blocked && checkPath && isPurePursuit(d.controller) {
		blocked = d.checkPathAhead(pose.Point, d.progress, d.check)
	}
	switch {
	case d.hold.Held():
		return pose, sense.ErrHeld
	case d.trip != nil && d.trip.watchesForMovers && d.obstacles.surroundings.hasMovers():
		return pose, errAmongMovers
	case blocked:
		return pose, errBlocked
	case d.isStuck(pose):
		return pose, errStuck
	}
	state := d.state(pose)
	if safety.MustYield(d.robot, state) {
		return d.yield(t)
	}
	if checkPath && d.replanner != nil && d.replanner.hasNoWayOn(state) {
		return pose, errBlocked
	}
	command, err := d.controller.Step(state)
	switch {
	case err != nil && !isPurePursuit(d.controller):
		return pose, fmt.Errorf("%w: %w", errNoControl, err)
	case err != nil:
		return pose, err
	case !isFinite(command.Linear, command.Angular):
		return pose, fmt.Errorf("%w: its command is not a number", errNoControl)
	}
	state.Velocity = command
	if safety.MustYield(d.robot, state) {
		return d.yield(t)
	}
	return d.sendAndWait(t, command)
}

func (d *driving) isStuck(robot geom.Pose) bool {
	now, timeout := d.node.Now(), ros.Seconds(d.StuckAfter)
	if isPurePursuit(d.controller) {
		d.alongPath.Update(now, d.progress.Remaining())
		return d.alongPath.Stuck(now, timeout)
	}
	d.toNewPoses.Update(now, robot, d.velocity.Linear)
	return d.toNewPoses.Stuck(now, timeout)
}

// state returns what the controller may know. Pure pursuit has its own view of the obstacles.
func (d *driving) state(pose geom.Pose) motion.State {
	cruise := d.speed
	if d.isWithinTolerance(pose) {
		cruise = 0
	}
	c := d.locator.Calibration
	s := motion.State{
		Pose: pose, Velocity: d.predictor.Velocity(d.velocity), CruiseSpeed: d.speed, TurnRate: d.TurnRate,
		SpeedLimit: func(at geom.Point) float64 { return min(cruise, d.speedLimit(at, cruise)) },
		Gap:        d.gap(), Latency: float64(c.CommandDelay + c.ScanJitter),
	}
	if tracked, ok := d.progress.(*pathProgress); ok {
		s.Ahead = tracked.rest
		s.TurnRate = min(s.TurnRate, sharpTurnRate(float64(c.ScanJitter)))
		s.Surroundings = d.obstacles.surroundings.around(pose, d.trip != nil && !d.trip.allowUnknown)
	}
	s.Movers = d.obstacles.surroundings.movers(float64(c.CommandDelay))
	return s
}

// sharpTurnRate returns the rad/s above which scans with some jitter would be of little use.
func sharpTurnRate(jitter float64) float64 {
	const tolerableBlur, slowest = 0.03, 0.8 // rad and rad/s
	return max(tolerableBlur/jitter, slowest)
}

// gap returns the least distance, in metres, between the footprint and the points that the sensors show.
func (v *navigator) gap() float64 { return max(v.Least, float64(v.locator.Calibration.EdgeGap)) }

func isFinite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}

// checkPathAhead updates the costmap, and reports whether the next stretch of the path is blocked in it.
func (v *navigator) checkPathAhead(robot geom.Point, f progress, check collisionCheck) (blocked bool) {
	costmap := v.obstacles.updateCostmap()
	var fits func(geom.Point) bool
	switch check {
	case checkNormal:
		fits = v.passable(costmap, robot)
	case checkLenient:
		fits = func(p geom.Point) bool { return v.fitsOnTrail(costmap, p) }
	case checkNone:
		return false
	}
	left := collisionCheckDistance + v.stoppingDistance()
	previous := robot
	for p := range f.Ahead() {
		left -= p.Dist(previous)
		previous = p
		if left < 0 {
			return false
		}
		if !fits(p) {
			return true
		}
	}
	return false
}
