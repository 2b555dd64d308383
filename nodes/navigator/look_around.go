package navigator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/recovery"
	"github.com/wend-robotics/wend/ros"
)

// These say why a lost robot does not search. They end up in the message of the job's outcome.
const (
	stayedForZones  = "it did not drive around to look, because it cannot tell where its keep-out zones are"
	stayedForDrops  = "it did not drive around to look, because it cannot tell where the stairs or drops that it knows are"
	stayedForFloors = "it stands still, because it cannot tell where the keep-out zones and the stairs of its floors are"
	stoppedAtDrop   = "it stopped looking, because it came to stairs or a drop"
)

// reasonToStay returns why a lost robot must not leave its place, or "" if it may.
// Without a pose, any move could lead into a keep-out zone or toward a known drop.
func (v *navigator) reasonToStay() string {
	floor := v.obstacles.floor
	switch {
	case v.metDrop:
		return stoppedAtDrop
	case v.possibleDrops.known() && !floor.HasKeepOutMask():
		return ""
	case v.possibleDrops.severalFloors:
		return stayedForFloors
	case floor.HasKeepOut():
		return stayedForZones
	case slices.ContainsFunc(floor.Hazards, func(h hazard.Hazard) bool { return h.Kind == wend_msgs.HazardCliff }):
		return stayedForDrops
	}
	return ""
}

// noteDrop remembers a cliff that the robot has driven up to. One that is reported at other times may only mean that
// somebody has lifted the robot.
func (v *navigator) noteDrop() { v.metDrop = v.metDrop || v.wandering }

// lookAround turns once on the spot, so that a lidar with blind sectors sees all round, and then stands until it may drive.
// A robot on its dock keeps charging instead, and one that meets a drop backs away from it.
func (v *navigator) lookAround(t *ros.Task, metDropBefore bool) error {
	const steps = 4
	for step := 0; step < steps && !v.charging && !v.metDrop; step++ {
		if err := v.turnBy(t, 2*math.Pi/steps); err != nil {
			return err
		}
	}
	v.stop()
	// A drop from before this goal is not backed away from again, since the robot may have been moved meanwhile.
	if v.metDrop && !metDropBefore {
		if err := v.backAwayFromDrop(t); err != nil {
			return err
		}
	}
	for t.Err() == nil && v.reasonToStay() != "" {
		_ = t.Sleep(time.Second) // The cancellation is returned below.
	}
	return t.Err()
}

// turnBy pauses for a sharp scan, and then turns in the odom frame by less than half a turn. Any obstacle ends the turn.
func (v *navigator) turnBy(t *ros.Task, angle float64) error {
	if err := v.pauseWandering(t); err != nil {
		return err
	}
	start, err := v.locator.Odometry()
	deadline := v.node.Now() + ros.Seconds(v.StuckAfter)
	for robot := start; err == nil; robot, err = v.locator.Odometry() {
		yawError := geom.Wrap(start.Yaw + angle - v.predictor.Ahead(robot).Yaw)
		if math.Abs(yawError) < wanderAligned || v.node.Now() > deadline || v.obstacles.mustBackUp() || v.hold.Held() {
			return nil
		}
		v.predictor.Send(drive.Twist{Angular: v.Body.TurnRate(yawError, v.TurnRate/2, controlPeriod.Seconds())})
		if err := t.Sleep(controlPeriod); err != nil {
			return err
		}
	}
	return err
}

// backAwayFromDrop reverses far enough to get all cliff sensors back over the floor. The base keeps to the way that it came.
func (v *navigator) backAwayFromDrop(t *ros.Task) error {
	const lengths = 3
	if err := v.hold.AwaitRelease(t); err != nil {
		return err
	}
	return v.backUp(t, recovery.NewBackUp(lengths, true))
}
