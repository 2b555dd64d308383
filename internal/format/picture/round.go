package picture

import (
	"slices"
	"strconv"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
)

// Round is a delivery round through a building.
type Round struct {
	Title, Caption     string
	Building           *building.Building
	Track              []building.Spot // at least one
	Ordered, Delivered []string        // rooms; the second in order
}

// PNG draws the round.
func (r Round) PNG() ([]byte, error) {
	s, err := newSheet(r.Building)
	if err != nil {
		return nil, err
	}
	s.drawTrack(r.Track)
	s.drawNames()
	r.drawOrders(s)
	s.drawDocks()
	end := r.Track[len(r.Track)-1]
	x, y := s.pixelOf(end)
	s.robot(x, y, 10, end.Yaw)
	return s.finish(r.Title, r.Caption, slices.Concat([]legendEntry{{"route", true, s.stroke(cleanTrack)}}, s.legend(), []legendEntry{
		{"delivered, in this order", true, func(x, y float64) { s.badge(x, y, dockColour, "1") }},
		{"not delivered", len(r.Delivered) < len(r.Ordered), func(x, y float64) { s.badge(x, y, missColour, "!") }},
		{"robot", true, func(x, y float64) { s.robot(x, y, 8, 0) }},
	}))
}

func (s sheet) drawTrack(track []building.Spot) {
	var path geom.Path
	for i, spot := range track {
		path = append(path, s.at(spot.Floor, spot.Point))
		if i == len(track)-1 || track[i+1].Floor != spot.Floor {
			s.line(path, cleanTrack, 2)
			path = nil
		}
	}
}

func (r Round) drawOrders(s sheet) {
	for _, room := range r.Building.Rooms {
		x, y := s.pixelOf(room.Spot)
		if i := slices.Index(r.Delivered, room.Name); i >= 0 {
			s.badge(x, y, dockColour, strconv.Itoa(i+1))
		} else if slices.Contains(r.Ordered, room.Name) {
			s.badge(x, y, missColour, "!")
		}
	}
}
