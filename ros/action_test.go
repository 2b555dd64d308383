package ros_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/action_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros"
)

type (
	navGoal     = nav2_msgs.NavigateToPoseGoal
	navResult   = nav2_msgs.NavigateToPoseResult
	navFeedback = nav2_msgs.NavigateToPoseFeedback
)

// serveNavigation ends a goal as its BehaviorTree field says: "succeed", "abort", or never if it is empty.
func serveNavigation(n *ros.Node) {
	var slot ros.Slot
	ros.ServeAction(n, "go", nav2_msgs.NavigateToPose, func(t *ros.Task, goal *navGoal, feedback func(*navFeedback)) (*navResult, error) {
		err := slot.Take(t)
		for step := 0; err == nil && (step < 3 || goal.BehaviorTree == ""); step++ {
			feedback(&navFeedback{})
			err = t.Sleep(30 * time.Millisecond)
		}
		if goal.BehaviorTree == "abort" {
			err = errors.New("refused")
		}
		return &navResult{ErrorCode: 7}, err
	})
}

func TestActionEndings(t *testing.T) {
	type fixture struct {
		server *ros.Node
		client *ros.ActionClient[*navGoal, *navResult, *navFeedback]
		task   *ros.Task
	}
	for name, c := range map[string]struct {
		goal     string
		midway   func(fixture)
		err      error
		statuses []int8
	}{
		"succeeds":         {"succeed", func(fixture) {}, nil, []int8{2, 4}},
		"aborts":           {"abort", func(fixture) {}, ros.ErrAborted, []int8{2, 6}},
		"task is canceled": {"", func(s fixture) { s.task.Cancel() }, ros.ErrCanceled, []int8{2, 3, 5}},
		"all are canceled": {"", func(s fixture) { s.client.CancelEarlier() }, ros.ErrCanceled, []int8{2, 3, 5}},
		"is replaced":      {"", func(s fixture) { s.client.Send(&navGoal{}, nil) }, ros.ErrAborted, []int8{2, 6}},
		"server closes":    {"", func(s fixture) { s.server.Post(s.server.Close) }, ros.ErrLost, nil},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryTransport(t, func(h harness) {
				server := h.start("server", ros.NodeOptions{}, serveNavigation)
				h.runScript(func(n *ros.Node, t *ros.Task) {
					var statuses []int8
					ros.Subscribe(n, "go/_action/status", ros.DefaultQoS(), func(m *action_msgs.GoalStatusArray) {
						statuses = slices.Compact(append(statuses, m.StatusList[0].Status))
					})
					client := ros.NewActionClient(n, "go", nav2_msgs.NavigateToPose)
					waitForDiscovery(t)
					var result *navResult
					var err error
					feedback := 0
					task := n.Spawn(func(t *ros.Task) {
						result, err = client.Call(t, &navGoal{BehaviorTree: c.goal}, func(*navFeedback) { feedback++ })
					})
					h.expect(t, "feedback", func() bool { return feedback >= 2 })
					c.midway(fixture{server, client, task})
					h.expect(t, "the result", func() bool { return result != nil })
					lost := errors.Is(c.err, ros.ErrLost)
					if !errors.Is(err, c.err) || errors.Is(err, ros.ErrLost) != lost {
						h.Errorf("got %v", err)
					} else if !lost {
						h.expect(t, "the code and the statuses", func() bool {
							return result.ErrorCode == 7 && slices.Equal(statuses, c.statuses)
						})
					}
				})
			})
		})
	}
}

func TestCancelCodes(t *testing.T) {
	onEveryTransport(t, func(h harness) {
		h.start("server", ros.NodeOptions{}, serveNavigation)
		h.runScript(func(n *ros.Node, t *ros.Task) {
			var known, unknown action_msgs.GoalInfo
			ros.Subscribe(n, "go/_action/status", ros.LatchedQoS(), func(m *action_msgs.GoalStatusArray) {
				known.GoalID = m.StatusList[0].GoalInfo.GoalID
			})
			goal := ros.NewActionClient(n, "go", nav2_msgs.NavigateToPose).Send(&navGoal{}, nil)
			h.expect(t, "a status", func() bool { return known != unknown })
			cancel := ros.NewClient(n, "go/_action/cancel_goal", action_msgs.CancelGoal)
			var codes []int8
			unknown.GoalID.UUID[0] = 1
			for _, info := range []action_msgs.GoalInfo{known, known, {}, unknown} {
				codes = append(codes, mustAwait(h, t, cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: info})).ReturnCode)
				h.expect(t, "the end", goal.Done)
			}
			// The codes mean accepted, already ended, nothing to cancel, and unknown goal.
			if !slices.Equal(codes, []int8{0, 3, 1, 2}) {
				h.Errorf("got %v", codes)
			}
		})
	})
}

func TestASecondServerOfAnActionCannotStart(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	serve := func(n *ros.Node) error {
		ros.ServeAction(n, "wait", nav2_msgs.Wait, nil)
		return nil
	}
	first, _ := graph.Start("first", ros.NodeOptions{}, serve)
	_, err := graph.Start("second", ros.NodeOptions{}, serve)
	if err == nil || err.Error() != "/first and /second both serve the action /wait; leave one of them out" {
		t.Errorf("got %v", err)
	}
	first.Close()
	if _, err := graph.Start("second", ros.NodeOptions{}, serve); err != nil {
		t.Errorf("once the first has gone: %v", err)
	}
}
