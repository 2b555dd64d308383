package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/tour"
)

// arcLength, in metres, is how often the robot may leave a long edge for the furniture nearby.
const arcLength = 2.5

// order puts strokes in driving order.
func (d *draft) order(robot geom.Point, strokes []geom.Path) (ordered []stroke) {
	var arcs []geom.Path
	for _, s := range strokes {
		parts := max(1, min(int(s.Length()/arcLength), (len(s)-1)/2))
		for k := range parts {
			arcs = append(arcs, s[k*(len(s)-1)/parts:(k+1)*(len(s)-1)/parts+1])
		}
	}
	for _, arc := range tour.Order(d.space, d.reachable, robot, arcs) {
		if n := len(ordered); n > 0 && ordered[n-1].path.End() == arc[0] {
			ordered[n-1].path = append(ordered[n-1].path, arc[1:]...)
		} else {
			ordered = append(ordered, stroke{path: slices.Clone(arc)})
		}
	}
	return ordered
}

// enterBetween starts a small loop at the point that lies best on the way from a to b.
func (s stroke) enterBetween(a, b geom.Point) stroke {
	if len(s.path) < 3 || s.path[0] != s.path.End() || s.path.Length() > 2*arcLength {
		return s
	}
	door, shortest := 0, math.Inf(1)
	for i, p := range s.path {
		if way := a.Dist(p) + p.Dist(b); way < shortest {
			door, shortest = i, way
		}
	}
	s.path = slices.Concat(s.path[door:], s.path[1:door+1])
	return s
}
