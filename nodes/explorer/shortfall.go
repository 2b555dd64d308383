package explorer

import (
	"fmt"

	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/ros"
)

// shortfall says why floor that the body could reach is left unexplored. It is empty if none is known to be.
func (e *explorer) shortfall(t *ros.Task, visits uint32) string {
	if visits > 0 && !e.hasSetOut {
		return "the robot could not drive to any frontier: " + e.scout.Refusal
	}
	robot, err := e.locator.Pose()
	if err != nil || e.Least <= space.DefaultMargins().Least {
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

// beyondNarrowGap returns a frontier that only its padding keeps the robot from, or nil.
// The shadow of a pillar or of a table's legs does not count.
func (e *explorer) beyondNarrowGap(robot geom.Pose) *geom.Point {
	const (
		bareGap       = 0.005 // m
		minFrontier   = 0.5   // m
		minUnexplored = 0.3   // m²
		maxFrontiers  = 30
	)
	m := e.space.Map()
	bare := space.New(e.Radius, space.Margins{Least: bareGap}).On(m)
	if unknownWithinReach(bare, robot.Point) < minUnexplored {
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

// unknownWithinReach returns the area of the unknown places that the robot's centre could get to, if all that is unknown were free.
func unknownWithinReach(s *space.Space, robot geom.Point) float64 {
	m := s.Map()
	reachable := s.On(space.Optimistic(m)).Reachable(robot)
	cells := 0
	for i, value := range m.Cells {
		if value == grid.Unknown && reachable.Cells[i] {
			cells++
		}
	}
	return m.Area(cells)
}
