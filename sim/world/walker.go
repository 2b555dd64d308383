package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// The kinds of [Walker].
const (
	Person = "person"
	Pet    = "pet"
)

const (
	maxWalkers     = 100 // on each floor
	maxRoutePoints = 200
	minWalkerSpeed = 0.05 // m/s
	maxWalkerSpeed = 4    // m/s
	minLeg         = 0.1  // m between two points of a route
)

// Walker describes one person or pet, or several that are alike.
type Walker struct {
	Kind string `yaml:"kind"` // Person if empty
	// Route is walked back and forth, or round and round if it ends where it begins. A walker without one roams.
	Route    [][2]float64 `yaml:"route"`
	Speed    *float64     `yaml:"speed"` // m/s; nil lets each draw its own
	Count    *int         `yaml:"count"` // 1 if nil
	GivesWay bool         `yaml:"gives_way"`
	// The walker walks and rests in turn, for these times. If they are zero, it never rests.
	Walks Span `yaml:"walks"`
	Rests Span `yaml:"rests"`
	// LiesFlat is the share of its rests in which it is below a lidar's scan plane.
	LiesFlat float64 `yaml:"lies_flat"`
}

// Radius returns that of the disc that the walker fills, in metres.
func (w Walker) Radius() float64 {
	if w.Kind == Pet {
		return 0.12
	}
	return 0.2
}

// Path returns the route.
func (w Walker) Path() (path geom.Path) {
	for _, p := range w.Route {
		path = append(path, point(p))
	}
	return path
}

// AddWalkers checks the entries of a file, and appends each to the world's Walkers as many times as its Count says.
func (w *World) AddWalkers(entries []Walker) error {
	if len(entries) == 0 {
		return nil
	}
	blocked := w.Solid.Clone()
	fillShapes(blocked, slices.Concat(w.Glass, w.Low), true)
	for i, entry := range entries {
		count := *cmp.Or(entry.Count, new(1))
		if count < 0 || count > maxWalkers-len(w.Walkers) {
			return fmt.Errorf("walkers[%d]: count: %d is out of range; a floor takes from 0 to %d walkers in all", i, count, maxWalkers)
		}
		entry.Kind = cmp.Or(strings.ToLower(strings.TrimSpace(entry.Kind)), Person)
		entry.Count = nil
		if err := entry.check(w, blocked); err != nil {
			return fmt.Errorf("walkers[%d]: %w", i, err)
		}
		w.Walkers = append(w.Walkers, slices.Repeat([]Walker{entry}, count)...)
	}
	return nil
}

func (w Walker) check(in *World, blocked grid.Mask) error {
	switch {
	case w.Kind != Person && w.Kind != Pet:
		return fmt.Errorf("kind: there is no %q; %s", w.Kind, input.Suggest(w.Kind, []string{Person, Pet}))
	case w.Speed != nil && !(*w.Speed >= minWalkerSpeed && *w.Speed <= maxWalkerSpeed):
		return fmt.Errorf("speed: %g is out of range; give m/s, from %g to %d", *w.Speed, minWalkerSpeed, maxWalkerSpeed)
	case len(w.Route) == 1 || len(w.Route) > maxRoutePoints:
		return fmt.Errorf("route: give from 2 to %d points, or leave it out for a walker that roams", maxRoutePoints)
	case len(w.Route) == 0 && !w.hasRoom(blocked):
		return errors.New("the floor has no room for one that roams")
	case !(w.LiesFlat >= 0 && w.LiesFlat <= 1):
		return fmt.Errorf("lies_flat: %g is out of range; give a share of the rests, from 0 to 1", w.LiesFlat)
	case w.LiesFlat > 0 && w.Rests == Span{}:
		return errors.New("lies_flat: is a share of the rests; give walks and rests too")
	}
	if err := checkSpans([2]string{"walks", "rests"}, w.Walks, w.Rests); err != nil {
		return err
	}
	path := w.Path()
	for i, p := range path {
		if err := in.CheckInside(p); err != nil {
			return fmt.Errorf("route[%d]: %w", i, err)
		}
		switch {
		case !w.Fits(blocked, p):
			return fmt.Errorf("route[%d]: a %s does not fit at (%g, %g); keep %g m from anything solid", i, w.Kind, p.X, p.Y, w.Radius())
		case i == 0:
		case p.Dist(path[i-1]) < minLeg:
			return fmt.Errorf("route[%d]: is within %g m of the point before it; leave one out", i, minLeg)
		case !w.CanWalk(blocked, path[i-1], p):
			return fmt.Errorf("route[%d]: something solid is in the straight way to (%g, %g); add a point that leads round it", i, p.X, p.Y)
		}
	}
	return nil
}

func (w Walker) hasRoom(blocked grid.Mask) bool {
	for i, solid := range blocked.Cells {
		if !solid && w.Fits(blocked, blocked.Point(i)) {
			return true
		}
	}
	return false
}

// Fits reports whether the walker can stand at a point: no cell that has its centre under the walker is solid.
func (w Walker) Fits(solid grid.Mask, at geom.Point) bool {
	for i := range solid.Disc(at, w.Radius()) {
		if solid.Cells[i] {
			return false
		}
	}
	return !solid.At(at, true)
}

// CanWalk reports whether the walker fits all along a straight line.
func (w Walker) CanWalk(solid grid.Mask, from, to geom.Point) bool {
	return !slices.ContainsFunc(geom.Path{from, to}.Densify(w.Radius()/2), func(p geom.Point) bool { return !w.Fits(solid, p) })
}
