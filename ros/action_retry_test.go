package ros_test

import (
	"errors"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros"
)

func TestARejectedGoalIsSentAgainWhileTheClientIsPatient(t *testing.T) {
	const never = time.Hour
	for name, c := range map[string]struct {
		activeAfter, cancelAfter time.Duration
		want                     error
	}{
		"the server becomes active": {5 * time.Second, never, nil},
		"it does so too late":       {20 * time.Second, never, ros.ErrRejected},
		"the goal is canceled":      {5 * time.Second, 2500 * time.Millisecond, ros.ErrCanceled},
	} {
		graph := ros.NewLockstep(1)
		n, _ := graph.NewNode("both", ros.NodeOptions{})
		ran := false
		ros.ServeActionIf(n, "go", nav2_msgs.NavigateToPose, func(*navGoal) bool { return n.Now() > c.activeAfter },
			func(*ros.Task, *navGoal, func(*navFeedback)) (*navResult, error) {
				ran = true
				return &navResult{}, nil
			})
		goal := ros.NewActionClient(n, "go", nav2_msgs.NavigateToPose).RetryRejected(10*time.Second).Send(&navGoal{}, nil)
		n.After(c.cancelAfter, goal.Cancel)
		got := errors.New("no result")
		n.Spawn(func(t *ros.Task) { _, got = goal.Wait(t) })
		graph.Run(time.Minute)
		graph.Close()
		if !errors.Is(got, c.want) || ran != (c.want == nil) {
			t.Errorf("%s: got %v, want %v; whether the goal ran is %v", name, got, c.want, ran)
		}
	}
}
