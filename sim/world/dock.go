package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	dockDepth      = 0.085 // m between a docked robot and the wall
	minDockGap     = 0.01  // m; the robot's collision monitor lets it no nearer
	approachLength = 0.5   // m that must be clear behind a docked robot
	preferredGap   = 0.3   // m of extra clearance that is preferred around the approach to a dock
)

var errNoFloor = errors.New("no free floor that the robot fits on; " +
	"floor must be white (250 or lighter) and opaque, or free in a map, and the resolution right")

// dockPlacer checks and chooses dock poses on a map of the robot's clearance.
type dockPlacer struct {
	*space.Space
	radius float64
	avoid  *grid.Mask
}

func newDockPlacer(w *World, radius float64) dockPlacer {
	margins := space.DefaultMargins()
	margins.Preferred = preferredGap
	d := dockPlacer{Space: space.New(radius, margins), radius: radius}
	blocked := w.Solid.Clone()
	fillShapes(blocked, slices.Concat(w.Stairs, w.Glass, w.Low, w.Cables), true)
	// Nodes 5 cm apart suit any plan, since only the sides of the cells decide what is solid.
	d.Update(grid.AsMap(blocked).Resample(w.Solid.Refine(defaultResolution), grid.Occupied), nil)
	return d
}

// passable returns the nodes at which the robot fits.
func (d dockPlacer) passable() grid.Mask {
	return grid.Convert(d.Nodes(), func(clearance float32) bool { return float64(clearance) >= d.Least() })
}

// placeDock checks the given dock, or chooses one if none is given.
// It also checks that the robot fits at the other docks and wherever an event carries it.
func (w *World) placeDock(d dockPlacer, given *geom.Pose) error {
	region := grid.LargestPatch(d.passable())
	if len(region) == 0 {
		return errNoFloor
	}
	for _, e := range w.Events {
		if e.Carry != nil && d.Clearance(geom.Point{X: e.Carry[0], Y: e.Carry[1]}) < d.radius {
			return fmt.Errorf("events: carry: the robot does not fit at (%g, %g); choose free floor", e.Carry[0], e.Carry[1])
		}
	}
	var err error
	for i, other := range w.OtherDocks {
		w.OtherDocks[i], err = d.validate(other)
		if err != nil {
			return fmt.Errorf("other_docks[%d]: %w", i, err)
		}
	}
	if given == nil {
		w.Dock, err = d.choose(region)
		return err
	}
	w.Dock, err = d.validate(*given)
	if err == nil && d.Clearance(w.Dock.Point) < d.radius+minDockGap {
		w.warn("on its dock this robot all but touches a wall, so it may not get back onto it; give a dock that is 5 cm further out")
	}
	return err
}

// AddDock adds a further dock for a robot of a radius, and returns it. That is turned round if it faces away from its wall.
func (w *World) AddDock(dock geom.Pose, radius float64) (geom.Pose, error) {
	dock, err := newDockPlacer(w, radius).validate(dock)
	if err != nil {
		return dock, err
	}
	for _, other := range append([]geom.Pose{w.Dock}, w.OtherDocks...) {
		if other.Dist(dock.Point) < 2*radius {
			return dock, fmt.Errorf("dock: at (%g, %g) a robot would touch one on the next dock; move it", dock.X, dock.Y)
		}
	}
	w.OtherDocks = append(w.OtherDocks, dock)
	return dock, nil
}

func (d dockPlacer) canUndock(dock geom.Pose) bool {
	return d.Clear(dock.Point, dock.Ahead(-approachLength), d.radius) && d.Clearance(dock.Ahead(-approachLength)) >= d.Least()
}

// validate returns the dock if the robot fits on it and can undock. It turns round a dock that faces away from its wall.
func (d dockPlacer) validate(dock geom.Pose) (geom.Pose, error) {
	dock.Yaw = geom.Wrap(dock.Yaw)
	turned := geom.Pose{Point: dock.Point, Yaw: geom.Wrap(dock.Yaw + math.Pi)}
	m := d.Map()
	switch {
	case !m.Contains(m.CellAt(dock.Point)):
		return dock, fmt.Errorf("dock: (%g, %g) is outside the plan; give metres from (%.4g, %.4g) to (%.4g, %.4g)",
			dock.X, dock.Y, m.Origin.X, m.Origin.Y, m.Corner().X, m.Corner().Y)
	case d.Clearance(dock.Point) < d.radius:
		return dock, fmt.Errorf("dock: at (%g, %g) the robot would be inside a wall or furniture; move it at least %g m from anything solid",
			dock.X, dock.Y, d.radius)
	case d.canUndock(dock):
		return dock, nil
	case d.canUndock(turned):
		return turned, nil
	}
	return dock, fmt.Errorf("dock: the robot cannot back off it at (%g, %g); turn or move it so that %g m is clear behind the robot",
		dock.X, dock.Y, approachLength)
}

// choose returns a dock at a wall near the middle of a region. It prefers a flat wall with plenty of room.
func (d dockPlacer) choose(region []int) (geom.Pose, error) {
	nodes := d.Nodes()
	var middle geom.Point
	var spots geom.Path
	for _, node := range region {
		middle = middle.Add(nodes.Point(node).Scale(1 / float64(len(region))))
		if math.Abs(float64(nodes.Cells[node])-d.radius-dockDepth) <= nodes.Resolution/2 {
			spots = append(spots, nodes.Point(node))
		}
	}
	slices.SortStableFunc(spots, func(a, b geom.Point) int { return cmp.Compare(a.Dist(middle), b.Dist(middle)) })
	for _, suits := range []func(geom.Pose) bool{d.isOutOfTheWay, d.isSpacious, d.canUndock} {
		for _, spot := range spots {
			dock := geom.Pose{Point: spot, Yaw: d.directionToWall(spot)}
			if suits(dock) {
				return dock, nil
			}
		}
	}
	return geom.Pose{}, fmt.Errorf("dock: no wall has %g m of free floor before it; check the resolution, or give a dock",
		approachLength+2*d.radius+dockDepth)
}

// directionToWall returns the direction in which clearance falls fastest.
func (d dockPlacer) directionToWall(p geom.Point) float64 {
	slope := func(step geom.Point) float64 { return d.Clearance(p.Sub(step)) - d.Clearance(p.Add(step)) }
	return geom.Point{X: slope(geom.Point{X: 0.05}), Y: slope(geom.Point{Y: 0.05})}.Angle()
}

func (d dockPlacer) isOutOfTheWay(dock geom.Pose) bool {
	return d.avoid != nil && !d.avoid.At(dock.Point, false) && d.isSpacious(dock)
}

// isSpacious reports whether the wall at a dock is flat, and the approach to it has extra clearance.
func (d dockPlacer) isSpacious(dock geom.Pose) bool {
	const maxUnevenness = 0.02 // m
	for _, side := range []float64{-preferredGap, 0, preferredGap} {
		if math.Abs(d.Clearance(dock.Global(geom.Point{Y: side}))-d.Clearance(dock.Point)) > maxUnevenness {
			return false
		}
	}
	return d.canUndock(dock) && d.Clearance(dock.Ahead(-approachLength)) >= d.radius+preferredGap
}
