package stack

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/ros"
)

// Config says what to start.
type Config struct {
	// Nodes lists the nodes of the robot's graph, in any order. If it is empty, they are CleaningNodes(Simulator).
	// A body without a lidar has the bouncer in place of coverage, and none of the nodes that need a map.
	// The dashboard serves its page once its Listen method is called.
	Nodes []string
	// Without names nodes that do not start, because they run elsewhere or your own take their place.
	Without []string

	// World is a built-in name or a file. It is a building if Nodes has [Delivery], and it can be
	// an SDF file if Nodes has [Gazebo]. Resolution and Dock are those of [world.Options].
	World      string
	Resolution float64
	Dock       *geom.Pose
	// Day is the one of [world.World.OnDay]. If it is zero, it is the first.
	Day int
	// Start, if set, is where a simulated robot starts on a single floor, which then has no dock.
	Start *geom.Pose

	// Robots is how many [StartFleet] starts. A simulated building gets a dock for each that lacks one.
	Robots int

	// Body is a built-in name or a file, and gives the defaults of the parameters. If it is empty,
	// the body is the courier for delivery, the cleaner on a serial port, and otherwise the vacuum.
	Body string

	// Map is a map_server file. With it the localizer takes the place of the mapper, and the mission does not explore.
	Map string
	// FloorMaps are the robot's own maps, by floor, where the building file names none. [Config.Survey] makes them.
	FloorMaps map[string]grid.Occupancy
	// State is the folder in which the nodes keep what they learn. If it is empty, the parameter state_folder decides.
	State string
	// Strategies are coverage planners that an order can name, beside Wend's own.
	Strategies map[string]cover.Strategy
	// Planners and Controllers are those that planner_id and controller_id can name, beside Wend's own.
	Planners    map[string]func(motion.Robot) motion.Planner
	Controllers map[string]func(motion.Robot) motion.Controller

	// Options are given to every node.
	Options ros.NodeOptions

	// Deprecated: Set Nodes to [DeliveryNodes].
	Deliver bool
	// Deprecated: List [Gazebo] in Nodes.
	Gazebo bool
	// Deprecated: List [Serial] in Nodes.
	Serial bool
	// Deprecated: List [Camera] in Nodes.
	Camera bool
	// Deprecated: List [Localizer] in Nodes, in place of [Mapper].
	Localize bool
	// Deprecated: List [Dashboard] in Nodes.
	Dashboard bool
}

func (c Config) hasLidar() bool {
	fitted := struct {
		Lidar bool `param:"fitted.lidar"`
	}{true}
	body, _ := c.body() // Start reports a body that cannot be read.
	readParameters("base", ros.NodeOptions{Parameters: body}, &fitted)
	return fitted.Lidar
}

// parameters returns the user's overrides, laid over those of the body.
func (c Config) parameters() (*ros.Overrides, error) {
	if c.lists(Delivery) && (c.Map != "" || c.Dock != nil || c.Resolution != 0) {
		return nil, errors.New("--map, --dock, --resolution: a building file has its own; leave them out")
	}
	body, err := c.body()
	if err != nil {
		return nil, err
	}
	if !c.hasLidar() && (c.lists(Delivery) || c.lists(Gazebo) || c.Map != "") {
		return nil, fmt.Errorf("the body %s has no lidar, so it cannot deliver or use a map, and Gazebo has no model of it; "+
			"choose another body", c.Body)
	}
	// Over copies, so the caller's overrides stay as they are.
	parameters := cmp.Or(c.Options.Parameters, &ros.Overrides{}).Over(&ros.Overrides{})
	if c.State != "" {
		parameters.Set("/**", "state_folder", c.State)
	}
	if c.Map != "" {
		parameters.Set("/**/localizer", "yaml_filename", c.Map)
		parameters.Set("/**/mission", "explore", false)
	}
	return parameters.Over(body), nil
}

// readParameters fills settings with the values that a node would get. It ignores bad values, which the node itself refuses.
func readParameters(node string, opts ros.NodeOptions, settings any) {
	graph := ros.NewLockstep(0)
	defer graph.Close()
	opts.Console = nil
	_, _ = graph.Start(node, opts, func(n *ros.Node) error { return n.Declare(settings) })
}
