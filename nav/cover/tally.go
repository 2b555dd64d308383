package cover

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// tally counts how often a plan passes the head over each dirty cell, so that a change to the plan can be priced.
type tally struct {
	dirty  grid.Mask
	passes []int16
	radius float64 // m, of the head
}

func newTally(dirty grid.Mask, width float64) *tally {
	return &tally{dirty: dirty, passes: make([]int16, dirty.Size()), radius: width / 2}
}

// add returns the area, in m², that only this path cleans.
func (t *tally) add(path geom.Path) float64 { return t.count(path, 1, 0) }

// remove undoes [tally.add], and returns the area that is no longer cleaned.
func (t *tally) remove(path geom.Path) float64 { return t.count(path, -1, 1) }

// count changes the passes of the cells along a path. It returns the dirty area that had a given number before.
func (t *tally) count(path geom.Path, change, before int16) float64 {
	cells := 0
	for k := range path {
		if k == 0 && len(path) > 1 {
			continue
		}
		t.eachRow(path[max(k-1, 0)], path[k], func(from, to int) {
			for i, dirty := range t.dirty.Cells[from:to] {
				if dirty && t.passes[from+i] == before {
					cells++
				}
				t.passes[from+i] += change
			}
		})
	}
	return t.dirty.Area(cells)
}

// eachRow visits the index ranges [from, to) of the cells that the head sweeps between two points.
func (t *tally) eachRow(start, end geom.Point, visit func(from, to int)) {
	a, b, r := t.dirty.Scaled(start), t.dirty.Scaled(end), t.radius/t.dirty.Resolution
	if a.Y > b.Y {
		a, b = b, a
	}
	// Each end of a row lies on the head's rim: a normal away from the line, or else around the line's nearer end.
	normal := geom.Point{}
	if a != b {
		along := b.Sub(a).Unit()
		normal = geom.Point{X: along.Y, Y: -along.X}.Scale(r)
	}
	reach := func(y, side float64) float64 {
		centre, centreY := a, y-side*normal.Y
		switch {
		case centreY >= b.Y:
			centre = b
		case centreY > a.Y:
			centre = a.Lerp(b, (centreY-a.Y)/(b.Y-a.Y))
		}
		return centre.X + side*math.Sqrt(max(0, r*r-(y-centre.Y)*(y-centre.Y)))
	}
	for row := max(0, int(math.Ceil(a.Y-r-0.5))); row < t.dirty.Height && float64(row)+0.5 <= b.Y+r; row++ {
		y := float64(row) + 0.5
		from := max(0, int(math.Ceil(reach(y, -1)-0.5)))
		to := min(t.dirty.Width, int(math.Floor(reach(y, 1)+0.5)))
		if from < to {
			visit(row*t.dirty.Width+from, row*t.dirty.Width+to)
		}
	}
}
