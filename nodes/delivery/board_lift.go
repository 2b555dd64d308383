package delivery

// This file takes the robot up to a lift, and into its cabin.

import (
	"cmp"
	"errors"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	// approachTimeout is how long the robot holds a lift while people block the way to its door.
	approachTimeout = 45 * time.Second
	// fullCabinTimeout is how long people get to make room in the cabin.
	fullCabinTimeout = 15 * time.Second
)

// approachLift drives to where a lift is awaited. A robot of a fleet first waits for its turn, and then calls the lift as it drives up.
func (d *delivery) approachLift(t *ros.Task, lift int, waiting geom.Pose, wanted func() bool) error {
	if d.fleet == nil {
		return d.navigate(t, waiting, wanted)
	}
	if err := d.claimLift(t, lift, waiting, wanted); err != nil {
		return err
	}
	if d.silentRobotNear(waiting.Point) {
		return nil // The robot waits where it is.
	}
	err := d.navigate(t, waiting, wanted)
	if err != nil {
		d.lifts.endSession()
	}
	return err
}

// board calls a lift, and drives into its cabin. It returns what was wrong with the lift, or "" if nothing was.
// It ends early if wanted returns false.
func (d *delivery) board(t *ros.Task, lift int, door building.Spot, wanted func() bool) (failure string, err error) {
	d.setState(wend_msgs.DeliveryStatusCallingLift)
	d.lifts.request(lift, d.floorName(d.floor))
	ready := func() bool { return d.lifts.readyAt(lift, door.Floor) }
	interrupted := d.control.Watch()
	err = d.awaitLift(t, lift, d.LiftTimeout, func() bool { return ready() || !wanted() || !d.lifts.inService(lift) || interrupted() })
	switch {
	case err == nil && interrupted():
		return "", errReplan
	case errors.Is(err, ros.ErrTimeout) && !d.lifts.hasRecentState(lift):
		return "has no new state on /lift_states", nil
	case errors.Is(err, ros.ErrTimeout):
		return "does not come", nil
	case err != nil || !ready():
		return d.lifts.outage(lift), err
	}

	if err := d.saveLocation(d.graph.Lifts[lift].Name, ""); err != nil {
		return "", err
	}
	d.setState(wend_msgs.DeliveryStatusBoarding)
	failure, err = d.enterCabin(t, lift, door, func() bool { return ready() && wanted() && d.lifts.requested == lift })
	switch {
	case err != nil:
		return "", err
	case d.lifts.requested != lift:
		return "", errReplan
	case !ready():
		return cmp.Or(d.lifts.outage(lift), "did not wait"), nil
	case !wanted():
		return "", nil
	case failure != "" && d.lookAtDoor(lift) == looksShut:
		// The lift stands open at the floor that the robot believes it is on, so that belief is in doubt.
		return "does not open its door here", d.doubtFloor()
	}
	return failure, nil
}

// enterCabin drives to the front of an open door, and then into the cabin if there is room. It retries once a second
// while mayBoard returns true. It returns "" once the robot is inside, or else what kept the robot out.
func (d *delivery) enterCabin(t *ros.Task, lift int, door building.Spot, mayBoard func() bool) (failure string, err error) {
	const doorBlocked, cabinFull = "has something in front of its door", "is full"
	l := d.graph.Lifts[lift]
	failure = doorBlocked
	deadline := d.control.WorkTime() + approachTimeout
	for mayBoard() && t.Err() == nil && d.control.WorkTime() < deadline {
		interrupted := d.control.Watch()
		atDoor := false
		if d.control.Paused() {
			if err := d.awaitResume(t); err != nil {
				return "", err
			}
			deadline = max(deadline, d.control.WorkTime()+fullCabinTimeout)
			atDoor = d.liftAtRobot() == lift && mayBoard() // It goes on in from where it stands.
		} else {
			atDoor = d.navigateOnce(t, d.graph.Front(door).Pose, mayBoard) == nil && mayBoard()
		}
		if atDoor && failure == doorBlocked {
			failure = cabinFull
			deadline = d.control.WorkTime() + fullCabinTimeout
		}
		if atDoor && d.cabinHasRoom(l, door.Pose) {
			if d.driveIntoCabin(t, l.Cabin(door.Pose), mayBoard) {
				return "", nil
			}
		}
		if !interrupted() {
			_ = t.Sleep(time.Second) // The loop's condition checks for a cancellation.
		}
	}
	return failure, t.Err()
}

// driveIntoCabin reports whether the robot has reached the cabin's middle. One of a fleet leaves the turn for the ride, since others wait.
func (d *delivery) driveIntoCabin(t *ros.Task, cabin geom.Pose, mayBoard func() bool) bool {
	const middle = 0.04 // m
	isInside := false
	err := d.navigateOnce(t, cabin, func() bool {
		robot, err := d.locator.Pose()
		isInside = isInside || d.fleet != nil && err == nil && robot.Dist(cabin.Point) < middle
		return mayBoard() && !isInside
	})
	return err == nil || isInside && t.Err() == nil && !errors.Is(err, errReplan)
}
