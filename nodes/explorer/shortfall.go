package explorer

import (
	"fmt"

	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/ros"
)

// shortfall says why floor that the body could reach is left unexplored. It is empty if none is known to be.
func (e *explorer) shortfall(t *ros.Task, visits uint32) string {
	robot, err := e.locator.Pose()
	if visits > 0 && !e.hasSetOut && (err != nil || unexplored(e.space, e.floor.Raw, robot.Point) >= minUnexplored) {
		return "the robot could not drive to any frontier: " + e.scout.Refusal
	}
	if err != nil {
		return ""
	}
	if place := e.givenUp(robot.Point); place != nil {
		return fmt.Sprintf("the floor at (%.1f, %.1f) is unexplored, since the robot could not drive there: %s", place.X, place.Y, e.refusal)
	}
	if !e.hasWidePadding() {
		return ""
	}
	var unknown *geom.Point
	canceled := t.Compute(func() { unknown = e.beyondNarrowGap(robot) })
	if canceled != nil || unknown == nil {
		return ""
	}
	const format = "the floor at (%.1f, %.1f) is unexplored, since the way there is too narrow for a least_gap of %g m"
	return fmt.Sprintf(format, unknown.X, unknown.Y, e.Least)
}

// givenUp returns a frontier that the navigator has refused to the last, and behind which there is room for the robot, or nil.
func (e *explorer) givenUp(robot geom.Point) *geom.Point {
	if len(e.refused) == 0 || e.isCleaning { // A cleaning run reports its own floor.
		return nil
	}
	unknown := unknownWithinReach(e.space.On(space.Optimistic(e.floor.Occupancy)), e.floor.Occupancy, robot)
	return firstBeside(lookout.LargePatches(unknown, minUnexplored), e.refused, e.Radius)
}

func (e *explorer) hasWidePadding() bool { return e.Least > space.DefaultMargins().Least }

// beyondNarrowGap returns a frontier that only its padding keeps the robot from, or nil.
// The shadow of a pillar or of a table's legs does not count.
func (e *explorer) beyondNarrowGap(robot geom.Pose) *geom.Point {
	const (
		bareGap      = 0.005 // m
		minFrontier  = 0.5   // m
		maxFrontiers = 30
	)
	m := e.space.Map()
	bare := space.New(e.Radius, space.Margins{Least: bareGap}).On(m)
	if unexplored(bare, m, robot.Point) < minUnexplored {
		return nil
	}
	near := grid.Grow(e.space.Reachable(robot.Point), e.Radius)
	finder := frontier.Finder{Least: minFrontier}
	for range maxFrontiers {
		target, _, err := finder.Next(bare, robot)
		if err != nil {
			return nil
		}
		if !near.At(target.Goal, true) {
			return &target.Unknown
		}
		finder.Blacklist(target)
	}
	return nil
}

// unexplored returns the area of the unknown places that the robot's centre could get to, if all that is unknown were free.
func unexplored(s *space.Space, m grid.Occupancy, robot geom.Point) float64 {
	return m.Area(unknownWithinReach(s.On(space.Optimistic(m)), m, robot).Count(true))
}
