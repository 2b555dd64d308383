package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	formatVersion = 1
	wallThickness = 0.1 // m
	maxEntries    = 5000
	maxOrigin     = 1000 // m
)

// file is a world file, as docs/worlds.md describes it.
type file struct {
	Version    int          `yaml:"version" need:""`
	Size       *[2]float64  `yaml:"size"`
	Origin     *[2]float64  `yaml:"origin"`
	Plan       string       `yaml:"plan"`
	Resolution float64      `yaml:"resolution"`
	Dock       *[3]float64  `yaml:"dock"`
	OtherDocks [][3]float64 `yaml:"other_docks"`
	Walls      []wall       `yaml:"walls"`
	Doors      []Shape      `yaml:"doors"`
	Furniture  []Shape      `yaml:"furniture"`
	Rugs       []Shape      `yaml:"rugs"`
	Stains     []Shape      `yaml:"stains"`
	DarkRugs   []Shape      `yaml:"dark_rugs"`
	Stairs     []Shape      `yaml:"stairs"`
	Glass      []wall       `yaml:"glass"`
	Cables     []Shape      `yaml:"cables"`
	Walkers    []Walker     `yaml:"walkers"`
	Events     []Event      `yaml:"events"`
	Changes    []change     `yaml:"changes"`
}

type wall struct {
	From      [2]float64 `yaml:"from" need:""`
	To        [2]float64 `yaml:"to" need:""`
	Thickness float64    `yaml:"thickness"`
}

func point(p [2]float64) geom.Point { return geom.Point{X: p[0], Y: p[1]} }

func (w wall) shape() Shape {
	from, to := point(w.From), point(w.To)
	middle := from.Lerp(to, 0.5)
	thickness := cmp.Or(w.Thickness, wallThickness)
	// Half a thickness more at each end closes the corner where two walls meet.
	return Shape{At: [2]float64{middle.X, middle.Y}, Size: [2]float64{from.Dist(to) + thickness, thickness}, Yaw: to.Sub(from).Angle()}
}

func wallShapes(walls []wall) (all []Shape) {
	for _, w := range walls {
		all = append(all, w.shape())
	}
	return all
}

// readFile fills the world from a world file, and returns the dock if the file gives one.
func (w *World) readFile(root *yaml.Node) (*geom.Pose, error) {
	if err := input.CheckVersion(w.Name, root, "world", formatVersion); err != nil {
		return nil, err
	}
	if input.Has(root, "floors") {
		return nil, fmt.Errorf("%s: is a building; use wend deliver, or give the plan of one floor", w.Name)
	}
	f := file{Resolution: defaultResolution}
	if err := (input.Decoder{Path: w.Name}).Decode(root, &f); err != nil {
		return nil, err
	}
	if err := w.build(f); err != nil {
		return nil, fmt.Errorf("%s: %w", w.Name, err)
	}
	for _, at := range f.OtherDocks {
		w.OtherDocks = append(w.OtherDocks, geom.NewPose(at[0], at[1], at[2]))
	}
	if f.Dock == nil {
		return nil, nil
	}
	return new(geom.NewPose(f.Dock[0], f.Dock[1], f.Dock[2])), nil
}

func (w *World) build(f file) error {
	if err := w.buildFloor(f); err != nil {
		return err
	}
	if err := f.checkShapes(w.Solid.Layout); err != nil {
		return err
	}
	w.addShapes(f)
	for i, e := range f.Events {
		if err := e.check(w.Solid.Layout, f.Events); err != nil {
			return fmt.Errorf("events[%d]: %w", i, err)
		}
	}
	w.Events = slices.SortedStableFunc(slices.Values(f.Events), func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	return cmp.Or(w.addChanges(f), w.AddWalkers(f.Walkers))
}

func (f file) checkShapes(l grid.Layout) error {
	for _, list := range []struct {
		name   string
		shapes []Shape
	}{
		{"walls", wallShapes(f.Walls)}, {"doors", f.Doors}, {"furniture", f.Furniture}, {"rugs", f.Rugs}, {"stains", f.Stains},
		{"dark_rugs", f.DarkRugs}, {"stairs", f.Stairs}, {"glass", wallShapes(f.Glass)}, {"cables", f.Cables},
	} {
		if len(list.shapes) > maxEntries {
			return fmt.Errorf("%s: over the limit of %d entries; draw them in a picture and name it as plan", list.name, maxEntries)
		}
		for i, s := range list.shapes {
			if err := s.check(l); err != nil {
				return fmt.Errorf("%s[%d]: %w", list.name, i, err)
			}
		}
	}
	return nil
}

// addShapes draws the walls, cuts the doors out of them, and then adds everything else.
func (w *World) addShapes(f file) {
	fillShapes(w.Solid, wallShapes(f.Walls), true)
	fillShapes(w.Solid, f.Doors, false)
	w.Walls = w.Solid.Clone()
	w.Rugs = slices.Concat(f.Rugs, f.DarkRugs)
	w.Stains = f.Stains
	w.Hazards = Hazards{Stairs: f.Stairs, Glass: wallShapes(f.Glass), Cables: f.Cables, DarkRugs: f.DarkRugs}
	for _, s := range f.Furniture {
		if s.IsLow() {
			w.Low = append(w.Low, s)
		} else {
			w.Furniture = append(w.Furniture, s)
		}
	}
	fillShapes(w.Solid, w.Furniture, true)
}

// buildFloor makes the bare floor, from a plan or as a walled rectangle.
func (w *World) buildFloor(f file) error {
	if (f.Size == nil) == (f.Plan == "") {
		return errors.New("size, plan: give exactly one: \"size: [width, depth]\" or \"plan: FILE\"")
	}
	if f.Plan != "" && f.Origin != nil {
		return errors.New("origin: goes with size, since a plan has its own; leave it out")
	}
	if f.Plan != "" {
		if err := w.readPlan(mapfile.Beside(w.Name, f.Plan), f.Resolution); err != nil {
			return fmt.Errorf("plan: %w", err)
		}
		return nil
	}
	if err := mapfile.CheckResolution(f.Resolution); err != nil {
		return err
	}
	size := geom.Point{X: f.Size[0], Y: f.Size[1]}
	if min(size.X, size.Y) <= 2*wallThickness || max(size.X, size.Y) > maxSide {
		return fmt.Errorf("size: %v is out of range; give metres, above %g and up to %d", *f.Size, 2*wallThickness, maxSide)
	}
	corner := point(*cmp.Or(f.Origin, &[2]float64{}))
	if corner.Len() > maxOrigin {
		return fmt.Errorf("origin: %v is out of range; give the lower left corner, within %d m of (0, 0)", *f.Origin, maxOrigin)
	}
	layout := grid.Covering(geom.Point{}, size, f.Resolution)
	layout.Origin = corner
	if layout.Size() > mapfile.MaxPixels {
		return fmt.Errorf("resolution: makes over %d cells; use a coarser one", mapfile.MaxPixels)
	}
	w.Solid = grid.Mask{Layout: layout, Cells: slices.Repeat([]bool{true}, layout.Size())}
	middle := corner.Add(size.Scale(0.5))
	inside := Shape{At: [2]float64{middle.X, middle.Y}, Size: [2]float64{size.X - 2*wallThickness, size.Y - 2*wallThickness}}
	fillShapes(w.Solid, []Shape{inside}, false)
	return nil
}
