package navigator

import (
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros"
)

// serveRefusals answers the calls of Nav2's BasicNavigator that Wend cannot do. Without a server, each would wait for ever.
func serveRefusals(n *ros.Node) {
	const noGraph = "Wend has no route graph; use navigate_through_poses"
	reject(n, "follow_gps_waypoints", nav2_msgs.FollowGPSWaypoints, "the map has no place on the Earth; use follow_waypoints")
	reject(n, "compute_route", nav2_msgs.ComputeRoute, noGraph)
	reject(n, "compute_and_track_route", nav2_msgs.ComputeAndTrackRoute, noGraph)
	reject(n, "follow_object", nav2_msgs.FollowObject, "Wend does not follow objects")
	ros.Serve(n, "collision_monitor/toggle", nav2_msgs.Toggle, func(r *nav2_msgs.ToggleRequest) *nav2_msgs.ToggleResponse {
		return &nav2_msgs.ToggleResponse{Success: r.Enable, Message: "Wend's collision monitor is always on"}
	})
}

func reject[G, R, F msgs.Message](n *ros.Node, name string, typ msgs.Action[G, R, F], reason string) {
	accept := func(G) bool {
		n.Log().Warn("rejecting " + name + ": " + reason)
		return false
	}
	ros.ServeActionIf(n, name, typ, accept, nil)
}
