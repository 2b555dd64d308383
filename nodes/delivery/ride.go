package delivery

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

const (
	// liftRetryDelay is the wait after a failure, so that a lift that is full or out of service has time to recover.
	liftRetryDelay = 15 * time.Second
	// Without the session or away from its destination, the robot gets out only through a door that stays open: for
	// stopoverTime, or for outageStopTime if the lift is out of service, as in a fire.
	stopoverTime   = 15 * time.Second
	outageStopTime = 2 * time.Second
	// A robot that has boarded by itself is within these metres and radians of the cabin's middle.
	cabinTolerance    = 0.3
	cabinYawTolerance = 0.3
)

// takeLift drives to a lift, boards it, rides to a floor and gets out. If the lift fails or wanted returns false, it
// returns errReplan, with the robot out of the lift and the session ended. A hold gives errReplan wherever the robot is.
func (d *delivery) takeLift(t *ros.Task, lift, floor int, wanted func() bool) error {
	if reason := d.lifts.unlisted(lift, d.floorName(d.floor), d.floorName(floor)); reason != "" {
		d.lifts.exclude(lift, reason)
		return errReplan
	}
	door := d.liftDoor(lift)
	waitingPose := d.graph.Waiting(door).Pose
	defer d.releaseLifts()
	err := d.approachLift(t, lift, waitingPose, wanted)
	if blocked, ok := errors.AsType[blockedError](err); ok {
		// The path has already been retried for blocked_timeout.
		d.lifts.exclude(lift, "cannot be reached: "+blocked.Error())
		return errReplan
	}
	if err != nil {
		return err
	}

	failure, boardErr := d.board(t, lift, door, wanted)
	if boardErr == nil && failure == "" && wanted() {
		return d.ride(t, lift, floor)
	}
	if t.Err() != nil {
		return t.Err() // The session stays open, so that the node can resume it after a restart.
	}
	if d.lifts.requested != lift {
		return cmp.Or(boardErr, errReplan) // The lift was given back during a hold.
	}
	if failure != "" {
		d.lifts.recordFailure(lift, failure)
	}
	mayRetry := failure != "" && !d.lifts.excluded(lift)
	leaveErr := d.leaveLift(t, lift)
	if err := cmp.Or(leaveErr, boardErr); err != nil {
		return err
	}
	if mayRetry && !d.queue.FloorUnsure {
		// Right at the door the robot is in people's way, and once the door has shut, the lidar sees little that is on
		// the map. Errors are ignored: the next attempt drives here too, and its first wait returns a cancellation.
		_ = d.navigateOnce(t, waitingPose, wanted)
		_ = t.Until(liftRetryDelay, func() bool { return !wanted() || d.control.Paused() })
	}
	return errReplan
}

// awaitLift waits for a condition. The timeout, in seconds, starts again whenever the lift reaches a floor for the first
// time in this wait, so a slow lift gets the time that it needs. It does not run while the robot is held.
func (d *delivery) awaitLift(t *ros.Task, lift int, timeout float64, condition func() bool) error {
	reached := map[int]bool{noFloor: true}
	for {
		reached[d.lifts.currentFloor(lift)] = true
		done := false
		err := d.control.Until(t, ros.Seconds(max(timeout, 2*d.Estimate.Storey)), func() bool {
			done = condition()
			return done || !reached[d.lifts.currentFloor(lift)]
		})
		if done || err != nil {
			return err
		}
	}
}

// faceDoor turns a robot of a fleet round while the lift's door shuts. If that fails, the robot turns as it leaves.
func (d *delivery) faceDoor(t *ros.Task, lift, destination int) {
	robot, err := d.locator.Pose()
	if d.fleet == nil || err != nil || d.floor == destination {
		return
	}
	cabin := d.graph.Lifts[lift].Cabin(d.liftDoor(lift).Pose)
	if robot.Dist(cabin.Point) < cabinTolerance {
		_ = d.navigateOnce(t, cabin, func() bool { return slices.Contains([]int{noFloor, d.floor}, d.lifts.openFloor(lift)) })
	}
}

// ride takes a robot that is in the cabin to a floor, and out of the lift. A negative floor means the current one.
// If the robot has to get out elsewhere, ride returns errReplan. Neither a canceled order nor a hold stops the lift.
func (d *delivery) ride(t *ros.Task, lift, destination int) error {
	l := d.graph.Lifts[lift]
	if destination < 0 {
		destination = d.floor
	}
	if err := d.saveLocation(l.Name, d.floorName(destination)); err != nil {
		leaveErr := d.leaveLift(t, lift)
		return cmp.Or(leaveErr, err)
	}
	d.setState(wend_msgs.DeliveryStatusRiding)
	d.lifts.request(lift, d.floorName(destination))
	interrupted := d.control.Watch()
	d.faceDoor(t, lift, destination)
	floor, err := d.awaitExitFloor(t, lift, destination)
	if errors.Is(err, ros.ErrTimeout) {
		d.lifts.endSession()
		return faults.New(wend_msgs.RunMissionResultTrapped, "lift "+l.Name+" does not let the robot out; have its door opened")
	}
	if err != nil {
		return err
	}
	if floor == destination && d.lifts.inService(lift) {
		d.lifts.recordSuccess(lift)
	} else if !interrupted() {
		d.lifts.recordFailure(lift, cmp.Or(d.lifts.outage(lift), "stopped at floor "+d.floorName(floor)))
	}

	d.lifts.request(lift, d.floorName(floor))
	d.setState(wend_msgs.DeliveryStatusLeavingLift)
	if err := d.arrive(t, lift, floor); err != nil {
		if t.Err() != nil {
			return err
		}
		// The robot is still in the cabin, so the next attempt must resume the ride.
		saveErr := d.saveLocation(l.Name, d.floorName(destination))
		d.lifts.endSession()
		return errors.Join(err, saveErr)
	}
	if err := d.leaveLift(t, lift); err != nil {
		return err
	}
	if floor != destination {
		return errReplan
	}
	return nil
}

// arrive switches to the floor to which a lift has brought the robot. A floor that is in doubt stays so, because the robot
// may only believe that it is in this lift.
func (d *delivery) arrive(t *ros.Task, lift, floor int) error {
	l := d.graph.Lifts[lift]
	door, _ := l.Door(floor)
	pose := l.Cabin(door)
	// The robot stands in the middle of the cabin, unless somebody has driven it.
	actual, err := d.samePlaceOn(floor, lift)
	offset := pose.To(actual)
	if err == nil && (offset.Len() > cabinTolerance || math.Abs(offset.Yaw) > cabinYawTolerance) {
		pose = actual
	}
	err = d.switchFloor(t, floor, l.Name, &pose)
	// A shut cabin looks alike from both ends. So a robot that is driven in it may be found at the wrong one, until the door opens.
	isFoundElsewhere := job.IsLost(err) && d.control.Paused() && d.hasPose()
	if err != nil && !isFoundElsewhere {
		return err
	}
	if d.queue.FloorUnsure && d.seesThroughCabin(lift) {
		return errLost
	}
	return nil
}

// awaitExitFloor waits until the lift stands open and it is safe to get out, or somebody drives the robot out. It returns the floor.
func (d *delivery) awaitExitFloor(t *ros.Task, lift, destination int) (floor int, err error) {
	floor = noFloor
	openSince := d.node.Now()
	err = d.awaitLift(t, lift, 2*d.LiftTimeout, func() bool {
		drivenOut := d.control.Paused() && d.outsideCabin(lift) && !d.lifts.doorShut(lift)
		if drivenOut && d.lifts.currentFloor(lift) != noFloor {
			floor = d.lifts.currentFloor(lift)
			return true
		}
		if current := d.lifts.openFloor(lift); current != floor {
			floor = current
			openSince = d.node.Now()
		}
		if floor == noFloor {
			return false
		}
		openFor := d.node.Now() - openSince
		arrived := floor == destination && d.lifts.hasSession(lift)
		staysOpen := openFor > stopoverTime || openFor > outageStopTime && !d.lifts.inService(lift)
		return arrived || staysOpen
	})
	return floor, err
}
