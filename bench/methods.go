package bench

import (
	"cmp"
	"maps"
	"reflect"
	"strings"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Methods are those of your own, by the names that an experiment lists. Each run makes its own instances.
//
// If an instance is a pointer to a struct, its fields with a param tag are parameters, as for [ros.Node.Declare], and can be
// swept. To find those, a planner's or a controller's function is called once more, for the built-in vacuum.
type Methods struct {
	Strategies  map[string]func() cover.Strategy
	Planners    map[string]func(motion.Robot) motion.Planner
	Controllers map[string]func(motion.Robot) motion.Controller
	Nodes       map[string]Node
}

// Node is a node of your own, which runs beside Wend's.
type Node struct {
	Start func(*ros.Node) error
	// Replaces names the nodes of Wend that do not start.
	Replaces []string
}

// lookUp finds a method whatever the letter case of its name, as the nodes do.
func lookUp[T any](methods map[string]T, name string) (method T, found bool) {
	for key := range maps.Keys(methods) {
		if strings.EqualFold(key, name) {
			return methods[key], true
		}
	}
	return method, false
}

// plugIn puts the methods that a trial names into its configuration. It returns the nodes that they need.
func (m Methods) plugIn(t trial, c *stack.Config) (nodes []run.Node) {
	if newStrategy, own := lookUp(m.Strategies, t.Strategy); own {
		strategy := newStrategy()
		c.Strategies = map[string]cover.Strategy{strings.ToLower(t.Strategy): strategy}
		nodes = append(nodes, plainNode("own_strategy", func(n *ros.Node) error { return declare(n, strategy) }))
	}
	if newPlanner, own := lookUp(m.Planners, t.Planner); own {
		node, configured := withParameters("own_planner", newPlanner)
		c.Planners = map[string]func(motion.Robot) motion.Planner{t.Planner: configured}
		nodes = append(nodes, node)
	}
	if newController, own := lookUp(m.Controllers, t.Controller); own {
		node, configured := withParameters("own_controller", newController)
		c.Controllers = map[string]func(motion.Robot) motion.Controller{t.Controller: configured}
		nodes = append(nodes, node)
	}
	if node, own := lookUp(m.Nodes, t.Node); own {
		c.Without = append(c.Without, node.Replaces...)
		nodes = append(nodes, plainNode("own_node", node.Start))
	}
	return nodes
}

// usedBy reports whether a trial has a method that only this program knows.
func (m Methods) usedBy(t trial) bool {
	_, strategy := lookUp(m.Strategies, t.Strategy)
	_, planner := lookUp(m.Planners, t.Planner)
	_, controller := lookUp(m.Controllers, t.Controller)
	_, node := lookUp(m.Nodes, t.Node)
	return cmp.Or(strategy, planner, controller, node)
}

func plainNode(name string, start func(*ros.Node) error) run.Node {
	return run.Node{Name: name, Start: func(n *ros.Node, _ func(error)) error { return start(n) }}
}

// withParameters returns a node that declares a plugin's parameters, and a function that makes the plugin with their values.
// The navigator makes a plugin only when it is first used, which is too late to check the parameters' names.
func withParameters[T any](name string, newPlugin func(motion.Robot) T) (run.Node, func(motion.Robot) T) {
	var declarer *ros.Node
	node := plainNode(name, func(n *ros.Node) error {
		declarer = n
		return declare(n, newPlugin(motion.Robot{Body: drive.Vacuum()}))
	})
	return node, func(r motion.Robot) T {
		plugin := newPlugin(r)
		if declarer != nil { // A courier surveys its building before the node starts.
			_ = declare(declarer, plugin) // The same values have been accepted at the start.
		}
		return plugin
	}
}

func declare(n *ros.Node, method any) error {
	v := reflect.ValueOf(method)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return nil
	}
	return n.Declare(method)
}
