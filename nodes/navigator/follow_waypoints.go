package navigator

import (
	"fmt"
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/ros"
)

type waypointParams struct {
	StopOnFailure bool `param:"stop_on_failure,live" doc:"follow_waypoints aborts at the first waypoint that it misses; if false, it goes on to the next"`
	PauseDuration int  `param:"waypoint_pause_duration,live" range:"0 86400000" doc:"ms for which follow_waypoints stands at each waypoint"`
}

// waypointFollower serves the action follow_waypoints.
type waypointFollower struct {
	*navigator
	waypointParams
}

func (w *waypointFollower) serve(t *ros.Task, goal *nav2_msgs.FollowWaypointsGoal, feedback func(*nav2_msgs.FollowWaypointsFeedback),
) (*nav2_msgs.FollowWaypointsResult, error) {
	result := &nav2_msgs.FollowWaypointsResult{}
	err := checkWaypoints(goal)
	if err == nil {
		result.MissedWaypoints, err = w.tour(t, goal, func(index int) {
			feedback(&nav2_msgs.FollowWaypointsFeedback{CurrentWaypoint: uint32(index)})
		})
	}
	if err != nil {
		result.ErrorMsg = err.Error()
	}
	if err != nil && !managed.IsWithdrawn(t.Err()) {
		result.ErrorCode = nav2_msgs.FollowWaypointsResultUnknown
	}
	return result, err
}

func checkWaypoints(goal *nav2_msgs.FollowWaypointsGoal) error {
	if len(goal.Poses) == 0 {
		return fmt.Errorf("%w: it has no poses", errInvalidGoal)
	}
	if uint64(goal.GoalIndex) >= uint64(len(goal.Poses)) {
		return fmt.Errorf("%w: goal_index is %d, but the poses are numbered 0 to %d", errInvalidGoal, goal.GoalIndex, len(goal.Poses)-1)
	}
	for i, stamped := range goal.Poses {
		pose := convert.Pose(stamped.Pose)
		if !(pose.Len()+math.Abs(pose.Yaw) < math.Inf(1)) {
			return fmt.Errorf("%w: pose %d is not finite", errInvalidGoal, i)
		}
	}
	return nil
}

// tour visits the poses from goal_index on, and then all of them once more for each of number_of_loops.
func (w *waypointFollower) tour(t *ros.Task, goal *nav2_msgs.FollowWaypointsGoal, report func(index int),
) (missed []nav2_msgs.MissedWaypoint, err error) {
	if err := w.motion.Take(t); err != nil {
		return nil, err
	}
	first := int(goal.GoalIndex)
	for range uint64(goal.NumberOfLoops) + 1 {
		for i := first; i < len(goal.Poses); i++ {
			report(i)
			leg := &nav2_msgs.NavigateToPoseGoal{Pose: goal.Poses[i]}
			result, cause := w.navigateToPose(t, leg, func(*nav2_msgs.NavigateToPoseFeedback) { report(i) })
			if t.Err() != nil {
				return missed, t.Err()
			}
			// Without a least pause, many loops over waypoints that take no time would hold up the node.
			pause := controlPeriod
			if cause == nil {
				pause = max(pause, time.Duration(w.PauseDuration)*time.Millisecond)
			} else {
				missed = append(missed, nav2_msgs.MissedWaypoint{Index: uint32(i), Goal: leg.Pose, ErrorCode: result.ErrorCode})
				cause = fmt.Errorf("missed waypoint %d: %w", i, cause)
				if w.StopOnFailure {
					return missed, cause
				}
				w.node.Log().Warn(cause.Error())
			}
			if err := w.standFor(t, pause, func(time.Duration) { report(i) }); err != nil {
				return missed, err
			}
		}
		first = 0
	}
	return missed, nil
}
