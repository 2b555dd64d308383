package building

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// dockSlack is how far back from a dock, in metres, the robot must fit if it does not fit on the dock itself.
	// A docked robot keeps no gap, and a wall may be a cell thicker on a map that was made by SLAM.
	dockSlack = 0.15
	// maxUnreachable is how many places of a floor are each reported as out of reach. More than that have one cause.
	maxUnreachable = 3
)

// Problem is what is wrong at a spot, and how to mend it.
type Problem struct {
	Spot
	Text string
}

// Check returns an error for the first of [Graph.Problems].
func (g *Graph) Check() error {
	problems := g.Problems()
	if len(problems) == 0 {
		return nil
	}
	return errors.New(problems[0].Text)
}

// Problems lists the lifts that face the wrong way, the doors that the map shows shut,
// and the docks, lifts and rooms that the robot cannot reach from the home dock.
func (g *Graph) Problems() (problems []Problem) {
	for _, lift := range g.Lifts {
		problems = append(problems, g.liftProblems(lift)...)
	}
	for _, door := range g.Doors {
		if !grid.IsFree(g.Floors[door.Floor].Map.At(door.Point, grid.Unknown)) {
			problems = append(problems, g.problem(place{door.Spot, "door " + door.Name}, "is in a wall; the map must show it open"))
		}
	}
	return append(problems, g.placeProblems()...)
}

// place is a spot with its name for a message.
type place struct {
	Spot
	name string
}

func (g *Graph) problem(p place, fault string) Problem {
	return Problem{p.Spot, fmt.Sprintf("floor %s: %s at (%.4g, %.4g) %s", g.Floors[p.Floor].Name, p.name, p.X, p.Y, fault)}
}

// placeProblems says nothing of what is out of reach unless the robot fits on its home dock.
func (g *Graph) placeProblems() (problems []Problem) {
	var fitting []place
	for i, p := range g.places() {
		isDock := i < len(g.Docks)
		backedOff := Spot{Floor: p.Floor, Pose: geom.Pose{Point: p.Ahead(-dockSlack)}}
		if g.Fits(p.Spot) || isDock && g.Fits(backedOff) {
			fitting = append(fitting, p)
		} else {
			problems = append(problems, g.problem(p, "is in a wall, or too near one for the robot; move it onto free floor"))
		}
	}
	if len(g.Docks) == 0 || len(fitting) == 0 || fitting[0].Spot != g.Docks[0] {
		return problems
	}
	return append(problems, g.unreachable(fitting)...)
}

func (g *Graph) unreachable(places []place) (problems []Problem) {
	const fault = "cannot be reached from the dock; check that the doors on the way are open on the map"
	var spots []Spot
	for _, p := range places {
		spots = append(spots, p.Spot)
	}
	byFloor := make([][]place, len(g.Floors))
	for i, seconds := range g.Times(g.Docks[0], spots, Pace{Speed: 1, Waits: make([]float64, len(g.Lifts))}) {
		if math.IsInf(seconds, 1) {
			byFloor[places[i].Floor] = append(byFloor[places[i].Floor], places[i])
		}
	}
	for _, cutOff := range byFloor {
		if len(cutOff) > maxUnreachable {
			problems = append(problems, g.problem(cutOff[0], fmt.Sprintf("and %d more places %s", len(cutOff)-1, fault)))
			continue
		}
		for _, p := range cutOff {
			problems = append(problems, g.problem(p, fault))
		}
	}
	return problems
}

// places returns the docks, then the lifts' cabins and then the rooms.
func (b *Building) places() (places []place) {
	for _, dock := range b.Docks {
		places = append(places, place{dock, "dock"})
	}
	for _, lift := range b.Lifts {
		for _, door := range lift.Doors {
			places = append(places, place{lift.cabinSpot(door), "the cabin of lift " + lift.Name})
		}
	}
	for _, room := range b.Rooms {
		places = append(places, place{room.Spot, "room " + room.Name})
	}
	return places
}

// liftProblems reports a door that faces open floor although the map shows a cabin behind it. One floor is enough to name.
func (g *Graph) liftProblems(l Lift) []Problem {
	const cabinLike = 0.9
	i := slices.IndexFunc(l.Doors, func(door Spot) bool {
		turned := door.Compose(geom.Pose{Yaw: math.Pi})
		m := g.Floors[door.Floor].Map
		return l.enclosure(m, door.Pose) < cabinLike-0.1 && l.enclosure(m, turned) >= cabinLike
	})
	if i < 0 {
		return nil
	}
	fault := fmt.Sprintf("faces out of its cabin; give it the yaw %.2f", geom.Wrap(l.Doors[i].Yaw+math.Pi))
	return []Problem{g.problem(place{l.Doors[i], "the door of lift " + l.Name}, fault)}
}

// enclosure returns the share of the back and the sides of the cabin behind a door at which a map has a wall.
func (l Lift) enclosure(m grid.Occupancy, door geom.Pose) float64 {
	const slack = 0.5 // m by which a cabin may be larger than it is said to be
	middle := l.Cabin(door).Point
	if !grid.IsFree(m.At(middle, grid.Unknown)) {
		return 0
	}
	back, side := l.Depth+slack, l.Width/2+slack
	outline := geom.Path{{X: l.Depth / 2, Y: side}, {X: back, Y: side}, {X: back, Y: -side}, {X: l.Depth / 2, Y: -side}}.Densify(0.1)
	isWall := func(p geom.Point) bool { return !grid.IsFree(m.At(p, grid.Unknown)) }
	walled := 0
	for _, p := range outline {
		if slices.ContainsFunc(geom.Path{middle, door.Global(p)}.Densify(m.Resolution/2), isWall) {
			walled++
		}
	}
	return float64(walled) / float64(len(outline))
}
