package stack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/internal/file/input"
)

// The names of the nodes that only some robots have. [Names] lists all nodes.
const (
	Simulator = "simulator"
	Gazebo    = "gazebo_bridge"
	Serial    = "serial_bridge"
	Camera    = "camera"
	Lidar     = "lidar_driver"
	Bouncer   = "bouncer"
	Mapper    = "mapper"
	Localizer = "localizer"
	Delivery  = "delivery"
	Dashboard = "dashboard"
	Markers   = "markers"

	// Dispatcher runs a fleet. It belongs to no robot, and there is one in a building.
	Dispatcher = "dispatcher"
	// HomeAssistant connects to the broker that its parameter mqtt names.
	HomeAssistant = "home_assistant"
)

var (
	// drivingNodes take a robot from one pose to another, whatever its job.
	drivingNodes = []string{"create3", "description", "calibrator", "base", "navigator", "docking"}
	// lidarNodes are of no use to a body without a lidar.
	lidarNodes = []string{"calibrator", Mapper, Localizer, "hazards", "rooms", "navigator", "explorer", "coverage", "docking", Delivery}
	// alternatives are sets of nodes that offer the same topics or actions. A graph has at most one node of each set.
	alternatives = [][]string{{Simulator, Gazebo, Serial}, {Mapper, Localizer}, {"coverage", Bouncer}}
)

// CleaningNodes returns the nodes of a robot that maps a floor and cleans it, followed by more.
// Name its hardware among those: [Simulator], [Gazebo], [Serial], or nothing for a robot with its own drivers.
func CleaningNodes(more ...string) []string {
	cleaning := []string{Mapper, "hazards", "rooms", "explorer", "coverage", "cleaner", "battery", "mission"}
	return slices.Concat(drivingNodes, cleaning, more)
}

// DeliveryNodes is [CleaningNodes] for a courier, which localizes on the maps of a building.
func DeliveryNodes(more ...string) []string {
	return slices.Concat(drivingNodes, []string{Localizer, Delivery}, more)
}

// NavigationNodes is [CleaningNodes] for a robot that only drives to the goals that it is sent, and maps as it goes.
func NavigationNodes(more ...string) []string {
	return slices.Concat([]string{"create3", "description", "calibrator", "base", Mapper, "hazards", "navigator"}, more)
}

// Has reports whether the robot's graph has a node. Such a node starts unless Without names it.
func (c Config) Has(node string) bool { return slices.Contains(c.graph(), node) }

// Running lists the nodes that start, in the order in which they do.
func (c Config) Running() []string {
	graph := c.graph()
	return slices.DeleteFunc(Names(), func(node string) bool {
		return !slices.Contains(graph, node) || slices.Contains(c.Without, node)
	})
}

// listed returns the nodes as the user gave them.
func (c Config) listed() []string {
	if len(c.Nodes) == 0 {
		return c.nodesOfSwitches()
	}
	return c.Nodes
}

// graph returns the listed nodes, adjusted to a saved map and to a body without a lidar.
func (c Config) graph() []string {
	nodes := slices.Clone(c.listed())
	if c.Map != "" {
		replace(nodes, Mapper, Localizer)
	}
	if c.hasLidar() {
		return nodes
	}
	replace(nodes, "coverage", Bouncer)
	return slices.DeleteFunc(nodes, func(node string) bool { return slices.Contains(lidarNodes, node) })
}

func replace(nodes []string, old, replacement string) {
	if i := slices.Index(nodes, old); i >= 0 {
		nodes[i] = replacement
	}
}

func (c Config) lists(node string) bool { return slices.Contains(c.listed(), node) }

// simulates reports whether Wend's own simulator starts.
func (c Config) simulates() bool { return c.lists(Simulator) && !slices.Contains(c.Without, Simulator) }

// usesSavedMap reports whether the robot is given its map, in the world's frame.
func (c Config) usesSavedMap() bool { return c.lists(Localizer) || c.Map != "" }

// checkNodes refuses a name that no node has, and a list whose nodes would compete.
func (c Config) checkNodes() error {
	for _, node := range slices.Concat(c.Nodes, c.Without) {
		if !slices.Contains(Names(), node) {
			return fmt.Errorf("%s: no such node; %s", node, input.Suggest(node, Names()))
		}
	}
	if len(c.Nodes) > 0 && c.setsSwitches() {
		return errors.New("the Config lists its Nodes and also sets a deprecated switch, such as Deliver or Gazebo; use only Nodes")
	}
	for _, set := range alternatives {
		chosen := slices.DeleteFunc(slices.Clone(set), func(node string) bool { return !slices.Contains(c.Nodes, node) })
		if len(chosen) > 1 {
			return fmt.Errorf("%s and %s do the same job; list only one of them", chosen[0], chosen[1])
		}
	}
	return nil
}
