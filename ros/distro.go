package ros

import "github.com/wend-robotics/wend/ros/internal/rmw"

// Layouts says which distribution's fields messages have in the graph that [Open] joins, and why.
func Layouts() string {
	switch {
	case rmw.Distro() == "":
		return rmw.Layout().String() + ", since ROS_DISTRO is not set"
	case rmw.DistroWarning() != "":
		return rmw.Layout().String() + "; warning: " + rmw.DistroWarning()
	}
	return rmw.Layout().String() + ", as ROS_DISTRO says"
}

// distro names the distribution whose layouts the node uses. It is empty for a node that is in no ROS 2 graph.
func (n *Node) distro() string {
	if t, ok := n.transport.(*rmwTransport); ok {
		return t.layout.String()
	}
	return ""
}
