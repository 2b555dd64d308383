package navigator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// The calibrator learns a lidar's timing only from a quick turn that follows a rest, and until then no scan of a turning
// robot can be placed. Pure pursuit turns on the spot at once. A controller that drives arcs would be half blind, so the
// robot first looks to one side and back. That also maps what a limited field of view hides.

const (
	// A calibration whose jitter is above this many seconds has no estimate yet.
	uncalibratedJitter = 0.15
	glanceAngle        = 1.65 // rad
	glanceRate         = 1.5  // rad/s
	glanceRest         = 600 * time.Millisecond
	maxGlances         = 3
)

func (v *navigator) isLidarCalibrated() bool {
	return v.locator.Calibration.ScanJitter < uncalibratedJitter
}

// calibrateLidar turns to and fro if the lidar's timing is unknown, and if there is room. It tries only for the first goal.
func (v *navigator) calibrateLidar(t *ros.Task) error {
	if _, err := v.obstacles.floor.Await(t); err != nil {
		return err
	}
	for side := 1.0; v.glances < maxGlances && !v.isLidarCalibrated(); side = -side {
		if err := t.Sleep(glanceRest / 2); err != nil {
			return err
		}
		pose, err := v.locator.Await(t)
		if err != nil || v.charging || !v.canTurnRound(pose) {
			return err
		}
		v.glances++
		for _, angle := range []float64{side * glanceAngle, 0} {
			if err := v.glance(t, pose.Yaw+angle); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *navigator) glance(t *ros.Task, yaw float64) error {
	const closeEnough = 0.1 // rad
	deadline := v.node.Now() + ros.Seconds(v.StuckAfter)
	pose, err := v.predictedPose()
	for err == nil && math.Abs(geom.Wrap(yaw-pose.Yaw)) > closeEnough && v.node.Now() < deadline && !v.obstacles.mustBackUp() {
		if v.hold.Held() {
			return sense.ErrHeld
		}
		rate := v.Body.TurnRate(geom.Wrap(yaw-pose.Yaw), min(glanceRate, v.TurnRate), controlPeriod.Seconds())
		pose, err = v.turnAndWait(t, pose, rate)
	}
	v.stop()
	return t.Sleep(glanceRest)
}

// canTurnRound reports whether the robot can turn on the spot to any heading.
func (v *navigator) canTurnRound(pose geom.Pose) bool {
	if v.robot.Polygon == nil {
		return true
	}
	view := v.obstacles.surroundings.around(pose, false)
	return !slices.ContainsFunc(view.Obstacles, func(p geom.Point) bool { return p.Dist(pose.Point) < v.Radius+v.gap() })
}
