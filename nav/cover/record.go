package cover

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// fineCell is the side, in metres, of the cells in which cleaning is recorded.
const fineCell = 0.025

// Record is what the robot knows of its own cleaning. The zero value is empty.
type Record struct {
	swept grid.Mask
	owed  grid.Mask // floor that has been within easy reach at some time
	// Counts of cells.
	cleaned, remaining int
}

// Fit lays the record over a map, and keeps what it holds.
func (r *Record) Fit(m grid.Layout) {
	if fine := m.Refine(fineCell); fine != r.swept.Layout {
		r.swept, r.owed = r.swept.Resample(fine, false), r.owed.Resample(fine, false)
	}
}

// Bend moves what the record holds along with the map.
func (r *Record) Bend(w geom.Warp) {
	const tile = 16 // cells that move as one
	back, l := w.Inverse(), r.swept.Layout
	swept, owed := grid.New[bool](l), grid.New[bool](l)
	r.cleaned, r.remaining = 0, 0
	for y := range l.Height {
		var motion geom.Pose
		var heading geom.Point
		for x := range l.Width {
			i, p := y*l.Width+x, l.Centre(grid.Cell{X: x, Y: y})
			if x%tile == 0 {
				motion = back.At(p)
				heading = geom.Polar(1, motion.Yaw)
			}
			from := l.CellAt(p.Turn(heading).Add(motion.Point))
			if swept.Cells[i], owed.Cells[i] = r.swept.Get(from, false), r.owed.Get(from, false); swept.Cells[i] {
				r.cleaned++
			} else if owed.Cells[i] {
				r.remaining++
			}
		}
	}
	r.swept, r.owed = swept, owed
}

// Sweep records that a head of a width went from a to b.
func (r *Record) Sweep(a, b geom.Point, width float64) {
	for _, p := range (geom.Path{a, b}).Densify(fineCell / 2) {
		for i := range r.swept.Disc(p, width/2) {
			if !r.swept.Cells[i] {
				r.swept.Cells[i] = true
				r.cleaned++
				if r.owed.Cells[i] {
					r.remaining--
				}
			}
		}
	}
}

// Cleaned returns the swept area.
func (r *Record) Cleaned() float64 { return r.swept.Area(r.cleaned) }

// Remaining returns the area that is, or was, within easy reach and is not swept.
func (r *Record) Remaining() float64 { return r.swept.Area(r.remaining) }

// Swept returns the swept cells. It is the record's own; do not change it.
func (r *Record) Swept() grid.Mask { return r.swept }

// Owe adds floor that must be cleaned before the job is complete.
func (r *Record) Owe(floor grid.Mask) {
	if floor.Layout != r.owed.Layout {
		floor = floor.Resample(r.owed.Layout, false)
	}
	for i, in := range floor.Cells {
		if in && !r.owed.Cells[i] {
			r.owed.Cells[i] = true
			if !r.swept.Cells[i] {
				r.remaining++
			}
		}
	}
}

// Gaps returns the middles of the cells of each remaining patch of at least an area.
func (r *Record) Gaps(area float64) (gaps [][]geom.Point) {
	left := r.owed.Clone()
	for i, swept := range r.swept.Cells {
		left.Cells[i] = left.Cells[i] && !swept
	}
	for patch := range grid.Patches(left, grid.BySides) {
		if left.Area(len(patch)) < area {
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
