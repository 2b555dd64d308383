package cover

import (
	"iter"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

// fineCell is the side, in metres, of the cells in which cleaning is recorded.
const fineCell = 0.025

// Record is the coverage map: the floor that has been swept, and the floor that must be. The zero value is empty.
type Record struct {
	swept grid.Mask
	// pending is the floor that has been within easy reach at some time. A cell stays in it when it is swept.
	pending grid.Mask

	cleaned   int // number of swept cells
	remaining int // number of pending cells that are not swept
}

// Fit resizes the record to cover a map. Cells keep their positions and values.
func (r *Record) Fit(m grid.Layout) {
	fine := m.Refine(fineCell)
	if fine != r.swept.Layout {
		r.swept = r.swept.Resample(fine, false)
		r.pending = r.pending.Resample(fine, false)
	}
}

// Bend moves the record along with the map after a loop closure.
func (r *Record) Bend(w geom.Warp) {
	r.swept = r.swept.Bend(w)
	r.pending = r.pending.Bend(w)
	r.recount()
}

func (r *Record) recount() {
	r.cleaned, r.remaining = r.swept.Count(true), 0
	for from, to := range runs.Of(r.pending.Cells, true) {
		r.remaining += runs.Count(r.swept.Cells[from:to], false)
	}
}

// Clone returns a copy that shares nothing with r.
func (r *Record) Clone() *Record {
	return &Record{r.swept.Clone(), r.pending.Clone(), r.cleaned, r.remaining}
}

// Add marks floor as swept, for example from a stored record. Call [Record.Fit] first.
func (r *Record) Add(swept grid.Mask) {
	for i, in := range swept.Resample(r.swept.Layout, false).Cells {
		r.swept.Cells[i] = r.swept.Cells[i] || in
	}
	r.recount()
}

// MarkDirty marks a disc as not swept, so that it is cleaned again.
func (r *Record) MarkDirty(centre geom.Point, radius float64) {
	for i := range r.swept.Disc(centre, radius) {
		if r.swept.Cells[i] {
			r.swept.Cells[i] = false
			r.cleaned--
			if r.pending.Cells[i] {
				r.remaining++
			}
		}
	}
}

// ClearPending drops the pending floor within a layout.
// Use it when floor may have turned out to be forbidden, or to lie under furniture.
func (r *Record) ClearPending(within grid.Layout) {
	everywhere := grid.Mask{Layout: within, Cells: slices.Repeat([]bool{true}, within.Size())}
	paint(r.pending, everywhere, false)
	r.recount()
}

// Sweep records that a head of the given width went from a to b.
func (r *Record) Sweep(a, b geom.Point, width float64) {
	if r.swept.Size() == 0 {
		return
	}
	eachRow(&r.swept.Layout, a, b, width, func(_, from, to int) {
		for i := from; i < to; i++ {
			if !r.swept.Cells[i] {
				r.swept.Cells[i] = true
				r.cleaned++
				if r.pending.Cells[i] {
					r.remaining--
				}
			}
		}
	})
}

// Cleaned returns the swept area in m².
func (r *Record) Cleaned() float64 { return r.swept.Area(r.cleaned) }

// Remaining returns the pending area that is not swept, in m².
func (r *Record) Remaining() float64 { return r.swept.Area(r.remaining) }

// Swept returns the swept cells. The caller must not modify them.
func (r *Record) Swept() grid.Mask { return r.swept }

// AddPending adds floor that must be cleaned before the job is complete.
func (r *Record) AddPending(floor grid.Mask) {
	for from, to := range overlay(r.pending.Layout, floor) {
		pending, swept := r.pending.Cells[from:to], r.swept.Cells[from:to]
		for first, end := range runs.Of(pending, false) {
			runs.Fill(pending[first:end], true)
			r.remaining += runs.Count(swept[first:end], false)
		}
	}
}

// overlay yields the index ranges [from, to) of the cells of a layout that lie in a mask.
func overlay(on grid.Layout, m grid.Mask) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		if m.Size() == 0 || on.Size() == 0 {
			return
		}
		part, first := partOn(on, m)
		for y := range part.Height {
			for from, to := range runs.Of(part.Cells[y*part.Width:][:part.Width], true) {
				if !yield(first+y*on.Width+from, first+y*on.Width+to) {
					return
				}
			}
		}
	}
}

// partOn resamples a grid to the part of a layout that it covers. It also returns the layout's index of that part's first cell.
func partOn[T comparable](on grid.Layout, g grid.Grid[T]) (part grid.Grid[T], first int) {
	var outside T
	part = g.Resample(on.Crop(geom.Path{g.Origin, g.Corner()}, 0), outside)
	return part, on.Index(on.CellAt(part.Centre(grid.Cell{})))
}

// paint gives a value to the cells of a mask that lie in an area. Unlike [grid.Keep], it takes time only for the area.
func paint(m, area grid.Mask, value bool) {
	for from, to := range overlay(m.Layout, area) {
		runs.Fill(m.Cells[from:to], value)
	}
}

// inGap reports whether a cell is the first of a 2 × 2 block of cells that are pending and not swept.
// A line one cell wide is no gap, because it is within the record's own error.
func (r *Record) inGap(cell int) bool {
	for _, i := range [...]int{cell, cell + 1, cell + r.pending.Width, cell + r.pending.Width + 1} {
		if i >= len(r.pending.Cells) || !r.pending.Cells[i] || r.swept.Cells[i] {
			return false
		}
	}
	return true
}

// Gaps returns the cell centres of each patch that is pending and not swept, and has at least the given area.
// It leaves out patches that consist mostly of lines one cell wide.
func (r *Record) Gaps(area float64) (gaps [][]geom.Point) {
	left := r.pending.Clone()
	grid.Keep(left, r.swept, false)
	for patch := range grid.Patches(left, grid.BySides) {
		if left.Area(len(patch)) < area {
			continue
		}
		gapCells := 0
		for _, i := range patch {
			if r.inGap(i) {
				gapCells++
			}
		}
		if left.Area(2*gapCells) < area {
			continue
		}
		points := make([]geom.Point, len(patch))
		for k, i := range patch {
			points[k] = left.Point(i)
		}
		gaps = append(gaps, points)
	}
	return gaps
}
