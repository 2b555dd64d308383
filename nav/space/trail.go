package space

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// FitsAgain is [Space.Fits] for a point that the robot has driven through. It
// allows for the cell by which a map may overstate an obstacle.
func (s *Space) FitsAgain(p geom.Point) bool {
	return s.Clearance(p) >= s.least-slack-s.solid.Resolution
}

// Retrace joins two points between which the map shows no route, along a trail
// that the robot has driven and that ends at the first. A gap can close on the
// map after the robot has passed it, as its sides come into view. Retrace
// returns the stretch of the trail that leads back through that gap.
func (s *Space) Retrace(trail geom.Path, to geom.Point) (geom.Path, bool) {
	if _, ok := s.Snap(to, s.least); !ok || len(trail) == 0 {
		return nil, false
	}
	within := func(region grid.Mask, p geom.Point) bool { return s.Fits(p) && region.At(p, false) }
	here, there := s.Reachable(trail.End()), s.Reachable(to)
	var back geom.Path
	for _, p := range slices.Backward(trail) {
		if within(here, p) {
			back = back[:0]
		}
		if back = append(back, p); within(there, p) {
			return back, !slices.ContainsFunc(back, func(p geom.Point) bool { return !s.FitsAgain(p) })
		}
	}
	return nil, false
}
