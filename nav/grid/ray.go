package grid

import (
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// A ray reckons in whole ticks, so that a step needs no branch: one could not be predicted.
const (
	ticksPerMetre = 1 << 40
	longestPitch  = 1 << 20 // m
)

// crossings are where a ray passes from one column, or row, to the next.
type crossings struct {
	stride      int   // of the index
	next, pitch int64 // ticks
}

func newCrossings(resolution, offset, direction float64, stride int) crossings {
	pitch := resolution / math.Abs(direction)
	switch {
	case !(pitch < longestPitch):
		return crossings{0, longestPitch * ticksPerMetre, 0}
	case direction > 0:
		offset = 1 - offset
	default:
		stride = -stride
	}
	return crossings{stride, int64(offset * pitch * ticksPerMetre), int64(pitch * ticksPerMetre)}
}

// Ray yields the index of every cell that a half-line touches, and the distance at which it enters that cell (the DDA
// of Amanatides and Woo, 1987). Direction has length 1. It does not stop at the grid's border.
func (l Layout) Ray(from, direction geom.Point) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		index, x, y := l.aim(from, direction)
		for entered := int64(0); yield(index, float64(entered)/ticksPerMetre); {
			lead := x.next - y.next
			sideways := lead >> 63 // all ones if a column comes first
			entered = y.next + lead&sideways
			x.next += x.pitch & sideways
			y.next += y.pitch &^ sideways
			index += x.stride&int(sideways) | y.stride&^int(sideways)
		}
	}
}

func (l Layout) aim(from, direction geom.Point) (index int, x, y crossings) {
	p := l.Scaled(from)
	column, row := math.Floor(p.X), math.Floor(p.Y)
	return int(row)*l.Width + int(column), newCrossings(l.Resolution, p.X-column, direction.X, 1), newCrossings(l.Resolution, p.Y-row, direction.Y, l.Width)
}
