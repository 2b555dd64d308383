package sense

import (
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
)

// MarkDepth is how far behind a surface, in metres, it is marked.
const MarkDepth = 0.02

// Touched returns about where, in its own frame, a robot has run into something.
func Touched(m *wend_msgs.Bumper, radius float64) geom.Point {
	const side = 0.95 // rad; the middle of what closes one switch only
	switch {
	case !m.Right:
		return geom.Polar(radius+MarkDepth, side)
	case !m.Left:
		return geom.Polar(radius+MarkDepth, -side)
	}
	return geom.Point{X: radius + MarkDepth}
}
