package run_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// On its defaults, Nav2's controller refuses a stroke along a wall at once, and takes a short one as already driven.
func TestAControllerThatDrivesNoStrokeEndsTheJob(t *testing.T) {
	t.Parallel()
	for name, outcome := range map[string]error{"fails": errors.New("collision ahead"), "claims success": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options, err := ros.ParseArgs([]string{"-r", "coverage:follow_path:=other_controller"})
			if err != nil {
				t.Fatal(err)
			}
			r := startWith(t, room, "{}", stack.Config{Options: options}, 1)
			ctx, giveUp := context.WithCancel(t.Context())
			defer giveUp()
			const tooMany = 200
			goals := 0
			ros.ServeAction(r.Operator, "other_controller", nav2_msgs.FollowPath,
				func(task *ros.Task, _ *nav2_msgs.FollowPathGoal, _ func(*nav2_msgs.FollowPathFeedback)) (*nav2_msgs.FollowPathResult, error) {
					goals++
					if goals == tooMany {
						giveUp()
					}
					return &nav2_msgs.FollowPathResult{}, errors.Join(task.Sleep(300*time.Millisecond), outcome)
				})
			result := r.Execute(ctx, "clean", nil)
			expect(t, result, "incomplete", true, 0)
		})
	}
}
