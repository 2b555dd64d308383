// Package building models a building with several floors and lifts (elevators), and plans routes across the floors.
//
// A [Building] holds the maps and the named places. A [Graph] is built from it once, and answers queries for routes and
// travel times. A route only chooses the lifts; the navigator plans the path that the robot drives on each floor.
package building

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Building is a set of floors that are joined by lifts.
type Building struct {
	Name   string
	Floors []Floor // Floors are ordered from the lowest up.
	Rooms  []Room
	Lifts  []Lift
	Doors  []Door
	Docks  []Spot // Docks begins with the home dock.
}

// Floor is one storey. Its occupancy grid shows all doors open, the lifts' too.
type Floor struct {
	Name string
	Map  grid.Occupancy
}

// Spot is a pose on a floor's map.
type Spot struct {
	Floor int // Floor is an index into [Building.Floors].
	geom.Pose
}

// Room is a named destination. Its spot is where the robot stands to hand over a delivery.
type Room struct {
	Name string
	Spot
}

// Lift is an elevator whose rectangular cabin has one door. Its sizes are in metres.
type Lift struct {
	Name string
	// Doors holds the centre of the sill on each floor that the lift serves, facing into the cabin.
	Doors                   []Spot
	DoorWidth, Width, Depth float64
}

// Room returns the room with a name, and whether there is one. It ignores letter case and spaces around the name.
func (b *Building) Room(name string) (Room, bool) {
	i := slices.IndexFunc(b.Rooms, func(r Room) bool { return strings.EqualFold(r.Name, strings.TrimSpace(name)) })
	if i < 0 {
		return Room{}, false
	}
	return b.Rooms[i], true
}

// Find is like [Building.Room], but reports an unknown name as an error that can be shown to the user.
func (b *Building) Find(name string) (Room, error) {
	if room, ok := b.Room(name); ok {
		return room, nil
	}
	if len(b.Rooms) == 0 {
		return Room{}, fmt.Errorf("%s has no rooms; add some to its floors", b.Name)
	}
	first, last := b.Rooms[0], b.Rooms[len(b.Rooms)-1]
	return Room{}, fmt.Errorf("%s has no room %.40q; its rooms go from %s to %s", b.Name, name, first.Name, last.Name)
}

// Floor returns the index of the floor with a name, or -1. It ignores letter case.
func (b *Building) Floor(name string) int {
	return slices.IndexFunc(b.Floors, func(f Floor) bool { return strings.EqualFold(f.Name, name) })
}

// Lift returns the index of the lift with a name, or -1. It ignores letter case.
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

// Cabin returns the centre of the cabin behind a door, facing that door.
func (l Lift) Cabin(door geom.Pose) geom.Pose {
	return door.Compose(geom.NewPose(l.Depth/2, 0, math.Pi))
}

// cabinSpot is [Lift.Cabin] on the door's floor.
func (l Lift) cabinSpot(door Spot) Spot { return Spot{Floor: door.Floor, Pose: l.Cabin(door.Pose)} }

// Holds reports whether the cabin behind a door contains a point.
func (l Lift) Holds(door geom.Pose, p geom.Point) bool {
	p = door.Local(p)
	return p.X > 0 && p.X < l.Depth && math.Abs(p.Y) < l.Width/2
}

// Blocks reports whether a circular footprint keeps a door from closing.
func (l Lift) Blocks(door geom.Pose, centre geom.Point, radius float64) bool {
	p := door.Local(centre)
	return math.Abs(p.X) < radius && math.Abs(p.Y) < l.DoorWidth/2
}
