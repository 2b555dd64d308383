package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros"
)

// checkLayouts finds peers whose types have the same name but other fields. DDS matches those, and they misread each other.
func (c *checker) checkLayouts() {
	ours := func(end ros.Endpoint) bool { return slices.Contains(c.robot, end) }
	receives := map[ros.Role]ros.Role{ros.RolePublisher: ros.RoleSubscription, ros.RoleClient: ros.RoleServer}
	reported := map[[2]string]bool{}
	for _, from := range filter(c.all, func(end ros.Endpoint) bool { return end.TypeHash != "" }) {
		for _, to := range c.endpoints(from.Name, receives[from.Role]) {
			differs := to.Type == from.Type && to.TypeHash != "" && to.TypeHash != from.TypeHash
			pair := [2]string{min(from.Node, to.Node), max(from.Node, to.Node)}
			if !differs || reported[pair] || !ours(from) && !ours(to) {
				continue
			}
			reported[pair] = true
			c.problem(fmt.Sprintf("%s: %s has %s of %s, but %s that of %s",
				from.Name, from.Node, from.Type, releaseOf(from), to.Node, releaseOf(to)),
				"set ROS_DISTRO for Wend to the other node's distribution; if it is that already, update the type's package")
		}
	}
}

// releaseOf names the distributions in which an endpoint's type has its hash.
func releaseOf(end ros.Endpoint) string {
	hashed := end.Type
	if end.Role == ros.RoleServer || end.Role == ros.RoleClient {
		hashed += "_Request"
	}
	var names []string
	for _, layout := range cdr.Layouts() {
		if msgs.TypeHashIn(layout, hashed) == end.TypeHash {
			names = append(names, layout.String())
		}
	}
	if len(names) == 0 {
		return "an unknown release"
	}
	return strings.Join(names, " or ")
}
