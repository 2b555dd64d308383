// Package commission keeps the draft of a building that is made on the page, checks it, and turns it into a building file.
package commission

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// These limits are those of a building file, so they refuse at once what could never be saved.
const (
	maxFloors = 100
	maxLifts  = 30
	maxDocks  = 100
	maxDoors  = 2000
	maxRooms  = 5000
)

const (
	maxNameLength = 64
	maxLength     = 1e6 // m, of any coordinate or size
)

// Draft is a building as far as it has been described. It may have mistakes.
type Draft struct {
	Floors []Floor `json:"floors,omitempty"` // from the lowest up
	Lifts  []Lift  `json:"lifts,omitempty"`
}

// Floor holds poses in the frame of its map. Several floors may have one map.
type Floor struct {
	Name  string  `json:"name"`
	Map   int     `json:"map"`
	Rooms []Place `json:"rooms,omitempty"`
	Docks []Pose  `json:"docks,omitempty"`
	Doors []Door  `json:"doors,omitempty"`
	// Lifts holds the middle of the sill of each lift that stops here, facing into the cabin.
	Lifts []Place `json:"lifts,omitempty"`
}

// Lift is what a lift has in common on all its floors.
type Lift struct {
	Name      string  `json:"name"`
	DoorWidth float64 `json:"door_width"`
	Width     float64 `json:"width"`
	Depth     float64 `json:"depth"`
}

// Door lies between two jambs.
type Door struct {
	Name string `json:"name"`
	From Point  `json:"from"`
	To   Point  `json:"to"`
	Fire bool   `json:"fire"`
}

// Place is a pose with a name.
type Place struct {
	Name string `json:"name"`
	Pose
}

// Pose is a point and a direction in radians.
type Pose struct {
	At  Point   `json:"at"`
	Yaw float64 `json:"yaw"`
}

// Point is x and y in metres.
type Point [2]float64

// UnmarshalJSON implements [json.Unmarshaler]. An array would take any number of coordinates.
func (p *Point) UnmarshalJSON(text []byte) error {
	var xy []float64
	err := json.Unmarshal(text, &xy)
	if err != nil || len(xy) != 2 || max(math.Abs(xy[0]), math.Abs(xy[1])) > maxLength {
		return errors.New("write a point as [x, y], in metres")
	}
	*p = Point(xy)
	return nil
}

func (p Point) geom() geom.Point { return geom.Point{X: p[0], Y: p[1]} }

func (p Pose) on(floor int) building.Spot {
	return building.Spot{Floor: floor, Pose: geom.Pose{Point: p.At.geom(), Yaw: geom.Wrap(p.Yaw)}}
}

// checkForm returns an error for a draft that cannot be written as a building file. A mere mistake in the building is none.
func (d Draft) checkForm(maps map[int]grid.Occupancy) error {
	var rooms, docks, doors int
	for _, f := range d.Floors {
		rooms, docks, doors = rooms+len(f.Rooms), docks+len(f.Docks), doors+len(f.Doors)
	}
	if len(d.Floors) > maxFloors || len(d.Lifts) > maxLifts || docks > maxDocks || doors > maxDoors || rooms > maxRooms {
		return fmt.Errorf("a building has at most %d floors, %d lifts, %d docks, %d doors and %d rooms",
			maxFloors, maxLifts, maxDocks, maxDoors, maxRooms)
	}
	floors, lifts := names{}, names{}
	for _, l := range d.Lifts {
		if err := lifts.add("lift", l.Name); err != nil {
			return err
		}
		if min(l.DoorWidth, l.Width, l.Depth) < 0.01 || max(l.DoorWidth, l.Width, l.Depth) > maxLength {
			return fmt.Errorf("lift %s: give the width of its door, and the width and depth of its cabin, in metres", l.Name)
		}
	}
	for _, f := range d.Floors {
		if err := floors.add("floor", f.Name); err != nil {
			return err
		}
		if maps[f.Map].Size() == 0 {
			return fmt.Errorf("floor %s: the draft has no map %d; take the robot's map again", f.Name, f.Map)
		}
		if err := f.checkNames(d.Lifts); err != nil {
			return fmt.Errorf("floor %s: %w", f.Name, err)
		}
	}
	return nil
}

func (f Floor) checkNames(lifts []Lift) (err error) {
	for _, room := range f.Rooms {
		err = cmp.Or(err, checkName("room", room.Name))
	}
	for _, door := range f.Doors {
		err = cmp.Or(err, checkName("door", door.Name))
	}
	stops := names{}
	for _, stop := range f.Lifts {
		err = cmp.Or(err, stops.add("lift", stop.Name))
		if err == nil && !slices.ContainsFunc(lifts, func(l Lift) bool { return l.Name == stop.Name }) {
			err = fmt.Errorf("there is no lift %q; add it to lifts", stop.Name)
		}
	}
	return err
}

func checkName(kind, name string) error {
	badLength := name == "" || utf8.RuneCountInString(name) > maxNameLength
	if badLength || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%.70q cannot name a %s; give 1 to %d letters on one line, without spaces around them", name, kind, maxNameLength)
	}
	return nil
}

// names is a set that ignores letter case. It is for floors and lifts, to which a building file refers by name.
type names []string

func (n *names) add(kind, name string) error {
	if slices.ContainsFunc(*n, func(other string) bool { return strings.EqualFold(other, name) }) {
		return fmt.Errorf("another %s is called %.70q; choose another name", kind, name)
	}
	*n = append(*n, name)
	return checkName(kind, name)
}

// building leaves out the lifts that stop nowhere.
func (d Draft) building(maps map[int]grid.Occupancy) *building.Building {
	b := &building.Building{}
	stops := map[string][]building.Spot{}
	for i, f := range d.Floors {
		b.Floors = append(b.Floors, building.Floor{Name: f.Name, Map: maps[f.Map]})
		for _, room := range f.Rooms {
			b.Rooms = append(b.Rooms, building.Room{Name: room.Name, Spot: room.on(i)})
		}
		for _, dock := range f.Docks {
			b.Docks = append(b.Docks, dock.on(i))
		}
		for _, jambs := range f.Doors {
			door := building.NewDoor(jambs.Name, i, jambs.From.geom(), jambs.To.geom())
			door.Fire = jambs.Fire
			b.Doors = append(b.Doors, door)
		}
		for _, stop := range f.Lifts {
			stops[stop.Name] = append(stops[stop.Name], stop.on(i))
		}
	}
	for _, l := range d.Lifts {
		if len(stops[l.Name]) > 0 {
			b.Lifts = append(b.Lifts, building.Lift{Name: l.Name, Doors: stops[l.Name], DoorWidth: l.DoorWidth, Width: l.Width, Depth: l.Depth})
		}
	}
	return b
}
