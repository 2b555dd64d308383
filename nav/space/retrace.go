package space

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Retrace supports the recovery for a goal that has been cut off. It takes the trail that the robot has driven, and
// finds where that last left the region that is connected to the goal. It returns that stretch reversed and without its loops, or nil.
//
// A gap can close on the map after the robot has passed it, as its sides come into view. The stretch is then passable.
// If it is not, an obstacle has been put there.
func (s *Space) Retrace(trail geom.Path, to geom.Point) (back geom.Path, passable bool) {
	if len(trail) == 0 {
		return nil, false
	}
	within := func(region grid.Mask, p geom.Point) bool { return s.Fits(p) && region.At(p, false) }
	robotRegion := s.Reachable(trail.End())
	goalRegion := s.Reachable(to)
	_, goalIsFree := s.Snap(to, s.least)
	for i, p := range slices.Backward(trail) {
		if within(robotRegion, p) {
			back = back[:0]
		}
		back = append(back, p)
		if goalIsFree && within(goalRegion, p) || p.Dist(to) < s.least {
			back = s.withoutLoops(append(back, s.runOut(trail[:i], p)...))
			return back, !slices.ContainsFunc(back, func(p geom.Point) bool { return !s.FitsAgain(p) })
		}
	}
	return nil, false
}

// runOut returns a little more of a trail, reversed, while it widens.
// The very mouth of a gap is no place to plan from, since it shifts with each scan.
func (s *Space) runOut(trail geom.Path, mouth geom.Point) (more geom.Path) {
	last := mouth
	for _, p := range slices.Backward(trail) {
		if s.Clearance(p) <= s.Clearance(last) || p.Dist(mouth) > s.least {
			break
		}
		more, last = append(more, p), p
	}
	return more
}

// withoutLoops drops all between two points in one cell. A trail has the failed tries to leave a place, which are not worth repeating.
func (s *Space) withoutLoops(path geom.Path) (direct geom.Path) {
	lastVisit := map[grid.Cell]int{}
	for i, p := range path {
		lastVisit[s.solid.CellAt(p)] = i
	}
	for i := 0; i < len(path); i++ {
		direct = append(direct, path[i])
		i = max(i, lastVisit[s.solid.CellAt(path[i])]-1)
	}
	return direct
}
