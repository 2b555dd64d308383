package navigator

import (
	"errors"
	"math"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	wanderSpeed     = 0.25 // m/s
	wanderLegLength = 3    // m at most
	wanderSideGap   = 0.05 // m to each side of the footprint
	wanderFrontGap  = 0.3  // m from the obstacle ahead at which a leg ends
	wanderTolerance = 0.03 // m from its end at which a leg is complete
	wanderAligned   = 0.1  // rad; with a larger heading error, the robot rotates in place
	wanderPause     = 700 * time.Millisecond
)

// wander is a random walk through open space, which gives relocalization more to see.
// It needs neither a map nor a pose on one, and runs until it is canceled or fails.
// Where driving without a pose is not safe, the robot only looks around, and the result says why.
func (v *navigator) wander(t *ros.Task, _ *wend_msgs.WanderGoal,
	_ func(*wend_msgs.WanderFeedback),
) (*wend_msgs.WanderResult, error) {
	err := v.motion.Take(t)
	if err != nil {
		return nil, err
	}
	defer v.stop()
	v.wandering = true
	defer func() { v.wandering = false }()
	v.metDrop = v.metDrop && v.locator.Lost()
	metDropBefore := v.metDrop
	for err == nil {
		if v.reasonToStay() == "" {
			err = v.wanderLeg(t)
		} else {
			v.node.Log().Warn("the robot is lost; " + v.reasonToStay())
			err = v.lookAround(t, metDropBefore)
		}
	}
	if errors.Is(err, ros.ErrCanceled) {
		return &wend_msgs.WanderResult{ErrorMsg: v.reasonToStay()}, err
	}
	return &wend_msgs.WanderResult{ErrorMsg: err.Error()}, err
}

// wanderLeg stops, chooses a heading and drives straight along it.
func (v *navigator) wanderLeg(t *ros.Task) error {
	if err := v.pauseWandering(t); err != nil {
		return err
	}
	if v.obstacles.mustBackUp() && v.reasonToStay() == "" {
		return v.backUpOnce(t)
	}
	start, err := v.locator.Odometry()
	if err != nil {
		return err
	}
	heading := v.chooseHeading(start)
	deadline := v.node.Now() + ros.Seconds(5+wanderLegLength/wanderSpeed)
	for v.node.Now() < deadline && !v.obstacles.mustBackUp() && !v.hold.Held() && v.reasonToStay() == "" {
		robot, err := v.locator.Odometry()
		if err != nil {
			return err
		}
		command, done := v.wanderCommand(v.predictor.Ahead(robot), start.Point, heading)
		if done {
			break
		}
		v.predictor.Send(command)
		if err := t.Sleep(controlPeriod); err != nil {
			return err
		}
	}
	return nil
}

// pauseWandering stops the robot for a moment, and for as long as it is held.
func (v *navigator) pauseWandering(t *ros.Task) error {
	v.stop()
	if err := t.Sleep(wanderPause); err != nil {
		return err
	}
	return v.hold.AwaitRelease(t)
}

// wanderCommand steers along a leg in the odom frame.
func (v *navigator) wanderCommand(robot geom.Pose, start geom.Point, heading float64) (command drive.Twist, done bool) {
	const reactionTime = 0.2 // s
	yawError := geom.Wrap(heading - robot.Yaw)
	if math.Abs(yawError) >= wanderAligned {
		return drive.Twist{Angular: v.Body.TurnRate(yawError, v.TurnRate/2, controlPeriod.Seconds())}, false
	}
	remaining := min(v.freeDistance(robot)-wanderFrontGap, wanderLegLength-robot.Dist(start))
	if remaining < wanderTolerance {
		return drive.Twist{}, true
	}
	speed := min(wanderSpeed, drive.StoppingSpeed(remaining, v.Acceleration/2, reactionTime))
	return drive.Twist{Linear: speed, Angular: yawError}, false
}

// chooseHeading favours long free distances and small turns. A random factor keeps the robot from going to and fro.
func (v *navigator) chooseHeading(robot geom.Pose) (heading float64) {
	const candidates = 72
	best := -1.0
	for i := range candidates {
		turn := 2 * math.Pi * float64(i) / candidates
		candidate := geom.Pose{Point: robot.Point, Yaw: robot.Yaw + turn}
		distance := min(v.freeDistance(candidate), 2*wanderLegLength)
		chance := 0.5 + v.node.Rand().Float64()
		score := distance * (2 + math.Cos(turn)) * chance
		if score > best {
			best, heading = score, candidate.Yaw
		}
	}
	return heading
}

// freeDistance returns how far the robot could drive straight from a pose in the odom frame, by the last scan
// and the drops that may be near.
func (v *navigator) freeDistance(from geom.Pose) float64 {
	free := math.Inf(1)
	ahead := geom.Polar(1, from.Yaw)
	for _, hit := range v.obstacles.odomHits {
		p := hit.Sub(from.Point)
		if p.Dot(ahead) > 0 && math.Abs(ahead.Cross(p)) < v.Radius+wanderSideGap {
			free = min(free, p.Dot(ahead)-v.Radius)
		}
	}
	return min(free, v.possibleDrops.freeDistance(from, v.Radius))
}
