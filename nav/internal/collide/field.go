// Package collide measures the clearance between a footprint and many points, fast enough for thousands of poses in
// one control step. Its answers are not rounded to the cells of a grid.
package collide

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Resolution is the side of a field's cells, in metres.
const Resolution = 0.05

// Field is a feature transform: each cell holds the obstacle that is nearest to its centre.
// The zero value has no obstacles, and reuses its memory from one [Field.Build] to the next.
type Field struct {
	grid.Layout
	nearest []site
}

// site is an obstacle's position in cells, from the centre of the first cell.
type site struct{ x, y float32 }

// nowhere is the site of a cell that has no obstacle.
var nowhere = site{1e6, 1e6}

// Build takes the obstacles within the box from low to high.
func (f *Field) Build(low, high geom.Point, obstacles []geom.Point) {
	f.Layout = grid.Covering(low, high, Resolution)
	f.nearest = slices.Grow(f.nearest[:0], f.Size())[:f.Size()]
	for i := range f.nearest {
		f.nearest[i] = nowhere
	}
	for _, p := range obstacles {
		f.seed(p)
	}
	f.sweep(1, f.Height, 1)
	f.sweep(f.Height-2, -1, -1)
}

func (s site) squaredDistance(x, y float32) float32 { return (s.x-x)*(s.x-x) + (s.y-y)*(s.y-y) }

// seed offers an obstacle to all the cells around it, so that one which is not the nearest in its own cell still counts.
func (f *Field) seed(p geom.Point) {
	scaled := f.Scaled(p)
	s := site{float32(scaled.X - 0.5), float32(scaled.Y - 0.5)}
	c := grid.Cell{X: int(math.Floor(scaled.X)), Y: int(math.Floor(scaled.Y))}
	for y := max(c.Y-1, 0); y <= min(c.Y+1, f.Height-1); y++ {
		for x := max(c.X-1, 0); x <= min(c.X+1, f.Width-1); x++ {
			best := &f.nearest[y*f.Width+x]
			if s.squaredDistance(float32(x), float32(y)) < best.squaredDistance(float32(x), float32(y)) {
				*best = s
			}
		}
	}
}

// sweep passes the sites on from row to row, and both ways along each row (Danielsson, 1980).
func (f *Field) sweep(first, end, step int) {
	for y := first; y*step < end*step; y += step {
		row := f.nearest[y*f.Width:][:f.Width]
		before := f.nearest[(y-step)*f.Width:][:f.Width]
		carried := nowhere
		for x := range row {
			carried = nearer(nearer(row[x], before[x], x, y), carried, x, y)
			row[x] = carried
		}
		for x := len(row) - 1; x >= 0; x-- {
			carried = nearer(row[x], carried, x, y)
			row[x] = carried
		}
	}
}

func nearer(a, b site, x, y int) site {
	if b.squaredDistance(float32(x), float32(y)) < a.squaredDistance(float32(x), float32(y)) {
		return b
	}
	return a
}

// Nearest returns the obstacle that is nearest to the cell at p. It is very far off if there is none, or if p is outside.
func (f *Field) Nearest(p geom.Point) geom.Point {
	x, y := (p.X-f.Origin.X)*(1/Resolution), (p.Y-f.Origin.Y)*(1/Resolution)
	s := nowhere
	if x >= 0 && y >= 0 && int(x) < f.Width && int(y) < f.Height {
		s = f.nearest[int(y)*f.Width+int(x)]
	}
	return geom.Point{X: f.Origin.X + (float64(s.x)+0.5)*Resolution, Y: f.Origin.Y + (float64(s.y)+0.5)*Resolution}
}

// Depth returns the distance from the centre of a cell to the nearest obstacle.
func (f *Field) Depth(c grid.Cell) float64 {
	squared := f.nearest[f.Index(c)].squaredDistance(float32(c.X), float32(c.Y))
	return math.Sqrt(float64(squared)) * Resolution
}
