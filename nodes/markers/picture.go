package markers

import (
	"reflect"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/visualization_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// A pen is a colour, and a height in m that decides what covers what.
type pen struct {
	rgb     uint32
	opacity float32
	z       float64
}

// The colours are those of the web page. All but text lies below the robot's body, and cleaned floor lies below a costmap.
var (
	cleanedPen   = pen{0xb8e4e1, 1, -0.008}
	uncleanedPen = pen{0xe9626d, 1, -0.004}
	thresholdPen = pen{0x8a9996, 1, 0.002}
	hazardPen    = pen{0xeb9a8a, 1, 0.002}
	dockPen      = pen{0x2e9e4f, 1, 0.004}
	liftPen      = pen{0x2457d6, 1, 0.004}
	cabinPen     = pen{0xc6e2ff, 1, 0.002}
	openOrderPen = pen{0xc96a00, 1, 0.004}
	deliveredPen = pen{0x2e9e4f, 1, 0.004}
	dangerPen    = pen{0xc62f2f, 1, 0.004}
	emblemPen    = pen{0xffffff, 1, 0.008}
	inkPen       = pen{0x182422, 1, textHeight}
)

// textHeight is how far text floats above the floor, in m, so that a tilted view does not sink it.
const textHeight = 0.25

func (p pen) at(z float64) pen { return pen{p.rgb, p.opacity, z} }

func (p pen) colour() std_msgs.ColorRGBA {
	channel := func(shift int) float32 { return float32(p.rgb>>shift&0xff) / 0xff }
	return std_msgs.ColorRGBA{R: channel(16), G: channel(8), B: channel(0), A: p.opacity}
}

// A picture is the markers of one topic. It leaves out empty ones, which RViz reports as errors.
type picture struct {
	namespace string  // of the markers that are added next
	textSize  float64 // m
	markers   []visualization_msgs.Marker
}

// newLayer advertises markers/NAME. It returns a function that draws the layer, and publishes it if it has changed.
func (s *scene) newLayer(n *ros.Node, name string, draw func(*picture)) func() {
	publisher := ros.Advertise[*visualization_msgs.MarkerArray](n, "markers/"+name, ros.LatchedQoS())
	var published []visualization_msgs.Marker
	layer := func() {
		// Each message replaces the whole layer, so nothing stale stays, even for a viewer that has missed some.
		wipe := newMarker()
		wipe.Action = visualization_msgs.MarkerDeleteall
		p := picture{namespace: name, textSize: s.extent.textSize(), markers: []visualization_msgs.Marker{wipe}}
		draw(&p)
		if !reflect.DeepEqual(p.markers, published) {
			published = p.markers
			publisher.Publish(&visualization_msgs.MarkerArray{Markers: published})
		}
	}
	layer()
	return layer
}

// newMarker leaves the stamp at zero, for which RViz takes the latest transform however old the marker is.
func newMarker() visualization_msgs.Marker {
	m := visualization_msgs.NewMarker()
	m.Header.FrameID = convert.MapFrame
	return *m
}

func (p *picture) add(kind int32, with pen, scale geometry_msgs.Vector3) *visualization_msgs.Marker {
	m := newMarker()
	m.Ns = p.namespace
	m.ID = int32(len(p.markers))
	m.Type = kind
	m.Pose.Position.Z = with.z
	m.Scale = scale
	m.Color = with.colour()
	p.markers = append(p.markers, m)
	return &p.markers[len(p.markers)-1]
}

// fill draws triangles, of three corners each.
func (p *picture) fill(with pen, corners []geom.Point) {
	if len(corners) == 0 {
		return
	}
	m := p.add(visualization_msgs.MarkerTriangleList, with, geometry_msgs.Vector3{X: 1, Y: 1, Z: 1})
	m.Points = convert.PointsMsg(corners)
	// RViz shades a marker's own colour by its light, but shows the corners' colours as they are. It multiplies the two opacities.
	m.Colors = slices.Repeat([]std_msgs.ColorRGBA{m.Color}, len(corners))
	m.Color.A = 1
}

// lines draws segments, of two ends each.
func (p *picture) lines(with pen, width float64, ends []geom.Point) {
	if len(ends) > 0 {
		p.add(visualization_msgs.MarkerLineList, with, geometry_msgs.Vector3{X: width}).Points = convert.PointsMsg(ends)
	}
}

// outline draws the edges of a polygon.
func (p *picture) outline(with pen, width float64, area geom.Polygon) {
	var ends []geom.Point
	for i, corner := range area {
		ends = append(ends, corner, area[(i+1)%len(area)])
	}
	p.lines(with, width, ends)
}

// text writes a line around a point, at a share of the usual size.
func (p *picture) text(with pen, share float64, at geom.Point, text string) {
	text = legible(text)
	if text == "" || !isOnMap(at) {
		return
	}
	// RViz takes twice the width of a space from x. Without it, a space is more than half a metre wide.
	size := share * p.textSize
	m := p.add(visualization_msgs.MarkerTextViewFacing, with, geometry_msgs.Vector3{X: size / 2, Z: size})
	m.Pose.Position.X = at.X
	m.Pose.Position.Y = at.Y
	m.Text = text
}

// isOnMap reports whether a point is finite, and near enough to the origin to be on a map.
func isOnMap(p geom.Point) bool {
	_, ok := convert.Points([]geometry_msgs.Point{convert.PointMsg(p)})
	return ok
}

// onFloor flattens a pose. It reports false for one that cannot be on a map.
func onFloor(m geometry_msgs.Pose) (geom.Pose, bool) {
	pose := convert.Pose(m)
	return pose, isOnMap(pose.Ahead(1))
}
