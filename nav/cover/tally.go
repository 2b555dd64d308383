package cover

import (
	"math"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

// tally counts how often a plan passes the head over each dirty cell, so that a change to the plan can be priced.
// A clean cell begins with a count from which it never comes down to zero.
type tally struct{ grid.Grid[int16] }

func newTally(dirty grid.Mask) *tally {
	t := &tally{grid.New[int16](dirty.Layout)}
	for from, to := range runs.Of(dirty.Cells, false) {
		runs.Fill(t.Cells[from:to], math.MaxInt16/2)
	}
	return t
}

// add returns the area, in m², that only this swath cleans.
func (t *tally) add(s swath) float64 { return t.count(s, 1, 0) }

// remove undoes [tally.add], and returns the area that is no longer cleaned.
func (t *tally) remove(s swath) float64 { return t.count(s, -1, 1) }

// count changes the passes of a swath's cells. It returns the area that had a given number before.
func (t *tally) count(s swath, change, before int16) float64 {
	cells := 0
	for _, part := range s {
		row := t.Cells[part.from:part.to]
		for i, passes := range row {
			if passes == before {
				cells++
			}
			row[i] = passes + change
		}
	}
	return t.Area(cells)
}
