package ros_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/action_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// serveCount counts to three, a second a step, and fails if asked to resume.
func serveCount(n *ros.Node) {
	var slot ros.Slot
	ros.ServeAction(n, "count", wend_msgs.Explore,
		func(t *ros.Task, goal *wend_msgs.ExploreGoal, feedback func(*wend_msgs.ExploreFeedback)) (*wend_msgs.ExploreResult, error) {
			if goal.Resume {
				return nil, errors.New("refused")
			}
			result, err := &wend_msgs.ExploreResult{}, slot.Take(t)
			for ; err == nil && result.Visits < 3; err = t.Sleep(time.Second) {
				result.Visits++
				feedback(&wend_msgs.ExploreFeedback{MappedM2: float32(result.Visits)})
			}
			return result, err
		})
}

func TestActionEndings(t *testing.T) {
	type rig struct {
		server, client *ros.Node
		task           *ros.Task
	}
	cancelAll := func(r rig) {
		ros.NewClient(r.client, "count/_action/cancel_goal", action_msgs.CancelGoal).Call(&action_msgs.CancelGoalRequest{})
	}
	another := func(r rig) {
		ros.NewActionClient(r.client, "count", wend_msgs.Explore).Send(&wend_msgs.ExploreGoal{}, nil)
	}
	for name, c := range map[string]struct {
		refuse   bool
		midway   func(rig)
		err      error
		feedback int
		visits   uint32
		statuses []int8
	}{
		"succeeds":         {false, func(rig) {}, nil, 3, 3, []int8{2, 4}},
		"aborts":           {true, func(rig) {}, ros.ErrAborted, 0, 0, []int8{2, 6}},
		"task is canceled": {false, func(r rig) { r.task.Cancel() }, ros.ErrCanceled, 2, 2, []int8{2, 3, 5}},
		"all are canceled": {false, cancelAll, ros.ErrCanceled, 2, 2, []int8{2, 3, 5}},
		"is replaced":      {false, another, ros.ErrAborted, 2, 2, []int8{2, 6}},
		"server dies":      {false, func(r rig) { r.server.Close() }, ros.ErrLost, 2, 0, []int8{2, 6}},
	} {
		t.Run(name, func(t *testing.T) {
			graph, server, client := pair(t)
			serveCount(server)
			var statuses []int8
			ros.Subscribe(client, "count/_action/status", ros.DefaultQoS(), func(m *action_msgs.GoalStatusArray) {
				statuses = slices.Compact(append(statuses, m.StatusList[0].Status))
			})
			var result *wend_msgs.ExploreResult
			var err error
			feedback := 0
			task := client.Spawn(func(task *ros.Task) {
				result, err = ros.NewActionClient(client, "count", wend_msgs.Explore).
					Call(task, &wend_msgs.ExploreGoal{Resume: c.refuse}, func(*wend_msgs.ExploreFeedback) { feedback++ })
			})
			graph.Run(1500 * time.Millisecond)
			c.midway(rig{server, client, task})
			graph.Run(time.Minute)
			if !errors.Is(err, c.err) || result.Visits != c.visits || feedback != c.feedback || !slices.Equal(statuses, c.statuses) {
				t.Errorf("got %v, %d visits, %d feedbacks, statuses %v", err, result.Visits, feedback, statuses)
			}
		})
	}
}

func TestCancelCodes(t *testing.T) {
	graph, server, client := pair(t)
	serveCount(server)
	var known action_msgs.GoalInfo
	ros.Subscribe(client, "count/_action/status", ros.LatchedQoS(), func(m *action_msgs.GoalStatusArray) {
		known.GoalID = m.StatusList[0].GoalInfo.GoalID
	})
	ros.NewActionClient(client, "count", wend_msgs.Explore).Send(&wend_msgs.ExploreGoal{}, nil)
	cancel := ros.NewClient(client, "count/_action/cancel_goal", action_msgs.CancelGoal)
	var codes []int8
	for _, info := range []*action_msgs.GoalInfo{&known, &known, {}} {
		graph.Run(time.Second)
		cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: *info}).Then(func(r *action_msgs.CancelGoalResponse, _ error) {
			codes = append(codes, r.ReturnCode)
		})
	}
	graph.Run(time.Minute)
	cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: known}).Then(func(r *action_msgs.CancelGoalResponse, _ error) {
		codes = append(codes, r.ReturnCode)
	})
	// Accepted, already ended, nothing to cancel, and forgotten.
	if graph.Run(0); !slices.Equal(codes, []int8{0, 3, 1, 2}) {
		t.Errorf("got %v", codes)
	}
}
