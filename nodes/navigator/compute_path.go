package navigator

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/ros"
)

// maxGoals is the most poses that one path may lead through.
const maxGoals = 1000

func (v *navigator) computePathToPose(t *ros.Task, goal *nav2_msgs.ComputePathToPoseGoal,
	_ func(*nav2_msgs.ComputePathToPoseFeedback),
) (*nav2_msgs.ComputePathToPoseResult, error) {
	began := v.node.Now()
	path, err := v.computePath(t, &nav2_msgs.ComputePathThroughPosesGoal{
		Goals: []geometry_msgs.PoseStamped{goal.Goal}, Start: goal.Start, UseStart: goal.UseStart, PlannerID: goal.PlannerID,
	})
	if err != nil {
		return &nav2_msgs.ComputePathToPoseResult{ErrorCode: errorCode(err), ErrorMsg: err.Error()}, err
	}
	return &nav2_msgs.ComputePathToPoseResult{Path: *path, PlanningTime: convert.DurationMsg(v.node.Now() - began)}, nil
}

func (v *navigator) computePathThroughPoses(t *ros.Task, goal *nav2_msgs.ComputePathThroughPosesGoal,
	_ func(*nav2_msgs.ComputePathThroughPosesFeedback),
) (*nav2_msgs.ComputePathThroughPosesResult, error) {
	began := v.node.Now()
	path, err := v.computePath(t, goal)
	if err != nil {
		return &nav2_msgs.ComputePathThroughPosesResult{ErrorCode: throughErrorCode(err), ErrorMsg: err.Error()}, err
	}
	return &nav2_msgs.ComputePathThroughPosesResult{Path: *path, PlanningTime: convert.DurationMsg(v.node.Now() - began)}, nil
}

func (v *navigator) computePath(t *ros.Task, goal *nav2_msgs.ComputePathThroughPosesGoal) (*nav_msgs.Path, error) {
	r, err := v.newRoute(goal.Goals, goal.PlannerID, goal.PlannerID == knownfloor.ID)
	if err != nil {
		return nil, err
	}
	var from geom.Pose
	if goal.UseStart {
		from, err = v.locator.OnMap(goal.Start.Header.FrameID, goal.Start.Pose)
	} else {
		from, err = v.locator.Await(t)
	}
	if err != nil {
		return nil, err
	}
	path, err := v.plan(t, r, from, nil)
	if err != nil {
		return nil, err
	}
	// Nav2's controllers expect poses about a cell apart.
	step := min(v.obstacles.floor.Resolution, pathStep)
	if r.tracked {
		return v.pathMsg(path.Densify(step, pathTurn)), nil
	}
	m := convert.PathMsg(v.node, path.Points().Densify(step))
	m.Poses[len(m.Poses)-1].Pose.Orientation = convert.PoseMsg(r.goals[len(r.goals)-1]).Orientation
	return m, nil
}

// newRoute checks the poses and the planner of a goal.
func (v *navigator) newRoute(poses []geometry_msgs.PoseStamped, plannerID string, knownFloorOnly bool) (r route, err error) {
	switch {
	case len(poses) == 0:
		return r, errNoGoals
	case len(poses) > maxGoals:
		return r, errTooManyGoals
	}
	for _, m := range poses {
		goal, err := v.locator.OnMap(m.Header.FrameID, m.Pose)
		if err != nil {
			return r, err
		}
		if !isFinite(goal.X, goal.Y, goal.Yaw) {
			return r, errGoalOutside
		}
		r.goals = append(r.goals, goal)
	}
	r.allowUnknown = v.AllowUnknown && !knownFloorOnly
	r.planner, err = v.planners.get(v.plannerID(plannerID))
	r.tracked = r.planner != motion.Planner(v.planner.grid)
	return r, err
}

func (v *navigator) pathMsg(path motion.Path) *nav_msgs.Path {
	m := &nav_msgs.Path{Header: convert.Header(v.node, convert.MapFrame)}
	for _, pose := range path {
		m.Poses = append(m.Poses, convert.MapPoseMsg(v.node, pose))
	}
	return m
}
