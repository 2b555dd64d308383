package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

func newNode(rosArgs []string) *cobra.Command { return new(liveFlags).nodeCommand(rosArgs) }

func (f *liveFlags) nodeCommand(rosArgs []string) *cobra.Command {
	var list bool
	names := stack.Names()
	c := &cobra.Command{
		Use:   "node NAME [--ros-args …]",
		Short: "Run one node as its own process",
		Long: "Runs one node in the ROS 2 graph, until Ctrl-C. NAME is one of:\n  " + strings.Join(names, " ") + `

Only the simulator and gazebo_bridge take --world, --resolution, --dock and
--out; delivery and dispatcher take a building as --world, and the localizer --map.
Give the simulator the robot's --map and --state too, so that it knows the map's frame.
` + rosArgsHelp,
		Example: `  wend node simulator --world empty --ros-args -p use_sim_time:=true
  wend node base --ros-args -r scan:=/base_scan --params-file robot.yaml`,
		ValidArgs: names,
		Args: func(c *cobra.Command, args []string) error {
			switch {
			case list:
				return nil
			case len(args) == 0:
				return fmt.Errorf("name a node: %s", strings.Join(names, ", "))
			case !slices.Contains(names, args[0]):
				return fmt.Errorf("%s: no such node; %s", args[0], input.Suggest(args[0], names))
			case len(args) > 1:
				return fmt.Errorf("%s: unexpected argument; put ROS 2's arguments after --ros-args", args[1])
			}
			return f.rejectOtherNodesFlags(c, args[0])
		},
		RunE: func(c *cobra.Command, args []string) error {
			if list {
				fmt.Println(strings.Join(names, "\n"))
				return nil
			}
			return f.runNode(c, args[0], rosArgs)
		},
	}
	f.add(c)
	c.Flags().BoolVar(&list, "list", false, "print the nodes' names, one a line")
	return c
}

// rejectOtherNodesFlags returns an error if a flag was given that the named node does not take.
func (f *liveFlags) rejectOtherNodesFlags(c *cobra.Command, node string) error {
	switch {
	case node != stack.Localizer && node != stack.Simulator && node != stack.Gazebo && f.Map != "":
		return errors.New("--map: only the localizer, the simulator and gazebo_bridge take this flag; leave it out")
	case node != stack.Dashboard && f.listen != "":
		return errors.New("--listen: only the dashboard takes this flag; leave it out")
	case node != stack.Serial && f.portFlags != portFlags{}:
		return errors.New("--port, --driver: only serial_bridge takes these flags; leave them out")
	case node != stack.Lidar && f.lidar != "":
		return errors.New("--lidar: only lidar_driver takes this flag; leave it out")
	case node != stack.Camera && f.camera != "":
		return errors.New("--camera: only the camera takes this flag; leave it out")
	case node != stack.HomeAssistant && f.mqtt != mqttFlags{}:
		return errors.New("--mqtt: only home_assistant takes this flag and those that go with it; leave them out")
	case !slices.Contains([]string{stack.Simulator, stack.Gazebo, stack.Delivery, stack.Dispatcher}, node):
		return rejectSimulatorFlags(c)
	}
	return nil
}

func (f *liveFlags) runNode(c *cobra.Command, node string, rosArgs []string) error {
	ctx := ros.UntilSignal(c.Context())
	c.SetContext(ctx)
	_, err := f.checkNode(c, node, rosArgs)
	if err != nil {
		return err
	}
	live, err := ros.Open()
	if err != nil {
		return err
	}
	return f.serve(ctx, live, func(*stack.Stack) error { return nil })
}

// startOnly configures a robot that has the node, and leaves all its other nodes to other processes.
// The whole graph is listed, because the default body and the map's frame depend on it.
func (f *liveFlags) startOnly(node string) {
	f.listNodes()
	switch node {
	case stack.Delivery:
		f.Nodes = stack.DeliveryNodes()
	case stack.Dispatcher:
		f.Nodes = stack.DeliveryNodes(node)
	case stack.Localizer:
		f.replaceNode(stack.Mapper, stack.Localizer)
	case stack.Gazebo, stack.Serial:
		f.replaceNode(stack.Simulator, node)
	case stack.Camera, stack.Lidar, stack.HomeAssistant, "slam_adapter", "nav2_adapter":
		f.Nodes = append(f.Nodes, node)
	case stack.Bouncer:
		f.Body = cmp.Or(f.Body, stack.Basic)
	}
	f.Without = slices.DeleteFunc(stack.Names(), func(name string) bool { return name == node })
}

// checkNode applies the arguments to the configuration, and validates it in a dry run, whose closed node it returns.
func (f *liveFlags) checkNode(c *cobra.Command, name string, rosArgs []string) (*ros.Node, error) {
	// No shell expands the ~ in a launch argument.
	for _, path := range []*string{&f.World, &f.Body, &f.Map, &f.State, &f.out} {
		*path = input.ExpandHome(*path)
	}
	if (name == stack.Delivery || name == stack.Dispatcher) && !c.Flags().Changed("world") {
		f.World = "hotel"
	}
	f.startOnly(name)
	var defaults []string
	if name == stack.Gazebo {
		defaults = []string{"-p", "use_sim_time:=true"}
	}
	err := f.parse(rosArgs, defaults...)
	if err == nil && name == stack.Gazebo {
		err = f.useGazebo(c.Context())
	} else if err == nil && f.gui {
		err = errors.New("--gui: only gazebo_bridge takes this flag; leave it out")
	}
	if err != nil {
		return nil, err
	}
	s, err := dryRun(f.Config)
	if err != nil {
		return nil, err
	}
	if len(s.Nodes) == 0 {
		return nil, unusedNodeError{f.Body, name}
	}
	err = f.Options.Parameters.CheckOwn(s.Nodes[0])
	if err != nil {
		return nil, err
	}
	if name == stack.HomeAssistant && !namesBroker(f.Options) {
		return nil, errNoBroker
	}
	return s.Nodes[0], f.prepareOutput(s)
}

// unusedNodeError says that a body's graph lacks a node, as one without a lidar lacks the mapper.
type unusedNodeError struct{ body, node string }

func (e unusedNodeError) Error() string {
	return fmt.Sprintf("--body %s: this body has no use for the node %s", e.body, e.node)
}

// rejectSimulatorFlags returns an error if a flag was given that only a simulator takes.
func rejectSimulatorFlags(c *cobra.Command) error {
	for _, flag := range []string{"world", "resolution", "dock", "sensors", "speed"} {
		if c.Flags().Changed(flag) {
			return fmt.Errorf("--%s: only the simulator takes this flag, and it does not run here; leave it out", flag)
		}
	}
	return nil
}
