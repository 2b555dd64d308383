package delivery

import (
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/ros"
)

// rmfChannel is the way by which requests reach a building's lifts or doors: straight, or through Open-RMF's supervisor.
// A supervisor undoes every request that has not gone through it.
type rmfChannel struct {
	node       *ros.Node
	device     string // "lift" or "door"
	supervised bool
}

func (c rmfChannel) topic() string {
	if c.supervised {
		return c.supervisorTopic()
	}
	return "/" + c.device + "_requests"
}

func (c rmfChannel) supervisorTopic() string { return "/adapter_" + c.device + "_requests" }

// advice returns words to append to a failure if the graph does not agree with the parameter, and otherwise "".
func (c rmfChannel) advice() string {
	remapped := c.node.Resolve(c.topic()) != c.topic()
	runs := slices.ContainsFunc(c.node.Graph(), func(e ros.Endpoint) bool {
		return e.Role == ros.RoleSubscription && e.Name == c.supervisorTopic()
	})
	switch {
	case remapped || runs == c.supervised:
		return ""
	case runs:
		return fmt.Sprintf(" (Open-RMF's %[1]s supervisor runs, so set %[1]s_supervisor:=true)", c.device)
	}
	return fmt.Sprintf(" (%[1]s_supervisor is true, but no %[1]s supervisor runs)", c.device)
}
