package picture

import (
	"image/color"
	"slices"
	"strconv"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
)

// Round is a delivery round through a building.
type Round struct {
	Title, Caption     string
	Building           *building.Building
	Tracks             [][]building.Spot // of each robot, with at least one spot
	Ordered, Delivered []string          // rooms; the second in order
}

var trackColours = []color.RGBA{cleanTrack, rugColour, wetColour, addedColour, foreground}

// PNG draws the round.
func (r Round) PNG() ([]byte, error) {
	s, err := newSheet(r.Building)
	if err != nil {
		return nil, err
	}
	for robot, track := range r.Tracks {
		s.drawTrack(track, trackColours[robot%len(trackColours)])
	}
	s.drawNames()
	r.drawOrders(s)
	s.drawDocks()
	for _, track := range r.Tracks {
		end := track[len(track)-1]
		x, y := s.pixelOf(end)
		s.robot(x, y, 10, end.Yaw)
	}
	delivered := "delivered, in this order"
	if r.showsCounts() {
		delivered = "orders delivered"
	}
	return s.finish(r.Title, r.Caption, slices.Concat([]legendEntry{{"route", true, s.stroke(cleanTrack)}}, s.legend(), []legendEntry{
		{delivered, true, func(x, y float64) { s.badge(x, y, dockColour, "1") }},
		{"not delivered", len(r.Delivered) < len(r.Ordered), func(x, y float64) { s.badge(x, y, missColour, "!") }},
		{"robot", true, func(x, y float64) { s.robot(x, y, 8, 0) }},
	}))
}

func (s sheet) drawTrack(track []building.Spot, colour color.Color) {
	var path geom.Path
	for i, spot := range track {
		path = append(path, s.at(spot.Floor, spot.Point))
		if i == len(track)-1 || track[i+1].Floor != spot.Floor {
			s.line(path, colour, 2)
			path = nil
		}
	}
}

func (r Round) drawOrders(s sheet) {
	for _, room := range r.Building.Rooms {
		x, y := s.pixelOf(room.Spot)
		delivered := count(r.Delivered, room.Name)
		switch {
		case delivered < count(r.Ordered, room.Name):
			s.badge(x, y, missColour, "!")
		case delivered > 0 && r.showsCounts():
			s.badge(x, y, dockColour, strconv.Itoa(delivered))
		case delivered > 0:
			s.badge(x, y, dockColour, strconv.Itoa(slices.Index(r.Delivered, room.Name)+1))
		}
	}
}

// showsCounts reports whether the sequence of the rooms would say little.
func (r Round) showsCounts() bool {
	const longestRound = 30
	return len(r.Tracks) > 1 || len(r.Delivered) > longestRound
}

func count(rooms []string, name string) int {
	return len(slices.DeleteFunc(slices.Clone(rooms), func(room string) bool { return room != name }))
}
