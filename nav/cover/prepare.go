package cover

import (
	"cmp"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// prepareFloor fills in the maps of f for the job's area. It returns false if the robot cannot reach the area.
func (j *Job) prepareFloor(f *Floor, v View) bool {
	m := v.Space.Map()
	j.areaCells = j.area.On(m)
	if j.areaCells.Size() == 0 {
		return false
	}
	f.transit = v.Space
	f.Entry = v.Robot.Point
	if j.area.whole() {
		if j.start == nil {
			j.start = new(v.Robot.Point)
		}
		f.transitReachable = v.Space.Reachable(f.Entry)
		// A passage behind the robot may have closed on the map. The robot can still backtrack through it.
		fromStart := v.Space.Reachable(*j.start)
		if fromStart.Count(true) > f.transitReachable.Count(true) {
			f.Entry = *j.start
			f.transitReachable = fromStart
		}
	} else {
		entry := j.entrance(v.Space, &f.Entry)
		if entry == nil {
			return false
		}
		f.transit = v.Space.On(m.Resample(j.areaCells.Layout, grid.Unknown))
		f.Entry = *entry
		// The doorway of the last stage is on the way there, and saves a search across the whole floor.
		f.Exit = j.entrance(v.Space, cmp.Or(j.doorway, j.exit))
		j.doorway = f.Exit
		f.transitReachable = f.transit.Reachable(f.Entry)
		j.cramped = crampedNodes(v.Space, j.areaCells)
	}
	f.Space, f.Reachable = f.transit, f.transitReachable
	j.cleanable = j.areaCells
	if v.Allowed.Size() > 0 {
		j.cleanable = f.restrict(j.areaCells, v.Allowed.Resample(j.areaCells.Layout, grid.Unknown))
	}
	f.cleanable = j.cleanable.Resample(j.cleanable.Refine(fineCell), false)
	f.resetDirty(v.Record)
	return true
}

// resetDirty sets the dirty cells to the cleanable floor that has not been swept.
func (f *Floor) resetDirty(record *Record) {
	f.Dirty = f.cleanable.Clone()
	grid.Keep(f.Dirty, record.Swept(), false)
}

// crampedNodes returns the nodes in and around an area that are not occupied, but lack clearance for the robot.
// Those that border unknown space may gain clearance as the map grows.
func crampedNodes(s *space.Space, area grid.Mask) (nodes geom.Path) {
	near := grid.Grow(area, areaMargin/2)
	halfCell := geom.Point{X: area.Resolution / 2, Y: area.Resolution / 2}
	m, clearances := s.Map(), s.Nodes().Cells
	for from, to := range overlay(m.Layout, near) {
		for i := from; i < to; i++ {
			if float64(clearances[i]) < s.Least() && m.Cells[i] != grid.Occupied {
				nodes = append(nodes, m.Point(i).Sub(halfCell))
			}
		}
	}
	return nodes
}

// entrance returns the point of the area that is the shortest drive from a point.
// It returns nil if from is nil, or if there is no route.
func (j *Job) entrance(s *space.Space, from *geom.Point) *geom.Point {
	if from == nil {
		return nil
	}
	nodes := s.Nodes()
	node, err := s.Nearest(*from, func(node int) bool { return j.areaCells.At(nodes.Point(node), false) })
	if err != nil {
		return nil
	}
	return new(nodes.Point(node))
}

// restrict makes the occupied cells of allowed into obstacles for strokes.
// It returns the cells of area that are free in allowed.
func (f *Floor) restrict(area grid.Mask, allowed grid.Occupancy) grid.Mask {
	m := f.transit.Map().Clone()
	cleanable := area.Clone()
	for i, value := range allowed.Cells {
		cleanable.Cells[i] = cleanable.Cells[i] && value == grid.Free
		if value == grid.Occupied {
			m.Cells[i] = grid.Occupied
		}
	}
	f.Space = f.transit.On(m)
	f.Reachable = nodesWithClearance(f.Space, f.Space.Least())
	grid.Keep(f.Reachable, f.transitReachable, true)
	return cleanable
}

// nodesWithClearance returns the nodes that are at least a distance from every obstacle.
func nodesWithClearance(s *space.Space, distance float64) grid.Mask {
	return grid.Convert(s.Nodes(), func(clearance float32) bool { return float64(clearance) >= distance })
}
