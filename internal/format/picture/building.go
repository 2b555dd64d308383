package picture

import (
	"image/color"
	"math"
	"strconv"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Building is a building with what is wrong in it.
type Building struct {
	Title, Caption string
	Building       *building.Building
	// Problems are numbered from FirstProblem.
	Problems     []building.Problem
	FirstProblem int
}

// PNG draws the building.
func (b Building) PNG() ([]byte, error) {
	s, err := newSheet(b.Building)
	if err != nil {
		return nil, err
	}
	s.drawNames()
	s.drawDocks()
	for _, room := range b.Building.Rooms {
		x, y := s.pixelOf(room.Spot)
		s.robot(x, y, 8, room.Yaw)
	}
	for i, problem := range b.Problems {
		x, y := s.pixelOf(problem.Spot)
		s.badge(x, y, missColour, strconv.Itoa(b.FirstProblem+i))
	}
	return s.finish(b.Title, b.Caption, append(s.legend(),
		legendEntry{"where the robot hands over", len(b.Building.Rooms) > 0, func(x, y float64) { s.robot(x, y, 8, 0) }},
		legendEntry{"problem", len(b.Problems) > 0, func(x, y float64) { s.badge(x, y, missColour, "1") }},
	))
}

// sheet lays the floors of a building out side by side, the lowest at the lower left.
type sheet struct {
	canvas
	building *building.Building
	low      []geom.Point // of what each floor shows
	pitch    geom.Point
	rows     int
}

const floorGap = 1.6 // m

// newSheet draws the floors with their lifts and doors.
func newSheet(b *building.Building) (sheet, error) {
	s := sheet{building: b}
	corner := s.layOut()
	colours := map[int8]color.RGBA{grid.Free: bareColour, grid.Occupied: solidColour, grid.Unknown: background}
	s.canvas = newCanvas(viewOf(geom.Point{}, corner), func(p geom.Point) color.RGBA {
		floor := int(p.X/s.pitch.X)*s.rows + int(p.Y/s.pitch.Y)
		inGap := math.Mod(p.X, s.pitch.X) > s.pitch.X-floorGap || math.Mod(p.Y, s.pitch.Y) > s.pitch.Y-floorGap
		if floor >= len(b.Floors) || inGap {
			return background
		}
		onFloor := p.Sub(s.at(floor, geom.Point{}))
		return colours[b.Floors[floor].Map.At(onFloor, grid.Unknown)]
	})
	if err := s.setFont(15); err != nil {
		return s, err
	}
	s.drawLifts()
	s.drawDoors()
	return s, nil
}

// layOut returns the upper right corner.
func (s *sheet) layOut() geom.Point {
	floors := s.building.Floors
	for _, f := range floors {
		low, high := f.Map.Bounds(grid.Free)
		border := geom.Point{X: 0.15, Y: 0.15}
		size := high.Sub(low).Add(border.Scale(2))
		s.low = append(s.low, low.Sub(border))
		s.pitch = geom.Point{X: max(s.pitch.X, size.X+floorGap), Y: max(s.pitch.Y, size.Y+floorGap)}
	}
	columns := max(1, int(math.Round(math.Sqrt(float64(len(floors))*s.pitch.Y/s.pitch.X))))
	s.rows = (len(floors) + columns - 1) / columns
	return geom.Point{X: float64(columns)*s.pitch.X - floorGap, Y: float64(s.rows) * s.pitch.Y}
}

func (s sheet) at(floor int, p geom.Point) geom.Point {
	return p.Sub(s.low[floor]).Add(geom.Point{X: float64(floor/s.rows) * s.pitch.X, Y: float64(floor%s.rows) * s.pitch.Y})
}

func (s sheet) pixelOf(spot building.Spot) (x, y float64) {
	return s.pixel(s.at(spot.Floor, spot.Point))
}

func (s sheet) legend() []legendEntry {
	b := s.building
	hasFireDoor := false
	for _, d := range b.Doors {
		hasFireDoor = hasFireDoor || d.Fire
	}
	return []legendEntry{
		{"lift", len(b.Lifts) > 0, s.patch(doneColour)},
		{"shaft", len(b.Lifts) > 0, s.stroke(travelTrack, 5, 4)},
		{"door", len(b.Doors) > 0, s.stroke(addedColour)},
		{"fire door", hasFireDoor, s.stroke(missColour)},
		{"dock", true, func(x, y float64) { s.dock(x, y, 9, 0) }},
	}
}

func (s sheet) drawLifts() {
	for _, l := range s.building.Lifts {
		for i, door := range l.Doors {
			cabin := []geom.Point{{Y: -l.Width / 2}, {Y: l.Width / 2}, {X: l.Depth, Y: l.Width / 2}, {X: l.Depth, Y: -l.Width / 2}}
			for _, p := range cabin {
				s.LineTo(s.pixel(s.at(door.Floor, door.Global(p))))
			}
			s.SetColor(doneColour)
			s.Fill()
			if below := l.Doors[max(i-1, 0)]; below.Floor/s.rows == door.Floor/s.rows {
				s.SetDash(7, 6)
				s.line(geom.Path{s.at(below.Floor, l.Cabin(below.Pose).Point), s.at(door.Floor, l.Cabin(door.Pose).Point)}, travelTrack, 3)
				s.SetDash()
			}
		}
	}
}

func (s sheet) drawDoors() {
	for _, d := range s.building.Doors {
		colour := addedColour
		if d.Fire {
			colour = missColour
		}
		right, left := d.Jambs()
		s.line(geom.Path{s.at(d.Floor, right), s.at(d.Floor, left)}, colour, 5)
	}
}

func (s sheet) drawDocks() {
	for _, dock := range s.building.Docks {
		x, y := s.pixelOf(dock)
		s.dock(x, y, 13, dock.Yaw)
	}
}

func (s sheet) drawNames() {
	s.SetColor(foreground)
	for i, f := range s.building.Floors {
		x, y := s.pixel(s.at(i, s.low[i]).Add(geom.Point{Y: s.pitch.Y - floorGap}))
		s.DrawString("floor "+f.Name, x, y-8)
	}
	for _, room := range s.building.Rooms {
		x, y := s.pixel(s.at(room.Floor, room.Ahead(1.1)))
		s.DrawStringAnchored(room.Name, x, y, 0.5, 0.35)
	}
}

func (c canvas) badge(x, y float64, colour color.Color, text string) {
	c.DrawCircle(x, y, 12)
	c.SetColor(colour)
	c.Fill()
	c.SetColor(background)
	c.DrawStringAnchored(text, x, y, 0.5, 0.3)
}
