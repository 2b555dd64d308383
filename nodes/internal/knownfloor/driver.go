package knownfloor

import (
	"cmp"
	"errors"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// Driver is a client of the navigator. To its methods, the navigator's giving up is no error.
type Driver struct {
	node     *ros.Node
	Goals    *Goals
	Navigate *ros.ActionClient[*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
	Follow   *ros.ActionClient[*nav2_msgs.FollowPathGoal, *nav2_msgs.FollowPathResult, *nav2_msgs.FollowPathFeedback]
}

// NewDriver makes the clients of the navigator.
func NewDriver(n *ros.Node) Driver {
	return Driver{
		node: n, Goals: NewGoals(n),
		Navigate: NewClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose),
		Follow:   NewClient(n, "follow_path", nav2_msgs.FollowPath),
	}
}

// GoTo drives to a pose.
func (d Driver) GoTo(t *ros.Task, pose geom.Pose) (arrived bool, err error) {
	_, err = d.Navigate.Call(t, d.Goals.Navigate(convert.MapPoseMsg(d.node, pose)), nil)
	return err == nil, unlessAborted(err)
}

// Along drives a path that begins at the robot. It does nothing with another navigator than Wend's, which may not mind the lidar.
func (d Driver) Along(t *ros.Task, path geom.Path) error {
	if !d.Goals.Offered() {
		return nil
	}
	_, err := d.Follow.Call(t, d.Goals.Follow(d.node, path)[0], nil)
	return unlessAborted(err)
}

// BackOut drives back along the part of a way that lies behind the robot.
func (d Driver) BackOut(t *ros.Task, way geom.Path, robot geom.Point) error {
	nearest := slices.MinFunc(way, func(a, b geom.Point) int { return cmp.Compare(a.Dist(robot), b.Dist(robot)) })
	back := slices.Clone(way[:1+slices.Index(way, nearest)])
	slices.Reverse(back)
	return d.Along(t, back)
}

// Start returns the pose from which a path is driven.
func Start(path geom.Path) geom.Pose {
	return geom.Pose{Point: path[0], Yaw: path[min(1, len(path)-1)].Sub(path[0]).Angle()}
}

func unlessAborted(err error) error {
	if errors.Is(err, ros.ErrAborted) {
		return nil
	}
	return err
}
