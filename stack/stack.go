// Package stack starts a list of Wend's nodes, in lockstep or live, as a launch file does in ROS 2.
// To try a node of your own, leave ours out and start yours on the same runtime.
package stack

import (
	"context"
	"slices"

	"github.com/wend-robotics/wend/internal/groundtruth/record"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nodes/dashboard"
	"github.com/wend-robotics/wend/nodes/markers"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/site"
)

// Stack is the running nodes of one robot.
type Stack struct {
	Config Config
	Nodes  []*ros.Node
	// Place and Truth are zero unless the robot is simulated. Place is also zero for an SDF file.
	// On a live runtime they belong to the first node until the runtime has closed.
	sim.Place
	Truth *sim.Simulation
	// Record is what the simulation keeps in the state folder. It is nil if Truth is.
	Record *record.Keeper
	// Routes and Pace are what the delivery node plans with, if it runs.
	Routes *building.Graph
	Pace   building.Pace
	// Dashboard is nil unless that node runs.
	Dashboard *dashboard.Dashboard

	failed <-chan error
	// In a fleet, a robot after the first shares that one's simulation, and starts on the dock of an index.
	first    *Stack
	homeDock int
}

// Wait blocks until ctx is done, and returns nil. If Gazebo fails before that, it returns the cause.
func (s *Stack) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}

// component is a node that can be started.
type component struct {
	name  string
	start func(*ros.Node) error
}

// components returns every node of Wend, in the order in which they start.
func (s *Stack) components() []component {
	delivery := s.Config.delivery(func(routes *building.Graph, pace building.Pace) {
		s.Routes = routes
		s.Pace = pace
	})
	viewers := []component{{Dashboard, s.startDashboard}, {Markers, markers.Start}, homeAssistant()}
	return slices.Concat(s.hardware(), s.Config.navigation(), []component{delivery, s.Config.dispatcher()}, viewers)
}

func (s *Stack) startDashboard(n *ros.Node) (err error) {
	s.Dashboard, err = dashboard.Start(n)
	if err == nil {
		s.Dashboard.CheckBuildingsWith(site.Problems)
	}
	return err
}

// Names lists all of Wend's nodes, in the order in which they start.
func Names() (names []string) {
	for _, c := range new(Stack).components() {
		names = append(names, c.name)
	}
	return names
}

// Start starts the nodes that [Config.Running] lists. After an error, close the runtime.
func Start(runtime ros.Runtime, c Config) (*Stack, error) { return start(runtime, c, sim.Place{}) }

func start(runtime ros.Runtime, c Config, place sim.Place) (*Stack, error) {
	s := &Stack{Config: c, Place: place}
	if err := s.start(runtime); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Stack) start(runtime ros.Runtime) error {
	err := s.Config.checkNodes()
	if err != nil {
		return err
	}
	s.Config.Options.Parameters, err = s.Config.parameters()
	if err != nil {
		return err
	}
	running := s.Config.Running()
	for _, component := range s.components() {
		if !slices.Contains(running, component.name) {
			continue
		}
		opts := s.Config.Options
		opts.ServeClock = component.name == Simulator && s.first == nil
		if component.name == Simulator && s.first != nil {
			opts.Host = s.first.Nodes[0]
		}
		n, err := runtime.Start(component.name, opts, withHeartbeat(component.start))
		if err != nil {
			return err
		}
		s.Nodes = append(s.Nodes, n)
	}
	return nil
}

// CheckParameters returns an error for an override that no node declares.
// A parameter file may have sections for the nodes that this robot does not have.
func (s *Stack) CheckParameters() error {
	nodes := slices.Clone(s.Nodes)
	graph := s.Config.graph()
	opts := s.Config.Options
	opts.Console = nil
	unused := &Stack{Config: Config{World: "empty"}}
	for _, component := range unused.components() {
		if slices.Contains(graph, component.name) {
			continue
		}
		opts.ServeClock = component.name == Simulator
		scratch := ros.NewLockstep(0) // Nodes that do the same job cannot share a graph.
		n, err := scratch.Start(component.name, opts, func(n *ros.Node) error {
			// A node declares its parameters first. Any later error does not concern this robot.
			_ = component.start(n)
			return nil
		})
		scratch.Close()
		if err != nil {
			return err
		}
		nodes = append(nodes, n)
	}
	return opts.Parameters.CheckUsed(nodes)
}
