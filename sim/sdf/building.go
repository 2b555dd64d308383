package sdf

import (
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	// Storey is the height of a floor, in metres. It is generous, so that one can look in between.
	Storey = 5
	// MostRiders is the number of people that each lift has models for.
	MostRiders = 4
	// Offstage is the height at which a model waits until it is needed.
	Offstage = -100
)

// Cabin names the model of a lift's cabin. It, like the models below, moves: a cabin
// follows the heights on the topic of its name, and the others are only seen and scanned.
func Cabin(lift int) string { return fmt.Sprint("cabin_", lift) }

// Door is that of a lift on a floor.
func Door(lift, floor int) string { return fmt.Sprintf("door_%d_%d", lift, floor) }

// Rider is somebody in a lift.
func Rider(lift, index int) string { return fmt.Sprintf("rider_%d_%d", lift, index) }

// Person is somebody on a floor.
func Person(floor, index int) string { return fmt.Sprintf("person_%d_%d", floor, index) }

// Building returns the SDF of a building, with its floors one above the other.
func Building(s *site.Site) (string, error) {
	var models []model
	for i, w := range s.Worlds {
		storey := rooms(w)
		slab := grid.Mask{Layout: w.Solid.Layout, Cells: slices.Repeat([]bool{true}, w.Solid.Size())}
		for _, l := range s.Lifts {
			passes := i >= l.Doors[0].Floor && i <= l.Doors[len(l.Doors)-1].Floor
			for j := 0; passes && j < slab.Size(); j++ {
				slab.Cells[j] = slab.Cells[j] && !l.Holds(l.Doors[0].Pose, slab.Point(j))
			}
		}
		storey[0].Parts = storey[0].Parts[1:]
		for _, p := range boxes(slab, 0, parquet) {
			p.Bottom, p.Scanned = -0.15, false
			storey[0].Parts = append(storey[0].Parts, p)
		}
		for _, m := range storey {
			m.Name, m.Z = fmt.Sprint(m.Name, "_on_", i), float64(i*Storey)
			models = append(models, m)
		}
		for j := range s.Walks[i] {
			models = append(models, figure(Person(i, j), j))
		}
	}
	for i, spot := range s.Docks {
		m := dock(spot.Pose)
		m.Name, m.Z = DockOf(s, s.Docks[i].Floor), float64(spot.Floor*Storey)
		models = append(models, m)
	}
	for i, l := range s.Lifts {
		moving, err := lift(i, l)
		if err != nil {
			return "", fmt.Errorf("%s: %w", s.Name, err)
		}
		models = append(models, moving...)
	}
	return assemble(s.Name, models, s.Worlds[0].Solid.Origin, s.Worlds[0].Solid.Corner(), float64(Storey*(len(s.Floors)-1)))
}

// DockOf names the model of a floor's dock.
func DockOf(s *site.Site, floor int) string {
	if s == nil || floor == s.Docks[0].Floor {
		return Dock
	}
	return fmt.Sprint(Dock, "_on_", floor)
}

func lift(index int, l building.Lift) (models []model, err error) {
	for _, door := range l.Doors {
		if off := door.To(l.Doors[0].Pose); off.Len() > 0.01 || math.Abs(off.Yaw) > 0.01 {
			return nil, fmt.Errorf("lift %s: in Gazebo its door must be at the same place on every floor; shift the plans", l.Name)
		}
		leaf := part{Shape: rectangle(geom.Point{X: 0.01}, 0.02, l.DoorWidth), Top: wallHeight, Colour: steel, Scanned: true}
		models = append(models, model{Name: Door(index, door.Floor), Pose: door.Pose, Z: float64(door.Floor * Storey), Parts: []part{leaf}})
	}
	for i := range MostRiders {
		models = append(models, figure(Rider(index, i), i))
	}
	// The platform reaches under the sill, so that there is no gap. The walls are for between the floors.
	const thin = 0.02 // m
	middle := geom.Point{X: l.Depth / 2}
	parts := []part{{Shape: rectangle(middle, l.Depth+0.1, l.Width+0.1), Bottom: -0.1, Colour: slate, Felt: true}}
	for _, wall := range []world.Shape{
		rectangle(geom.Point{X: l.Depth + thin}, thin, l.Width),
		rectangle(middle.Add(geom.Point{Y: l.Width/2 + thin}), l.Depth, thin), rectangle(middle.Sub(geom.Point{Y: l.Width/2 + thin}), l.Depth, thin),
	} {
		parts = append(parts, part{Shape: wall, Top: wallHeight - thin, Colour: steel, Scanned: true})
	}
	return append(models, model{Name: Cabin(index), Pose: l.Doors[0].Pose, Parts: parts, Rises: true}), nil
}

func figure(name string, index int) model {
	const skin = "0.80 0.58 0.44"
	coat := []colour{carpet, fabric, leaves}[index%3]
	return model{Name: name, Z: Offstage, Parts: []part{
		{Shape: world.Shape{Radius: 0.2}, Top: 1.4, Colour: coat, Scanned: true}, {Shape: world.Shape{Radius: 0.1}, Bottom: 1.4, Top: 1.68, Colour: skin},
	}}
}
