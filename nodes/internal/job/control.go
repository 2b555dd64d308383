package job

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	pausePollPeriod     = 200 * time.Millisecond
	conditionPollPeriod = 50 * time.Millisecond
	// handLease is how long one report of driving by hand holds, in case its sender dies.
	handLease = 3 * time.Second
)

// ControlParams are the parameters of a [Control].
type ControlParams struct {
	StartStopped bool `param:"start_stopped" doc:"start with the emergency stop on"`
}

// hold is the content of control.json. Driving by hand is stored as the pause that it leaves behind.
type hold struct {
	EmergencyStop bool `json:"emergency_stop"`
	Paused        bool `json:"paused"`
}

// Check implements [state.Content].
func (h hold) Check() error {
	if h.EmergencyStop && !h.Paused {
		return errors.New("an emergency stop without a pause")
	}
	return nil
}

// Control is the one owner of whether a job may move the robot. It listens to emergency_stop and driven_by_hand,
// publishes the result on control, and keeps it across restarts.
//
// An emergency stop and driving by hand both pause the job, and it stays paused after they end.
type Control struct {
	// OnChange, if not nil, is called after each change. The job then cancels any goal that is under way.
	OnChange func()

	node      *ros.Node
	store     *state.Store[hold] // nil without a state folder
	failure   error              // the result of the last save
	publisher *ros.Publisher[*wend_msgs.Control]

	hold        hold
	drivenUntil time.Duration
	published   wend_msgs.Control
	// The base's report of a stop is ignored until staleUntil, since it may predate a release.
	staleUntil time.Duration

	pausedAt, pausedBefore time.Duration // the start of this pause, and the sum of the earlier ones
	pauses                 int           // how many have begun

	inactive error // names a managed node that is not active; see [Control.Yield]
	// pausedIdle is true if only such a node has paused the job, which had nothing to do then.
	pausedIdle bool
}

// NewControl restores the state that is stored in a folder, which may be empty. It takes no lock, because the job's own
// file has one. It fails if the stored state cannot be read, since the robot may have been stopped.
func NewControl(n *ros.Node, p ControlParams, folder string) (*Control, error) {
	c := &Control{node: n, publisher: ros.Advertise[*wend_msgs.Control](n, "control", ros.LatchedQoS())}
	if folder != "" {
		c.store = &state.Store[hold]{Folder: folder, Name: "control", LimitMB: 1}
		stored, err := c.store.Load()
		if err != nil {
			return nil, err
		}
		if stored != nil {
			c.hold = *stored
			c.pausedAt = n.Now()
		}
	}
	if p.StartStopped {
		c.change(hold{EmergencyStop: true, Paused: true})
	}
	c.publish()
	ros.Subscribe(n, "emergency_stop", ros.DefaultQoS(), func(m *std_msgs.Bool) { c.setEmergencyStop(m.Data) })
	ros.Subscribe(n, "driven_by_hand", ros.DefaultQoS(), func(m *std_msgs.Bool) { c.setDriven(m.Data) })
	faults.Listen(n, c.onFault)
	faults.Report(n, c.storeFault)
	n.Every(faults.Period, c.refresh)
	return c, nil
}

// Paused reports whether the job must hold still, for whatever reason.
func (c *Control) Paused() bool { return c.hold.Paused }

// PausedFor returns how long this pause has lasted, or 0. A pause that was stored counts from the node's start.
func (c *Control) PausedFor() time.Duration {
	if !c.Paused() {
		return 0
	}
	return c.node.Now() - c.pausedAt
}

// Pause holds the job until [Control.Resume].
func (c *Control) Pause() {
	c.pausedIdle = false
	c.change(hold{EmergencyStop: c.hold.EmergencyStop, Paused: true})
}

// Resume lets the job go on. It fails, and says what to do, during an emergency stop, while somebody drives by hand,
// and while a managed node is not active.
func (c *Control) Resume() error {
	switch {
	case c.hold.EmergencyStop:
		return errors.New("the emergency stop is on; release it first")
	case c.driven():
		return errors.New("somebody is driving by hand; they must hand the robot back first")
	case c.inactive != nil:
		return c.inactive
	}
	c.pausedIdle = false
	c.change(hold{})
	return nil
}

// AwaitResume waits until the job is not paused or t is canceled. If whilePaused is not nil, it is called five times
// a second during the wait.
func (c *Control) AwaitResume(t *ros.Task, whilePaused func()) error {
	for c.Paused() && t.Err() == nil {
		if whilePaused != nil {
			whilePaused()
		}
		_ = t.Sleep(pausePollPeriod) // A cancellation is returned below.
	}
	return t.Err()
}

// WorkTime is the node's time without the pauses. A time-out that is measured in it does not run while the robot is held.
func (c *Control) WorkTime() time.Duration {
	if c.Paused() {
		return c.pausedAt - c.pausedBefore
	}
	return c.node.Now() - c.pausedBefore
}

// Until is [ros.Task.Until] with a timeout in [Control.WorkTime]. The condition is also checked during a pause.
func (c *Control) Until(t *ros.Task, timeout time.Duration, condition func() bool) error {
	deadline := c.WorkTime() + timeout
	for !condition() {
		if !c.Paused() && c.WorkTime() >= deadline {
			return ros.ErrTimeout
		}
		if err := t.Sleep(conditionPollPeriod); err != nil {
			return err
		}
	}
	return t.Err()
}

// Watch returns a function that reports whether the job has been paused at any time since this call. A goal that a
// pause has cut short may end only after the resume, and must not count as a failure then.
func (c *Control) Watch() (interrupted func() bool) {
	paused, pauses := c.Paused(), c.pauses
	return func() bool { return paused || c.pauses != pauses }
}

// refresh notices a lease that has run out, and stores a state that the disk did not take before.
func (c *Control) refresh() {
	c.publish()
	if c.failure != nil {
		c.failure = c.save()
	}
}

func (c *Control) driven() bool { return c.node.Now() < c.drivenUntil }

func (c *Control) setEmergencyStop(on bool) {
	c.pausedIdle = c.pausedIdle && !on
	if !on {
		c.staleUntil = c.node.Now() + 2*faults.Period
	}
	c.change(hold{EmergencyStop: on, Paused: on || c.hold.Paused})
}

// onFault learns of a stop that the base received while this node was not running.
func (c *Control) onFault(f faults.Fault) {
	if f.Name == faults.EmergencyStop && c.node.Now() >= c.staleUntil {
		c.setEmergencyStop(true)
	}
}

func (c *Control) setDriven(driven bool) {
	c.drivenUntil = 0
	if driven {
		c.drivenUntil = c.node.Now() + handLease
		c.Pause()
	}
	c.publish()
}

// change applies a new state even if it cannot be stored, because a stop must always hold.
func (c *Control) change(next hold) {
	if next == c.hold {
		return
	}
	switch now := c.node.Now(); {
	case next.Paused && !c.hold.Paused:
		c.pausedAt = now
		c.pauses++
	case !next.Paused && c.hold.Paused:
		c.pausedBefore += now - c.pausedAt
	}
	c.hold = next
	c.publish()
	c.failure = c.save()
	if c.OnChange != nil {
		c.OnChange()
	}
}

func (c *Control) save() error {
	if c.store == nil {
		return nil
	}
	if err := os.MkdirAll(c.store.Folder, 0o700); err != nil {
		return err
	}
	return c.store.Save(c.hold)
}

func (c *Control) storeFault() faults.Fault {
	if c.failure == nil {
		return faults.Fault{}
	}
	message := fmt.Sprintf("cannot store %s: %v; a stop or a pause will not outlast a restart", c.store.Path(), c.failure)
	return faults.Fault{Name: wend_msgs.RunMissionResultNotStored, Message: message}
}

// publish sends the state if it has changed.
func (c *Control) publish() {
	m := wend_msgs.Control{State: wend_msgs.ControlWorking, Paused: c.hold.Paused}
	switch {
	case c.hold.EmergencyStop:
		m.State = wend_msgs.ControlStopped
	case c.driven():
		m.State = wend_msgs.ControlDrivenByHand
	case c.hold.Paused:
		m.State = wend_msgs.ControlPaused
	}
	if m != c.published {
		c.published = m
		c.publisher.Publish(&m)
	}
}
