package delivery

import (
	"time"

	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	// brakingTime is how long after a pause the robot may still roll.
	brakingTime = 2 * time.Second
	// heldPollPeriod is the interval at which a held robot checks where it is.
	heldPollPeriod = 200 * time.Millisecond
)

// servePause offers the services that pause and resume the robot. Both are safe to repeat.
func (d *delivery) servePause() {
	d.control.OnChange = d.publishStatus
	d.control.Yield(d.isBusy, d.delegate)
	ros.Serve(d.node, "~/pause", std_srvs.Trigger, func(*std_srvs.TriggerRequest) *std_srvs.TriggerResponse {
		d.control.Pause()
		return &std_srvs.TriggerResponse{Success: true}
	})
	ros.Serve(d.node, "~/resume", std_srvs.Trigger, func(*std_srvs.TriggerRequest) *std_srvs.TriggerResponse {
		if err := d.control.Resume(); err != nil {
			return &std_srvs.TriggerResponse{Message: err.Error()}
		}
		d.prompts++
		return &std_srvs.TriggerResponse{Success: true}
	})
}

func (d *delivery) isBusy() bool { return d.status.State != wend_msgs.DeliveryStatusIdle }

// delegate returns the action whose server drives the robot in the present state, or "".
func (d *delivery) delegate() string {
	if d.status.State == wend_msgs.DeliveryStatusDocking {
		return "dock_robot"
	}
	return ""
}

// awaitResume waits while the robot is held, and meanwhile follows it in and out of the lifts.
func (d *delivery) awaitResume(t *ros.Task) error {
	for d.control.Paused() {
		if err := t.Sleep(heldPollPeriod); err != nil {
			return err
		}
		if d.control.PausedFor() < brakingTime && d.liftAtRobot() == noLift {
			continue // The robot may yet roll into a lift's door.
		}
		if err := d.followHeldRobot(t); err != nil {
			return err
		}
	}
	return t.Err()
}

// followHeldRobot keeps the session and the stored location true while the node does not drive.
//
// A robot in a lift's door or cabin keeps its session, so that the door stays open and the lift does not carry it off.
// Anywhere else, the lift is given back to the guests.
func (d *delivery) followHeldRobot(t *ros.Task) error {
	if !d.hasPose() {
		return nil // Without a pose there is nothing new to know.
	}
	lift := d.liftAtRobot()
	if lift != d.lifts.requested {
		d.lifts.endSession()
	}
	name := ""
	if lift != noLift {
		name = d.graph.Lifts[lift].Name
	}
	if name != d.queue.Lift {
		return d.saveLocation(name, "")
	}
	if lift == noLift || !d.inCabin(lift) {
		return nil
	}
	floor := d.lifts.openFloor(lift)
	if floor == noFloor || floor == d.floor {
		return nil
	}
	// Somebody has taken the robot along, or a fire alarm has.
	if lift == d.lifts.requested {
		d.lifts.request(lift, d.floorName(floor))
	}
	return d.arrive(t, lift, floor)
}
