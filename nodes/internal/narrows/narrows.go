// Package narrows takes a robot into the gaps that only the map's cells close.
//
// A cell is occupied if an obstacle fills any of it, so a slanted or noisy wall, like a keep-out zone, is up to a cell
// thicker on the map than it is.
// Wend's navigator follows a path through such a gap for as long as the lidar shows room, but plans none.
package narrows

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// Costmap returns the costmap of a robot that may overlap the outlined obstacles by most of a cell. What the map has beyond
// those is hazards and the keep-out mask, which the robot keeps clear of as ever.
func Costmap(m, outlined grid.Occupancy, radius float64, margins space.Margins) *space.Space {
	restricted := grid.New[bool](m.Layout)
	for i, value := range m.Cells {
		restricted.Cells[i] = value == grid.Occupied && outlined.Cells[i] != grid.Occupied
	}
	m = m.Clone()
	for i, in := range grid.Grow(restricted, math.Sqrt2*m.Resolution).Cells {
		if in {
			m.Cells[i] = grid.Occupied
		}
	}
	overlap := min(0.8*m.Resolution, radius/2)
	margins.Preferred += overlap
	return space.New(radius-overlap, margins).On(m)
}

// Way plans a route in a thin costmap. It returns the part from a little before that leaves the nodes which the robot can reach
// in its usual one. It is nil if there is no route.
func Way(thin *space.Space, reachable grid.Mask, from, to geom.Point) geom.Path {
	const runUp = 4 // points
	route, err := thin.Route(from, to, math.Inf(1))
	if err != nil {
		return nil
	}
	route = route.Densify(reachable.Resolution)
	last := 0
	for i, p := range route {
		if reachable.At(p, false) {
			last = i
		}
	}
	return route[max(0, last-runUp):]
}
