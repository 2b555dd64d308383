package docking

import (
	"errors"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/ros"
)

var (
	errNoSuchDock = errors.New("there is no dock")
	errNoStaging  = errors.New("cannot reach the dock")
	errNotFound   = errors.New("no dock where it was last seen")
	errNoControl  = errors.New("cannot drive on or off the dock")
	errBlocked    = errors.New("something stands in the way on or off the dock")
	errKeepOut    = errors.New("lies on the way on and off the dock; move or remove that zone")
	errNoCharge   = errors.New("the dock gives no charge")
	errNoScan     = errors.New("no scans come, so the robot cannot see whether its way is free")
	errNoBase     = errors.New("the base does not offer dock_status and the actions dock and undock; start its driver, or change dock.kind")
)

// errorCode returns Nav2's code for a failure. The codes of dock_robot and undock_robot are the same.
func errorCode(err error) uint16 {
	switch {
	case errors.Is(err, managed.ErrDeactivated):
		return nav2_msgs.DockRobotResultUnknown
	case errors.Is(err, ros.ErrCanceled):
		return nav2_msgs.DockRobotResultNone
	case errors.Is(err, errNoSuchDock):
		return nav2_msgs.DockRobotResultDockNotInDB
	case errors.Is(err, errNoBase), errors.Is(err, errKeepOut):
		return nav2_msgs.DockRobotResultDockNotValid
	case errors.Is(err, errNoStaging):
		return nav2_msgs.DockRobotResultFailedToStage
	case errors.Is(err, errNotFound):
		return nav2_msgs.DockRobotResultFailedToDetectDock
	case errors.Is(err, errNoControl), errors.Is(err, errBlocked):
		return nav2_msgs.DockRobotResultFailedToControl
	case errors.Is(err, errNoCharge):
		return nav2_msgs.DockRobotResultFailedToCharge
	}
	return nav2_msgs.DockRobotResultUnknown
}
