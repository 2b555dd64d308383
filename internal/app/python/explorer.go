package python

import (
	"cmp"
	"errors"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/nodekit"
	"github.com/wend-robotics/wend/ros"
)

// mapLag is how long the map takes to show what the robot sees.
const mapLag = 600 * time.Millisecond

// explorer serves the action explore, by driving to each goal that Python chooses.
type explorer struct {
	*method
	node      *ros.Node
	robot     *nodekit.Robot
	navigator *ros.ActionClient[*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
}

func startExplorer(n *ros.Node, m *method) (err error) {
	e := &explorer{method: m, node: n, navigator: ros.NewActionClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose)}
	e.robot, err = nodekit.NewRobot(n)
	ros.ServeAction(n, "explore", wend_msgs.Explore, e.explore)
	return cmp.Or(err, m.listenToScans(n))
}

func (e *explorer) explore(
	t *ros.Task, _ *wend_msgs.ExploreGoal, feedback func(*wend_msgs.ExploreFeedback),
) (*wend_msgs.ExploreResult, error) {
	result := &wend_msgs.ExploreResult{}
	reached := true
	for {
		goal, err := e.nextGoal(t, reached, feedback)
		if err != nil || goal == nil {
			return result, err
		}
		_, err = e.navigator.Call(t, &nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(e.node, *goal)}, nil)
		if err != nil && !errors.Is(err, ros.ErrAborted) {
			return result, err
		}
		reached = err == nil
		result.Visits++
	}
}

// nextGoal returns nil once the floor is explored.
func (e *explorer) nextGoal(t *ros.Task, reached bool, feedback func(*wend_msgs.ExploreFeedback)) (*geom.Pose, error) {
	if err := t.Sleep(mapLag); err != nil {
		return nil, err
	}
	floor, err := e.robot.AwaitMap(t)
	if err != nil {
		return nil, err
	}
	pose, err := e.robot.AwaitPose(t)
	if err != nil {
		return nil, err
	}
	feedback(&wend_msgs.ExploreFeedback{MappedM2: float32(floor.Area(floor.Count(grid.Free)))})
	var goal *[3]float64
	view := map[string]any{"map": gridOf(floor), "pose": poseOf(pose), "scan": e.latestScan(), "reached": reached}
	err = e.call("next_goal", view, &goal, nil)
	if err != nil || goal == nil {
		return nil, err
	}
	return new(geom.NewPose(goal[0], goal[1], goal[2])), nil
}
