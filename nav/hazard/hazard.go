// Package hazard keeps the places that a robot must avoid although its lidar shows them as free.
package hazard

import (
	"iter"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// sameSpot is the distance, in metres, within which a report is no news.
	sameSpot = 0.05
	// Two hazards of a kind within joinedWithin metres are taken for the ends of one edge.
	joinedWithin = 0.5
)

// Hazard is a disc to stay out of.
type Hazard struct {
	Kind string
	geom.Point
	Radius float64
}

// List is the hazards of a floor.
type List []Hazard

// Has reports whether a hazard is already known.
func (l List) Has(h Hazard) bool {
	return slices.ContainsFunc(l, func(known Hazard) bool { return known.Kind == h.Kind && known.Dist(h.Point) < sameSpot })
}

// Near reports whether p is within a distance of a hazard of a kind.
func (l List) Near(kind string, distance float64, p geom.Point) bool {
	return slices.ContainsFunc(l, func(h Hazard) bool { return h.Kind == kind && h.Dist(p) <= h.Radius+distance })
}

// Cells yields the cells to avoid, some more than once. Joining the hazards saves
// the robot from feeling its way into each gap between them.
func (l List) Cells(on grid.Layout) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, h := range l {
			for _, other := range l[:i+1] {
				if other.Kind != h.Kind || other.Dist(h.Point) > joinedWithin {
					continue
				}
				for cell := range on.Around(geom.Polygon{h.Point, other.Point}, max(min(h.Radius, other.Radius), 0.71*on.Resolution)) {
					if !yield(cell) {
						return
					}
				}
			}
		}
	}
}
