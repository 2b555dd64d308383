// Package buildingimport makes one of Wend's buildings of one from Open-RMF's traffic-editor.
package buildingimport

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/format/trafficeditor"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/space"
)

// Result is an imported building.
type Result struct {
	building.Building
	// Doubts name what was left out or changed.
	Doubts []string
}

func (r *Result) doubt(format string, args ...any) {
	r.Doubts = append(r.Doubts, fmt.Sprintf(format, args...))
}

// Import converts a file's bytes for a robot of a radius. It leaves out the places that this robot cannot reach.
func Import(data []byte, radius float64, margins space.Margins) (*Result, error) {
	source, err := trafficeditor.Parse(data)
	if err != nil {
		return nil, err
	}
	r := &Result{}
	for _, level := range source.Levels {
		r.Floors = append(r.Floors, building.Floor{Name: level.Name})
	}
	r.addLifts(source)
	models := 0
	for i, level := range source.Levels {
		r.Floors[i].Map, err = drawLevel(level, r.Lifts, i)
		if err != nil {
			return nil, fmt.Errorf("level %s: %w", level.Name, err)
		}
		r.addDoors(level, i)
		r.addPlaces(level, i)
		models += level.Models
	}
	if models > 0 {
		r.doubt("the models, such as furniture, are not on the maps, since the file does not hold their shapes; it has %d", models)
	}
	if len(r.Docks) == 0 {
		return nil, errors.New("no vertex is a charger; in traffic-editor, give the robot's dock the property is_charger")
	}
	r.dropUnreachable(radius, margins)
	return r, nil
}

func (r *Result) addDoors(level trafficeditor.Level, floor int) {
	for _, d := range level.Doors {
		if d.Name == "" || r.Door(d.Name) >= 0 {
			r.doubt("level %s: the door at (%.1f, %.1f) has no name of its own, so it is taken to stand open", level.Name, d.From.X, d.From.Y)
			continue
		}
		r.Doors = append(r.Doors, building.NewDoor(d.Name, floor, d.From, d.To))
	}
}

func (r *Result) addPlaces(level trafficeditor.Level, floor int) {
	for _, p := range level.Places {
		spot := building.Spot{Floor: floor, Pose: p.Pose}
		if p.IsCharger {
			r.Docks = append(r.Docks, spot)
			continue
		}
		base := strings.Join(strings.Fields(strings.ReplaceAll(p.Name, ",", " ")), " ")
		name := base
		for n := 2; r.hasRoom(name); n++ {
			name = fmt.Sprint(base, "_", n)
		}
		if name != p.Name {
			r.doubt("level %s: %q is called %q, since each room needs a name of its own, without a comma", level.Name, p.Name, name)
		}
		r.Rooms = append(r.Rooms, building.Room{Name: name, Spot: spot})
	}
}

func (r *Result) hasRoom(name string) bool {
	_, taken := r.Room(name)
	return taken || name == ""
}

// dropUnreachable first moves each place that is a little too near a wall, as it may be for a smaller robot.
func (r *Result) dropUnreachable(radius float64, margins space.Margins) {
	g := building.Drivable(&r.Building, radius, margins)
	for i := range r.Docks {
		r.Docks[i] = nearestFit(g, r.Docks[i])
	}
	var spots []building.Spot
	for i := range r.Rooms {
		r.Rooms[i].Spot = nearestFit(g, r.Rooms[i].Spot)
		spots = append(spots, r.Rooms[i].Spot)
	}
	spots = append(spots, r.Docks...)
	reached := map[building.Spot]bool{r.Docks[0]: true}
	const longest = 1e9 // s
	for i, seconds := range g.Times(r.Docks[0], spots, building.Pace{Speed: 1, Waits: make([]float64, len(r.Lifts))}) {
		reached[spots[i]] = reached[spots[i]] || seconds < longest && g.Fits(spots[i])
	}
	isLeftOut := func(name string, s building.Spot) bool {
		if !reached[s] {
			r.doubt("level %s: %s at (%.1f, %.1f) is left out, since the robot cannot get there", r.Floors[s.Floor].Name, name, s.X, s.Y)
		}
		return !reached[s]
	}
	r.Rooms = slices.DeleteFunc(r.Rooms, func(room building.Room) bool { return isLeftOut(room.Name, room.Spot) })
	r.Docks = slices.DeleteFunc(r.Docks, func(dock building.Spot) bool { return isLeftOut("the charger", dock) })
}

// nearestFit returns the spot itself if the robot fits nowhere near.
func nearestFit(g *building.Graph, s building.Spot) building.Spot {
	const step, furthest = 0.05, 0.4 // m
	for distance := 0.0; distance <= furthest; distance += step {
		for _, p := range geom.Circle(s.Point, distance) {
			moved := building.Spot{Floor: s.Floor, Pose: geom.Pose{Point: p, Yaw: s.Yaw}}
			if g.Fits(moved) {
				return moved
			}
		}
	}
	return s
}
