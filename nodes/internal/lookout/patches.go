package lookout

import (
	"slices"

	"github.com/wend-robotics/wend/nav/grid"
)

// LargePatches returns a new mask with the patches of at least some m². Smaller ones are not worth going back for.
func LargePatches(m grid.Mask, minArea float64) grid.Mask {
	large := grid.New[bool](m.Layout)
	for patch := range grid.Patches(m.Clone(), grid.BySides) {
		large.Fill(slices.Values(patch), m.Area(len(patch)) >= minArea)
	}
	return large
}
