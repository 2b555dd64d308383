package ros

import (
	"slices"

	lifecycle "github.com/wend-robotics/wend/msgs/lifecycle_msgs"
)

// Lifecycle makes a node a managed one, as rclcpp's LifecycleNode is: it has ROS 2's state machine, the five services
// and the topic transition_event. Unlike there, the node starts active, and a transition takes no time and cannot fail.
type Lifecycle struct {
	// OnChange, if not nil, is called during each transition. [Lifecycle.State] then already returns the new state.
	OnChange func()

	node   *Node
	state  lifecycle.State
	events *Publisher[*lifecycle.TransitionEvent]
}

// NewLifecycle creates the services. It also offers get_state and change_state under each alias, for the clients that know
// the node by another name.
func NewLifecycle(n *Node, aliases ...string) *Lifecycle {
	l := &Lifecycle{node: n, state: stateActive, events: Advertise[*lifecycle.TransitionEvent](n, "~/transition_event", DefaultQoS())}
	for _, name := range append([]string{"~"}, aliases...) {
		// An alias may be the very name that a user has given the node.
		if name == "~" || n.expand(name) != n.FullName() {
			Serve(n, name+"/get_state", lifecycle.GetState, l.onGetState)
			Serve(n, name+"/change_state", lifecycle.ChangeState, l.onChangeState)
		}
	}
	Serve(n, "~/get_available_states", lifecycle.GetAvailableStates, l.onGetStates)
	Serve(n, "~/get_available_transitions", lifecycle.GetAvailableTransitions, l.onGetTransitions)
	Serve(n, "~/get_transition_graph", lifecycle.GetAvailableTransitions, l.onGetGraph)
	return l
}

// State returns one of the four primary states.
func (l *Lifecycle) State() lifecycle.State { return l.state }

// Active reports whether the node is to do its work.
func (l *Lifecycle) Active() bool { return l.state == stateActive }

// Trigger makes a transition, and reports whether the state allows it. As in rcl, a label takes precedence over the id.
func (l *Lifecycle) Trigger(wanted lifecycle.Transition) bool {
	available := transitionsFrom(l.state)
	i := slices.IndexFunc(available, func(d lifecycle.TransitionDescription) bool {
		return d.Transition.Label == wanted.Label || wanted.Label == "" && d.Transition.ID == wanted.ID
	})
	if i < 0 {
		return false
	}
	begin := available[i]
	succeed := transitionsFrom(begin.GoalState)[0]
	l.announce(begin)
	l.state = succeed.GoalState
	if l.OnChange != nil {
		l.OnChange()
	}
	l.announce(succeed)
	l.node.Log().Info("the node is " + l.state.Label)
	return true
}

func (l *Lifecycle) announce(d lifecycle.TransitionDescription) {
	l.events.Publish(&lifecycle.TransitionEvent{
		Timestamp: uint64(l.node.ROSTime()), Transition: d.Transition, StartState: d.StartState, GoalState: d.GoalState,
	})
}

func (l *Lifecycle) onGetState(*lifecycle.GetStateRequest) *lifecycle.GetStateResponse {
	return &lifecycle.GetStateResponse{CurrentState: l.state}
}

func (l *Lifecycle) onChangeState(r *lifecycle.ChangeStateRequest) *lifecycle.ChangeStateResponse {
	return &lifecycle.ChangeStateResponse{Success: l.Trigger(r.Transition)}
}

func (l *Lifecycle) onGetStates(*lifecycle.GetAvailableStatesRequest) *lifecycle.GetAvailableStatesResponse {
	return &lifecycle.GetAvailableStatesResponse{AvailableStates: lifecycleStates}
}

func (l *Lifecycle) onGetTransitions(*lifecycle.GetAvailableTransitionsRequest) *lifecycle.GetAvailableTransitionsResponse {
	return &lifecycle.GetAvailableTransitionsResponse{AvailableTransitions: transitionsFrom(l.state)}
}

func (l *Lifecycle) onGetGraph(*lifecycle.GetAvailableTransitionsRequest) *lifecycle.GetAvailableTransitionsResponse {
	return &lifecycle.GetAvailableTransitionsResponse{AvailableTransitions: lifecycleGraph}
}
