package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// openness is what stops a ray. Each cell holds the depth of the free floor around it in cells, and 0 if it is solid.
type openness struct{ grid.Grid[uint8] }

func newOpenness(solid grid.Mask) openness {
	depths := grid.Depths(grid.Convert(solid, func(solid bool) bool { return !solid }))
	return openness{grid.Convert(depths, func(depth float32) uint8 { return uint8(min(float64(depth)/solid.Resolution+1e-3, math.MaxUint8)) })}
}

// cast returns the distance to the first solid cell, or +Inf. It needs no bounds check, since the world's border is solid.
func (s openness) cast(from, direction geom.Point, limit float64) float64 {
	// A leap over open floor pays from this depth on. It falls short by the cells' diagonal.
	const leapFrom, short = 6, 1.5
	depths := s.Cells
	for leapt := 0.0; leapt <= limit; {
		for i, entered := range s.Ray(from.Add(direction.Scale(leapt)), direction) {
			if depth := depths[i]; depth == 0 && leapt+entered <= limit {
				return leapt + entered
			} else if depth >= leapFrom || leapt+entered > limit {
				leapt += entered + max(0, float64(depth)-short)*s.Resolution
				break
			}
		}
		// Far from everything, a leap needs no ray.
		for leapt <= limit {
			depth := depths[s.Index(s.CellAt(from.Add(direction.Scale(leapt))))]
			if depth < leapFrom {
				break
			}
			leapt += (float64(depth) - short) * s.Resolution
		}
	}
	return math.Inf(1)
}
