// Package stack starts Wend's nodes, in lockstep or live. To try a node of your
// own, leave ours out and start yours on the same runtime.
package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/internal/input"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/base"
	"github.com/wend-robotics/wend/nodes/battery"
	"github.com/wend-robotics/wend/nodes/bridge/gazebo"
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
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/world"
)

// The names of the nodes that come in pairs, of which only one runs.
const (
	Simulator, Gazebo = "simulator", "gazebo_bridge"
	Mapper, Localizer = "mapper", "localizer"
)

// Config says what to start.
type Config struct {
	// World is a built-in name or a file. Resolution and Dock are those of [world.Options].
	World      string
	Resolution float64
	Dock       *geom.Pose

	// Gazebo starts the bridge to Gazebo in place of the simulator. World can then be an SDF file.
	Gazebo bool

	// Localize starts the localizer in place of the mapper. So does Map, a
	// map_server file for it; with that the mission does not explore.
	Localize bool
	Map      string

	Without []string // names of nodes to leave out
	Options ros.NodeOptions
}

// spares names the one of each pair that does not run.
func (c Config) spares() []string {
	return []string{map[bool]string{false: Gazebo, true: Simulator}[c.Gazebo], map[bool]string{false: Localizer, true: Mapper}[c.Localize || c.Map != ""]}
}

// Running lists the nodes that start.
func (c Config) Running() []string {
	return slices.DeleteFunc(Names(), func(name string) bool { return slices.Contains(c.Without, name) || slices.Contains(c.spares(), name) })
}

// Stack is a robot's nodes.
type Stack struct {
	Config Config
	Nodes  []*ros.Node
	// World and Truth are nil unless the robot is simulated, and World is also
	// nil for an SDF file. Live, they belong to the first node until the runtime has closed.
	World *world.World
	Truth *sim.Simulation

	failed <-chan error
}

// Wait returns nil when ctx is done, or before that the reason why Gazebo has failed.
func (s *Stack) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}

type member struct {
	name  string
	start func(*ros.Node) error
}

func (s *Stack) members(c Config) []member {
	simulate := func(n *ros.Node) (err error) {
		if sdf.IsFile(c.World) {
			return fmt.Errorf("%s: only Gazebo takes an SDF world; use wend up --robot gazebo, or gazebo.launch.xml", c.World)
		}
		s.Truth, err = simulator.Start(n, func(radius float64) (_ *world.World, err error) {
			s.World, err = world.Load(c.World, world.Options{Radius: radius, Resolution: c.Resolution, Dock: c.Dock})
			return s.World, err
		})
		return err
	}
	bridge := func(n *ros.Node) error {
		b, err := gazebo.Start(n, c.World, world.Options{Resolution: c.Resolution, Dock: c.Dock})
		if err == nil {
			s.World, s.Truth, s.failed = b.World, b.Truth, b.Failed
		}
		return err
	}
	startMapper := func(n *ros.Node) error {
		if s.Truth != nil && s.Truth.Params().Sensors == sim.Ideal {
			return mapper.StartExact(n)
		}
		return mapper.Start(n)
	}
	return []member{
		{Simulator, simulate}, {Gazebo, bridge}, {"description", description.Start}, {"base", base.Start},
		{Mapper, startMapper}, {Localizer, localizer.Start},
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
		c.Options.Parameters.Set("/**/localizer", "yaml_filename", c.Map)
		c.Options.Parameters.Set("/**/mission", "explore", false)
	}
	s := &Stack{Config: c}
	for _, m := range s.members(c) {
		if !slices.Contains(c.Running(), m.name) {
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

// CheckParameters refuses a value that no node takes. A file may have sections for both nodes of a pair.
func (s *Stack) CheckParameters() error {
	graph, nodes := ros.NewLockstep(0), slices.Clone(s.Nodes)
	defer graph.Close()
	opts := s.Config.Options
	opts.Console = nil
	for _, m := range new(Stack).members(Config{World: "empty"}) {
		if slices.Contains(s.Config.spares(), m.name) {
			opts.ServeClock = m.name == Simulator
			// A node declares its parameters first, and what else it finds wrong does not concern this run.
			n, err := graph.Start(m.name, opts, func(n *ros.Node) error { _ = m.start(n); return nil })
			if err != nil {
				return err
			}
			nodes = append(nodes, n)
		}
	}
	return opts.Parameters.CheckUsed(nodes)
}
