// Package sdf turns Wend's worlds into Gazebo's. What a robot can touch or scan
// there is the world's plan, cell for cell, so that the same scores apply.
package sdf

import (
	_ "embed" // for the template
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/template"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	// wallHeight is cut low, in metres, so that one can look into the rooms.
	wallHeight = 1.2
	maxBoxes   = 10_000
	// Dock is the name of the dock's model.
	Dock = "dock"
)

// System is a plugin of a world.
type System struct{ File, Name, Settings string }

// systems are those that the robot needs.
var systems = []System{
	{File: "gz-sim-physics-system", Name: "gz::sim::systems::Physics"},
	{File: "gz-sim-user-commands-system", Name: "gz::sim::systems::UserCommands"},
	{File: "gz-sim-scene-broadcaster-system", Name: "gz::sim::systems::SceneBroadcaster"},
	{File: "gz-sim-contact-system", Name: "gz::sim::systems::Contact"},
	{File: "gz-sim-imu-system", Name: "gz::sim::systems::Imu"},
	{File: "gz-sim-sensors-system", Name: "gz::sim::systems::Sensors", Settings: "<render_engine>ogre2</render_engine>"},
}

// model is something in a world.
type model struct {
	Name  string
	Pose  geom.Pose
	Z     float64
	Rises bool // as the cabin of a lift
	Parts []part
}

// part is a box, or a cylinder if the shape has a radius.
type part struct {
	world.Shape
	Bottom, Top   float64
	Colour        colour
	Felt, Scanned bool
}

// Z returns the height of the part's middle.
func (p part) Z() float64 { return (p.Bottom + p.Top) / 2 }

// Height returns that from its bottom to its top.
func (p part) Height() float64 { return p.Top - p.Bottom }

//go:embed sdf.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{"n": numbers, "list": func(values []float64) string { return numbers(values...) }}).Parse(templateText))

func numbers(values ...float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.FormatFloat(math.Round(v*1e4)/1e4+0, 'f', -1, 64)
	}
	return strings.Join(words, " ")
}

func render(name string, data any) string {
	var b strings.Builder
	if err := templates.ExecuteTemplate(&b, name, data); err != nil {
		panic(err) // only a mistake in the template
	}
	return b.String()
}

// World returns the SDF of a world, without a robot.
func World(w *world.World) (string, error) {
	if w.HasHazards() {
		return "", fmt.Errorf("%s: stairs, glass, low things, cables and dark rugs are only in Wend's own simulator; leave them out for Gazebo", w.Name)
	}
	models := append(rooms(w), dock(w.Dock))
	outline := models[0].Parts[0].Outline()
	return assemble(w.Name, models, outline[2], outline[0], 0)
}

// rooms returns the floor first, whose first part is the whole of it.
func rooms(w *world.World) []model {
	// Nobody sees or touches what lies deep inside a wall.
	const depth = 0.25 // m
	walls := grid.Grow(grid.Convert(w.Walls, func(solid bool) bool { return !solid }), max(depth, 1.5*w.Walls.Resolution))
	for i, solid := range w.Walls.Cells {
		walls.Cells[i] = walls.Cells[i] && solid
	}
	low, high := walls.Bounds(true)
	size := high.Sub(low).Add(geom.Point{X: walls.Resolution, Y: walls.Resolution})
	models := []model{floor(w, rectangle(low.Lerp(high, 0.5), size.X, size.Y)), {Name: "walls", Parts: boxes(walls, wallHeight, plaster)}}
	for i, s := range w.Furniture {
		models = append(models, furniture(w, s, fmt.Sprint(plainName(s.Name), "_", i+1)))
	}
	return models
}

// assemble points the window's camera at what lies between two corners, up to the height of a floor.
func assemble(name string, models []model, low, high geom.Point, top float64) (string, error) {
	count := 0
	for _, m := range models {
		count += len(m.Parts)
	}
	if count > maxBoxes {
		return "", fmt.Errorf("%s: size: takes %d boxes, over Gazebo's limit of %d; crop the plan, or smooth its walls", name, count, maxBoxes)
	}
	middle, distance := low.Lerp(high, 0.5), max((high.X-low.X)/1.5, high.Y-low.Y)
	eye := []float64{middle.X, middle.Y - 0.5*distance, 0.98 * distance, 0, 1.15, math.Pi / 2}
	if top > 0 { // from the end, to see under the floors
		eye = []float64{low.X - 5 - 0.6*top, middle.Y, top + 5, 0, 0.55, 0}
	}
	return render("world", map[string]any{"Systems": systems, "Models": models, "Eye": eye, "Ground": top == 0}), nil
}

// Thing returns the SDF of a shape that is put down in a world later.
func Thing(w *world.World, s world.Shape, name string) string {
	return render("thing", furniture(w, s, name))
}

// DockAlone returns the SDF of a dock, for a world that has none.
func DockAlone(at geom.Pose) string { return render("thing", dock(at)) }

func rectangle(at geom.Point, width, depth float64) world.Shape {
	return world.Shape{At: [2]float64{at.X, at.Y}, Size: [2]float64{width, depth}}
}
