package delivery

import (
	"errors"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

const (
	// retryPeriod is how long the node waits after a fault before it tries again.
	retryPeriod = 5 * time.Minute
	// maxRetries is how often in a row it does so before it leaves the fault to a person.
	maxRetries = 3
)

// errReplan is not a failure. It means that the current step is no longer the best thing to do.
var errReplan = errors.New("the plan has changed")

func ignoreReplan(err error) error {
	if errors.Is(err, errReplan) {
		return nil
	}
	return err
}

// run is the node's main task. It runs a round whenever there is work. After a fault it tries again a few times, and then pauses.
func (d *delivery) run(t *ros.Task) {
	if !d.openQueue(t) {
		return
	}
	restored := false
	retries := 0
	for t.Err() == nil {
		d.status.Outcome, d.status.Message = "", ""
		d.status.Recharges = 0
		var err error
		if !restored {
			err = d.restoreLocation(t)
			restored = err == nil
		}
		if err == nil && !d.needsRound() && d.queue.InRound == 0 {
			d.setState(wend_msgs.DeliveryStatusIdle)
			d.awaitWork(t)
			continue
		}
		open := len(d.queue.Open)
		if err == nil && d.needsRound() {
			err = d.runRound(t)
		}
		if t.Err() != nil {
			return
		}
		if err == nil {
			retries = 0
			d.publishOutcome(nil)
			d.awaitWork(t)
			continue
		}

		if len(d.queue.Open) < open {
			retries = 0 // The round got further than the last.
		}
		if d.queue.Lift != "" || job.IsLost(err) {
			restored = false
		}
		retries = d.awaitRetry(t, err, retries)
	}
}

// openQueue tries a few times to open the queue, and reports whether it has.
func (d *delivery) openQueue(t *ros.Task) bool {
	for retries := 0; ; retries++ {
		err := d.queue.open()
		if err == nil {
			d.adoptQueue()
			d.logOrdersElsewhere()
			return true
		}
		fault := faults.New(faults.StoreFailed, err.Error())
		if retries == maxRetries {
			d.publishOutcome(fault.WithAdvice("then start Wend again"))
			return false
		}
		d.publishOutcome(fault)
		if t.Sleep(retryPeriod) != nil {
			return false
		}
	}
}

// needsRound reports whether there are orders to deliver, a round to finish, a way home to drive, or a floor to check.
func (d *delivery) needsRound() bool {
	unfinished := d.queue.InRound > 0 && !d.queue.RoundOver
	return len(d.queue.Open) > 0 || unfinished || !d.charging() || d.queue.FloorUnsure
}

// awaitWork waits until an order is open, the robot is resumed away from its dock, or the task is canceled.
func (d *delivery) awaitWork(t *ros.Task) {
	prompts := d.prompts
	for len(d.queue.Open) == 0 {
		if err := t.Sleep(job.StatusPeriod); err != nil {
			return
		}
		if d.control.Paused() {
			_ = d.followHeldRobot(t) // The next round reports a fault that lasts.
		} else if d.prompts != prompts && !d.charging() {
			return
		}
	}
}

// awaitRetry reports a fault, and waits until it is worth trying again. It takes and returns the number of retries in a row.
// Once those are used up, it pauses the robot.
func (d *delivery) awaitRetry(t *ros.Task, cause error, retries int) int {
	if retries == maxRetries {
		d.control.Pause()
		cause = asFault(cause).WithAdvice("the robot has stopped trying until it is resumed")
	}
	d.publishOutcome(cause)

	prompts := d.prompts
	wasCharging, wasShutIn := d.charging(), d.shutIn()
	_ = d.control.Until(t, retryPeriod, func() bool {
		helped := d.charging() && !wasCharging || wasShutIn && !d.shutIn()
		return helped || d.prompts != prompts || d.control.Paused()
	})
	if d.awaitResume(t) != nil {
		_ = d.control.AwaitResume(t, nil) // The next round reports a fault that lasts.
	}
	if d.prompts != prompts {
		return 0
	}
	return retries + 1
}

func asFault(err error) faults.Fault {
	return faults.From(err, faults.New(faults.DeliveryFailed, err.Error()))
}

// publishOutcome makes the node idle, and reports a round that has ended with err.
func (d *delivery) publishOutcome(err error) {
	failures := d.queue.failures()
	switch {
	case err != nil:
		fault := asFault(err)
		faults.LogOutcome(d.node, fault)
		d.status.Outcome, d.status.Message = fault.Name, fault.Message
	case failures != "":
		d.status.Outcome, d.status.Message = wend_msgs.RunMissionResultIncomplete, failures
	default:
		d.status.Outcome, d.status.Message = wend_msgs.RunMissionResultDone, ""
	}
	d.status.State = wend_msgs.DeliveryStatusIdle
	d.publishStatus()
}

// runRound delivers the open orders, and ends on the home dock. It replans before every step.
func (d *delivery) runRound(t *ros.Task) error {
	d.lifts.clearFailures()
	d.doors.clearFailures()
	d.startTally()
	defer func() {
		d.saveTally()
		d.roundStart = nil
		d.plan, d.current = plan{}, step{}
	}()
	for {
		finished, err := d.runStep(t)
		if finished {
			return d.queue.update(func(s *stored) { s.RoundOver = true })
		}
		if ignoreReplan(err) != nil {
			return err
		}
	}
}

// runStep waits while the robot is held, and then does the one thing that comes next. A hold breaks that off, since the robot
// may be anywhere afterwards. It reports whether the round is finished.
func (d *delivery) runStep(t *ros.Task) (finished bool, err error) {
	if err := d.awaitResume(t); err != nil {
		return false, err
	}
	d.current = step{}
	d.lifts.forgiveOldFailures()
	defer d.releaseUnused()
	here, err := d.locate(t)
	if err != nil {
		return false, err
	}
	if lift := d.graph.Lift(d.queue.Lift); lift >= 0 {
		return false, d.getOut(t, lift)
	}
	if d.queue.FloorUnsure {
		return false, d.findFloor(t, here)
	}
	if err := d.replan(t, here); err != nil {
		return false, err
	}
	switch {
	case d.plan.chargeAt != nil:
		return false, d.recharge(t, *d.plan.chargeAt, d.plan.chargeTarget)
	case len(d.plan.stops) > 0:
		return false, d.visit(t, d.plan.stops[0])
	}
	noOrders := func() bool { return len(d.queue.Open) == 0 }
	if err := d.dock(t, d.homeDock(), noOrders); err != nil {
		return false, err
	}
	return noOrders(), nil
}
