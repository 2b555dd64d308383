package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/tour"
)

// arcLength, in metres, is how often the robot may leave a long edge for the furniture nearby.
const arcLength = 1.2

// Order puts strokes in the order and the directions that make a short tour from the entry to the exit.
func (f *Floor) Order(strokes []geom.Path) (ordered []geom.Path) {
	var arcs []geom.Path
	for _, s := range strokes {
		parts := max(1, min(int(s.Length()/arcLength), (len(s)-1)/2))
		for k := range parts {
			arcs = append(arcs, s[k*(len(s)-1)/parts:(k+1)*(len(s)-1)/parts+1])
		}
	}
	for _, arc := range tour.Order(f.ways, f.passable, f.Entry, f.Exit, arcs) {
		if n := len(ordered); n > 0 && ordered[n-1].End() == arc[0] {
			ordered[n-1] = append(ordered[n-1], arc[1:]...)
		} else {
			ordered = append(ordered, slices.Clone(arc))
		}
	}
	for i, from := 0, f.Entry; i+1 < len(ordered); i++ {
		ordered[i] = enterBetween(ordered[i], from, ordered[i+1][0])
		from = ordered[i].End()
	}
	return ordered
}

// enterBetween starts a small loop at the point that lies best on the way from a to b.
func enterBetween(loop geom.Path, a, b geom.Point) geom.Path {
	if len(loop) < 3 || loop[0] != loop.End() || loop.Length() > 2*arcLength {
		return loop
	}
	door, shortest := 0, math.Inf(1)
	for i, p := range loop {
		if way := a.Dist(p) + p.Dist(b); way < shortest {
			door, shortest = i, way
		}
	}
	return startAt(loop, door)
}

func startAt(loop geom.Path, door int) geom.Path { return slices.Concat(loop[door:], loop[1:door+1]) }
