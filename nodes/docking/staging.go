package docking

// This file has the navigator bring the robot to where docking begins.

import (
	"errors"
	"fmt"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// staging returns the staging pose of a dock.
func (p *params) staging(at geom.Pose) geom.Pose {
	return geom.Pose{Point: at.Ahead(-p.Staging), Yaw: at.Yaw}
}

func (d *docking) navigateToStaging(t *ros.Task, at geom.Pose, r *request) error {
	r.report(nav2_msgs.DockRobotFeedbackNavToStagingPose)
	return d.navigateTo(t, d.staging(at))
}

func (d *docking) navigateTo(t *ros.Task, to geom.Pose) error {
	return d.navigateUntil(t, to, func() bool { return false })
}

// navigateUntil drives to a pose by navigate_to_pose, and cancels that goal once stop returns true.
func (d *docking) navigateUntil(t *ros.Task, to geom.Pose, stop func() bool) error {
	if t.Err() != nil {
		return t.Err()
	}
	goal := d.navigate.Send(d.goals.Navigate(convert.MapPoseMsg(d.node, to)), nil)
	result, err := goal.WaitUnless(t, stop)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ros.ErrAborted):
		return fmt.Errorf("%w: %s", errNoStaging, result.ErrorMsg)
	}
	return fmt.Errorf("%w: %w", errNoStaging, err)
}
