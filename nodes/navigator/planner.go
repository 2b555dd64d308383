package navigator

import (
	"errors"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// planner runs the global planners on a background goroutine, one search at a time.
type planner struct {
	obstacles *obstacleLayer
	grid      *space.Planner
	// bare lacks the keep-out zones and the hazards. It is updated only to explain a failure.
	bare *space.Space
	busy bool
}

// route is the places that a path must lead through, and how to plan it.
type route struct {
	goals        []geom.Pose
	planner      motion.Planner
	allowUnknown bool
	// tracked takes the obstacles from the tracker, which leaves out those that move.
	tracked bool
}

// viaTolerance is how near, in metres, a path must come to a goal that is not the last.
const viaTolerance = 0.25

// plan returns a path from a pose through all the goals of a route. Previous is the path that the robot is on, or nil.
func (v *navigator) plan(t *ros.Task, r route, from geom.Pose, previous motion.Path) (path motion.Path, err error) {
	p := v.planner
	known, err := p.obstacles.floor.Await(t)
	if err != nil {
		return nil, err
	}
	if !known.Contains(known.CellAt(from.Point)) {
		return nil, errStartOutside
	}
	if err := p.awaitIdle(t); err != nil {
		return nil, err
	}
	request, err := v.request(r, from)
	if err != nil {
		return nil, err
	}
	request.Previous = previous
	floor := *p.obstacles.floor
	var searchErr error
	search := func() { path, searchErr = p.planLegs(r, request, &floor) }
	if err := p.compute(t, search); err != nil {
		return nil, err
	}
	// On a grid, each noisy hit on a door's jamb takes a whole cell. The map has the jamb, and the controller keeps the true gap.
	if errors.Is(searchErr, space.ErrNoRoute) && r.tracked && r.planner == motion.Planner(p.grid) {
		request.Obstacles = p.obstacles.withoutMapped(request.Obstacles)
		if err := p.compute(t, search); err != nil {
			return nil, err
		}
	}
	return path, searchErr
}

// request returns all that the legs of a route have in common.
func (v *navigator) request(r route, from geom.Pose) (motion.Request, error) {
	o := v.obstacles
	request := motion.Request{
		Map: o.floor.Occupancy, AllowUnknown: r.allowUnknown, Obstacles: o.markedPoints(), Gap: v.gap(),
		Start: from, Tolerance: v.XYTolerance, YawTolerance: v.YawTolerance,
	}
	if r.allowUnknown {
		request.Map, _ = extendMap(request.Map, r.goals)
	}
	if slices.ContainsFunc(r.goals, func(goal geom.Pose) bool { return isOutside(request.Map, goal) }) {
		return request, errGoalOutside
	}
	if r.tracked {
		request.Obstacles = o.surroundings.sensed(from)
		request.Map = o.surroundings.withoutMovers(request.Map)
	}
	request.Map = o.surroundings.withKnownFootprint(request.Map, from)
	return request, nil
}

func isOutside(m grid.Occupancy, goal geom.Pose) bool { return !m.Contains(m.CellAt(goal.Point)) }

// planLegs runs on the background goroutine.
func (p *planner) planLegs(r route, request motion.Request, floor *sense.Map) (path motion.Path, err error) {
	final := request
	for i, goal := range r.goals {
		request.Goal = goal
		request.Tolerance, request.YawTolerance = viaTolerance, anyHeading
		if i == len(r.goals)-1 {
			request.Tolerance, request.YawTolerance = final.Tolerance, final.YawTolerance
		}
		leg, err := r.planner.Plan(request)
		if err == nil && !liesOn(leg, request.Map) {
			err = errBadPlan
		}
		if err != nil {
			return nil, p.explain(err, request, floor)
		}
		path = append(path, leg...)
		request.Start = leg.End()
	}
	return path, nil
}

// liesOn reports whether a path has poses, and whether all of them are numbers and on a map.
func liesOn(path motion.Path, m grid.Occupancy) bool {
	isBad := func(pose geom.Pose) bool { return !isFinite(pose.X, pose.Y, pose.Yaw) || isOutside(m, pose) }
	return len(path) > 0 && !slices.ContainsFunc(path, isBad)
}

// explain adds to a failure what is known of its cause.
func (p *planner) explain(cause error, r motion.Request, floor *sense.Map) error {
	switch {
	case errors.Is(cause, space.ErrNoRoute) && isOutside(floor.Occupancy, r.Goal):
		return errGoalWalledOff
	case !floor.HasKeepOut() && len(floor.Hazards) == 0:
		return cause
	}
	p.bare.Update(floor.Raw, r.Obstacles)
	costmap := p.grid.Known(floor.Occupancy, r.Obstacles)
	return blameForPlan(cause, costmap, p.bare, &floor.Restrictions, r.Start.Point, r.Goal.Point)
}

// retrace returns the stretch of a trail that leads back toward a goal, or nil. See [space.Space.Retrace].
func (p *planner) retrace(t *ros.Task, trail geom.Path, to geom.Point) (back geom.Path) {
	if p.awaitIdle(t) != nil {
		return nil
	}
	floor, marks := p.obstacles.floor.Occupancy, p.obstacles.markedPoints()
	if p.compute(t, func() { back, _ = p.grid.Known(floor, marks).Retrace(trail, to) }) != nil {
		return nil
	}
	return back
}

func (p *planner) awaitIdle(t *ros.Task) error {
	return t.Until(time.Minute, func() bool { return !p.busy })
}

// compute runs work on a background goroutine. The planner must be idle.
func (p *planner) compute(t *ros.Task, work func()) error {
	p.busy = true
	defer func() { p.busy = false }()
	return t.Compute(work)
}
