package ros_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/lifecycle_msgs"
	"github.com/wend-robotics/wend/ros"
)

func TestALifecycleFollowsRclsStateMachine(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, _ := graph.NewNode("camera", ros.NodeOptions{})
	l := ros.NewLifecycle(n, "eye", "camera")
	var events []string
	ros.Subscribe(n, "camera/transition_event", ros.DefaultQoS(), func(m *lifecycle_msgs.TransitionEvent) {
		events = append(events, fmt.Sprint(m.StartState.ID, m.Transition.ID, m.GoalState.ID))
	})
	change := ros.NewClient(n, "eye/change_state", lifecycle_msgs.ChangeState)
	for _, c := range []struct {
		transition lifecycle_msgs.Transition
		state      string
		events     []string // the ids of the start state, the transition and the goal state
	}{
		{lifecycle_msgs.Transition{}, "active", nil},
		{lifecycle_msgs.Transition{ID: 1}, "active", nil},
		{lifecycle_msgs.Transition{ID: 4, Label: "activate"}, "active", nil},
		{lifecycle_msgs.Transition{ID: 4}, "inactive", []string{"3 4 14", "14 40 2"}},
		{lifecycle_msgs.Transition{ID: 7}, "inactive", nil},
		{lifecycle_msgs.Transition{ID: 3, Label: "cleanup"}, "unconfigured", []string{"2 2 11", "11 20 1"}},
		{lifecycle_msgs.Transition{ID: 1}, "inactive", []string{"1 1 10", "10 10 2"}},
		{lifecycle_msgs.Transition{ID: 3}, "active", []string{"2 3 13", "13 30 3"}},
		{lifecycle_msgs.Transition{Label: "shutdown"}, "finalized", []string{"3 7 12", "12 50 4"}},
		{lifecycle_msgs.Transition{Label: "configure"}, "finalized", nil},
	} {
		events = nil
		succeeded := false
		change.Call(&lifecycle_msgs.ChangeStateRequest{Transition: c.transition}).Then(func(r *lifecycle_msgs.ChangeStateResponse, err error) {
			succeeded = err == nil && r.Success
		})
		graph.Run(time.Second)
		if l.State().Label != c.state || l.Active() != (c.state == "active") || !slices.Equal(events, c.events) || succeeded != (events != nil) {
			t.Errorf("%+v: got %v by %q, success %v; want %s by %q", c.transition, l.State(), events, succeeded, c.state, c.events)
		}
	}
	servers := slices.DeleteFunc(n.Graph(), func(e ros.Endpoint) bool { return e.Name != "/camera/get_state" })
	if len(servers) != 1 {
		t.Errorf("an alias that is the node's own name gives %d servers", len(servers))
	}
}
