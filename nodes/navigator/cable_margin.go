package navigator

// This file gets out a robot that a cable's margin has shut in, and that has no trail to follow because it was carried or lost.

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

func isCable(h hazard.Hazard) bool { return h.Kind == wend_msgs.HazardCable }

// leaveCableMargin drives out toward a goal, if a cable's margin is all that shuts the robot in.
func (v *navigator) leaveCableMargin(t *ros.Task, toward *trip) error {
	robot, err := v.locator.Pose()
	if err != nil || !slices.ContainsFunc(v.obstacles.floor.Hazards, isCable) {
		return err
	}
	p := v.planner
	if err := p.awaitIdle(t); err != nil {
		return err
	}
	floor, marks := *v.obstacles.floor, v.obstacles.markedPoints()
	var way geom.Path
	err = p.compute(t, func() {
		way = wayPastCables(p.grid.Known(floor.Occupancy, marks), &floor, marks, robot.Point, toward.goals[0].Point)
	})
	if err != nil || way == nil {
		return err
	}
	defer v.stop()
	return v.driveTrail(t, way, checkLenient, toward.report)
}

// wayPastCables returns a way to the goal's part of the floor that keeps as far from the cables as it can, or nil.
// It leads only from a smaller part to a larger one, so the robot never enters a corner that a margin shuts off.
func wayPastCables(costmap *space.Space, floor *sense.Map, marks []geom.Point, robot, goal geom.Point) geom.Path {
	outside := costmap.Reachable(goal)
	if costmap.Reachable(robot).Count(true) >= outside.Count(true) {
		return nil
	}
	for _, share := range []float64{2.0 / 3, 1.0 / 3, 0} {
		m := floor.WithHazards(shrinkCables(floor.Hazards, share, robot, costmap.Least()+2*floor.Resolution))
		lenient := costmap.On(m)
		lenient.Update(m, marks)
		way, err := lenient.Route(robot, goal, math.Inf(1))
		if err != nil {
			continue
		}
		way = way.Densify(m.Resolution)
		end := slices.IndexFunc(way, func(p geom.Point) bool { return costmap.Fits(p) && outside.At(p, false) })
		if end > 0 {
			return way[:end+1]
		}
	}
	return nil
}

// shrinkCables leaves the cables a share of their margins, and the robot some clearance from each.
func shrinkCables(hazards hazard.List, share float64, robot geom.Point, clearance float64) hazard.List {
	hazards = slices.Clone(hazards)
	for i, h := range hazards {
		if !isCable(h) {
			continue
		}
		distance := h.Dist(robot)
		hazards[i].Radius = max(0, min(share*h.Radius, distance-clearance))
		if distance < clearance {
			// The cable is still under the body. Just outside it, it keeps the robot from driving over it again.
			hazards[i].Point = geom.Pose{Point: robot, Yaw: h.Sub(robot).Angle()}.Ahead(clearance)
		}
	}
	return hazards
}
