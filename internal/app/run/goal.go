package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// Navigate is the job name of a trip to one goal.
const Navigate = "navigate"

// These hold unless a trip says otherwise.
const (
	DefaultWithin    = 0.25 // m
	DefaultTimeLimit = 600  // s
)

// CheckLimits returns an error if a trip's tolerance or time limit is out of range. It calls them by the user's names.
func CheckLimits(withinName string, within float64, limitName string, timeLimit float64) error {
	const minWithin, maxWithin, maxTimeLimit = 0.01, 10, 7200
	switch {
	case !(within >= minWithin && within <= maxWithin):
		return fmt.Errorf("%s: %g is out of range; give metres, from %g to %d", withinName, within, minWithin, maxWithin)
	case !(timeLimit >= 1 && timeLimit <= maxTimeLimit):
		return fmt.Errorf("%s: %g is out of range; give seconds, from 1 to %d", limitName, timeLimit, maxTimeLimit)
	}
	return nil
}

// Goal is where a trip ends, in the world frame.
type Goal struct {
	geom.Point
	Yaw       *float64 // nil if any heading will do
	Within    float64  // m
	TimeLimit time.Duration
}

// Configure sets the navigator's tolerances. If c has no Start, the robot starts where the world's dock would be.
func (g Goal) Configure(c *stack.Config) (err error) {
	const (
		anyYaw = 3.15 // rad
		// The navigator knows only its estimate of the pose, so it aims nearer than it must, by up to this many metres.
		allowance = 0.1
	)
	if !c.Has("navigator") {
		return fmt.Errorf("the body %s has no lidar, so it cannot navigate; choose another body", c.Body)
	}
	var tolerance ros.Overrides
	tolerance.Set("/**/navigator", "xy_tolerance", g.Within-min(allowance, g.Within/2))
	c.Options.Parameters = cmp.Or(c.Options.Parameters, &ros.Overrides{}).Over(&tolerance)
	if g.Yaw == nil {
		c.Options.Parameters.Set("/**/navigator", "yaw_tolerance", anyYaw)
	}
	if c.Start == nil {
		c.Start, err = dockOf(*c)
	}
	return err
}

// dockOf returns the pose of the world's dock, which depends on the body.
func dockOf(c stack.Config) (*geom.Pose, error) {
	if sdf.IsFile(c.World) {
		return nil, errors.New(c.World + ": an SDF world has no plan to score a run against; use wend up --robot gazebo")
	}
	graph := ros.NewLockstep(0)
	defer graph.Close()
	c.Nodes = []string{stack.Simulator}
	c.Map = ""
	c.Options.Console = nil
	s, err := stack.Start(graph, c)
	if err == nil {
		return &s.World.Dock, nil
	}
	_, withoutDock := world.Load(c.World, world.Options{Resolution: c.Resolution, NoDock: true})
	if withoutDock == nil && strings.Contains(err.Error(), c.World+": ") {
		err = fmt.Errorf("%w; or say where the robot starts, with --from", err)
	}
	return nil, err
}

// Check returns an error if the goal lies outside the world.
func (g Goal) Check(w *world.World) error {
	if err := w.CheckInside(g.Point); err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	return nil
}

// OpenPlaces returns the points that have a clearance, and that a disc of a radius can reach from the dock. Hazards count as solid.
func OpenPlaces(w *world.World, radius, clearance float64) (places []geom.Point) {
	solid := w.Solid.Clone()
	for _, shape := range slices.Concat(w.Barriers(), w.Cables) {
		solid.Fill(solid.Around(geom.Polygon(shape.Outline()), 0), true)
	}
	var seeds []int
	for i := range solid.Disc(w.Dock.Point, 2*radius) {
		seeds = append(seeds, i)
	}
	reachable := grid.Flood(grid.Convert(grid.Grow(solid, radius), func(blocked bool) bool { return !blocked }), seeds...)
	grid.Keep(reachable, grid.Grow(solid, clearance), false)
	for i, free := range reachable.Cells {
		if free {
			places = append(places, reachable.Point(i))
		}
	}
	return places
}
