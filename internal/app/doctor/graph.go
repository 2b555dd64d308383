package doctor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/ros"
)

const (
	twist        = "geometry_msgs/msg/Twist"
	twistStamped = "geometry_msgs/msg/TwistStamped"
	sendGoal     = "/_action/send_goal"
)

func isTwist(end ros.Endpoint) bool { return end.Type == twist || end.Type == twistStamped }

// checkPresence reports whether there is a robot in the namespace, and finds duplicate node names.
func (c *checker) checkPresence() bool {
	bases := func(ends []ros.Endpoint) []ros.Endpoint {
		return filter(ends, func(end ros.Endpoint) bool { return path.Base(end.Node) == "base" })
	}
	elsewhere := bases(c.all)
	switch {
	case len(bases(c.robot)) == 0 && len(elsewhere) > 0:
		c.problem(fmt.Sprintf("there is no robot in %s, but there is %s", c.namespace, list(elsewhere, nodeOf)),
			"run wend doctor --namespace "+path.Dir(elsewhere[0].Node))
		return false
	case len(c.robot) == 0:
		c.problem("no node can be seen in "+c.namespace,
			"start wend up or a launch file; give both sides the same ROS_DOMAIN_ID, ROS_AUTOMATIC_DISCOVERY_RANGE and ROS_DISTRO")
		return false
	}
	c.ok("nodes: %s", list(c.robot, nodeOf))
	for _, node := range distinct(c.robot, nodeOf) {
		if copies := len(c.endpoints(node+"/get_parameters", ros.RoleServer)); copies > 1 {
			c.problem(fmt.Sprintf("%d nodes are named %s", copies, node),
				"stop all but one, or give each robot a namespace; a node that was killed lingers for 10 s")
		}
	}
	return true
}

func (c *checker) checkMiddleware() {
	fix := "export RMW_IMPLEMENTATION=rmw_cyclonedds_cpp for them and run ros2 daemon stop; " +
		"or build Wend with colcon, to use their middleware"
	if strings.HasPrefix(ros.Transport(), "rclgo") {
		fix = "give every node, and wend doctor, the same RMW_IMPLEMENTATION, and run ros2 daemon stop"
	}
	foreign := filter(c.all, func(end ros.Endpoint) bool {
		return end.Vendor != c.vendor && (end.Role == ros.RoleServer || end.Role == ros.RoleClient)
	})
	for _, vendor := range distinct(foreign, func(end ros.Endpoint) string { return end.Vendor }) {
		theirs := filter(foreign, func(end ros.Endpoint) bool { return end.Vendor == vendor })
		c.problem(fmt.Sprintf("%s: on %s, while Wend is on %s; topics pass between the two, but services, actions and parameters do not",
			list(theirs, nodeOf), vendor, c.vendor), fix)
	}
}

// checkCompatibility finds publishers and subscriptions that share a topic, but have incompatible types or QoS.
func (c *checker) checkCompatibility() {
	ours := func(end ros.Endpoint) bool { return slices.Contains(c.robot, end) }
	for _, subscriber := range filter(c.all, func(end ros.Endpoint) bool { return end.Role == ros.RoleSubscription }) {
		for _, publisher := range c.endpoints(subscriber.Name, ros.RolePublisher) {
			if ours(subscriber) || ours(publisher) {
				c.checkPair(publisher, subscriber)
			}
		}
	}
}

func (c *checker) checkPair(publisher, subscriber ros.Endpoint) {
	mismatch := func(offered, wanted, fix string) {
		c.problem(fmt.Sprintf("%s: %s publishes %s, but %s needs %s", subscriber.Name, publisher.Node, offered, subscriber.Node, wanted), fix)
	}
	switch {
	case publisher.Type != subscriber.Type && isTwist(publisher) && isTwist(subscriber):
		mismatch(path.Base(publisher.Type), path.Base(subscriber.Type),
			"choose one type: for Wend's nodes, set enable_stamped_cmd_vel under /** to true for TwistStamped, or to false for Twist")
	case publisher.Type != subscriber.Type:
		mismatch(publisher.Type, subscriber.Type, "remap one of the two to another topic")
	case publisher.QoS.BestEffort && !subscriber.QoS.BestEffort:
		mismatch("with best-effort QoS", "reliable", "make the publisher reliable, or the subscription best effort")
	case !publisher.QoS.Satisfies(subscriber.QoS):
		mismatch("with volatile QoS", "transient local", "make the publisher transient local (latched), or the subscription volatile")
	}
}

func (c *checker) checkServers() {
	unserved := filter(c.robot, func(end ros.Endpoint) bool {
		isActionClient := end.Role == ros.RoleClient && strings.HasSuffix(end.Name, sendGoal)
		// The dashboard needs none of its servers, since it offers only the features that are served.
		if !isActionClient || path.Base(end.Node) == "dashboard" {
			return false
		}
		servers := c.endpoints(end.Name, ros.RoleServer)
		return !slices.ContainsFunc(servers, func(server ros.Endpoint) bool { return server.Type == end.Type })
	})
	for _, client := range unserved {
		c.problem(fmt.Sprintf("nobody serves the action %s, which is needed by %s",
			strings.TrimSuffix(client.Name, sendGoal), list(c.endpoints(client.Name, ros.RoleClient), nodeOf)),
			"start the node that was left out, or your own with an action of type "+strings.TrimSuffix(client.Type, "_SendGoal"))
	}
}

// checkRivals finds actions with several servers, as when all of Nav2 is started beside Wend. Each would take every goal.
func (c *checker) checkRivals() {
	served := filter(c.robot, func(end ros.Endpoint) bool {
		return end.Role == ros.RoleServer && strings.HasSuffix(end.Name, sendGoal)
	})
	for _, name := range distinct(served, func(end ros.Endpoint) string { return end.Name }) {
		servers := c.endpoints(name, ros.RoleServer)
		if len(distinct(servers, nodeOf)) > 1 {
			c.problem(fmt.Sprintf("the action %s has several servers: %s", strings.TrimSuffix(name, sendGoal), list(servers, nodeOf)),
				"leave all but one out; navigator:=nav2 starts only the parts of Nav2 that Wend can work with")
		}
	}
}

// checkCmdVel checks that a driver subscribes to the base's velocity commands, and that no other node publishes them.
func (c *checker) checkCmdVel() {
	outputs := filter(c.robot, func(end ros.Endpoint) bool {
		return path.Base(end.Node) == "base" && end.Role == ros.RolePublisher && isTwist(end)
	})
	for _, cmdVel := range outputs {
		subscribers := c.endpoints(cmdVel.Name, ros.RoleSubscription)
		drivers := filter(subscribers, func(end ros.Endpoint) bool { return path.Base(end.Node) != "calibrator" })
		if len(drivers) == 0 {
			c.problem("nobody takes "+cmdVel.Name+", so the robot cannot move",
				"start the base's driver, or remap cmd_vel to its topic")
		}
		publishers := c.endpoints(cmdVel.Name, ros.RolePublisher)
		others := filter(publishers, func(end ros.Endpoint) bool { return end.Node != cmdVel.Node })
		if len(others) > 0 {
			what := fmt.Sprintf("%s: %s competes with %s and passes none of its safety checks",
				cmdVel.Name, list(others, nodeOf), cmdVel.Node)
			c.problem(what, "remap its cmd_vel to cmd_vel_teleop, or to cmd_vel_nav for a controller")
		}
	}
}
