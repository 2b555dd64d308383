// Package stack starts Wend's nodes, in lockstep or live. To try a node of your
// own, leave ours out and start yours on the same runtime.
package stack

import (
	"cmp"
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
	"github.com/wend-robotics/wend/nodes/localizer"
	"github.com/wend-robotics/wend/nodes/mapper"
	"github.com/wend-robotics/wend/nodes/mission"
	"github.com/wend-robotics/wend/nodes/navigator"
	"github.com/wend-robotics/wend/nodes/simulator"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

// The names of the node that stands in for the hardware, and of the two of which only one runs.
const (
	Simulator = "simulator"
	Mapper    = "mapper"
	Localizer = "localizer"
)

// Config says what to start.
type Config struct {
	// World is a built-in name or a file. Resolution and Dock are those of [world.Options].
	World      string
	Resolution float64
	Dock       *geom.Pose

	// Localize starts the localizer in place of the mapper. So does Map, a
	// map_server file for it; with that the mission does not explore.
	Localize bool
	Map      string

	Without []string // names of nodes to leave out
	Options ros.NodeOptions
}

// spare names the one of the mapper and the localizer that does not run.
func (c Config) spare() string {
	if c.Localize {
		return Mapper
	}
	return Localizer
}

// Stack is a robot's nodes.
type Stack struct {
	Config Config
	Nodes  []*ros.Node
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
	startMapper := func(n *ros.Node) error {
		if s.Truth != nil && s.Truth.Params().Sensors == sim.Ideal {
			return mapper.StartExact(n)
		}
		return mapper.Start(n)
	}
	return []member{
		{Simulator, simulate}, {"description", description.Start}, {"base", base.Start}, {Mapper, startMapper}, {Localizer, localizer.Start},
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
	if c.Options.Parameters = cmp.Or(c.Options.Parameters, &ros.Overrides{}); c.Map != "" {
		c.Localize = true
		c.Options.Parameters.Set("/**/localizer", "yaml_filename", c.Map)
		c.Options.Parameters.Set("/**/mission", "explore", false)
	}
	s := &Stack{Config: c}
	for _, m := range s.members(c) {
		if slices.Contains(c.Without, m.name) || m.name == c.spare() {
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

// CheckParameters refuses a value that no node takes. A file may have sections
// for both the mapper and the localizer.
func (s *Stack) CheckParameters() error {
	graph := ros.NewLockstep(0)
	defer graph.Close()
	c := Config{Localize: !s.Config.Localize, Options: s.Config.Options}
	c.Options.Console = nil
	c.Without = slices.DeleteFunc(Names(), func(name string) bool { return name == s.Config.spare() })
	spare, err := Start(graph, c)
	if err != nil {
		return err
	}
	return c.Options.Parameters.CheckUsed(slices.Concat(s.Nodes, spare.Nodes))
}
