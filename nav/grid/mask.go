package grid

import (
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/internal/runs"
)

// Mask is a binary grid, which stands for the set of its true cells.
type Mask = Grid[bool]

// Connectivity says which cells are neighbours.
type Connectivity int

// With 4-connectivity, neighbours share a side. With 8-connectivity, they may also share only a corner.
const (
	BySides   Connectivity = 4
	ByCorners Connectivity = 8
)

var neighbourOffsets = [ByCorners]Cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

// Neighbours yields the indices of the cells that are adjacent to the cell at index.
func (l Layout) Neighbours(index int, by Connectivity) iter.Seq[int] {
	return func(yield func(int) bool) {
		width, height := l.Width, l.Height
		column, row := index%width, index/width
		for _, offset := range neighbourOffsets[:by] {
			x, y := column+offset.X, row+offset.Y
			if uint(x) < uint(width) && uint(y) < uint(height) && !yield(y*width+x) {
				return
			}
		}
	}
}

// Grow returns the morphological dilation of m by a disc: every cell whose centre is within radius of the centre of a
// cell of m. Applied to obstacles, this is inflation without a cost gradient.
func Grow(m Mask, radius float64) Mask {
	grown := m.Clone()
	r := min(radius/m.Resolution+1e-7, float64(m.Width+m.Height))
	var halfChords []int
	for dy := 0.0; dy <= r; dy++ {
		halfChords = append(halfChords, int(math.Sqrt(r*r-dy*dy)))
	}
	full := make([]bool, m.Width)
	runs.Fill(full, true)
	for y := range m.Height {
		for from, to := range runs.Of(m.Cells[y*m.Width:][:m.Width], true) {
			for row := max(0, y-len(halfChords)+1); row < min(m.Height, y+len(halfChords)); row++ {
				reach := halfChords[max(row-y, y-row)]
				copy(grown.Cells[row*m.Width:][max(0, from-reach):min(m.Width, to+reach)], full)
			}
		}
	}
	return grown
}

// Keep changes m in place, and keeps only the cells at whose centres the other mask has the given value. So true gives
// the intersection of the masks, and false gives their difference. The layouts may differ.
func Keep(m, other Mask, value bool) {
	if other.Layout != m.Layout {
		other = other.Resample(m.Layout, false)
	}
	for from, to := range runs.Of(other.Cells, !value) {
		clear(m.Cells[from:to])
	}
}
