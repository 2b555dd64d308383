package navigator

import (
	"cmp"
	"errors"
	"math"

	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/recovery"
	"github.com/wend-robotics/wend/nav/safety"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// sendAndWait sends a command, waits for one period, and returns the predicted pose.
func (v *navigator) sendAndWait(t *ros.Task, twist drive.Twist) (geom.Pose, error) {
	v.predictor.Send(twist)
	if err := t.Sleep(controlPeriod); err != nil {
		return geom.Pose{}, err
	}
	return v.predictedPose()
}

// turnAndWait is like sendAndWait for a turn on the spot. It stands while a corner would swing into someone.
func (v *navigator) turnAndWait(t *ros.Task, pose geom.Pose, rate float64) (geom.Pose, error) {
	turning := motion.State{Pose: pose, Velocity: drive.Twist{Angular: rate}}
	turning.Movers = v.obstacles.surroundings.movers(0)
	if safety.MustYield(v.robot, turning) {
		return v.yield(t)
	}
	return v.sendAndWait(t, turning.Velocity)
}

// predictedPose returns where the robot will be when a command that is sent now takes effect.
func (v *navigator) predictedPose() (geom.Pose, error) {
	pose, err := v.locator.Pose()
	return v.predictor.Ahead(pose), err
}

func (v *navigator) stop() { v.predictor.Send(drive.Twist{}) }

// stoppingDistance returns how far the robot travels if it brakes at half its acceleration. It is negative in reverse.
func (v *navigator) stoppingDistance() float64 {
	return v.velocity.Linear * math.Abs(v.velocity.Linear) / v.Acceleration
}

// rotateTo turns the robot in place until its heading is within the yaw tolerance.
func (v *navigator) rotateTo(t *ros.Task, yaw float64) error {
	tolerance := v.YawTolerance
	deadline := v.node.Now() + ros.Seconds(v.StuckAfter)
	pose, err := v.predictedPose()
	for err == nil {
		yawError := geom.Wrap(yaw - pose.Yaw)
		if math.Abs(yawError) <= tolerance {
			return nil
		}
		if v.hold.Held() {
			return sense.ErrHeld
		}
		if v.obstacles.atHazard() {
			// The turn has swung a sensor well over an edge, and the base undoes it only while it is told to back up.
			return cmp.Or(v.backUp(t, recovery.NewBackUp(2, true)), errBlocked)
		}
		if v.node.Now() > deadline {
			return errStuck
		}
		tolerance = v.YawTolerance / 4 // A rotation that has begun ends well inside the tolerance.
		rate := v.Body.TurnRate(yawError, v.TurnRate, controlPeriod.Seconds())
		pose, err = v.turnAndWait(t, pose, rate)
	}
	return err
}

// yield has the base brake as hard as it can, and waits until the robot stands. Any command would soften the braking.
func (v *navigator) yield(t *ros.Task) (pose geom.Pose, err error) {
	v.brake.Publish(&std_msgs.Empty{})
	stoppingTime := math.Abs(v.velocity.Linear)/v.Braking + float64(v.locator.Calibration.CommandDelay)
	for elapsed := 0.0; err == nil && elapsed <= stoppingTime; elapsed += controlPeriod.Seconds() {
		pose, err = v.sendAndWait(t, drive.Twist{})
	}
	return pose, err
}

// brakeAmongMovers keeps a robot whose drive has failed from rolling out among people, with nothing to watch them.
func (d *driving) brakeAmongMovers(cause error) {
	goesOn := errors.Is(cause, ros.ErrCanceled) || errors.Is(cause, errAmongMovers)
	if !goesOn && d.obstacles.surroundings.hasMoverWithin(companyGap) {
		d.brake.Publish(&std_msgs.Empty{})
	}
}
