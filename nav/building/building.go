// Package building is what a robot knows of a building, and finds routes across its floors.
package building

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Building is floors that lifts join.
type Building struct {
	Name   string
	Floors []Floor // from the lowest up
	Rooms  []Room
	Lifts  []Lift
	Docks  []Spot // the first is home
}

// Floor has a map on which the lifts' doors are open.
type Floor struct {
	Name string
	Map  grid.Occupancy
}

// Spot is a pose on the floor of that index.
type Spot struct {
	Floor int
	geom.Pose
}

// Room is where the robot stands to hand over.
type Room struct {
	Name string
	Spot
}

// Lift is a cabin with one door. Sizes are metres.
type Lift struct {
	Name string
	// Doors has the middle of the sill on each floor that is served, facing into the cabin.
	Doors                   []Spot
	DoorWidth, Width, Depth float64
}

// Room finds a room by its name, in any letter case.
func (b *Building) Room(name string) (Room, bool) {
	i := slices.IndexFunc(b.Rooms, func(r Room) bool { return strings.EqualFold(r.Name, strings.TrimSpace(name)) })
	if i < 0 {
		return Room{}, false
	}
	return b.Rooms[i], true
}

// Find is [Building.Room] with an error for a person.
func (b *Building) Find(name string) (Room, error) {
	room, known := b.Room(name)
	if known {
		return room, nil
	} else if len(b.Rooms) == 0 {
		return room, fmt.Errorf("%s has no rooms; add some to its floors", b.Name)
	}
	return room, fmt.Errorf("%s has no room %.40q; its rooms go from %s to %s", b.Name, name, b.Rooms[0].Name, b.Rooms[len(b.Rooms)-1].Name)
}

// Floor returns the index of the floor of a name, in any letter case, or -1.
func (b *Building) Floor(name string) int {
	return slices.IndexFunc(b.Floors, func(f Floor) bool { return strings.EqualFold(f.Name, name) })
}

// Lift is [Building.Floor] for a lift.
func (b *Building) Lift(name string) int {
	return slices.IndexFunc(b.Lifts, func(l Lift) bool { return strings.EqualFold(l.Name, name) })
}

// Door returns the lift's door on a floor, and whether there is one.
func (l Lift) Door(floor int) (geom.Pose, bool) {
	i := slices.IndexFunc(l.Doors, func(d Spot) bool { return d.Floor == floor })
	if i < 0 {
		return geom.Pose{}, false
	}
	return l.Doors[i].Pose, true
}

// Cabin returns the middle of the cabin behind a door, facing that door.
func (l Lift) Cabin(door geom.Pose) geom.Pose {
	return door.Compose(geom.NewPose(l.Depth/2, 0, math.Pi))
}

// Holds reports whether a point is in the cabin behind a door.
func (l Lift) Holds(door geom.Pose, p geom.Point) bool {
	p = door.Local(p)
	return p.X > 0 && p.X < l.Depth && math.Abs(p.Y) < l.Width/2
}

// Blocks reports whether a disc is in the way of a door.
func (l Lift) Blocks(door geom.Pose, centre geom.Point, radius float64) bool {
	p := door.Local(centre)
	return math.Abs(p.X) < radius && math.Abs(p.Y) < l.DoorWidth/2
}
