// Package stack starts Wend's nodes, in lockstep or live. To try a node of your
// own, leave ours out and start yours on the same runtime.
package stack

import (
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/internal/input"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/base"
	"github.com/wend-robotics/wend/nodes/battery"
	"github.com/wend-robotics/wend/nodes/coverage"
	"github.com/wend-robotics/wend/nodes/description"
	"github.com/wend-robotics/wend/nodes/docking"
	"github.com/wend-robotics/wend/nodes/explorer"
	"github.com/wend-robotics/wend/nodes/mapper"
	"github.com/wend-robotics/wend/nodes/mission"
	"github.com/wend-robotics/wend/nodes/navigator"
	"github.com/wend-robotics/wend/nodes/simulator"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

// Simulator is the name of the node that stands in for the hardware.
const Simulator = "simulator"

// Config says what to start.
type Config struct {
	// World is a built-in name or a file. Resolution and Dock are those of [world.Options].
	World      string
	Resolution float64
	Dock       *geom.Pose

	Without []string // names of nodes to leave out
	Options ros.NodeOptions
}

// Stack is a robot's nodes.
type Stack struct {
	Nodes []*ros.Node
	// World and Truth are nil without the simulator. Live, they belong to its
	// node until the runtime has closed.
	World *world.World
	Truth *sim.Simulation
}

type member struct {
	name  string
	start func(*ros.Node) error
}

func (s *Stack) members(c Config) []member {
	simulate := func(n *ros.Node) (err error) {
		s.Truth, err = simulator.Start(n, func(radius float64) (_ *world.World, err error) {
			s.World, err = world.Load(c.World, world.Options{Radius: radius, Resolution: c.Resolution, Dock: c.Dock})
			return s.World, err
		})
		return err
	}
	return []member{
		{Simulator, simulate}, {"description", description.Start}, {"base", base.Start}, {"mapper", mapper.Start},
		{"navigator", navigator.Start}, {"explorer", explorer.Start}, {"coverage", coverage.Start},
		{"battery", battery.Start}, {"docking", docking.Start}, {"mission", mission.Start},
	}
}

// Names lists the nodes in the order in which they start.
func Names() (names []string) {
	for _, m := range new(Stack).members(Config{}) {
		names = append(names, m.name)
	}
	return names
}

// Start starts the nodes. After an error, close the runtime.
func Start(runtime ros.Runtime, c Config) (*Stack, error) {
	for _, name := range c.Without {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("%s: no such node; %s", name, input.Suggest(name, Names()))
		}
	}
	s := &Stack{}
	for _, m := range s.members(c) {
		if slices.Contains(c.Without, m.name) {
			continue
		}
		opts := c.Options
		opts.ServeClock = m.name == Simulator
		n, err := runtime.Start(m.name, opts, m.start)
		if err != nil {
			return nil, err
		}
		s.Nodes = append(s.Nodes, n)
	}
	return s, nil
}
