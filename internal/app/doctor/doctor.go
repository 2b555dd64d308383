// Package doctor diagnoses a running robot from its ROS 2 graph. It finds missing nodes and transforms,
// mismatched types and QoS, and mixed clocks, and suggests a fix for each.
package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/ros"
)

const (
	// Discovery counts as complete once the graph has not grown for quietTime.
	discoveryQuietTime = 3500 * time.Millisecond
	discoveryTimeout   = 30 * time.Second
	listeningTime      = 3 * time.Second
)

// Problem describes a fault and its fix.
type Problem struct{ What, Fix string }

// Report is the result of [Examine].
type Report struct {
	Facts []string
	// Warnings are hardware flaws that the robot has detected and compensates for.
	Warnings []string
	Problems []Problem
}

func (r Report) String() string {
	var b strings.Builder
	for _, fact := range r.Facts {
		fmt.Fprintf(&b, "ok         %s\n", fact)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&b, "warning    %s\n", warning)
	}
	for _, p := range r.Problems {
		fmt.Fprintf(&b, "\nproblem    %s\n    fix    %s\n", p.What, p.Fix)
	}
	return b.String()
}

// checker holds the state of one call of [Examine].
type checker struct {
	Report
	node      *ros.Node
	namespace string
	all       []ros.Endpoint // every endpoint except the doctor's own
	robot     []ros.Endpoint // the endpoints of the nodes in the namespace
	vendor    string         // the doctor's own middleware
	observations
}

// Examine checks the robot in the namespace of n. The node must run on the wall clock.
func Examine(n *ros.Node, t *ros.Task) Report {
	c := &checker{node: n, namespace: path.Dir(n.FullName())}
	if err := c.awaitDiscovery(t); err != nil {
		return c.Report
	}
	c.readGraph()
	present := c.checkPresence()
	if !present {
		return c.Report
	}
	c.listen()
	if err := t.Sleep(listeningTime); err != nil {
		return c.Report
	}
	c.checkMiddleware()
	c.checkCompatibility()
	c.checkLayouts()
	c.checkServers()
	c.checkScans()
	c.checkClocks()
	c.checkFrames()
	c.checkRivals()
	c.checkCmdVel()
	c.listWarnings()
	return c.Report
}

// awaitDiscovery waits until the graph has stopped growing, or for discoveryTimeout.
func (c *checker) awaitDiscovery(t *ros.Task) error {
	began := c.node.Now()
	known := 0
	grewAt := began
	for c.node.Now() < min(grewAt+discoveryQuietTime, began+discoveryTimeout) {
		named := len(filter(c.node.Graph(), func(end ros.Endpoint) bool { return end.Node != "" }))
		if named > known {
			known = named
			grewAt = c.node.Now()
		}
		if err := t.Sleep(discoveryQuietTime / 7); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) readGraph() {
	graph := c.node.Graph()
	slices.SortFunc(graph, func(a, b ros.Endpoint) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Node, b.Node))
	})
	for _, end := range graph {
		if end.Node == c.node.FullName() {
			c.vendor = end.Vendor
			continue
		}
		if end.Node != "" && path.Dir(end.Node) == c.namespace {
			c.robot = append(c.robot, end)
		}
		end.Node = cmp.Or(end.Node, "a program outside ROS 2")
		c.all = append(c.all, end)
	}
}

func (c *checker) ok(format string, args ...any) {
	c.Facts = append(c.Facts, fmt.Sprintf(format, args...))
}

func (c *checker) problem(what, fix string) {
	p := Problem{What: what, Fix: fix}
	if !slices.Contains(c.Problems, p) {
		c.Problems = append(c.Problems, p)
	}
}

func filter(ends []ros.Endpoint, keep func(ros.Endpoint) bool) []ros.Endpoint {
	return slices.DeleteFunc(slices.Clone(ends), func(end ros.Endpoint) bool { return !keep(end) })
}

func (c *checker) endpoints(name string, role ros.Role) []ros.Endpoint {
	return filter(c.all, func(end ros.Endpoint) bool { return end.Name == name && end.Role == role })
}

// distinct returns one field of the endpoints, sorted and without repeats.
func distinct(ends []ros.Endpoint, field func(ros.Endpoint) string) (values []string) {
	for _, end := range ends {
		values = append(values, field(end))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func nodeOf(end ros.Endpoint) string { return end.Node }
func nameOf(end ros.Endpoint) string { return end.Name }

func list(ends []ros.Endpoint, field func(ros.Endpoint) string) string {
	return strings.Join(distinct(ends, field), ", ")
}
