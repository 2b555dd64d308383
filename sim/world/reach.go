package world

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// leastReach is the share of a plan's floor below which a run is not what its user meant.
const leastReach = 2.0 / 3

// checkReach adds a warning if a robot that starts at a place is outdoors, or shut out of much of the plan.
func (w *World) checkReach(d dockPlacer, what string, start geom.Point, resolution float64) {
	passable := d.passable()
	reachable := d.Reachable(start)
	own, shut := grid.New[bool](passable.Layout), grid.New[bool](passable.Layout)
	outdoors := false
	for patch := range grid.Patches(passable, grid.BySides) {
		surrounds := surroundsThePlan(passable.Layout, patch, d.Least())
		switch {
		case reachable.At(passable.Point(patch[0]), false):
			own.Fill(slices.Values(patch), true)
			outdoors = surrounds && w.seesTheEdge(start) && w.hasBuilding()
		case !surrounds:
			shut.Fill(slices.Values(patch), true)
		}
	}
	reach := 1.0
	// Floor counts up to the robot's rim. That takes time, which most plans do not need.
	if own.Count(true) > 0 && 20*shut.Count(true) > own.Count(true) {
		reached := float64(grid.Grow(own, d.radius).Count(true))
		reach = reached / (reached + float64(grid.Grow(shut, d.radius).Count(true)))
	}
	var problem string
	switch {
	case outdoors:
		problem = fmt.Sprintf("the %s at (%.2f, %.2f) seems to be outdoors", what, start.X, start.Y)
	case reach < leastReach:
		problem = fmt.Sprintf("%.0f %% of the floor is out of reach from the %s", 100-100*reach, what)
	default:
		return
	}
	w.warn(problem + "; " + w.remedy(what, resolution))
}

func (w *World) warn(text string) {
	w.Warning = strings.TrimPrefix(fmt.Sprintf("%s; %s: %s", w.Warning, w.Name, text), "; ")
}

// surroundsThePlan reports whether a patch runs along a third of the layout's edge, as the paper around a building does.
func surroundsThePlan(l grid.Layout, patch []int, clearance float64) bool {
	// The outermost cells of a world are solid, and no node is nearer to them than the clearance.
	ring := int(math.Ceil((clearance + 2*defaultResolution) / l.Resolution))
	along := 0
	for _, i := range patch {
		if c := l.Cell(i); min(c.X, c.Y, l.Width-1-c.X, l.Height-1-c.Y) == ring {
			along++
		}
	}
	return 3*along > 2*(l.Width+l.Height)
}

// seesTheEdge reports whether no wall is in a fifth of the directions from a place.
func (w *World) seesTheEdge(from geom.Point) bool {
	const rays = 60
	open := 0
	for i := range rays {
		step := geom.Polar(w.Read.Resolution/2, 2*math.Pi*float64(i)/rays)
		p := from
		for w.Read.At(p, grid.Occupied) == grid.Free {
			p = p.Add(step)
		}
		if !w.Read.Contains(w.Read.CellAt(p)) {
			open++
		}
	}
	return 5*open >= rays
}

// hasBuilding tells a plan from an open field with obstacles: some obstacle spans a quarter of it both ways.
func (w *World) hasBuilding() bool {
	for patch := range grid.Patches(grid.Convert(w.Read, func(v int8) bool { return v != grid.Free }), grid.ByCorners) {
		left, right := w.Read.Width, 0
		for _, i := range patch {
			left, right = min(left, w.Read.Cell(i).X), max(right, w.Read.Cell(i).X)
		}
		if 4*(right-left) > w.Read.Width && 4*(w.Read.Cell(slices.Max(patch)).Y-w.Read.Cell(slices.Min(patch)).Y) > w.Read.Height {
			return true
		}
	}
	return false
}

// isPicture reports whether the world is a bare picture.
func (w *World) isPicture() bool { return w.IsBarePlan() && !mapfile.IsYAML(w.Name) }

// remedy says how to mend a plan. For a picture whose resolution is given, that is a command which can be run as it is.
func (w *World) remedy(what string, resolution float64) string {
	if !w.isPicture() {
		return "look for doors that are shut or too narrow for the robot, or move the " + what
	}
	width := "METRES"
	if resolution != 0 {
		metres, err := drawing.Width(w.Name, resolution)
		if err == nil {
			width = fmt.Sprintf("%.3g", metres)
		}
	}
	name := filepath.Base(w.Name)
	folder := strings.TrimSuffix(name, filepath.Ext(name)) + "-world"
	return fmt.Sprintf("labels, tints and door swings are solid, so if this is a drawn plan, make a world of it: "+
		"wend world import %s --width %s --out %s", shellWord(w.Name), width, shellWord(folder))
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// shellWord quotes a path for a shell.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
