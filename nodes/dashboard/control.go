package dashboard

import (
	"errors"
	"net/http"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

const controlTopic = "control"

// control is what the dashboard has last heard of whether the robot may move. The mission or the delivery node owns
// that state. If neither runs, only the base's emergency stop is left, and the dashboard follows that.
type control struct {
	wend_msgs.Control
	shown           *ros.Future[struct{}] // resolves when the state is next shown
	ignoreBaseUntil time.Duration         // Just after a release, a fault report from the base may be stale.
	stops           *ros.Publisher[*std_msgs.Bool]
}

func (d *Dashboard) watchControl() {
	d.control.shown = new(ros.Future[struct{}])
	d.control.stops = ros.Advertise[*std_msgs.Bool](d.node, "emergency_stop", ros.DefaultQoS())
	ros.Subscribe(d.node, "emergency_stop", ros.DefaultQoS(), func(m *std_msgs.Bool) { d.followBase(m.Data) })
	ros.Subscribe(d.node, controlTopic, ros.LatchedQoS(), func(m *wend_msgs.Control) {
		if !d.isServed(controlTopic) {
			d.refreshGraph()
		}
		if m.Paused && !d.control.Paused {
			d.started.goal = nil
		}
		d.control.Control = *m
		d.showControl()
	})
	d.control.State = wend_msgs.ControlWorking
	if d.StartStopped {
		d.control.State = wend_msgs.ControlStopped
	}
	d.showControl()
}

// Stopped reports whether the emergency stop was on when the node closed.
func (d *Dashboard) Stopped() bool { return d.stopped() }

func (d *Dashboard) stopped() bool { return d.control.State == wend_msgs.ControlStopped }

func (d *Dashboard) driven() bool {
	return d.teleop.active || d.control.State == wend_msgs.ControlDrivenByHand && d.isServed(controlTopic)
}

// checkMayMove returns an error while a person holds the robot.
func (d *Dashboard) checkMayMove() error {
	switch {
	case d.stopped():
		return httpError{http.StatusConflict, "the emergency stop is on; release it first"}
	case d.driven():
		return httpError{http.StatusConflict, "somebody is driving by hand; they must hand the robot back first"}
	}
	return nil
}

// showControl also cancels a viewer's goal if the robot is held, since it would otherwise drive off at the release.
func (d *Dashboard) showControl() {
	if d.stopped() || d.driven() {
		d.cancelGoal()
	}
	d.cache.set("emergency_stop", d.stopped())
	d.cache.set("driven", d.driven())
	d.cache.set("paused", d.control.Paused)
	shown := d.control.shown
	d.control.shown = new(ros.Future[struct{}])
	shown.Resolve(struct{}{}, nil)
}

// followBase takes over the state of the base's emergency stop, unless a node owns the state.
func (d *Dashboard) followBase(stopped bool) {
	if !stopped {
		d.control.ignoreBaseUntil = d.node.Now() + 2*faults.Period
	}
	if d.isServed(controlTopic) {
		return
	}
	d.control.Control = wend_msgs.Control{State: wend_msgs.ControlWorking}
	if stopped {
		d.control.State = wend_msgs.ControlStopped
	}
	d.showControl()
}

func (d *Dashboard) onEmergencyStopFault() {
	if d.node.Now() >= d.control.ignoreBaseUntil {
		d.followBase(true)
	}
}

// repeatEmergencyStop publishes a stop again that no node owns, in case the base has restarted.
func (d *Dashboard) repeatEmergencyStop() {
	if d.stopped() && !d.isServed(controlTopic) {
		d.control.stops.Publish(&std_msgs.Bool{Data: true})
	}
}

type emergencyStopRequest struct {
	On *bool `json:"on"`
}

// setEmergencyStop succeeds only once the state's owner has confirmed the change.
func (d *Dashboard) setEmergencyStop(t *ros.Task, _ *http.Request, body emergencyStopRequest) error {
	if body.On == nil {
		return errors.New("on: is missing; give true or false")
	}
	if d.fleet != nil {
		return d.setFleetStop(t, *body.On)
	}
	d.control.stops.Publish(&std_msgs.Bool{Data: *body.On})
	d.refreshGraph()
	d.followBase(*body.On)
	d.awaitControl(t, func() bool { return d.stopped() == *body.On })
	if d.stopped() != *body.On {
		return errNoAnswer
	}
	return nil
}

// awaitControl gives a condition a few seconds to come true. It looks whenever the state is shown, so also in a frozen simulation.
func (d *Dashboard) awaitControl(t *ros.Task, holds func() bool) {
	const confirmTimeout = 5 * time.Second // wall time
	for began := time.Now(); !holds() && time.Since(began) <= confirmTimeout; {
		if _, err := ros.Await(t, d.control.shown); err != nil {
			return
		}
	}
}
