package markers

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

// centreFrame is in the middle of the known floor. RViz cannot centre a view on a map, but it can on a frame.
const centreFrame = "map_centre"

// extent is the box around the known cells of the map. It is zero until there are any.
type extent struct{ low, high geom.Point }

func extentOf(m grid.Occupancy) extent {
	known := grid.Convert(m, func(value int8) bool { return value != grid.Unknown })
	if known.Count(true) == 0 {
		return extent{}
	}
	low, high := known.Bounds(true)
	return extent{low, high}
}

func (e extent) centre() geom.Point { return e.low.Lerp(e.high, 0.5) }

// textSize returns a height in m at which text can be read while the whole floor is in view.
func (e extent) textSize() float64 {
	const (
		smallest = 0.2 // m
		// So many lines fit across a window, and so many from its top to its bottom.
		across, down = 60, 40
	)
	size := e.high.Sub(e.low)
	return max(smallest, size.X/across, size.Y/down)
}

// followExtent publishes the centre's frame, and redraws the layers with text, when the map has grown or is another.
func (s *scene) followExtent(n *ros.Node, layers ...func()) {
	const steady = 0.25 // m that the corners may move together before the view does
	frames := tf.NewStaticBroadcaster(n)
	sense.OnMap(n, func(m grid.Occupancy) {
		e := extentOf(m)
		if !isOnMap(e.centre()) || e.low.Dist(s.extent.low)+e.high.Dist(s.extent.high) < steady {
			return
		}
		s.extent = e
		frames.Send(convert.TransformMsg(convert.Header(n, convert.MapFrame), centreFrame, geom.Pose{Point: e.centre()}))
		redraw(layers)
	})
}
