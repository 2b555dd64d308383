package calibrator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/calibration"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// bumpState records the bumps that happen while the navigator drives.
type bumpState struct {
	pressed         bool
	bouncingUntil   time.Duration // a bumper that closes again before this is still in the same contact
	navigatingUntil time.Duration
	yieldingUntil   time.Duration
	unexplained     *wend_msgs.Bumper // of a bump that the next scans may yet explain

	seen       int       // the number of bumps into obstacles that the lidar sees, which a wider gap would have avoided
	unseen     int       // the number of other bumps
	clearances []float64 // m from the nominal footprint to the obstacle, for the latest of the seen bumps
	places     geom.Path // of those bumps, in the odom frame
	lastSeenAt time.Duration
}

// radiusError returns the distance, in metres, by which the robot seems to exceed its nominal radius.
// A scan is older than its bump and so overstates the clearance, which is why the low values are used.
func (b *bumpState) radiusError() float64 {
	const minBumps = 3
	if len(b.clearances) < minBumps {
		return 0
	}
	return lowerQuartile(b.clearances)
}

func lowerQuartile(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/4]
}

// watchBumper counts the bumps of the navigator. Teleoperation, docking and the bounce strategy make contact on purpose.
func (c *calibrator) watchBumper() {
	const commandTimeout = 500 * time.Millisecond
	ros.Subscribe(c.node, "bumper", ros.SensorQoS(), c.onBumper)
	c.Subscribe(c.node, "cmd_vel_nav", func(t drive.Twist) {
		if t != (drive.Twist{}) {
			c.bumps.navigatingUntil = c.node.Now() + commandTimeout
		}
	})
	// The navigator brakes for a person who is about to walk into the robot, which no gap would prevent.
	const yieldTime = 3 * time.Second
	ros.Subscribe(c.node, "brake", ros.DefaultQoS(), func(*std_msgs.Empty) { c.bumps.yieldingUntil = c.node.Now() + yieldTime })
}

func (c *calibrator) onBumper(m *wend_msgs.Bumper) {
	const (
		debounceTime = time.Second
		contactRange = 0.06 // m
	)
	b := &c.bumps
	now := c.node.Now()
	wasPressed := b.pressed
	b.pressed = m.Left || m.Right
	isNew := b.pressed && !wasPressed && now >= b.bouncingUntil
	if b.pressed {
		b.bouncingUntil = now + debounceTime
	}
	navigating := now < b.navigatingUntil && now >= b.yieldingUntil
	if !isNew || !navigating || c.lidar.latest == nil {
		return
	}

	contacts := c.hitsBehind(m, contactRange)
	if len(contacts) < 2 {
		c.countUnlessSeenSoon(m)
		return
	}
	if !c.stoodThere(contacts) {
		return // A person or a pet has come up to the robot, which no gap would prevent.
	}
	b.seen++
	var clearances []float64
	for _, p := range contacts {
		clearances = append(clearances, c.clearance(p))
	}
	if robot, err := c.locator.Odometry(); err == nil {
		b.noteClearance(lowerQuartile(clearances), robot.Point, now)
	}
	c.publish()
}

// countUnlessSeenSoon counts a bump into glass or something below the lidar, which no gap would have avoided.
// A pet that darts at the robot is only in the scans after its bump.
func (c *calibrator) countUnlessSeenSoon(bumper *wend_msgs.Bumper) {
	const maxLatency = 700 * time.Millisecond
	c.bumps.unexplained = bumper
	c.node.After(maxLatency, func() {
		if c.bumps.unexplained != nil {
			c.bumps.unexplained = nil
			c.bumps.unseen++
		}
	})
}

// explainBump looks in the latest scan for something that has just come.
func (c *calibrator) explainBump() {
	const reach = 0.15 // m, since the robot backs off and the pet walks on
	if c.bumps.unexplained == nil {
		return
	}
	if near := c.hitsBehind(c.bumps.unexplained, reach); len(near) >= 2 && !c.stoodThere(near) {
		c.bumps.unexplained = nil
	}
}

// noteClearance takes a bump as evidence of the robot's size. A body that is too large bumps again soon, and somewhere else.
// A shoe beside a table's leg is bumped into at one place.
func (b *bumpState) noteClearance(clearance float64, at geom.Point, now time.Duration) {
	const (
		maxClearances = 8
		seriesTimeout = 3 * time.Minute
		samePlace     = 0.4 // m
	)
	if now-b.lastSeenAt > seriesTimeout && b.radiusError() == 0 {
		b.clearances, b.places = nil, nil
	}
	if slices.ContainsFunc(b.places, func(earlier geom.Point) bool { return earlier.Dist(at) < samePlace }) {
		return
	}
	b.lastSeenAt = now
	oldest := max(0, len(b.clearances)+1-maxClearances)
	b.clearances, b.places = append(b.clearances[oldest:], clearance), append(b.places[oldest:], at)
}

// hitsBehind returns the hits of the latest scan that are within a distance of the bumper's closed switches.
func (c *calibrator) hitsBehind(bumper *wend_msgs.Bumper, distance float64) (points geom.Path) {
	for _, hit := range c.hits(c.lidar.latest, c.lidar.noise.Sigma) {
		inFront := hit.X > -distance
		if inFront && mayPress(bumper, hit.Point) && c.clearance(hit.Point) < distance {
			points = append(points, hit.Point)
		}
	}
	return points
}

// stoodThere reports whether the lidar showed something a second or two ago at most of some points, which are in the robot's frame.
func (c *calibrator) stoodThere(points geom.Path) bool {
	const tolerance = 0.1 // m, for the timing of the scans
	earlier := c.lidar.earlier[0]
	robot, err := c.locator.Odometry()
	if err != nil || earlier.scan == nil {
		return true
	}
	hits := c.hits(earlier.scan, 0)
	stood := 0
	for _, p := range points {
		then := earlier.robot.Local(robot.Global(p))
		if slices.ContainsFunc(hits, func(hit calibration.Hit) bool { return hit.Dist(then) < tolerance }) {
			stood++
		}
	}
	return 2*stood >= len(points)
}

// mayPress reports whether something at a point would close the switches that are closed.
// The wall that the robot follows is not what it has hit with its front, or with its other side.
func mayPress(bumper *wend_msgs.Bumper, p geom.Point) bool {
	const frontArc = 0.9 // rad to each side
	if bumper.Left && bumper.Right {
		return math.Abs(p.Angle()) < frontArc
	}
	return bumper.Left == (p.Y > 0)
}
