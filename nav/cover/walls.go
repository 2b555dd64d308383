package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// wallDirection returns the dominant direction of the walls, modulo a right angle.
// Each wall votes with its length for the walls that are parallel or perpendicular to it.
func wallDirection(outlines []geom.Path) float64 {
	const parallelTolerance = 0.03 // rad
	walls := longestWalls(outlines)
	var direction, bestSupport float64
	for _, candidate := range walls {
		deviation := func(wall geom.Point) float64 { return math.Remainder(wall.Angle()-candidate.Angle(), math.Pi/2) }
		aligned := slices.DeleteFunc(slices.Clone(walls), func(wall geom.Point) bool {
			along, across := math.Abs(wall.Dot(candidate)), math.Abs(wall.Cross(candidate))
			return min(along, across) > parallelTolerance*max(along, across)
		})
		support := 0.0
		for _, wall := range aligned {
			support += wall.Len()
		}
		if support <= bestSupport {
			continue
		}
		bestSupport = support
		// The weighted median is used because a dent in one wall would bias the mean.
		slices.SortStableFunc(aligned, func(a, b geom.Point) int { return cmp.Compare(deviation(a), deviation(b)) })
		for i := 0; support > bestSupport/2; i++ {
			direction = candidate.Angle() + deviation(aligned[i])
			support -= aligned[i].Len()
		}
	}
	return math.Remainder(direction, math.Pi/2)
}

// longestWalls returns the longest straight stretches of the outlines as vectors, the longest first.
func longestWalls(outlines []geom.Path) (walls []geom.Point) {
	const (
		roughness = 0.06 // m; on the grid, a slanted wall is a staircase of cells
		maxWalls  = 100
	)
	for _, outline := range outlines {
		corners := outline.Simplify(roughness)
		for i := 1; i < len(corners); i++ {
			stretch := outline[slices.Index(outline, corners[i-1]):]
			stretch = stretch[:slices.Index(stretch[1:], corners[i])+2]
			// The outline curves at the ends of a wall, so only the middle three quarters are used.
			from, to := stretch[len(stretch)/8], stretch[len(stretch)*7/8]
			walls = append(walls, to.Sub(from))
		}
	}
	slices.SortStableFunc(walls, func(a, b geom.Point) int { return cmp.Compare(b.Len(), a.Len()) })
	return walls[:min(len(walls), maxWalls)]
}
