package markers

import (
	"fmt"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
)

// drawRooms draws the rooms of a home, or those of a building's floor.
func (s *scene) drawRooms(p *picture) {
	const (
		lineWidth  = 0.025 // m
		behindDoor = 1.2   // m from where the robot hands over, facing the door
	)
	p.namespace = "borders"
	p.lines(thresholdPen, lineWidth, borders(convert.Rooms(&s.rooms).Labels))
	p.namespace = "names"
	for _, room := range s.rooms.Rooms {
		if !hasLegibleLetters(room.Name) {
			room.Name = fmt.Sprint("room ", room.ID)
		}
		p.text(inkPen, 1, convert.Point(room.Middle), room.Name)
	}
	for _, room := range s.floor().Rooms {
		p.text(inkPen, 1, convert.Pose(room.Pose).Ahead(behindDoor), room.Name)
	}
}

// borders returns the ends of the cells' edges at which two rooms meet.
func borders(labels rooms.Labels) (ends []geom.Point) {
	if !isOnMap(labels.Corner()) {
		return nil
	}
	for i, room := range labels.Cells {
		if room == 0 {
			continue
		}
		c := labels.Cell(i)
		for _, next := range []grid.Cell{{X: c.X + 1, Y: c.Y}, {X: c.X, Y: c.Y + 1}} {
			if other := labels.Get(next, 0); other != 0 && other != room {
				ends = append(ends, lowerLeft(labels.Layout, next), lowerLeft(labels.Layout, grid.Cell{X: c.X + 1, Y: c.Y + 1}))
			}
		}
	}
	return ends
}
