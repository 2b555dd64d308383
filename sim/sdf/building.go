package sdf

import (
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	// Storey is the height of a floor, in metres. It is generous, so that a viewer can see between the floors.
	Storey = 5
	// MostRiders is the number of people that each lift has models for.
	MostRiders = 4
	// Offstage is the height at which a model waits until it is needed.
	Offstage = -100
)

// Cabin returns the name of the model of a lift's cabin. The cabin follows the heights on the topic of the same name.
// The models of doors and people move too, but have no collision geometry.
func Cabin(lift int) string { return fmt.Sprint("cabin_", lift) }

// Door returns the name of the model of a lift's door on a floor.
func Door(lift, floor int) string { return fmt.Sprintf("door_%d_%d", lift, floor) }

// Leaf returns the name of the model of one of a door's two leaves.
func Leaf(door, side int) string { return fmt.Sprintf("leaf_%d_%d", door, side) }

// Rider returns the name of the model of a passenger in a lift.
func Rider(lift, index int) string { return fmt.Sprintf("rider_%d_%d", lift, index) }

// Person returns the name of the model of a person on a floor.
func Person(floor, index int) string { return fmt.Sprintf("person_%d_%d", floor, index) }

// Building is [Scene.Building] for a low lidar.
func Building(s *site.Site) (string, error) { return Scene{}.Building(s) }

// Building returns the SDF of a building, with its floors one above the other.
func (sc Scene) Building(s *site.Site) (string, error) {
	var models []model
	for i := range s.Worlds {
		models = append(models, storeyModels(s, i)...)
	}
	for i, spot := range s.Docks {
		m := dock(spot.Pose)
		m.Name = DockOf(s, spot.Floor)
		if slices.ContainsFunc(s.Docks[:i], func(earlier building.Spot) bool { return earlier.Floor == spot.Floor }) {
			m.Name = fmt.Sprint(Dock, "_number_", i)
		}
		m.Z = float64(spot.Floor * Storey)
		models = append(models, m)
	}
	for i, l := range s.Lifts {
		moving, err := liftModels(i, l)
		if err != nil {
			return "", fmt.Errorf("%s: %w", s.Name, err)
		}
		models = append(models, moving...)
	}
	for i, d := range s.Doors {
		models = append(models, leafModels(i, d)...)
	}
	sc.raise(models...)
	ground := s.Worlds[0].Solid
	return assemble(s.Name, models, ground.Origin, ground.Corner(), float64(Storey*(len(s.Floors)-1)), 0)
}

// storeyModels returns the floor, walls, furniture and people of one storey.
func storeyModels(s *site.Site, index int) []model {
	models := staticModels(s.Worlds[index])
	// A slab that carries the robot replaces the floor's first part, which is only visual.
	ground := &models[0]
	ground.Parts = append(ground.Parts[1:], slab(s.Worlds[index], func(p geom.Point) bool { return inShaft(s, index, p) })...)
	for i := range models {
		models[i].Name = fmt.Sprint(models[i].Name, "_on_", index)
		models[i].Z = float64(index * Storey)
	}
	for i := range s.Walks[index] {
		models = append(models, personModel(Person(index, i), i))
	}
	return append(models, walkerModels(s.Worlds[index], index)...)
}

// inShaft reports whether a point of a storey is in the shaft of a lift that reaches it.
func inShaft(s *site.Site, index int, p geom.Point) bool {
	return slices.ContainsFunc(s.Lifts, func(l building.Lift) bool {
		lowest, highest := l.Doors[0], l.Doors[len(l.Doors)-1]
		return index >= lowest.Floor && index <= highest.Floor && l.Holds(lowest.Pose, p)
	})
}

// DockOf returns the name of the model of a floor's first dock. The site is nil for a single floor.
func DockOf(s *site.Site, floor int) string {
	if s == nil || floor == s.Docks[0].Floor {
		return Dock
	}
	return fmt.Sprint(Dock, "_on_", floor)
}

// liftModels returns a lift's doors, passengers and cabin.
func liftModels(index int, l building.Lift) (models []model, err error) {
	for _, door := range l.Doors {
		offset := door.To(l.Doors[0].Pose)
		if offset.Len() > 0.01 || math.Abs(offset.Yaw) > 0.01 {
			return nil, fmt.Errorf("lift %s: in Gazebo its door must be at the same place on every floor; shift the plans", l.Name)
		}
		leaf := part{Shape: rectangle(geom.Point{X: 0.01}, 0.02, l.DoorWidth), Top: wallHeight, Colour: steel, Scanned: true}
		models = append(models, model{Name: Door(index, door.Floor), Pose: door.Pose, Z: float64(door.Floor * Storey), Parts: []part{leaf}})
	}
	for i := range MostRiders {
		models = append(models, personModel(Rider(index, i), i))
	}
	return append(models, cabinModel(index, l)), nil
}

// leafModels returns the two leaves of a shut door. Each has its origin at the middle of the sill.
func leafModels(index int, d building.Door) (models []model) {
	for side, y := range []float64{-d.Width / 4, d.Width / 4} {
		leaf := part{Shape: rectangle(geom.Point{Y: y}, 0.03, d.Width/2), Top: wallHeight, Colour: steel, Scanned: true}
		models = append(models, model{Name: Leaf(index, side), Pose: d.Pose, Z: float64(d.Floor * Storey), Parts: []part{leaf}})
	}
	return models
}

// cabinModel has a platform that reaches under the sill, so that there is no gap.
// Its walls give the lidar something to see between the floors.
func cabinModel(index int, l building.Lift) model {
	const thin = 0.02 // m
	middle := geom.Point{X: l.Depth / 2}
	parts := []part{{Shape: rectangle(middle, l.Depth+0.1, l.Width+0.1), Bottom: -0.1, Colour: slate, Collides: true}}
	for _, wall := range []world.Shape{
		rectangle(geom.Point{X: l.Depth + thin}, thin, l.Width),
		rectangle(middle.Add(geom.Point{Y: l.Width/2 + thin}), l.Depth, thin),
		rectangle(middle.Sub(geom.Point{Y: l.Width/2 + thin}), l.Depth, thin),
	} {
		parts = append(parts, part{Shape: wall, Top: wallHeight - thin, Colour: steel, Scanned: true})
	}
	return model{Name: Cabin(index), Pose: l.Doors[0].Pose, Parts: parts, IsCabin: true}
}

func personModel(name string, index int) model {
	const skin = "0.80 0.58 0.44"
	coat := []colour{carpet, fabric, leaves}[index%3]
	return model{Name: name, Z: Offstage, Parts: []part{
		{Shape: world.Shape{Radius: 0.2}, Top: 1.4, Colour: coat, Scanned: true},
		{Shape: world.Shape{Radius: 0.1}, Bottom: 1.4, Top: 1.68, Colour: skin},
	}}
}
