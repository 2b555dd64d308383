package docking

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	// Readings are pooled over detectionWindow for the dock's pose, and over obstacleWindow for what is in the way.
	detectionWindow = 1500 * time.Millisecond
	obstacleWindow  = 600 * time.Millisecond
)

// window is a sliding window that holds the readings of the last detectionWindow.
type window[T any] struct {
	times    []time.Duration
	readings []T
}

func (w *window[T]) add(now time.Duration, reading T) {
	expired, _ := slices.BinarySearch(w.times, now-detectionWindow)
	w.times = append(w.times[expired:], now)
	w.readings = append(w.readings[expired:], reading)
}

func (w *window[T]) since(then time.Duration) []T {
	first, _ := slices.BinarySearch(w.times, then)
	return w.readings[first:]
}

// detector detects the dock and the obstacles near it. It collects beacon readings and scans only while a goal is active,
// and keeps them in the odom frame, which does not jump as the map frame does.
type detector struct {
	*params
	node    *ros.Node
	locator *sense.Locator

	activeGoals int
	onSeen      func(geom.Pose) // takes each reading of the beacon, in the odom frame
	beacon      window[geom.Pose]
	scans       window[[]dock.Ray]
}

func newDetector(n *ros.Node, p *params, locator *sense.Locator, onSeen func(geom.Pose)) *detector {
	d := &detector{params: p, node: n, locator: locator, onSeen: onSeen}
	if p.Dock.Kind == dock.Beacon {
		ros.Subscribe(n, "dock_beacon", ros.SensorQoS(), d.onBeacon)
	}
	if p.Dock.Kind != dock.Park {
		ros.Subscribe(n, "scan", ros.SensorQoS(), d.onScan)
	}
	return d
}

func (d *detector) activate()   { d.activeGoals++ }
func (d *detector) deactivate() { d.activeGoals-- }

func (d *detector) onBeacon(m *wend_msgs.DockBeacon) {
	robot, odometryErr := d.locator.Odometry()
	mount, mountErr := d.locator.Mount(m.Header.FrameID)
	if odometryErr != nil || mountErr != nil {
		return
	}
	reading := geom.Pose{Point: geom.Polar(float64(m.Range), float64(m.Bearing)), Yaw: float64(m.Heading)}
	seen := robot.Compose(mount).Compose(reading)
	d.onSeen(seen)
	if d.activeGoals > 0 {
		d.beacon.add(d.node.Now(), seen)
	}
}

// onScan takes raw scans, because denoising would round off the dock's shape.
// That is measured at a standstill, so the scans need no deskewing.
func (d *detector) onScan(m *sensor_msgs.LaserScan) {
	if d.activeGoals == 0 {
		return
	}
	robot, odometryErr := d.locator.Odometry()
	mount, mountErr := d.locator.LidarMount(m)
	d.locator.NoteScan(cmp.Or(odometryErr, mountErr))
	if odometryErr != nil || mountErr != nil {
		return
	}
	var rays []dock.Ray
	origin := robot.Global(mount.Origin)
	for _, r := range sense.Rays(nil, m) {
		end := mount.End(r.Beam)
		beam := robot.Global(end).Sub(origin)
		// A return inside the footprint comes from the robot itself.
		if r.Hit && end.Len() > d.Radius && beam.Len() > 0 {
			rays = append(rays, dock.Ray{Origin: origin, Direction: beam.Unit(), Range: beam.Len()})
		}
	}
	d.scans.add(d.node.Now(), rays)
}

func (d *detector) rays(span time.Duration) []dock.Ray {
	return slices.Concat(d.scans.since(d.node.Now() - span)...)
}

// awaitScans waits until there are enough scans to tell what is in the way.
func (d *detector) awaitScans(t *ros.Task) error {
	const minScans = 2
	err := t.Sleep(obstacleWindow)
	if err == nil {
		err = t.Expect(sense.InputTimeout, func() bool { return len(d.scans.since(d.node.Now()-obstacleWindow)) >= minScans })
	}
	if !errors.Is(err, ros.ErrTimeout) {
		return err
	}
	if missing := d.locator.MissingTransform(); missing != nil {
		return fmt.Errorf("scans come, but the robot cannot see whether its way is free: %w", missing)
	}
	return errNoScan
}

// freeDistance returns how far the robot can drive straight ahead and back from a pose in the odom frame.
func (d *detector) freeDistance(robot geom.Pose) (ahead, behind float64) {
	return dock.FreeDistance(d.rays(obstacleWindow), robot, d.Radius)
}

// find looks for the dock near where it is expected, while the robot stands still.
func (d *detector) find(t *ros.Task, expected geom.Pose) (at geom.Pose, seen bool, err error) {
	err = t.Sleep(detectionWindow)
	if d.Dock.Kind == dock.Beacon || err != nil {
		at, seen = d.meanBeacon()
		return at, seen, err
	}
	plate := d.Dock.Notch.Plate(d.Radius)
	rays := d.rays(detectionWindow)
	err = t.Compute(func() { at, seen = plate.Find(rays, expected) })
	return at, seen, err
}

// refine improves the pose of a dock whose shape has been found, while the robot stands still.
func (d *detector) refine(t *ros.Task, found geom.Pose) (geom.Pose, error) {
	err := t.Sleep(detectionWindow)
	return d.Dock.Notch.Plate(d.Radius).Refine(d.rays(detectionWindow), found), err
}

// meanBeacon returns the dock's pose as the mean of the recent beacon readings, if there are any.
func (d *detector) meanBeacon() (at geom.Pose, seen bool) {
	var heading geom.Point
	readings := d.beacon.since(d.node.Now() - detectionWindow)
	for _, r := range readings {
		at.Point = at.Add(r.Scale(1 / float64(len(readings))))
		heading = heading.Add(geom.Polar(1, r.Yaw))
	}
	at.Yaw = heading.Angle()
	return at, len(readings) > 0
}
