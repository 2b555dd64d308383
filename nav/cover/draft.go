package cover

import (
	"cmp"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	sampleStep = 0.05 // m between the points at which a stroke is judged
	// bridge is the longest clean stretch, in metres, that a stroke carries on
	// over: stopping and starting again would take longer.
	bridge = 0.6
	// easyGap is the room, in metres, with which floor counts as within easy reach.
	easyGap = 0.05
)

// draft is a plan on paper: each stroke drawn on it takes its floor off the dirty cells.
type draft struct {
	Params
	space     *space.Space
	reachable grid.Mask // nodes
	dirty     grid.Mask // fine cells
}

func newDraft(p Params, s *space.Space, reachable, swept grid.Mask) *draft {
	dirty := grid.Convert(s.Map(), grid.IsFree).Resample(swept.Layout, false)
	for i, clean := range swept.Cells {
		dirty.Cells[i] = dirty.Cells[i] && !clean
	}
	return &draft{p, s, reachable, dirty}
}

// easyFloor returns what the head can touch with room to spare, there and on the way.
func (d *draft) easyFloor() grid.Mask {
	easy := d.reachable.Clone()
	for i, clearance := range d.space.Nodes().Cells {
		easy.Cells[i] = easy.Cells[i] && float64(clearance) >= d.Radius+max(easyGap, d.EdgeGap)
	}
	floor := grid.New[bool](d.dirty.Layout)
	for _, node := range grid.LargestPatch(easy) {
		floor.FillDisc(easy.Point(node), d.Width/2, true)
	}
	return floor
}

// gain counts the dirty cells under the head at p.
func (d *draft) gain(p geom.Point) (cells int) {
	for from, to := range d.dirty.DiscRows(p, d.Width/2) {
		for _, dirty := range d.dirty.Cells[from:to] {
			if dirty {
				cells++
			}
		}
	}
	return cells
}

func (d *draft) draw(strokes []geom.Path) []geom.Path {
	for _, s := range strokes {
		for _, p := range s.Densify(fineCell) {
			d.dirty.FillDisc(p, d.Width/2, false)
		}
	}
	return strokes
}

// outlines returns the lines along all that is solid, at the edge gap.
func (d *draft) outlines() []geom.Path {
	return d.space.Contours(d.reachable, max(d.Radius+d.EdgeGap, d.space.Least()))
}

// edges draws the parts of the outlines that pass over dirt.
func (d *draft) edges(outlines []geom.Path) (strokes []geom.Path) {
	if !d.EdgePass {
		return nil
	}
	for _, outline := range outlines {
		strokes = append(strokes, cut(outline, d.space.Fits, func(p geom.Point) bool { return d.gain(p) > 0 })...)
	}
	return d.draw(strokes)
}

// spots draws single points on the dirt that is left, the richest first.
func (d *draft) spots() (strokes []geom.Path) {
	type spot struct{ node, gain int }
	var spots []spot
	for node, reachable := range d.reachable.Cells {
		if !reachable {
			continue
		}
		if gain := d.gain(d.reachable.Point(node)); d.dirty.Area(gain) >= d.SmallestSpot {
			spots = append(spots, spot{node, gain})
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(b.gain, a.gain) })
	for _, s := range spots {
		if p := d.reachable.Point(s.node); d.dirty.Area(d.gain(p)) >= d.SmallestSpot {
			strokes = append(strokes, d.draw([]geom.Path{{p}})...)
		}
	}
	return strokes
}

// lookouts returns, for each gap, the reachable point that is closest to it.
func (d *draft) lookouts(gaps [][]geom.Point) (strokes []geom.Path) {
	for _, gap := range gaps {
		var best geom.Path
		nearest := 3 * d.space.Least()
		for _, p := range gap {
			for node := range d.reachable.Disc(p, nearest) {
				if d.reachable.Cells[node] && d.reachable.Point(node).Dist(p) < nearest {
					best = geom.Path{d.reachable.Point(node)}
					nearest = best[0].Dist(p)
				}
			}
		}
		if best != nil {
			strokes = append(strokes, best)
		}
	}
	return strokes
}

// cut returns the stretches of a dense line that can be driven and are wanted.
func cut(line geom.Path, drivable, wanted func(geom.Point) bool) (strokes []geom.Path) {
	first, last, idle := -1, -1, 0.0
	finish := func() {
		if first >= 0 {
			strokes = append(strokes, line[first:last+1])
		}
		first = -1
	}
	for i, p := range line {
		switch {
		case !drivable(p):
			finish()
		case wanted(p):
			if first < 0 {
				first = i
			}
			last, idle = i, 0
		case first >= 0:
			if idle += p.Dist(line[i-1]); idle > bridge {
				finish()
			}
		}
	}
	finish()
	// On a loop, the last stretch may run on into the first.
	if n := len(strokes); n > 1 && strokes[n-1].End() == strokes[0][0] {
		strokes[0] = slices.Concat(strokes[n-1], strokes[0][1:])
		strokes = strokes[:n-1]
	}
	return strokes
}
