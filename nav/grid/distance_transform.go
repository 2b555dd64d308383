package grid

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/internal/runs"
)

// Depths returns the Euclidean distance transform of m: the distance, in metres, from the centre of each cell to the
// centre of the nearest cell that is not in m. There must be at least one such cell.
//
// The result is exact, and takes linear time (Felzenszwalb and Huttenlocher, 2012).
func Depths(m Mask) Grid[float32] {
	distances := columnDistances(m)
	var envelope []parabola
	for y := range m.Height {
		for from, to := range runs.Of(m.Cells[y*m.Width:][:m.Width], true) {
			// The outside cell at each end of a run is nearer than any column beyond it.
			row := distances.Cells[y*m.Width:][max(from-1, 0):min(to+1, m.Width)]
			envelope = lowerEnvelope(envelope[:0], row)
			k := 0
			for x := range row {
				for k+1 < len(envelope) && envelope[k+1].start < float64(x) {
					k++
				}
				dx := float64(x) - envelope[k].x
				row[x] = float32(math.Sqrt(dx*dx+envelope[k].height) * m.Resolution)
			}
		}
	}
	return distances
}

// columnDistances returns the distance, in cells, from each cell to the nearest cell of its column that is not in m.
// In a column without such a cell, the distances exceed any distance within the grid.
func columnDistances(m Mask) Grid[float32] {
	distances := New[float32](m.Layout)
	cells, width := distances.Cells, m.Width
	far := float32(m.Width + m.Height)
	var inside []run
	for from, to := range runs.Of(m.Cells, true) {
		inside = append(inside, run{from, to})
		for i := from; i < to; i++ {
			cells[i] = far
			if i >= width {
				cells[i] = cells[i-width] + 1
			}
		}
	}
	for _, r := range slices.Backward(inside) {
		for i := min(r.to, len(cells)-width) - 1; i >= r.from; i-- {
			if fromAbove := cells[i+width] + 1; fromAbove < cells[i] {
				cells[i] = fromAbove
			}
		}
	}
	return distances
}

// parabola is the squared distance, along a row, to the nearest outside cell of one column.
type parabola struct {
	x      float64 // the column
	height float64 // the squared distance within that column
	start  float64 // the position along the row from which this parabola is the lowest
}

// lowerEnvelope takes a row of column distances, and returns from left to right the parabolas that are the lowest
// somewhere along the row. The result reuses the storage of envelope, which must be empty.
func lowerEnvelope(envelope []parabola, row []float32) []parabola {
	for x, d := range row {
		p := parabola{x: float64(x), height: float64(d) * float64(d), start: math.Inf(-1)}
		for len(envelope) > 0 {
			last := envelope[len(envelope)-1]
			p.start = (p.height + p.x*p.x - last.height - last.x*last.x) / (2 * (p.x - last.x))
			if p.start > last.start {
				break
			}
			envelope = envelope[:len(envelope)-1]
		}
		envelope = append(envelope, p)
	}
	return envelope
}
