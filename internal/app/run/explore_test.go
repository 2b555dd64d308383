package run_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

func TestExploringFailsIfTheNavigatorRefusesEveryFrontier(t *testing.T) {
	t.Parallel()
	r := startWith(t, smallHome, impatient, stack.Config{Without: []string{"navigator"}}, 1)
	type outcome = nav2_msgs.NavigateToPoseResult
	refuse := func(*ros.Task, *nav2_msgs.NavigateToPoseGoal, func(*nav2_msgs.NavigateToPoseFeedback)) (*outcome, error) {
		return &outcome{ErrorMsg: "no room to turn"}, errors.New("refused")
	}
	ros.ServeAction(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose, refuse)
	result := r.Execute(t.Context(), "explore", nil)
	if result.Outcome != "explore_failed" || !strings.Contains(result.Message, "no room to turn") {
		t.Error(result.Summary())
	}
}
