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

func TestExploringIsIncompleteIfTheNavigatorRefusesTheLastFrontiers(t *testing.T) {
	t.Parallel()
	r := startWith(t, twoRooms, "{}", stack.Config{Without: []string{"navigator"}}, 1)
	type outcome = nav2_msgs.NavigateToPoseResult
	goals := 0
	refuse := func(*ros.Task, *nav2_msgs.NavigateToPoseGoal, func(*nav2_msgs.NavigateToPoseFeedback)) (*outcome, error) {
		goals++
		if goals == 1 {
			return &outcome{}, nil
		}
		return &outcome{ErrorMsg: "no room to turn"}, errors.New("refused")
	}
	ros.ServeAction(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose, refuse)
	result := r.Execute(t.Context(), "explore", nil)
	if !strings.Contains(result.Message, "could not drive there: no room to turn") {
		t.Error(result.Summary())
	}
}

func TestNoisyHitsOnItsJambsDoNotCloseADoorToTheCourier(t *testing.T) {
	t.Parallel()
	const home = "size: [5.6, 4.1]\ndock: [2.45, 3.15, 3.1416]\nwalls: [{from: [2.05, 0], to: [2.05, 4.1]}]\n" +
		"doors: [{at: [2.05, 1.15], size: [0.1, 0.75]}]\n"
	r := startWith(t, home, everyNode("sensors: harsh, patience: 0"), stack.Config{Body: "courier"}, 6)
	if result := r.Execute(t.Context(), "explore", nil); !result.Done() || result.Mapped < 0.98 || result.Contacts > 0 {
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

func TestExploringWaitsForWhatIsInADoor(t *testing.T) {
	for name, thing := range map[string]string{
		"a person":       "{name: it, at: [1.85, 1.1], radius: 0.2}",
		"a cat lies low": "{name: it, at: [2.15, 1.1], radius: 0.12, height: 0.07}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const deepStudy = "size: [4.2, 4.2]\ndock: [0.35, 3.6, 3.1416]\nwalls: [{from: [2.15, 0], to: [2.15, 4.2]}]\n" +
				"doors: [{at: [2.15, 1.1], size: [0.1, 0.8]}]\nfurniture: [{at: [2.95, 2.0], size: [1.5, 0.1]}]\n"
			events := "events: [{time: 0, place: " + thing + "}, {time: 200, remove: it}]"
			result := startWith(t, deepStudy+events, "{}", stack.Config{}, 1).Execute(t.Context(), "explore", nil)
			if !result.Done() || result.Mapped < 0.98 || result.SimTime > 450 {
				t.Error(result.Summary())
			}
		})
	}
}

func TestAFlowerpotInACornerIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	const pot = "furniture: [{at: [3.85, 0.35], radius: 0.2}]\n"
	if result := startWith(t, room+pot, "{}", stack.Config{}, 1).Execute(t.Context(), "explore", nil); !result.Done() || result.SimTime > 120 {
		t.Error(result.Summary())
	}
}

func TestExploringPassesADoorThatOnlyTheMapCloses(t *testing.T) {
	t.Parallel()
	// The door leaves 11 cm on each side, but the nodes of the map leave 8.5 cm at most.
	const offGrid = "size: [4.2, 3.2]\ndock: [0.35, 2.7, 3.1416]\nwalls: [{from: [2.15, 0], to: [2.15, 3.2]}]\n" +
		"doors: [{at: [2.15, 0.775], size: [0.1, 0.55]}]\n"
	result := startWith(t, offGrid, everyNode("least_gap: 0.1"), stack.Config{}, 1).Execute(t.Context(), "explore", nil)
	if !result.Done() || !result.Docked || result.Mapped < 0.98 || result.Contacts > 0 {
		t.Error(result.Summary())
	}
}
