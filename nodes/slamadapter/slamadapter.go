// Package slamadapter is the node that lets slam_toolbox take the mapper's place. It publishes slam_toolbox's pose graph
// as keyframes, so that docks, hazards, zones and the cleaned floor follow its loop closures.
// It also gives slam_toolbox deskewed scans, and publishes slam_toolbox/map as map, on steady cells.
package slamadapter

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/visualization_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// Start runs the node.
func Start(n *ros.Node) error {
	frames := convert.DefaultFrames()
	if err := n.Declare(&frames); err != nil {
		return err
	}
	relayScans(n, sense.NewLocator(n, frames))
	relayMap(n)
	relayKeyframes(n)
	return nil
}

func relayKeyframes(n *ros.Node) {
	publisher := ros.Advertise[*nav_msgs.Path](n, "keyframes", ros.LatchedQoS())
	var keyframes []geom.Pose
	ros.Subscribe(n, "slam_toolbox/graph_visualization", ros.DefaultQoS(), func(m *visualization_msgs.MarkerArray) {
		next, changed := follow(keyframes, vertices(m))
		if !changed {
			return
		}
		keyframes = next
		path := &nav_msgs.Path{Header: convert.Header(n, convert.MapFrame)}
		for _, pose := range keyframes {
			path.Poses = append(path.Poses, convert.MapPoseMsg(n, pose))
		}
		publisher.Publish(path)
	})
}

// relayMap advertises map only once it has one, since a slam_toolbox with its usual names publishes that topic itself.
func relayMap(n *ros.Node) {
	var maps *ros.Publisher[*nav_msgs.OccupancyGrid]
	sense.OnMapTopic(n, "slam_toolbox/map", func(source grid.Occupancy) {
		if maps == nil {
			maps = ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS())
		}
		maps.Publish(convert.GridMsg(n, regrid(source)))
	})
}

// vertices returns the positions of the pose graph's vertices, oldest first. The markers do not have their headings.
func vertices(m *visualization_msgs.MarkerArray) (positions []geom.Point) {
	for _, marker := range m.Markers {
		if marker.Ns == "slam_toolbox" && marker.Action == visualization_msgs.MarkerAdd {
			positions = append(positions, convert.Point(marker.Pose.Position))
		}
	}
	return positions
}
