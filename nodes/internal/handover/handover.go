// Package handover lets a goal from outside, such as one of a script or of RViz, take the wheels from the job.
//
// ROS 2 does not tell a server who has sent a goal, so the nodes that work for the job sign the ids of theirs.
// A server reports each goal that is not signed, and the job pauses.
package handover

import (
	"bytes"
	"errors"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	signature = "wend"
	// goalsTopic has a message for each goal from outside, and signersTopic the actions whose servers sign their goals.
	goalsTopic   = "outside_goal"
	signersTopic = "signing_actions"
	// pauseTime is how long the job may take to pause, and to cancel the goals that it has sent until then.
	pauseTime = time.Second
)

// Sign marks all goals that a node sends as the job's.
func Sign(n *ros.Node) { n.PrefixGoalIDs(signature) }

// SignAs is [Sign] for the server of an action that the job leaves the driving to. It says so to the job, which
// otherwise must take any goal during that action for the server's own.
func SignAs(n *ros.Node, action string) {
	Sign(n)
	ros.Advertise[*std_msgs.String](n, signersTopic, ros.LatchedQoS()).Publish(&std_msgs.String{Data: action})
}

// IsOutside reports whether a task serves a goal that is not signed.
func IsOutside(t *ros.Task) bool {
	id := t.GoalID()
	return !bytes.HasPrefix(id[:], []byte(signature))
}

// OnOutsideGoal calls pause for each goal from outside. Delegate returns the action that the job has left the driving to, or "".
func OnOutsideGoal(n *ros.Node, delegate func() string, pause func()) {
	signs := map[string]bool{"": true}
	several := ros.QoS{TransientLocal: true, Depth: ros.DefaultQoS().Depth}
	ros.Subscribe(n, signersTopic, several, func(m *std_msgs.String) { signs[m.Data] = true })
	ros.Subscribe(n, goalsTopic, ros.DefaultQoS(), func(*std_msgs.Empty) {
		if signs[delegate()] {
			pause()
		}
	})
}

// Slot is a [ros.Slot] for the goals that move the robot.
type Slot struct {
	node    *ros.Node
	reports *ros.Publisher[*std_msgs.Empty]
	slot    ros.Slot
	// These are the last tasks of each kind that have come for the slot, or nil.
	job, outside *ros.Task
	// handovers counts the goals from outside for which the job may not have paused yet.
	handovers int
}

// NewSlot returns an empty slot.
func NewSlot(n *ros.Node) *Slot {
	return &Slot{node: n, reports: ros.Advertise[*std_msgs.Empty](n, goalsTopic, ros.DefaultQoS())}
}

// Take preempts the last goal. Around a goal from outside, it first gives the job the time to withdraw its own.
// The job then counts none of them as failed, and none that was already on its way preempts the newcomer.
func (s *Slot) Take(t *ros.Task) error {
	var err error
	switch {
	case !IsOutside(t):
		for s.handovers > 0 && t.Err() == nil {
			err = t.Until(pauseTime, func() bool { return s.handovers == 0 })
		}
		s.job = t
	case t != s.outside:
		err = s.handOver(t)
	}
	if errors.Is(err, ros.ErrCanceled) {
		return err
	}
	return s.slot.Take(t)
}

func (s *Slot) handOver(t *ros.Task) error {
	if s.outside != nil {
		s.outside.Cancel() // It may still be waiting, and must not come last.
	}
	s.outside = t
	s.reports.Publish(&std_msgs.Empty{})
	s.handovers++
	s.node.Spawn(func(watch *ros.Task) {
		_ = watch.Expect(pauseTime, t.Done) // Either outcome ends the handover.
		s.handovers--
	})
	last := s.job
	return t.Expect(pauseTime, func() bool { return last == nil || last.Done() })
}
