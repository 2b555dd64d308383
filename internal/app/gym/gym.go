// Package gym is the simulator's end of the Gymnasium environment in the folder python. A policy drives the wheels
// directly, with no nodes in between, toward a goal that odometry locates.
package gym

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

const (
	stepsPerAction = sim.StepRate / 10
	// A start or a goal has startGap metres around the body, and the way between them passageGap.
	startGap, passageGap = 0.15, 0.03
	// minTrip is the least distance from a start to a goal that are drawn, in metres.
	minTrip = 1.0
)

// Env is a robot in a world, which each episode starts afresh.
type Env struct {
	world  world.World
	params sim.Params
	places []geom.Point // for starts and goals

	sim  *sim.Simulation
	goal geom.Point // in the world's frame
}

// New reads the world and the body of a configuration.
func New(c stack.Config) (*Env, error) {
	graph := ros.NewLockstep(0)
	defer graph.Close()
	c.Nodes = []string{stack.Simulator}
	s, err := stack.Start(graph, c)
	if err == nil {
		err = s.CheckParameters()
	}
	if err != nil {
		return nil, err
	}
	if !(stack.Config{Body: c.Body}).Has("navigator") {
		return nil, fmt.Errorf("the body %s has no lidar; choose another", c.Body)
	}
	e := &Env{world: *s.World, params: s.Truth.Params()}
	if e.params.Sensors == sim.Harsh {
		return nil, errors.New("sensors: the flaws of harsh ones are those of drivers, which do not run here; use ideal or realistic")
	}
	e.places = run.OpenPlaces(s.World, e.params.Radius+passageGap, e.params.Radius+startGap)
	if len(e.places) == 0 {
		return nil, fmt.Errorf("%s: the robot has no room to start in; choose another world or body", c.World)
	}
	return e, nil
}

// Reset begins an episode. A start or a goal that is nil is drawn from the seed.
func (e *Env) Reset(seed uint64, start *geom.Pose, goal *geom.Point) error {
	const attempts = 100
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func() geom.Point { return e.places[random.IntN(len(e.places))] }
	if start == nil {
		start = &geom.Pose{Point: draw(), Yaw: math.Pi * (2*random.Float64() - 1)}
	}
	e.goal = draw()
	for i := 0; i < attempts && e.goal.Dist(start.Point) < minTrip; i++ {
		e.goal = draw()
	}
	if goal != nil {
		e.goal = *goal
	}
	if err := errors.Join(e.world.CheckInside(start.Point), e.world.CheckInside(e.goal)); err != nil {
		return err
	}
	w := e.world
	w.Start, w.Dock, w.OtherDocks = start, *start, nil
	e.sim = sim.New(&w, e.params, random)
	e.sim.StopTracing()
	if e.sim.Clearance(passageGap) <= 0 {
		return fmt.Errorf("start: at (%g, %g) the robot would touch a wall or furniture", start.X, start.Y)
	}
	return nil
}

// Step holds a command for a tenth of a second.
func (e *Env) Step(command drive.Twist) {
	e.sim.Command.Twist = command
	for range stepsPerAction {
		e.sim.Step()
	}
}
