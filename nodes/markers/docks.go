package markers

import (
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/nav/geom"
)

// bolt is the sign for charging, in a circle of radius 1.
var bolt = geom.Polygon{
	{X: 0.15, Y: 0.7}, {X: -0.4, Y: -0.1}, {X: -0.05, Y: -0.1}, {X: -0.15, Y: -0.7}, {X: 0.4, Y: 0.1}, {X: 0.05, Y: 0.1},
}

// drawDocks draws the dock that the robot would go to. In a building that may be on another floor, so it draws those of this one.
func (s *scene) drawDocks(p *picture) {
	for _, dock := range s.floor().Docks {
		s.drawDock(p, dock.Pose)
	}
	if s.dock != nil && len(s.building.Floors) == 0 {
		s.drawDock(p, s.dock.Pose)
	}
}

func (s *scene) drawDock(p *picture, docked geometry_msgs.Pose) {
	const rim = 0.05 // m that show around a docked robot
	if at, ok := onFloor(docked); ok {
		p.fill(dockPen, disc(at.Point, s.Radius+rim))
		p.fill(emblemPen, triangulate(place(bolt, at.Point, s.Radius)))
	}
}

// place scales an emblem to a radius, and moves it to a point.
func place(emblem []geom.Point, at geom.Point, radius float64) (placed []geom.Point) {
	for _, corner := range emblem {
		placed = append(placed, at.Add(corner.Scale(radius)))
	}
	return placed
}
