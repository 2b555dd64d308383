package docking

import (
	"errors"
	"math"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// isAligned reports whether the robot can steer onto a dock's axis in the distance that remains.
// It must be inside a funnel that widens away from the dock.
func (d *docking) isAligned(robot, at geom.Pose) bool {
	const (
		beyondStaging = 0.25 // m by which the funnel extends beyond the staging pose
		halfWidth     = 0.01 // m at the dock
		widening      = 0.15 // m for each metre from the dock
	)
	offset := at.To(robot)
	inFunnel := offset.X > -d.Staging-beyondStaging && math.Abs(offset.Y) < halfWidth-widening*offset.X
	return inFunnel && math.Abs(offset.Yaw) <= maxYawError
}

// dockByApproach docks by the beacon or the shape, and corrects the dock's pose.
// If no beacon is detected, the robot drives to where the dock was.
func (d *docking) dockByApproach(t *ros.Task, at *geom.Pose, r *request) error {
	err := d.backUpForRetry(t, *at)
	if err != nil {
		return err
	}
	seen, err := d.align(t, at, r)
	if err != nil {
		return err
	}
	r.report(nav2_msgs.DockRobotFeedbackControlling)
	err = d.approach(t, at, seen)
	if err != nil {
		return err
	}
	err = d.awaitCharge(t, r)
	switch {
	case err == nil:
		d.database.learn(*at)
	case errors.Is(err, errNoCharge) && !seen:
		return errNotFound
	case errors.Is(err, errNoCharge) && d.isShortOf(*at):
		return errBlocked
	}
	return err
}

// isShortOf reports whether the robot has been stopped before a dock's contacts, as by a cat that lies there.
func (d *docking) isShortOf(at geom.Pose) bool {
	const maxShortfall = 0.06 // m
	robot, err := d.locator.Pose()
	return err == nil && at.Local(robot.Point).X < -maxShortfall
}

// backUpForRetry makes room for another approach. An obstacle behind the robot is no error, since it may leave enough.
func (d *docking) backUpForRetry(t *ros.Task, at geom.Pose) error {
	robot, odom, err := d.localize(t)
	if err != nil || !d.isInFrontOf(robot, at) {
		return err
	}
	err = d.detector.awaitScans(t)
	if err == nil {
		err = d.retreat(t, odom.To(at))
	}
	if errors.Is(err, errBlocked) {
		return nil
	}
	return err
}

// align brings the robot in front of the dock and detects it. If the dock has been moved, the robot aligns once more.
func (d *docking) align(t *ros.Task, at *geom.Pose, r *request) (seen bool, err error) {
	for round := range 2 {
		robot, err := d.locator.Await(t)
		if err != nil {
			return false, err
		}
		aligned := d.isAligned(robot, *at)
		if aligned && round > 0 {
			return seen, nil
		}
		if !aligned && (r.stage || round > 0) {
			if err := d.navigateToStaging(t, *at, r); err != nil {
				return false, err
			}
		}
		r.report(nav2_msgs.DockRobotFeedbackInitialPerception)
		seen, err = d.detectOrTurn(t, at)
		if err != nil {
			return false, err
		}
	}
	return seen, nil
}

// detectOrTurn detects the dock. If its shape is not seen, the robot turns a little each way and tries again,
// because a post on the robot may hide it.
func (d *docking) detectOrTurn(t *ros.Task, at *geom.Pose) (seen bool, err error) {
	seen, err = d.detect(t, at)
	if seen || err != nil || d.Dock.Kind != dock.Shape {
		return seen, err
	}
	robot, err := d.locator.Await(t)
	if err != nil {
		return false, err
	}
	for _, turn := range [...]float64{maxYawError, -maxYawError} {
		if err := d.navigateTo(t, robot.Compose(geom.Pose{Yaw: turn})); err != nil {
			return false, err
		}
		seen, err = d.detect(t, at)
		if seen || err != nil {
			return seen, err
		}
	}
	return false, errNotFound
}

// detect reports whether the dock is seen, and if so corrects its pose on the map.
func (d *docking) detect(t *ros.Task, at *geom.Pose) (bool, error) {
	_, odom, err := d.localize(t)
	if err != nil {
		return false, err
	}
	found, seen, err := d.detector.find(t, odom.To(*at))
	if !seen || err != nil {
		return false, err
	}
	_, odom, err = d.localize(t)
	if err == nil {
		*at = odom.Compose(found)
	}
	return true, err
}

// approach drives along the dock's axis, up to the contacts or a bump. If the dock has been seen, its pose is corrected
// afterwards. Otherwise the robot steers for its pose on the map.
func (d *docking) approach(t *ros.Task, at *geom.Pose, seen bool) error {
	robot, odom, err := d.localize(t)
	if err != nil {
		return err
	}
	if err := d.checkWay(robot.Point, at.Point); err != nil {
		return err
	}
	target := odom.To(*at)
	distance := robot.Dist(at.Point)
	start := odom.Local(robot.Point)
	ahead, _ := d.detector.freeDistance(geom.Pose{Point: start, Yaw: target.Point.Sub(start).Angle()})
	if ahead < distance-stopMargin {
		return errBlocked
	}
	if d.Dock.Kind == dock.Shape {
		target, err = d.approachAndRefine(t, target, distance)
		if err != nil {
			return err
		}
	}
	err = d.control(t, distance, func(odometry geom.Pose) (drive.Twist, bool, error) {
		tracked, inSight := d.detector.meanBeacon()
		switch {
		case inSight:
			target = tracked
		case !seen:
			onMap, err := d.locator.OnMap(d.locator.Odom, convert.PoseMsg(geom.Pose{}))
			if err != nil {
				return drive.Twist{}, true, err
			}
			target = onMap.To(*at)
		}
		command, done := dock.Approach(d.Body, d.Speed, target.To(odometry))
		return command, done || d.bumped, nil
	})
	if err != nil || !seen {
		return err
	}
	_, odom, err = d.localize(t)
	if err == nil {
		*at = odom.Compose(target)
	}
	return err
}

// approachAndRefine stops short of a dock and detects its shape again, so that odometry drifts only over the rest of the way.
func (d *docking) approachAndRefine(t *ros.Task, target geom.Pose, distance float64) (geom.Pose, error) {
	const stopShort = 0.22 // m
	err := d.control(t, distance, func(odometry geom.Pose) (drive.Twist, bool, error) {
		offset := target.To(odometry)
		command, _ := dock.Approach(d.Body, d.Speed, offset)
		return command, offset.X > -stopShort || d.bumped, nil
	})
	if err != nil {
		return target, err
	}
	return d.detector.refine(t, target)
}
