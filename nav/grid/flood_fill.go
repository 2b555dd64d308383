package grid

import (
	"iter"

	"github.com/wend-robotics/wend/nav/internal/runs"
)

// Flood does a flood fill. It returns the cells of m that are 4-connected to one of the seeds, which are indices.
func Flood(m Mask, seeds ...int) Mask {
	f := newFiller(m, BySides)
	for _, seed := range seeds {
		if m.Cells[seed] && !f.seen[seed] {
			f.fill(seed)
		}
	}
	return Mask{m.Layout, f.seen}
}

// Patches yields the connected components of m, each as a new list of indices.
func Patches(m Mask, by Connectivity) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for patch := range components(m, by) {
			if !yield(indices(patch)) {
				return
			}
		}
	}
}

// LargestPatch returns the indices of the largest 4-connected component of m.
func LargestPatch(m Mask) (largest []int) {
	for patch := range components(m, BySides) {
		if size(patch) > len(largest) {
			largest = indices(patch)
		}
	}
	return largest
}

// run is the index range [from, to) of some cells of one row.
type run struct{ from, to int }

func size(patch []run) (cells int) {
	for _, r := range patch {
		cells += r.to - r.from
	}
	return cells
}

func indices(patch []run) []int {
	all := make([]int, 0, size(patch))
	for _, r := range patch {
		for i := r.from; i < r.to; i++ {
			all = append(all, i)
		}
	}
	return all
}

// components yields each in storage that the next one reuses.
func components(m Mask, by Connectivity) iter.Seq[[]run] {
	return func(yield func([]run) bool) {
		f := newFiller(m, by)
		for seed := runs.Find(m.Cells, 0, true); seed < len(m.Cells); {
			if !f.seen[seed] && !yield(f.fill(seed)) {
				return
			}
			seed = runs.Find(m.Cells, runs.Find(f.seen, seed, false), true)
		}
	}
}

// filler does scanline flood fills.
type filler struct {
	cells, seen []bool
	width       int
	overhang    int // 1 if runs that meet at a corner are connected
	found       []run
}

func newFiller(m Mask, by Connectivity) *filler {
	f := &filler{cells: m.Cells, seen: make([]bool, len(m.Cells)), width: m.Width}
	if by == ByCorners {
		f.overhang = 1
	}
	return f
}

// fill returns the runs that are connected to a cell of the mask, and marks them as seen.
func (f *filler) fill(seed int) []run {
	f.found = f.found[:0]
	f.take(seed, seed-seed%f.width)
	for next := 0; next < len(f.found); next++ {
		r := f.found[next]
		row := r.from - r.from%f.width
		from, to := max(r.from-row-f.overhang, 0), min(r.to-row+f.overhang, f.width)
		for _, beside := range [...]int{row - f.width, row + f.width} {
			if beside < 0 || beside >= len(f.cells) {
				continue
			}
			for first := range runs.Of(f.cells[beside+from:beside+to], true) {
				if i := beside + from + first; !f.seen[i] {
					f.take(i, beside)
				}
			}
		}
	}
	return f.found
}

// take adds the run around a cell, whose row begins at an index.
func (f *filler) take(cell, row int) {
	r := run{cell, runs.Find(f.cells[:row+f.width], cell, false)}
	for r.from > row && f.cells[r.from-1] {
		r.from--
	}
	runs.Fill(f.seen[r.from:r.to], true)
	f.found = append(f.found, r)
}
