package belief

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// Manage makes the node a managed one, which Nav2's clients know as amcl and by one more name.
// Unless it is active, the robot has no pose on the map.
func (b *Belief) Manage(alias string) *managed.Node {
	b.lifecycle = managed.New(b.node, "amcl", alias)
	b.lifecycle.OnDeactivate = b.Reset
	b.lifecycle.ServeManager("lifecycle_manager_localization")
	return b.lifecycle
}

// Pose returns the robot's pose at a scan, or false unless it is localized.
func (b *Belief) Pose(scan sense.Scan) (geom.Pose, bool) {
	return b.predict(scan), b.status == localized
}

// PublishPose publishes the robot's pose at a scan on amcl_pose, with the covariance of x, y and yaw.
func (b *Belief) PublishPose(robot geom.Pose, scan sense.Scan, covariance [3][3]float64) {
	m := &geometry_msgs.PoseWithCovarianceStamped{}
	m.Header.Stamp = ros.Stamp(scan.Stamp)
	m.Header.FrameID = convert.MapFrame
	m.Pose.Pose = convert.PoseMsg(robot)
	axes := [3]int{0, 1, 5} // the indices of x, y and yaw in the 6 by 6 covariance of ROS
	for i, row := range covariance {
		for j, value := range row {
			m.Pose.Covariance[6*axes[i]+axes[j]] = value
		}
	}
	b.poses.Publish(m)
}
