// Package planimport makes a world of a drawn floor plan, for "wend world import" and for the page.
package planimport

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/sim/world"
)

// These are the files of an import.
const (
	WorldFile   = "world.yaml"
	WallsFile   = "walls.png"
	PictureFile = "understood.png"
)

// Names lists the files. The world file is last, so that it never names walls that are not there.
var Names = output.Names{WallsFile, PictureFile, WorldFile}

// Result is a plan that has been read, with its rooms and a dock.
type Result struct{ picture.Import }

// Read reads a picture's file, for a robot of a radius.
func Read(file []byte, o drawing.Options, radius float64) (*Result, error) {
	img, err := mapfile.Upright(file)
	if err != nil {
		return nil, err
	}
	return ReadImage(img, o, radius)
}

// ReadImage is [Read] for a picture that is decoded.
func ReadImage(img image.Image, o drawing.Options, radius float64) (*Result, error) {
	reading, err := drawing.Read(img, o)
	if err != nil {
		return nil, err
	}
	r := &Result{picture.Import{Drawing: img, Reading: reading}}
	w, err := r.load(radius)
	if err != nil {
		return nil, err
	}
	r.Dock = w.Dock
	r.findRooms(w.Plan(), radius)
	return r, nil
}

// load reads the walls as a run will, which chooses the dock and applies a world's limits.
func (r *Result) load(radius float64) (*world.World, error) {
	walls, err := mapfile.EncodePNG(grid.AsMap(r.Solid()))
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "wend-import")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // The folder is temporary.
	path := filepath.Join(dir, WallsFile)
	if err := os.WriteFile(path, walls, 0o600); err != nil {
		return nil, err
	}
	const doorSwing = 0.9 // m
	openings := grid.Convert(r.Kinds, func(k drawing.Kind) bool { return k == drawing.Doorway || k == drawing.Closure })
	w, err := world.Load(path, world.Options{Radius: radius, Resolution: r.Kinds.Resolution, NoDockOn: new(grid.Grow(openings, doorSwing))})
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), path+": "), ";")
		return nil, errors.New(cause + "; check the scale")
	}
	return w, nil
}

// findRooms divides the floor as the robot will. A room's area leaves out its doorways, as the figures on a plan do.
func (r *Result) findRooms(m grid.Occupancy, radius float64) {
	plan := rooms.Plan{}.Fit(m)
	r.Labels = plan.Labels
	s := space.New(radius, space.DefaultMargins())
	s.Update(m, nil)
	reachable := s.Reachable(r.Dock.Point)
	cells := map[uint16]int{}
	reached := map[uint16]bool{}
	for i, kind := range r.Kinds.Cells {
		if p := r.Kinds.Point(i); kind == drawing.Floor {
			id := r.Labels.At(p, 0)
			cells[id]++
			reached[id] = reached[id] || reachable.At(p, false)
		}
	}
	var shut []string
	for _, room := range plan.Rooms {
		_, middle := plan.Measure(room.ID)
		r.Rooms = append(r.Rooms, picture.ImportedRoom{ID: room.ID, Area: m.Area(cells[room.ID]), Middle: middle, Reached: reached[room.ID]})
		if !reached[room.ID] {
			shut = append(shut, fmt.Sprint(room.ID))
		}
	}
	if len(shut) > 0 {
		r.Doubts = append(r.Doubts, fmt.Sprintf("the robot cannot reach %s %s: no door that is wide enough was found",
			plural(len(shut), "room"), strings.Join(shut, ", ")))
	}
	if len(r.Rooms) == 1 && r.Rooms[0].Area > 30 {
		r.Doubts = append(r.Doubts, "no inner wall parts the floor into rooms; if the plan has any, they were taken for lines")
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Summary gives the size and the rooms in a line.
func (r *Result) Summary() string {
	area := 0.0
	for _, room := range r.Rooms {
		area += room.Area
	}
	const format = "%d %s with %.1f m², in a building of %.2f × %.2f m"
	return fmt.Sprintf(format, len(r.Rooms), plural(len(r.Rooms), "room"), area, r.Size.X, r.Size.Y)
}

// Files returns the contents of [Names].
func (r *Result) Files(title string) (map[string][]byte, error) {
	walls, err := mapfile.EncodePNG(grid.AsMap(r.Solid()))
	if err != nil {
		return nil, err
	}
	understood, err := r.PNG(title, r.Summary())
	const format = "# Black is solid in the plan. Paint it to correct it, or add walls, doors, furniture and stairs here.\n" +
		"version: 1\nplan: %s\nresolution: %g\ndock: [%.3f, %.3f, %.4f]\n"
	text := fmt.Appendf(nil, format, WallsFile, r.Kinds.Resolution, r.Dock.X, r.Dock.Y, geom.Wrap(r.Dock.Yaw))
	return map[string][]byte{WallsFile: walls, PictureFile: understood, WorldFile: text}, err
}
