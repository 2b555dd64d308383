package navigator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/ros"
)

// A robot that is under way plans anew after replanPeriod for each goal that is left, and after maxReplanPeriods at most.
const (
	replanPeriod     = 500 * time.Millisecond
	maxReplanPeriods = 6
)

// replanner plans anew while the robot drives, since the map grows and obstacles come and go.
type replanner struct {
	*navigator
	trip *trip

	planning *ros.Task // nil while it is idle
	nextAt   time.Duration
	path     motion.Path // the result, until the control loop takes it
	failed   bool        // whether the last search has
}

func (v *navigator) newReplanner(trip *trip) *replanner {
	return &replanner{navigator: v, trip: trip, nextAt: v.node.Now() + replanPeriod}
}

// poll starts a search if one is due, and returns the path of one that has ended, if any.
// If a search fails, the robot keeps its path, which whatever blocks it may yet leave.
func (r *replanner) poll(robot geom.Pose, p progress) motion.Path {
	if path := r.path; path != nil {
		r.path = nil
		return path
	}
	if r.planning != nil || r.node.Now() < r.nextAt {
		return nil
	}
	r.nextAt = r.node.Now() + replanPeriod*time.Duration(min(len(r.trip.goals), maxReplanPeriods))
	from, previous, due := r.start(robot, p)
	if !due {
		return nil
	}
	r.planning = r.node.Spawn(func(t *ros.Task) {
		goals := len(r.trip.goals)
		path, err := r.plan(t, r.trip.route, from, previous)
		r.planning = nil
		r.failed = err != nil
		// A search for a polygon fails only after it has tried every pose, which takes a second of CPU.
		if r.failed && r.robot.Polygon != nil {
			r.nextAt = r.node.Now() + maxReplanPeriods*replanPeriod
		}
		// A path through a goal that the robot has passed meanwhile would lead it back.
		if err == nil && goals == len(r.trip.goals) {
			r.path = path
		}
	})
	return nil
}

// start returns the pose to plan from and the path so far, and whether a new path is needed at all.
func (r *replanner) start(robot geom.Pose, p progress) (from geom.Pose, previous motion.Path, due bool) {
	if tracked, ok := p.(*pathProgress); ok {
		// So near the end, a new path would only chase the noise of the pose.
		const finalApproach = 0.3 // m
		return robot, tracked.rest, tracked.Remaining() > finalApproach
	}
	// Pure pursuit drives its path exactly, so it gets another only if that is blocked, and from where it could stop.
	costmap := r.obstacles.updateCostmap()
	fits := r.passable(costmap, robot.Point)
	blocked := slices.ContainsFunc(slices.Collect(p.Ahead()), func(at geom.Point) bool { return !fits(at) })
	from = geom.Pose{Point: robot.Ahead(max(0, r.stoppingDistance())), Yaw: robot.Yaw}
	return from, nil, blocked && costmap.Clear(robot.Point, from.Point, costmap.Least())
}

// hasNoWayOn reports whether no other path has been found, and this one runs into an obstacle a little way ahead.
// The robot then stops with room to spare. Right at an obstacle, it would be in the way and its lidar half covered.
func (r *replanner) hasNoWayOn(s motion.State) bool {
	if !r.failed {
		return false
	}
	ahead := s.Ahead[:min(len(s.Ahead), int((collisionCheckDistance+math.Abs(r.stoppingDistance()))/pathStep))]
	return slices.ContainsFunc(ahead, func(pose geom.Pose) bool {
		return slices.ContainsFunc(s.Obstacles, func(p geom.Point) bool { return r.obstacles.surroundings.isUnder(pose, p, 0) })
	})
}

func (r *replanner) close() {
	if r.planning != nil {
		r.planning.Cancel()
	}
}
