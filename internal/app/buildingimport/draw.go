package buildingimport

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/internal/format/trafficeditor"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	resolution    = 0.05 // m
	wallThickness = 0.1  // m, as in Open-RMF
	maxSide       = 300  // m, as for any world
	border        = 0.5  // m
	// sillDepth is how far, in metres, a doorway is cleared to either side. That bridges the gaps between floor polygons.
	sillDepth = 0.3
)

// drawLevel returns a level's map, with all its doors open. What has no floor is unknown. A level without floors is floor all over.
func drawLevel(level trafficeditor.Level, lifts []building.Lift, floor int) (grid.Occupancy, error) {
	var points geom.Path
	for _, wall := range level.Walls {
		points = append(points, wall[:]...)
	}
	points = append(points, slices.Concat(level.Floors...)...)
	for _, l := range lifts {
		if door, serves := l.Door(floor); serves {
			points = append(points, box(door, 0, l.Depth, l.Width)...)
		}
	}
	if len(level.Walls) == 0 {
		return grid.Occupancy{}, errors.New("has no walls, which the robot needs to localize; draw them in traffic-editor")
	}
	low, high := points.Bounds()
	if size := high.Sub(low); !(max(size.X, size.Y) <= maxSide-2*border) {
		return grid.Occupancy{}, fmt.Errorf("%.0f × %.0f m is over the limit of %d m a side; check its scale", size.X, size.Y, maxSide)
	}
	margin := geom.Point{X: border, Y: border}
	m := grid.New[int8](grid.Covering(low.Sub(margin), high.Add(margin), resolution))
	drawFloor(m, level)
	for _, l := range lifts {
		if door, serves := l.Door(floor); serves {
			drawCabin(m, l, door)
		}
	}
	return m, nil
}

func drawFloor(m grid.Occupancy, level trafficeditor.Level) {
	if len(level.Floors) > 0 {
		for i := range m.Cells {
			m.Cells[i] = grid.Unknown
		}
	}
	for _, outline := range level.Floors {
		m.Fill(m.Around(outline, resolution), grid.Free)
	}
	for _, outline := range level.Holes {
		m.Fill(m.Around(outline, 0), grid.Unknown)
	}
	for _, d := range level.Doors {
		door := building.NewDoor("", 0, d.From, d.To)
		m.Fill(m.Around(box(door.Pose, -sillDepth, sillDepth, door.Width), 0), grid.Free)
	}
	for _, wall := range level.Walls {
		m.Fill(m.Around(wall[:], wallThickness/2), grid.Occupied)
	}
}

// drawCabin draws over the level's own walls, which a drawing has around the shaft and seldom at its exact place.
func drawCabin(m grid.Occupancy, l building.Lift, door geom.Pose) {
	m.Fill(m.Around(box(door, 0, l.Depth, l.Width), wallThickness), grid.Occupied)
	m.Fill(m.Around(box(door, cabinWall, l.Depth, l.Width), 0), grid.Free)
	m.Fill(m.Around(box(door, -2*sillDepth, sillDepth, l.DoorWidth), 0), grid.Free)
}

// box returns the rectangle between two distances ahead of a pose.
func box(frame geom.Pose, near, far, width float64) (corners geom.Polygon) {
	for _, p := range geom.Rectangle(geom.Point{X: near, Y: -width / 2}, geom.Point{X: far, Y: width / 2}) {
		corners = append(corners, frame.Global(p))
	}
	return corners
}
