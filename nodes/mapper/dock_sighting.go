package mapper

// This file lets the dock tell a lost robot which end of a bare room it is in.

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/irobot_create_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/ros"
)

// dockSighting is where a lost robot has sensed a dock.
type dockSighting struct {
	at        geom.Point // in the odom frame
	tolerance float64    // m
}

func (m *mapper) watchDock() {
	const (
		// A dock may have been pushed aside a little.
		beaconTolerance = 0.4 // m
		// An iRobot base says only that the dock is ahead, and within about a metre.
		visibleRange = 1.2 // m
	)
	ros.Subscribe(m.node, "dock_pose", ros.LatchedQoS(), func(p *geometry_msgs.PoseStamped) { m.dock = new(convert.Pose(p.Pose)) })
	ros.Subscribe(m.node, "dock_beacon", ros.SensorQoS(), func(b *wend_msgs.DockBeacon) {
		if m.search == nil {
			return
		}
		if mount, err := m.locator.Mount(b.Header.FrameID); err == nil {
			m.search.noteDock(mount.Global(geom.Polar(float64(b.Range), float64(b.Bearing))), beaconTolerance)
		}
	})
	ros.Subscribe(m.node, "dock_status", ros.SensorQoS(), func(s *irobot_create_msgs.DockStatus) {
		if m.search != nil && s.DockVisible {
			m.search.noteDock(geom.Point{X: visibleRange / 3}, 2*visibleRange/3)
		}
	})
}

// noteDock takes a place in the robot's frame.
func (s *search) noteDock(at geom.Point, tolerance float64) {
	if robot, err := s.locator.Odometry(); err == nil {
		s.sighting = &dockSighting{at: robot.Global(at), tolerance: tolerance}
	}
}

// placeByDock returns the only one of some places from which the dock that the robot has sensed is where it belongs.
// The robot has a pose in the odom frame at those places.
func (s *search) placeByDock(places []locate.Place, robot geom.Pose) (only locate.Place, ok bool) {
	if s.sighting == nil || s.dock == nil {
		return only, false
	}
	count := 0
	for _, p := range places {
		if p.Global(robot.Local(s.sighting.at)).Dist(s.dock.Point) < s.sighting.tolerance {
			only = p
			count++
		}
	}
	return only, count == 1
}
