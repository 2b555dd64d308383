package grid

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// Ray walks every cell that a half-line touches, in order (the DDA of
// Amanatides and Woo, 1987). It does not stop at the grid's border.
type Ray struct {
	Index int // of the current cell

	stepX, stepY   int
	nextX, nextY   float64 // m to the next column and row
	pitchX, pitchY float64 // m between columns and between rows
}

// Ray starts in the cell around from. Direction has length 1.
func (l Layout) Ray(from, direction geom.Point) Ray {
	cell, p := l.CellAt(from), l.Scaled(from)
	r := Ray{Index: l.Index(cell)}
	r.stepX, r.nextX, r.pitchX = l.crossings(p.X-float64(cell.X), direction.X, 1)
	r.stepY, r.nextY, r.pitchY = l.crossings(p.Y-float64(cell.Y), direction.Y, l.Width)
	return r
}

func (l Layout) crossings(offset, direction float64, stride int) (step int, first, pitch float64) {
	pitch = l.Resolution / math.Abs(direction)
	switch {
	case math.IsInf(pitch, 1):
		return 0, pitch, pitch
	case direction > 0:
		return stride, (1 - offset) * pitch, pitch
	}
	return -stride, offset * pitch, pitch
}

// Step moves to the next cell, and returns the distance at which the ray enters it.
func (r *Ray) Step() (distance float64) {
	if r.nextX < r.nextY {
		distance = r.nextX
		r.nextX += r.pitchX
		r.Index += r.stepX
	} else {
		distance = r.nextY
		r.nextY += r.pitchY
		r.Index += r.stepY
	}
	return distance
}
