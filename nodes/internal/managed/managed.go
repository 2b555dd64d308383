// Package managed gives a node what Nav2's clients expect of Nav2's own servers: a lifecycle that its actions obey,
// a lifecycle manager, and lists of plugins.
package managed

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/msgs/lifecycle_msgs"
	"github.com/wend-robotics/wend/ros"
)

// ErrDeactivated ends the goals of a node that ceases to be active. It is a [ros.ErrCanceled].
var ErrDeactivated = fmt.Errorf("%w: the node was deactivated", ros.ErrCanceled)

// IsWithdrawn reports whether a goal has ended by a cancel request or by a later goal. Nav2 has no error code for that.
func IsWithdrawn(err error) bool {
	return errors.Is(err, ros.ErrCanceled) && !errors.Is(err, ErrDeactivated)
}

// statesTopic has the state of each managed node that is not active, by its name. An empty state withdraws that.
// It is latched, which transition_event is not.
const statesTopic = "inactive_nodes"

// Node is the lifecycle of one node.
type Node struct {
	// OnDeactivate, if not nil, is called when the node ceases to be active, and OnCleanup when it becomes unconfigured.
	OnDeactivate, OnCleanup func()

	node      *ros.Node
	lifecycle *ros.Lifecycle
	states    *ros.Publisher[*diagnostic_msgs.KeyValue]
	goals     []*ros.Task
	// refused holds the actions that have logged a refusal since the last transition.
	refused map[string]bool
}

// New makes a node a managed one. The aliases are the names of the servers in Nav2 whose work it does.
func New(n *ros.Node, aliases ...string) *Node {
	m := &Node{
		node: n, lifecycle: ros.NewLifecycle(n, aliases...), refused: map[string]bool{},
		states: ros.Advertise[*diagnostic_msgs.KeyValue](n, statesTopic, ros.LatchedQoS()),
	}
	m.lifecycle.OnChange = m.onChange
	m.publish("")
	n.OnClose(func() { m.publish("") })
	return m
}

// Active reports whether the node is to do its work.
func (m *Node) Active() bool { return m.lifecycle.Active() }

// Err says which state the node is in, unless it is active.
func (m *Node) Err() error {
	if m.Active() {
		return nil
	}
	return fmt.Errorf("the node is %s", m.lifecycle.State().Label)
}

func (m *Node) publish(state string) {
	m.states.Publish(&diagnostic_msgs.KeyValue{Key: path.Base(m.node.FullName()), Value: state})
}

func (m *Node) onChange() {
	clear(m.refused)
	if m.Active() {
		m.publish("")
		return
	}
	// The job hears of this before its goal ends, and so takes that for no failure.
	state := m.lifecycle.State()
	m.publish(state.Label)
	for _, goal := range m.goals {
		goal.CancelCause(ErrDeactivated)
	}
	if m.OnDeactivate != nil {
		m.OnDeactivate()
	}
	if m.OnCleanup != nil && state.ID == lifecycle_msgs.StatePrimaryStateUnconfigured {
		m.OnCleanup()
	}
}

// ServeAction is [ros.ServeAction] for a server that rejects goals unless its node is active, and ends them once it is not.
func ServeAction[G, R, F msgs.Message](m *Node, name string, typ msgs.Action[G, R, F], execute func(*ros.Task, G, func(F)) (R, error)) {
	accept := func(G) bool {
		if !m.Active() && !m.refused[name] {
			m.refused[name] = true
			m.node.Log().Warn(fmt.Sprintf("rejecting the goals of %s: %v", name, m.Err()))
		}
		return m.Active()
	}
	ros.ServeActionIf(m.node, name, typ, accept, func(t *ros.Task, goal G, feedback func(F)) (R, error) {
		// A transition may have come between the goal and the start of its task.
		if !m.Active() {
			t.CancelCause(ErrDeactivated)
		}
		m.goals = append(m.goals, t)
		defer func() { m.goals = slices.DeleteFunc(m.goals, func(other *ros.Task) bool { return other == t }) }()
		return execute(t, goal, feedback)
	})
}

// OnInactive calls changed with the states of the managed nodes that are not active, by their names, whenever one reports.
func OnInactive(n *ros.Node, changed func(states map[string]string)) {
	states := map[string]string{}
	// Several nodes publish, and may all do so at once.
	qos := ros.QoS{TransientLocal: true, Depth: ros.DefaultQoS().Depth}
	ros.Subscribe(n, statesTopic, qos, func(m *diagnostic_msgs.KeyValue) {
		states[m.Key] = m.Value
		if m.Value == "" {
			delete(states, m.Key)
		}
		changed(states)
	})
}
