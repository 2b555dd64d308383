// Package markers is the node that draws for RViz what RViz has no display for:
// cleaned floor, rooms, zones, hazards, docks, lifts and orders. It only listens, so no other node needs it.
package markers

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	Radius float64 `param:"radius" range:"0.05 1.5" doc:"m, of the circular footprint; with a polygon, it is that of the circumscribed disc"`
	Width  float64 `param:"cleaning_width" range:"0.1 1.2" doc:"m, side brushes included"`
}

// scene holds the latest message of each topic that is drawn.
type scene struct {
	params
	extent extent

	cleaned, uncleaned, keepOutMask nav_msgs.OccupancyGrid

	rooms    wend_msgs.Rooms
	zones    wend_msgs.Zones
	hazards  wend_msgs.Hazards
	dock     *geometry_msgs.PoseStamped // nil until there is one
	mission  wend_msgs.MissionStatus
	building wend_msgs.Building
	delivery wend_msgs.DeliveryStatus
	cabins   map[string]cabin // by the lift's name
}

// Start runs the node.
func Start(n *ros.Node) error {
	s := &scene{params: params{Frames: convert.DefaultFrames(), Radius: drive.Vacuum().Radius, Width: cover.Defaults().Width}}
	if err := n.Declare(&s.params); err != nil {
		return err
	}
	var (
		cleaned = s.newLayer(n, "cleaned", s.drawCleaned)
		rooms   = s.newLayer(n, "rooms", s.drawRooms)
		zones   = s.newLayer(n, "zones", s.drawZones)
		hazards = s.newLayer(n, "hazards", s.drawHazards)
		docks   = s.newLayer(n, "docks", s.drawDocks)
		lifts   = s.newLayer(n, "lifts", s.drawLifts)
		orders  = s.newLayer(n, "orders", s.drawOrders)
		status  = s.newLayer(n, "status", s.drawStatus)
	)
	swath := s.followSwath(n)
	s.followExtent(n, rooms, zones, hazards, lifts, orders, status)
	keep(n, "cleaned", &s.cleaned, cleaned, swath.restart)
	keep(n, "uncleaned", &s.uncleaned, cleaned)
	keep(n, "rooms", &s.rooms, rooms)
	keep(n, "zones", &s.zones, zones)
	keep(n, sense.KeepOutMaskTopic, &s.keepOutMask, zones)
	keep(n, "hazards", &s.hazards, hazards)
	keep(n, "mission_status", &s.mission, status)
	keep(n, "building", &s.building, s.followLifts(n, lifts), rooms, docks, lifts, orders)
	keep(n, "delivery_status", &s.delivery, rooms, docks, lifts, orders, status)
	ros.Subscribe(n, "dock_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) {
		s.dock = m
		docks()
	})
	return nil
}

// keep stores each message of a latched topic, and then redraws the layers that show it.
func keep[T any, M interface {
	*T
	msgs.Message
}](n *ros.Node, topic string, latest M, layers ...func()) {
	ros.Subscribe(n, topic, ros.LatchedQoS(), func(m M) {
		*latest = *m
		redraw(layers)
	})
}

func redraw(layers []func()) {
	for _, layer := range layers {
		layer()
	}
}
