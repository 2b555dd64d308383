package markers

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/msgs/visualization_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

type markerID struct {
	namespace string
	id        int32
}

// A viewer keeps markers by RViz's rules, and fails the test for what makes RViz warn.
type viewer struct {
	*testing.T
	graph  *ros.Lockstep
	node   *ros.Node
	layers map[string]map[markerID]visualization_msgs.Marker
}

func newViewer(t *testing.T) *viewer {
	v := &viewer{T: t, graph: ros.NewLockstep(1), layers: map[string]map[markerID]visualization_msgs.Marker{}}
	t.Cleanup(v.graph.Close)
	if _, err := v.graph.Start("markers", ros.NodeOptions{}, Start); err != nil {
		t.Fatal(err)
	}
	v.node, _ = v.graph.NewNode("rviz", ros.NodeOptions{})
	for layer := range strings.FieldsSeq("cleaned swath rooms zones hazards docks lifts orders status") {
		v.layers[layer] = map[markerID]visualization_msgs.Marker{}
		ros.Subscribe(v.node, "markers/"+layer, ros.LatchedQoS(), func(m *visualization_msgs.MarkerArray) { v.receive(layer, m) })
	}
	return v
}

func (v *viewer) receive(layer string, array *visualization_msgs.MarkerArray) {
	seen := map[markerID]bool{}
	for _, m := range array.Markers {
		id := markerID{m.Ns, m.ID}
		_, finite := convert.Points(append([]geometry_msgs.Point{m.Pose.Position}, m.Points...))
		badTriangles := m.Type == visualization_msgs.MarkerTriangleList && (len(m.Points) == 0 || len(m.Points)%3 != 0)
		badLines := m.Type == visualization_msgs.MarkerLineList && len(m.Points)%2 != 0
		badText := m.Type == visualization_msgs.MarkerTextViewFacing && strings.TrimSpace(m.Text) == ""
		if seen[id] || !finite || badTriangles || badLines || badText {
			v.Errorf("%s: RViz would not take %+v", layer, m)
		}
		seen[id] = true
		if m.Action == visualization_msgs.MarkerDeleteall {
			clear(v.layers[layer])
		} else {
			v.layers[layer][id] = m
		}
	}
}

func send[M msgs.Message](v *viewer, topic string, m M) {
	ros.Advertise[M](v.node, topic, ros.LatchedQoS()).Publish(m)
	v.graph.Run(time.Millisecond)
}

func (v *viewer) expectTexts(layer string, want ...string) {
	v.Helper()
	var got []string
	for _, m := range v.layers[layer] {
		if m.Text != "" {
			got = append(got, m.Text)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		v.Errorf("%s: got %q, want %q", layer, got, want)
	}
}

// coats counts the triangles of a pen's colour that cover a point.
func (v *viewer) coats(layer string, with pen, at geom.Point) (count int) {
	for _, m := range v.layers[layer] {
		want := with.colour()
		if m.Type != visualization_msgs.MarkerTriangleList || m.Color.R != want.R || m.Color.G != want.G {
			continue
		}
		corners, _ := convert.Points(m.Points)
		for triangle := range slices.Chunk(corners, 3) {
			if geom.Polygon(triangle).SignedDistance(at) < 0 {
				count++
			}
		}
	}
	return count
}

func (v *viewer) expectPainted(layer string, with pen, x, y float64, want bool) {
	v.Helper()
	// The offset keeps the point off the edges between triangles.
	if got := v.coats(layer, with, geom.Point{X: x + 0.0013, Y: y + 0.0031}) > 0; got != want {
		v.Errorf("%s: painted at (%g, %g) is %t", layer, x, y, got)
	}
}

func TestCleanedFloorIsCoveredExactlyOnce(t *testing.T) {
	v := newViewer(t)
	random := rand.New(rand.NewPCG(1, 2))
	mask := grid.New[bool](grid.Layout{Origin: geom.Point{X: -1, Y: 2}, Resolution: 0.05, Width: 23, Height: 17})
	for i := range mask.Cells {
		mask.Cells[i] = random.Float64() < 0.8
	}
	send(v, "cleaned", convert.MaskMsg(v.node, mask))
	for i, cleaned := range mask.Cells {
		coats := v.coats("cleaned", cleanedPen, mask.Point(i).Add(geom.Point{X: 0.0013, Y: 0.0031}))
		if coats > 1 || cleaned != (coats == 1) {
			t.Fatalf("cell %d is %t, and has %d coats", i, cleaned, coats)
		}
	}
	send(v, "cleaned", convert.MaskMsg(v.node, grid.New[bool](mask.Layout)))
	if len(v.layers["cleaned"]) != 0 {
		t.Error("a new round should start with nothing cleaned")
	}
}

func TestTheSwathFollowsTheRobotOnlyWhileItCleans(t *testing.T) {
	v := newViewer(t)
	frames := tf.NewBroadcaster(v.node)
	commands := ros.Advertise[*wend_msgs.CleaningCommand](v.node, "cleaning_command", ros.DefaultQoS())
	v.node.Every(50*time.Millisecond, func() {
		x := 0.3 * v.node.Now().Seconds()
		frames.Send(convert.TransformMsg(convert.Header(v.node, "map"), "odom", geom.Pose{}),
			convert.TransformMsg(convert.Header(v.node, "odom"), "base_footprint", geom.NewPose(x, 0, 0)))
		commands.Publish(&wend_msgs.CleaningCommand{Mop: x > 1 && x < 2})
	})
	v.graph.Run(10 * time.Second)
	v.expectPainted("swath", cleanedPen, 0.5, 0, false)
	v.expectPainted("swath", cleanedPen, 1.5, 0.14, true)
	v.expectPainted("swath", cleanedPen, 1.5, 0.16, false)
	v.expectPainted("swath", cleanedPen, 2.5, 0, false)
	send(v, "cleaned", convert.MaskMsg(v.node, grid.Mask{}))
	v.expectPainted("swath", cleanedPen, 1.5, 0, false)
}

func TestMergedRoomsLeaveNothingBehind(t *testing.T) {
	v := newViewer(t)
	layout := grid.Layout{Resolution: 1, Width: 3, Height: 1}
	send(v, "rooms", convert.RoomsMsg(v.node, rooms.Plan{
		Labels: rooms.Labels{Layout: layout, Cells: []uint16{1, 2, 3}},
		Rooms:  []rooms.Room{{ID: 1, Name: "Große Küche"}, {ID: 2, Name: "<b>100%d\n</b>"}, {ID: 3, Name: "寝室"}},
	}))
	v.expectTexts("rooms", "Grosse Kuche", "<b>100%d </b>", "room 3")
	if border := v.layers["rooms"][markerID{"borders", 1}].Points; len(border) != 4 || border[0].X != 1 || border[3].X != 2 {
		t.Errorf("got the borders %v", border)
	}
	send(v, "rooms", convert.RoomsMsg(v.node, rooms.Plan{
		Labels: rooms.Labels{Layout: layout, Cells: []uint16{1, 1, 1}}, Rooms: []rooms.Room{{ID: 1, Name: "hall"}},
	}))
	v.expectTexts("rooms", "hall")
	if len(v.layers["rooms"]) != 1 {
		t.Error("the borders should be gone")
	}
}

func TestZonesAndHazards(t *testing.T) {
	v := newViewer(t)
	u := []geom.Point{{}, {X: 3}, {X: 3, Y: 2}, {X: 2, Y: 2}, {X: 2, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 2}, {Y: 2}}
	send(v, "zones", &wend_msgs.Zones{Zones: []wend_msgs.Zone{
		{Name: "toys", Kind: wend_msgs.ZoneKeepOut, Outline: convert.PointsMsg(u)},
		{Name: "no corners", Kind: wend_msgs.ZoneNoMop},
		{Name: "nowhere", Kind: wend_msgs.ZoneNoMop, Outline: convert.PointsMsg([]geom.Point{{}, {X: 1}, {Y: math.NaN()}})},
	}})
	v.expectTexts("zones", "toys", "keep out")
	v.expectPainted("zones", dangerPen, 0.5, 1.5, true)
	v.expectPainted("zones", dangerPen, 1.5, 1.5, false)
	v.expectPainted("zones", dangerPen, 2.5, 1.5, true)

	at := func(kind string, x float64) wend_msgs.Hazard {
		return wend_msgs.Hazard{Kind: kind, Position: geometry_msgs.Point{X: x}, Radius: 0.1}
	}
	send(v, "hazards", &wend_msgs.Hazards{Hazards: []wend_msgs.Hazard{
		at("cliff", 0), at("cliff", 0.3), at("cable", 0.6), at("bump", math.Inf(1)),
	}})
	v.expectTexts("hazards", "cliff", "cable")
	v.expectPainted("hazards", hazardPen, 0.38, 0, true)
	v.expectPainted("hazards", hazardPen, 0.45, 0, false)
}

func TestABuildingShowsTheRobotsFloor(t *testing.T) {
	v := newViewer(t)
	at := func(name string, x float64) wend_msgs.Place {
		return wend_msgs.Place{Name: name, Pose: convert.PoseMsg(geom.NewPose(x, 0, 0))}
	}
	lifts := []wend_msgs.Place{at("main", 9)}
	send(v, "dock_pose", &geometry_msgs.PoseStamped{})
	v.expectPainted("docks", dockPen, 0.2, 0, true)
	send(v, "building", &wend_msgs.Building{Floors: []wend_msgs.Floor{
		{Name: "1", Rooms: []wend_msgs.Place{at("101", 3), at("102", 5)}, Docks: []wend_msgs.Place{at("", 0)}, Lifts: lifts},
		{Name: "2", Rooms: []wend_msgs.Place{at("201", 3), at("202", 5)}, Lifts: lifts},
	}})
	orders := []wend_msgs.Order{
		{Room: "102", State: "delivered"}, {Room: "202", State: "failed"}, {Room: "201", State: "under_way"}, {Room: "101", State: "queued"},
	}
	send(v, "map", convert.GridMsg(v.node, grid.New[int8](grid.Layout{Resolution: 1, Width: 10, Height: 5})))
	send(v, "delivery_status", &wend_msgs.DeliveryStatus{State: "calling_lift", Floor: "1", Orders: orders})
	send(v, "/lift_states", &rmf_lift_msgs.LiftState{LiftName: "main", CurrentFloor: "2"})
	v.expectTexts("rooms", "101", "102")
	v.expectTexts("orders", "2")
	v.expectTexts("lifts", "lift main", "at floor 2")
	v.expectTexts("status", "floor 1: calling lift; orders for 201, 101")
	v.expectPainted("orders", deliveredPen, 5, 0, true)
	v.expectPainted("lifts", cabinPen, 9, 0, false)
	v.expectPainted("docks", dockPen, 0.2, 0, true)

	send(v, "delivery_status", &wend_msgs.DeliveryStatus{State: "leaving_lift", Floor: "2", Orders: orders})
	v.expectTexts("rooms", "201", "202")
	v.expectTexts("orders", "1")
	v.expectPainted("orders", deliveredPen, 5, 0, false)
	v.expectPainted("orders", dangerPen, 5, 0, true)
	v.expectPainted("lifts", cabinPen, 9, 0, true)
	v.expectPainted("docks", dockPen, 0.2, 0, false)
}

func TestTheCentreIsThatOfTheKnownFloor(t *testing.T) {
	v := newViewer(t)
	frames := tf.Listen(v.node, nil)
	m := grid.New[int8](grid.Layout{Origin: geom.Point{X: -50, Y: -50}, Resolution: 0.5, Width: 200, Height: 200})
	m = grid.Convert(m, func(int8) int8 { return grid.Unknown })
	for _, centre := range []geom.Point{{X: 20, Y: -10}, {X: 24, Y: -6}} {
		m = m.Clone()
		m.FillDisc(centre, 3, grid.Free)
		send(v, "map", convert.GridMsg(v.node, m))
	}
	got, _, err := frames.Latest("map", centreFrame)
	if err != nil || got.Translation != (geometry_msgs.Vector3{X: 22, Y: -8}) {
		t.Errorf("got %v, %v", got, err)
	}
}
