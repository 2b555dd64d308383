package delivery

// This file takes the robot out of a lift.

import (
	"cmp"
	"math"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

// getOut takes the robot out of a lift in which a hold or a restart has left it.
func (d *delivery) getOut(t *ros.Task, lift int) error {
	if d.inCabin(lift) && d.lifts.openFloor(lift) != d.floor {
		return d.ride(t, lift, d.floor)
	}
	d.lifts.request(lift, d.floorName(d.floor))
	return d.leaveLift(t, lift)
}

// leaveLift takes the robot clear of a lift, from its cabin or its doorway, and ends the session. While the way out is
// blocked, the robot waits in the cabin, so that it does not block the door. A hold gives errReplan, and keeps the session.
func (d *delivery) leaveLift(t *ros.Task, lift int) error {
	l := d.graph.Lifts[lift]
	door := d.liftDoor(lift)
	isClear := func() bool { return d.outsideLift(lift) }
	// While the pose is unknown, inCabin repeats its last answer.
	wasInCabin := false
	inCabin := func() bool {
		robot, err := d.locator.Pose()
		if err == nil {
			wasInCabin = d.cabinContains(lift, robot.Point)
		}
		return wasInCabin
	}
	mayDriveOut := func() bool { return d.lifts.openFloor(lift) == d.floor || !inCabin() }

	d.setState(wend_msgs.DeliveryStatusLeavingLift)
	// Attempts alternate between two goals, in case one of them is occupied.
	exits := []geom.Pose{d.graph.Front(door).Compose(geom.Pose{Yaw: math.Pi}), d.graph.Waiting(door).Pose}
	deadline := d.node.Now() + ros.Seconds(d.LiftTimeout)
	interrupted := d.control.Watch()
	for attempt := 0; d.queue.Lift != "" && !isClear(); attempt++ {
		if interrupted() {
			return errReplan
		}
		inside := inCabin()
		openFloor := d.lifts.openFloor(lift)
		if inside && openFloor != noFloor && openFloor != d.floor {
			// The lift has left with the robot in it, as it does in a fire.
			err := d.ride(t, lift, d.floor)
			return cmp.Or(err, errReplan)
		}
		if d.node.Now() > deadline {
			return d.giveUpLeaving(l, inside)
		}
		if mayDriveOut() {
			err := d.navigateOnce(t, exits[attempt%len(exits)], func() bool { return mayDriveOut() && !isClear() })
			stuckInDoorway := err != nil && !interrupted() && !isClear() && !inCabin()
			if stuckInDoorway {
				// The next attempt follows whether or not the robot gets back in.
				_ = d.navigateOnce(t, l.Cabin(door.Pose), func() bool { return d.lifts.readyAt(lift, d.floor) })
			}
		}
		if isClear() {
			break
		}
		if err := t.Sleep(time.Second); err != nil {
			return err
		}
	}
	d.lifts.endSession()
	d.setState(wend_msgs.DeliveryStatusDriving)
	return d.saveLocation("", "")
}

// giveUpLeaving ends the session, and returns the fault trapped. A robot in the cabin is stored as riding to the
// current floor, because the lift may now take it away.
func (d *delivery) giveUpLeaving(l building.Lift, inCabin bool) error {
	rideTo := ""
	if inCabin {
		rideTo = d.floorName(d.floor)
	}
	d.lifts.endSession()
	if err := d.saveLocation(l.Name, rideTo); err != nil {
		return err
	}
	return faults.New(wend_msgs.RunMissionResultTrapped, "the way out of lift "+l.Name+" is blocked; clear it")
}
