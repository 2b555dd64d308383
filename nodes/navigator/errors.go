package navigator

import (
	"errors"
	"fmt"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/follow"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

var (
	errBlocked   = errors.New("the path is blocked")
	errTooNarrow = fmt.Errorf("%w: the lidar shows too little room", errBlocked)
	errStuck     = errors.New("the robot is making no progress")
	errBadPath   = errors.New("the path is empty or leaves the map")

	errAmongMovers = errors.New("people or pets are about")
	errNoControl   = errors.New("the controller has no command")
	errBadPlan     = errors.New("the planner's path is empty, leaves the map or is not a number")

	errUnknownPlanner    = errors.New("there is no planner")
	errUnknownController = errors.New("there is no controller")
	errNoGoals           = errors.New("the goal has no poses")
	errTooManyGoals      = fmt.Errorf("the goal has more than %d poses", maxGoals)

	errStartOutside  = errors.New("the start is outside the map")
	errGoalOutside   = errors.New("the goal is outside the map")
	errGoalWalledOff = fmt.Errorf("%w, and there is %w to it", errGoalOutside, space.ErrNoRoute)
)

var errorCodes = []struct {
	err  error
	code uint16
}{
	{managed.ErrDeactivated, nav2_msgs.ComputePathToPoseResultUnknown},
	{ros.ErrCanceled, nav2_msgs.FollowPathResultNone},
	{errStartOutside, nav2_msgs.ComputePathToPoseResultStartOutsideMap},
	{errGoalOutside, nav2_msgs.ComputePathToPoseResultGoalOutsideMap},
	{space.ErrStartBlocked, nav2_msgs.ComputePathToPoseResultStartOccupied},
	{space.ErrGoalBlocked, nav2_msgs.ComputePathToPoseResultGoalOccupied},
	{space.ErrNoRoute, nav2_msgs.ComputePathToPoseResultNoValidPath},
	{sense.ErrNoPose, nav2_msgs.ComputePathToPoseResultTFError},
	{tf.ErrNotConnected, nav2_msgs.ComputePathToPoseResultTFError},
	{errBadPath, nav2_msgs.FollowPathResultInvalidPath},
	{errUnknownPlanner, nav2_msgs.ComputePathToPoseResultInvalidPlanner},
	{errUnknownController, nav2_msgs.FollowPathResultInvalidController},
	{errNoControl, nav2_msgs.FollowPathResultNoValidControl},
	{errStuck, nav2_msgs.FollowPathResultFailedToMakeProgress},
	{errBlocked, nav2_msgs.FollowPathResultNoValidControl},
	{follow.ErrLost, nav2_msgs.FollowPathResultNoValidControl},
}

// errorCode returns Nav2's code for a failure to plan or to drive.
func errorCode(err error) uint16 {
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	return nav2_msgs.ComputePathToPoseResultUnknown
}

// throughErrorCode is like errorCode for a path through several poses, whose planner has codes of its own.
func throughErrorCode(err error) uint16 {
	code := errorCode(err)
	switch {
	case errors.Is(err, errNoGoals):
		return nav2_msgs.ComputePathThroughPosesResultNoViapointsGiven
	case code >= nav2_msgs.ComputePathToPoseResultUnknown:
		return code - nav2_msgs.ComputePathToPoseResultUnknown + nav2_msgs.ComputePathThroughPosesResultUnknown
	default:
		return code
	}
}

// followErrorCode is like errorCode, but returns only the codes that follow_path defines.
func followErrorCode(err error) uint16 {
	code := errorCode(err)
	switch {
	case code == nav2_msgs.ComputePathToPoseResultTFError:
		return nav2_msgs.FollowPathResultTFError
	case code >= nav2_msgs.ComputePathToPoseResultUnknown:
		return nav2_msgs.FollowPathResultUnknown
	default:
		return code
	}
}
