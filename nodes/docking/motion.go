package docking

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/follow"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	period       = 50 * time.Millisecond
	sightingTime = 1500 * time.Millisecond
	settlingTime = 400 * time.Millisecond
	// straightShare of the staging distance is driven along the dock's axis.
	straightShare = 0.6
	turnRate      = 1.5  // rad/s
	closeEnough   = 0.01 // m
)

// sight averages the beacon's readings into dock, and reports whether there were any.
func (d *docking) sight(t *ros.Task, dock *geom.Pose) (bool, error) {
	var position, heading geom.Point
	readings := 0.0
	d.onBeacon = func(m *wend_msgs.DockBeacon) {
		local := geom.Pose{Point: geom.Polar(float64(m.Range), float64(m.Bearing)), Yaw: float64(m.Heading)}
		if seen, err := d.locator.OnMap(m.Header.FrameID, convert.PoseMsg(local)); err == nil {
			position, heading = position.Add(seen.Point), heading.Add(geom.Polar(1, seen.Yaw))
			readings++
		}
	}
	err := t.Sleep(sightingTime)
	d.onBeacon = nil
	if readings > 0 {
		*dock = geom.Pose{Point: position.Scale(1 / readings), Yaw: heading.Angle()}
	}
	return readings > 0, err
}

// approach drives onto the dock's axis and along it, up to the contacts or a bump.
func (d *docking) approach(t *ros.Task, dock geom.Pose) error {
	robot, err := d.locator.Await(t)
	if err != nil {
		return err
	}
	path := geom.Path{robot.Point, dock.Ahead(-straightShare * d.Staging), dock.Point}
	f := follow.New(path, follow.Limits{Body: d.Body, Speed: d.Speed, TurnRate: turnRate, Period: period.Seconds()}, drive.Twist{})
	return d.control(t, path.Length(), func(robot geom.Pose) (drive.Twist, bool, error) {
		command, err := f.Step(robot)
		return command, f.Done() || d.bumped, err
	})
}

// backOff reverses to the staging distance, if the robot stands on the way in
// and faces the dock. That is floor which it drove over to get there.
func (d *docking) backOff(t *ros.Task, dock geom.Pose) error {
	robot, err := d.locator.Await(t)
	if err != nil {
		return err
	}
	if robot.Dist(dock.Point) > straightShare*d.Staging || math.Abs(geom.Wrap(robot.Yaw-dock.Yaw)) > math.Pi/8 {
		return nil
	}
	return d.control(t, d.Staging, func(robot geom.Pose) (drive.Twist, bool, error) {
		left := d.Staging + dock.Local(robot.Point).X
		speed := min(d.Speed, drive.StoppingSpeed(left, d.Acceleration/2, 2*period.Seconds()))
		return drive.Twist{Linear: -speed, Angular: geom.Wrap(dock.Yaw - robot.Yaw)}, left < closeEnough, nil
	})
}

// control steers over about a distance until steer is done, and leaves the robot at rest.
func (d *docking) control(t *ros.Task, distance float64, steer func(geom.Pose) (command drive.Twist, done bool, err error)) error {
	stop := func() { d.wheels(drive.Twist{}) }
	defer stop()
	var failure error
	// Wall time counts too: while ROS 2 is still connecting the nodes, commands go unheard.
	err := t.Expect(ros.Seconds(10+3*distance/d.Speed), func() bool {
		robot, err := d.locator.Pose()
		if failure = err; err != nil {
			return true
		}
		command, done, err := steer(robot)
		if err != nil {
			failure = errNoControl
		} else if !done {
			d.wheels(command)
		}
		return done || err != nil
	})
	if errors.Is(err, ros.ErrTimeout) {
		return errNoControl
	} else if err = cmp.Or(err, failure); err != nil {
		return err
	}
	stop()
	return t.Sleep(settlingTime)
}
