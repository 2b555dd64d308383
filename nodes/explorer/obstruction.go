package explorer

// This file finds the unknown floor that no frontier leads to, and what keeps the robot from it.

import (
	"cmp"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/narrows"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

const (
	// minUnexplored is the least area, in m², of unknown places for the robot's centre that is worth any trouble.
	minUnexplored = 0.3
	// Floor counts as seen beyond an obstruction if it is glimpseDepth metres out of the body's reach.
	glimpseDepth = 0.45
)

// obstruction is a way to unknown floor that the robot has not been able to take.
type obstruction struct {
	// way begins where the robot still fits, and ends at the edge of the known floor.
	way geom.Path
	// visitor is a point of something in the way that may leave. It is nil for a narrow gap, and for a frontier that was given up.
	visitor *geom.Point
}

func (o obstruction) place() geom.Point {
	if o.visitor != nil {
		return *o.visitor
	}
	return o.way[0]
}

// obstructions returns the ways to unknown floor that the robot might yet get to, the nearest first. It is slow.
func (e *explorer) obstructions(floor *sense.Map, robot geom.Point) (found []obstruction) {
	visitors, slight := visitorCells(floor, e.wasFree)
	cleared, outlined := floor.Clone(), floor.Outlined()
	asIs := narrows.Costmap(space.Optimistic(floor.Occupancy), outlined, e.Radius, e.Margins)
	for i, isVisitor := range visitors.Cells {
		if isVisitor || slight.Cells[i] {
			cleared.Cells[i], outlined.Cells[i] = grid.Free, grid.Free
		}
	}
	withoutVisitors := narrows.Costmap(space.Optimistic(cleared), outlined, e.Radius, e.Margins)
	reachable := e.space.Reachable(robot)
	wayTo := func(s *space.Space, goals grid.Mask) geom.Path {
		node, err := s.Nearest(robot, func(node int) bool { return goals.Cells[node] })
		if err != nil {
			return nil
		}
		return narrows.Way(s, reachable, robot, s.Nodes().Point(node))
	}
	unknown := lookout.LargePatches(unknownWithinReach(withoutVisitors, floor.Occupancy, robot), minUnexplored)
	for _, goals := range e.besideGlimpses(floor.Raw, unknown, reachable) {
		o := obstruction{way: wayTo(asIs, goals)}
		if o.way == nil {
			o.way = wayTo(withoutVisitors, goals)
			o.visitor = firstBeside(visitors, o.way, withoutVisitors.Least())
		}
		found = append(found, o)
	}
	// Before a robot with wide padding says that a gap is too narrow, it has a look.
	if e.hasWidePadding() {
		found = append(found, obstruction{way: wayTo(asIs, unknown)})
	}
	found = slices.DeleteFunc(found, func(o obstruction) bool { return len(o.way) == 0 })
	slices.SortStableFunc(found, func(a, b obstruction) int { return cmp.Compare(a.place().Dist(robot), b.place().Dist(robot)) })
	return found
}

// besideGlimpses returns the unknown cells beside the largest pieces of floor that the lidar has seen well out of the robot's reach.
// Behind a flowerpot in a corner there is none, although the wall that it hides is unknown too.
func (e *explorer) besideGlimpses(m grid.Occupancy, unknown, reachable grid.Mask) (goals []grid.Mask) {
	const minArea, maxGlimpses = 0.2, 4 // m², and a number, since each costs a search of the map
	glimpsed := grid.FreeCells(m)
	grid.Keep(glimpsed, grid.Grow(reachable, e.Radius+glimpseDepth), false)
	var patches [][]int
	for patch := range grid.Patches(glimpsed, grid.BySides) {
		if glimpsed.Area(len(patch)) >= minArea {
			patches = append(patches, slices.Clone(patch))
		}
	}
	slices.SortStableFunc(patches, func(a, b []int) int { return len(b) - len(a) })
	for _, patch := range patches {
		if len(goals) == maxGlimpses {
			break
		}
		beside := grid.New[bool](glimpsed.Layout)
		beside.Fill(slices.Values(patch), true)
		beside = grid.Grow(beside, e.Radius+2*glimpsed.Resolution) // The centre keeps that far from a zone that the floor is in.
		grid.Keep(beside, unknown, true)
		if slices.Contains(beside.Cells, true) {
			goals = append(goals, beside)
		}
	}
	return goals
}

// visitorCells returns what may not stay: low obstacles, whatever has come onto free floor, and what may be a pet or a person.
// A slight thing is narrower than those on the map. It is worth a closer look but no wait, since it may be a chair's leg.
func visitorCells(floor *sense.Map, wasFree grid.Mask) (visitors, slight grid.Mask) {
	visitors, slight = wasFree.Resample(floor.Layout, false), grid.New[bool](floor.Layout)
	// A wall flickers by a cell, so only what stands clear of the floor's edge has surely come.
	grid.Keep(visitors, grid.Grow(grid.Convert(visitors, func(was bool) bool { return !was }), floor.Resolution), false)
	occupied := grid.Convert(floor.Raw, func(value int8) bool { return value == grid.Occupied })
	grid.Keep(visitors, occupied, true)
	visitors = grid.Grow(visitors, floor.Resolution)
	for patch := range grid.Patches(occupied.Clone(), grid.ByCorners) {
		var cells geom.Path
		for _, i := range patch {
			cells = append(cells, floor.Point(i))
		}
		low, high := cells.Bounds()
		switch width := low.Dist(high); {
		case width < lookout.MinVisitorWidth:
			slight.Fill(slices.Values(patch), true)
		case width <= lookout.MaxVisitorWidth:
			visitors.Fill(slices.Values(patch), true)
		}
	}
	grid.Keep(visitors, occupied, true)
	visitors.Fill(lookout.LowObstacles(floor.Hazards).Cells(floor.Layout), true)
	return visitors, slight
}

// firstBeside returns the first cell of a mask that a way passes within a distance of, or nil.
func firstBeside(m grid.Mask, way geom.Path, distance float64) *geom.Point {
	for _, p := range way {
		for i := range m.Disc(p, distance+m.Resolution) {
			if m.Cells[i] {
				return new(m.Point(i))
			}
		}
	}
	return nil
}

// unknownWithinReach returns the unknown cells of a map that the robot's centre can get to in a costmap.
func unknownWithinReach(s *space.Space, m grid.Occupancy, robot geom.Point) grid.Mask {
	unknown := grid.New[bool](m.Layout)
	for i, isReachable := range s.Reachable(robot).Cells {
		unknown.Cells[i] = isReachable && m.Cells[i] == grid.Unknown
	}
	return unknown
}
