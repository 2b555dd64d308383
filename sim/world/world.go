// Package world reads the places that the simulator runs in: built-in worlds,
// world files, map_server maps and bare pictures.
package world

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/worlds"
)

const (
	defaultResolution = 0.05   // m
	maxSide           = 300    // m
	maxFloor          = 10_000 // m²
)

// World is one floor, as it is when a run starts.
type World struct {
	Name      string         // as it was given to Load
	Sources   []string       // the files that it was read from
	Warning   string         // about those files, or the floor within reach; empty if there is none
	Read      grid.Occupancy // the occupancy grid that the files hold, if any
	Solid     grid.Mask      // walls and furniture; the border is always solid
	Walls     grid.Mask      // Solid without the furniture
	Furniture []Shape
	Rugs      []Shape
	Stains    []Shape
	Hazards
	Changing
	Dock       geom.Pose   // the pose of a docked robot, which starts there
	OtherDocks []geom.Pose // further docks
	Start      *geom.Pose  // if set, the robot starts here, and the world has no dock
	Events     []Event     // in order of time
	Walkers    []Walker    // one entry for each person or pet

	fromWorldFile bool
}

// Hazards are the obstacles that the lidar does not see. None of them is in Solid.
type Hazards struct {
	Stairs, Glass, Low, Cables []Shape
	DarkRugs                   []Shape // these are in World.Rugs too
}

// Barriers returns the hazards that a robot can come close to, but not cross.
func (h Hazards) Barriers() []Shape { return slices.Concat(h.Stairs, h.Glass, h.Low, h.DarkRugs) }

// HasHazards reports whether the world has a hazard, or an event that places one or breaks a sensor.
func (w *World) HasHazards() bool {
	return len(w.Barriers())+len(w.Cables) > 0 ||
		slices.ContainsFunc(w.Events, func(e Event) bool { return e.Place != nil && e.Place.IsLow() || e.Sensor() >= 0 })
}

// Options override or complete what a world's files say.
type Options struct {
	Radius     float64    // m, of the robot that must fit on the dock
	Resolution float64    // m a pixel, for a bare picture; 0.05 if zero
	Dock       *geom.Pose // nil for the world file's dock, or else one that is chosen
	NoDockOn   *grid.Mask // floor that a chosen dock keeps off, if it can
	NoDock     bool       // the world has no dock, like most floors of a building
	Start      *geom.Pose // where the robot starts, in place of any dock; only its centre is checked
}

// BuiltIn lists the names of the built-in worlds.
func BuiltIn() (names []string) {
	files, _ := fs.Glob(worlds.Files, "*.yaml") // Only a malformed pattern fails.
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file, ".yaml"))
	}
	return names
}

// Load reads a built-in world, a world file, a map_server YAML or a picture.
// Its errors are one line that names the file, the field and the fix.
func Load(name string, opts Options) (*World, error) {
	w := &World{Name: name}
	dock, err := w.read(opts.Resolution)
	if err != nil {
		return nil, err
	}
	if floor := w.Solid.Area(w.Solid.Count(false)); floor > maxFloor {
		return nil, fmt.Errorf("%s: size: %.0f m² of free floor is over the limit of %d; check the resolution, or darken what is not floor",
			name, floor, maxFloor)
	}
	if w.Furniture == nil {
		w.Walls = w.Solid
	}
	w.closeBorder()
	switch {
	case opts.Start != nil:
		err = w.placeStart(*opts.Start)
		if err == nil && w.Read.Size() > 0 {
			// A body that is no disc passes gaps that are narrower than its radius needs.
			w.checkReach(newDockPlacer(w, opts.Radius/2), "start", w.Start.Point, opts.Resolution)
		}
	case !opts.NoDock:
		d := newDockPlacer(w, opts.Radius)
		d.avoid = opts.NoDockOn
		err = w.placeDock(d, cmp.Or(opts.Dock, dock))
		if err == nil && w.Read.Size() > 0 {
			w.checkReach(d, "dock", w.Dock.Point, opts.Resolution)
		}
	}
	if errors.Is(err, errNoFloor) && w.isPicture() {
		err = fmt.Errorf("%w; for a drawn plan, use wend world import", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return w, nil
}

// closeBorder makes the outermost cells solid, so that neither a ray nor a robot can leave the grid.
func (w *World) closeBorder() {
	for i := range w.Solid.Cells {
		c := w.Solid.Cell(i)
		if c.X == 0 || c.Y == 0 || c.X == w.Solid.Width-1 || c.Y == w.Solid.Height-1 {
			w.Solid.Cells[i] = true
			w.Walls.Cells[i] = true
		}
	}
}

// read fills the world, and returns the dock if its file names one.
func (w *World) read(resolution float64) (*geom.Pose, error) {
	builtIn := slices.Contains(BuiltIn(), strings.ToLower(w.Name))
	if !builtIn && !mapfile.IsYAML(w.Name) {
		_, err := os.Stat(w.Name)
		if errors.Is(err, fs.ErrNotExist) && filepath.Ext(w.Name) == "" {
			return nil, fmt.Errorf("%s: no such file or built-in world; %s", w.Name, input.Suggest(w.Name, BuiltIn()))
		}
		return nil, w.readPlan(w.Name, cmp.Or(resolution, defaultResolution))
	}
	if resolution != 0 {
		return nil, fmt.Errorf("%s: resolution: only a bare picture takes one; leave it out", w.Name)
	}
	var data []byte
	var err error
	if builtIn {
		data, err = worlds.Files.ReadFile(strings.ToLower(w.Name) + ".yaml")
	} else {
		data, err = input.Read(w.Name, input.YAMLLimitMB)
		w.Sources = append(w.Sources, w.Name)
	}
	if err != nil {
		return nil, err
	}
	root, err := input.ParseYAML(w.Name, data)
	if err != nil {
		return nil, err
	}
	if input.Has(root, "image") || input.Has(root, "free_thresh") {
		m, err := mapfile.Decode(w.Name, root)
		if err != nil {
			return nil, err
		}
		return nil, w.usePlan(m)
	}
	w.fromWorldFile = true
	return w.readFile(root)
}

// readPlan reads a map_server map or a bare picture.
func (w *World) readPlan(path string, resolution float64) error {
	if mapfile.IsYAML(path) {
		m, err := mapfile.Read(path)
		if err != nil {
			return err
		}
		return w.usePlan(m)
	}
	if err := mapfile.CheckResolution(resolution); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	m, err := mapfile.ReadPicture(path, resolution)
	if err != nil {
		return err
	}
	return w.usePlan(mapfile.File{Occupancy: m, Path: path, Picture: path})
}

func (w *World) usePlan(m mapfile.File) error {
	if size := m.Corner().Sub(m.Origin); max(size.X, size.Y) > maxSide {
		return fmt.Errorf("%s: size: %.0f × %.0f m is over the limit of %d m a side; crop the plan or check its resolution",
			m.Path, size.X, size.Y, maxSide)
	}
	w.Sources = append(w.Sources, m.Path, m.Picture)
	w.Warning = m.Warning
	w.Read = m.Occupancy
	w.Solid = grid.Convert(m.Occupancy, func(value int8) bool { return value != grid.Free })
	return nil
}

// IsBarePlan reports whether the world is only a map or a picture.
func (w *World) IsBarePlan() bool { return !w.fromWorldFile }

// Plan returns the solid cells as an occupancy grid.
func (w *World) Plan() grid.Occupancy { return grid.AsMap(w.Solid) }
