package run_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

func TestExploringIsIncompleteIfTheNavigatorRefusesEveryFrontier(t *testing.T) {
	t.Parallel()
	r := startWith(t, smallHome, impatient, stack.Config{Without: []string{"navigator"}}, 1)
	type outcome = nav2_msgs.NavigateToPoseResult
	refuse := func(*ros.Task, *nav2_msgs.NavigateToPoseGoal, func(*nav2_msgs.NavigateToPoseFeedback)) (*outcome, error) {
		return &outcome{ErrorMsg: "no room to turn"}, errors.New("refused")
	}
	ros.ServeAction(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose, refuse)
	result := r.Execute(t.Context(), "explore", nil)
	if result.Outcome != "incomplete" || !strings.Contains(result.Message, "no room to turn") {
		t.Error(result.Summary())
	}
}

func TestExploringSaysThatADoorIsTooNarrowForThePadding(t *testing.T) {
	for door, want := range map[string]string{"0.5": "too narrow for a least_gap of 0.12 m", "0.8": ""} {
		t.Run(door, func(t *testing.T) {
			t.Parallel()
			home := strings.Replace(smallHome, "[0.1, 0.8]", "[0.1, "+door+"]", 1)
			result := startWith(t, home, everyNode("least_gap: 0.12"), stack.Config{}, 1).Execute(t.Context(), "explore", nil)
			if result.Done() != (want == "") || !strings.Contains(result.Message, want) {
				t.Error(result.Summary())
			}
		})
	}
}

func TestAShadowIsNoReasonToCallExploringIncomplete(t *testing.T) {
	t.Parallel()
	const cluttered = `size: [4.2, 2.4]
dock: [0.35, 1.2, 3.1416]
furniture:
  - {at: [3.7, 1.95], size: [0.25, 0.25]}
  - {at: [2.2, 1.1], size: [0.25, 0.25]}
  - {at: [3.8, 0.5], size: [0.8, 1.0]}
`
	result := startWith(t, cluttered, everyNode("least_gap: 0.12"), stack.Config{}, 1).Execute(t.Context(), "explore", nil)
	if !result.Done() {
		t.Error(result.Summary())
	}
}
