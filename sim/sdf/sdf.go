// Package sdf converts Wend's worlds to Gazebo's Simulation Description Format. The geometry that a
// robot can touch or scan matches the world's plan cell for cell, so that the same scores apply.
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
	// wallHeight is in metres. It is low, so that a viewer can see into the rooms.
	wallHeight = 1.2
	maxBoxes   = 10_000
	// Dock is the name of the dock's model.
	Dock = "dock"
)

// System is a Gazebo system plugin that a world loads.
type System struct{ File, Name, Settings string }

// defaultSystems is the number of systems, at the start of the list, that Gazebo loads by default.
const defaultSystems = 3

// systems lists the plugins that the robot needs.
var systems = []System{
	{File: "gz-sim-physics-system", Name: "gz::sim::systems::Physics"},
	{File: "gz-sim-user-commands-system", Name: "gz::sim::systems::UserCommands"},
	{File: "gz-sim-scene-broadcaster-system", Name: "gz::sim::systems::SceneBroadcaster"},
	{File: "gz-sim-contact-system", Name: "gz::sim::systems::Contact"},
	{File: "gz-sim-imu-system", Name: "gz::sim::systems::Imu"},
	{File: "gz-sim-sensors-system", Name: "gz::sim::systems::Sensors", Settings: "<render_engine>ogre2</render_engine>"},
}

// model is an SDF model with a single link.
type model struct {
	Name    string
	Pose    geom.Pose
	Z       float64
	IsCabin bool // it moves on a vertical joint, as a lift's cabin does
	Parts   []part
}

// part is a box, or a cylinder if the shape has a radius.
type part struct {
	world.Shape
	Bottom, Top float64
	Colour      colour
	Collides    bool // it has collision geometry
	Scanned     bool // lidars and sonars see it
	Echoes      bool // sonars see it, though lidars do not
}

// Z returns the height of the part's middle.
func (p part) Z() float64 { return (p.Bottom + p.Top) / 2 }

// Height returns the distance from the part's bottom to its top.
func (p part) Height() float64 { return p.Top - p.Bottom }

//go:embed sdf.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"n":    numbers,
	"list": func(values []float64) string { return numbers(values...) },
}).Parse(templateText))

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
		panic(err) // Only a mistake in the template causes this.
	}
	return b.String()
}

// Scene writes SDF for a particular robot. The zero value suits a lidar up to 12 cm above the floor.
type Scene struct {
	// LidarHeight is in metres above the floor. Whatever the plan shows as solid is made tall enough for that lidar to see.
	LidarHeight float64
}

// raise makes the scanned parts of the models reach above the lidar's rays.
func (sc Scene) raise(models ...model) {
	const margin = 1.15 // for a robot that pitches as it brakes
	for _, m := range models {
		for i, p := range m.Parts {
			if p.Scanned {
				m.Parts[i].Top = max(p.Top, margin*sc.LidarHeight)
			}
		}
	}
}

// World is [Scene.World] for a low lidar.
func World(w *world.World) (string, error) { return Scene{}.World(w) }

// World returns the SDF of a world, without a robot.
func (sc Scene) World(w *world.World) (string, error) {
	models := append(staticModels(w), walkerModels(w, 0)...)
	if w.Start == nil {
		models = append(models, dock(w.Dock))
	}
	sc.raise(models...)
	outline := models[0].Parts[0].Outline()
	ground := 0.0
	if len(w.Stairs) > 0 {
		ground = -stepHeight
		models[0].Parts = append(models[0].Parts[1:], slab(w, nil)...)
	}
	return assemble(w.Name, models, outline[2], outline[0], 0, ground)
}

// staticModels returns the floor, the walls, the furniture and the hazards, in that order. The floor's first part is its whole outline.
func staticModels(w *world.World) []model {
	// Cells deep inside a wall are left out, since nothing sees or touches them.
	const depth = 0.25 // m
	free := grid.Convert(w.Walls, func(solid bool) bool { return !solid })
	walls := grid.Grow(free, max(depth, 1.5*w.Walls.Resolution))
	for i, solid := range w.Walls.Cells {
		walls.Cells[i] = walls.Cells[i] && solid
	}
	low, high := walls.Bounds(true)
	size := high.Sub(low).Add(geom.Point{X: walls.Resolution, Y: walls.Resolution})
	models := []model{
		floor(w, rectangle(low.Lerp(high, 0.5), size.X, size.Y)),
		{Name: "walls", Parts: boxes(walls, wallHeight, plaster)},
	}
	for i, s := range w.Furniture {
		models = append(models, furniture(w, s, fmt.Sprint(plainName(s.Name), "_", i+1)))
	}
	return append(models, hazardModels(w)...)
}

// slab returns boxes that carry the robot, with holes for the stairs and wherever isShaft, which may be nil, says so.
func slab(w *world.World, isShaft func(geom.Point) bool) []part {
	const thickness = 0.15 // m
	cells := world.Paint(w.Solid.Layout, w.Stairs)
	for i, isStairs := range cells.Cells {
		cells.Cells[i] = !isStairs && (isShaft == nil || !isShaft(cells.Point(i)))
	}
	parts := boxes(cells, 0, parquet)
	for i := range parts {
		parts[i].Bottom = -thickness
		parts[i].Scanned = false
	}
	return parts
}

// assemble returns the SDF of a world. The window's camera shows the area between the corners low and high.
// Top is the height of the highest floor. If that is 0, a plane at the height ground lies under everything.
func assemble(name string, models []model, low, high geom.Point, top, ground float64) (string, error) {
	count := 0
	for _, m := range models {
		count += len(m.Parts)
	}
	if count > maxBoxes {
		return "", fmt.Errorf("%s: size: takes %d boxes, over Gazebo's limit of %d; crop the plan, or smooth its walls", name, count, maxBoxes)
	}
	middle := low.Lerp(high, 0.5)
	distance := max((high.X-low.X)/1.5, high.Y-low.Y)
	eye := []float64{middle.X, middle.Y - 0.5*distance, 0.98 * distance, 0, 1.15, math.Pi / 2}
	if top > 0 { // A building is seen from one end, so that its lower floors show.
		eye = []float64{low.X - 5 - 0.6*top, middle.Y, top + 5, 0, 0.55, 0}
	}
	return render("world", map[string]any{"Systems": systems, "Models": models, "Eye": eye, "Ground": top == 0, "GroundZ": ground}), nil
}

// Thing is [Scene.Thing] for a low lidar.
func Thing(w *world.World, s world.Shape, name string) string { return Scene{}.Thing(w, s, name) }

// Thing returns the SDF of a shape that an event places during a run.
func (sc Scene) Thing(w *world.World, s world.Shape, name string) string {
	m := furniture(w, s, name)
	sc.raise(m)
	return render("thing", m)
}

// DockAlone returns the SDF of a dock, for a world that has none.
func DockAlone(at geom.Pose) string { return render("thing", dock(at)) }

func rectangle(at geom.Point, width, depth float64) world.Shape {
	return world.Shape{At: [2]float64{at.X, at.Y}, Size: [2]float64{width, depth}}
}
