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
	trip     = nav2_msgs.NavigateToPoseGoal
	arrival  = nav2_msgs.NavigateToPoseResult
	progress = nav2_msgs.NavigateToPoseFeedback
)

// serveTrips ends a goal as its behaviour tree says: "succeed", "abort", or not by itself.
func serveTrips(n *ros.Node) {
	var slot ros.Slot
	ros.ServeAction(n, "go", nav2_msgs.NavigateToPose, func(t *ros.Task, goal *trip, feedback func(*progress)) (*arrival, error) {
		err := slot.Take(t)
		for step := 0; err == nil && (step < 3 || goal.BehaviorTree == ""); step++ {
			feedback(&progress{})
			err = t.Sleep(30 * time.Millisecond)
		}
		if goal.BehaviorTree == "abort" {
			err = errors.New("refused")
		}
		return &arrival{ErrorCode: 7}, err
	})
}

func TestActionEndings(t *testing.T) {
	type scene struct {
		server *ros.Node
		client *ros.ActionClient[*trip, *arrival, *progress]
		task   *ros.Task
	}
	for name, c := range map[string]struct {
		goal     string
		midway   func(scene)
		err      error
		statuses []int8
	}{
		"succeeds":         {"succeed", func(scene) {}, nil, []int8{2, 4}},
		"aborts":           {"abort", func(scene) {}, ros.ErrAborted, []int8{2, 6}},
		"task is canceled": {"", func(s scene) { s.task.Cancel() }, ros.ErrCanceled, []int8{2, 3, 5}},
		"all are canceled": {"", func(s scene) { s.client.CancelEarlier() }, ros.ErrCanceled, []int8{2, 3, 5}},
		"is replaced":      {"", func(s scene) { s.client.Send(&trip{}, nil) }, ros.ErrAborted, []int8{2, 6}},
		"server closes":    {"", func(s scene) { s.server.Post(s.server.Close) }, ros.ErrLost, nil},
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, func(r rig) {
				server := r.start("server", ros.NodeOptions{}, serveTrips)
				r.play(func(n *ros.Node, t *ros.Task) {
					var statuses []int8
					ros.Subscribe(n, "go/_action/status", ros.DefaultQoS(), func(m *action_msgs.GoalStatusArray) {
						statuses = slices.Compact(append(statuses, m.StatusList[0].Status))
					})
					client := ros.NewActionClient(n, "go", nav2_msgs.NavigateToPose)
					meet(t)
					var result *arrival
					var err error
					feedback := 0
					task := n.Spawn(func(t *ros.Task) {
						result, err = client.Call(t, &trip{BehaviorTree: c.goal}, func(*progress) { feedback++ })
					})
					r.expect(t, "feedback", func() bool { return feedback >= 2 })
					c.midway(scene{server, client, task})
					r.expect(t, "the result", func() bool { return result != nil })
					if lost := errors.Is(c.err, ros.ErrLost); !errors.Is(err, c.err) || errors.Is(err, ros.ErrLost) != lost {
						r.Errorf("got %v", err)
					} else if !lost {
						r.expect(t, "the code and the statuses", func() bool { return result.ErrorCode == 7 && slices.Equal(statuses, c.statuses) })
					}
				})
			})
		})
	}
}

func TestCancelCodes(t *testing.T) {
	conform(t, func(r rig) {
		r.start("server", ros.NodeOptions{}, serveTrips)
		r.play(func(n *ros.Node, t *ros.Task) {
			var known, unknown action_msgs.GoalInfo
			ros.Subscribe(n, "go/_action/status", ros.LatchedQoS(), func(m *action_msgs.GoalStatusArray) { known.GoalID = m.StatusList[0].GoalInfo.GoalID })
			goal := ros.NewActionClient(n, "go", nav2_msgs.NavigateToPose).Send(&trip{}, nil)
			r.expect(t, "a status", func() bool { return known != unknown })
			cancel, codes := ros.NewClient(n, "go/_action/cancel_goal", action_msgs.CancelGoal), []int8{}
			unknown.GoalID.UUID[0] = 1
			for _, info := range []action_msgs.GoalInfo{known, known, {}, unknown} {
				codes = append(codes, ask(r, t, cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: info})).ReturnCode)
				r.expect(t, "the end", goal.Done)
			}
			// Accepted, already ended, nothing to cancel, and unknown.
			if !slices.Equal(codes, []int8{0, 3, 1, 2}) {
				r.Errorf("got %v", codes)
			}
		})
	})
}
