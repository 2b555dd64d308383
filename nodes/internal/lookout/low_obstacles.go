package lookout

import (
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
)

// LowObstacles returns the hazards that may be a pet. The lidar cannot show that one has gone, so it must be forgotten and tried again.
func LowObstacles(all hazard.List) hazard.List {
	stays := func(h hazard.Hazard) bool { return h.Kind != wend_msgs.HazardEcho && h.Kind != wend_msgs.HazardBump }
	return slices.DeleteFunc(slices.Clone(all), stays)
}

// LowObstaclesNear returns those within a distance of any of some points.
func LowObstaclesNear(all hazard.List, distance float64, points ...geom.Point) hazard.List {
	return slices.DeleteFunc(LowObstacles(all), func(h hazard.Hazard) bool {
		return !slices.ContainsFunc(points, func(p geom.Point) bool { return h.Dist(p) <= distance })
	})
}

// Forgetter returns a function that has the node hazards drop some.
func Forgetter(n *ros.Node) func(hazard.List) {
	client := ros.NewClient(n, "hazards/edit", wend_msgs.EditHazards)
	return func(hazards hazard.List) {
		if len(hazards) > 0 {
			client.Call(&wend_msgs.EditHazardsRequest{Remove: convert.HazardsMsg(n, convert.MapFrame, hazards...).Hazards})
		}
	}
}
