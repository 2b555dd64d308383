package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// stretch is the index range [from, to) of some cells of one row.
type stretch struct{ from, to int }

// swath is the cells that the head sweeps along a path, each of them once.
type swath []stretch

// newSwath returns that of a head of some width on a layout.
func newSwath(on *grid.Layout, path geom.Path, width float64) (s swath) {
	if len(path) == 0 {
		return nil
	}
	low, high := path.Bounds()
	firstRow := max(0, on.CellAt(low.Sub(geom.Point{Y: width})).Y)
	lastRow := min(on.Height-1, on.CellAt(high.Add(geom.Point{Y: width})).Y)
	if firstRow > lastRow {
		return nil
	}
	// Consecutive segments mostly overlap, so each row has one stretch that grows.
	growing := make([]stretch, lastRow-firstRow+1)
	for k := min(1, len(path)-1); k < len(path); k++ {
		eachRow(on, path[max(k-1, 0)], path[k], width, func(row, from, to int) {
			g := &growing[row-firstRow]
			if g.to > 0 && from <= g.to && to >= g.from {
				*g = stretch{min(g.from, from), max(g.to, to)}
				return
			}
			if g.to > 0 {
				s = append(s, *g)
			}
			*g = stretch{from, to}
		})
	}
	growing = slices.DeleteFunc(growing, func(g stretch) bool { return g.to == 0 })
	if s == nil {
		return growing
	}
	return joinOverlaps(append(s, growing...))
}

func joinOverlaps(s swath) swath {
	slices.SortFunc(s, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	joined := s[:1]
	for _, next := range s[1:] {
		if last := &joined[len(joined)-1]; next.from < last.to {
			last.to = max(last.to, next.to)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// eachRow visits the index ranges [from, to) of the cells that a head of some width sweeps between two points.
func eachRow(on *grid.Layout, start, end geom.Point, width float64, visit func(row, from, to int)) {
	a, b, r := on.Scaled(start), on.Scaled(end), width/2/on.Resolution+1e-7
	if a.Y > b.Y {
		a, b = b, a
	}
	// Each end of a row lies on the head's rim: a normal away from the line, or else around the line's nearer end.
	normal := geom.Point{}
	if a != b {
		along := b.Sub(a).Unit()
		normal = geom.Point{X: along.Y, Y: -along.X}.Scale(r)
	}
	slope := (b.X - a.X) / (b.Y - a.Y)
	reach := func(y, side float64) float64 {
		centre, centreY := a, y-side*normal.Y
		switch {
		case a.Y == b.Y:
			centre.X = side * max(side*a.X, side*b.X)
		case centreY >= b.Y:
			centre = b
		case centreY > a.Y:
			return a.X + slope*(centreY-a.Y) + side*normal.X
		}
		return centre.X + side*math.Sqrt(math.Abs(r*r-(y-centre.Y)*(y-centre.Y)))
	}
	for row := max(0, int(math.Ceil(a.Y-r-0.5))); row < on.Height && float64(row)+0.5 <= b.Y+r; row++ {
		y := float64(row) + 0.5
		// Truncation is rounding down, but for what lies left of the grid in any case.
		from := max(0, int(reach(y, -1)+0.5))
		to := min(on.Width, int(reach(y, 1)+0.5))
		if from < to {
			visit(row, row*on.Width+from, row*on.Width+to)
		}
	}
}
