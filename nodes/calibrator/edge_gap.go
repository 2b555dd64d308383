package calibrator

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// edgeGap returns the clearance, in metres, to keep between the footprint and what the lidar sees. It is the footprint
// padding of Nav2, but it adapts to the hardware.
func (c *calibrator) edgeGap() float64 {
	const (
		minGap = 0.004 // m

		// The tracking error grows with range noise beyond harmlessNoise, and with each second of delay or jitter.
		harmlessNoise    = 0.012 // m
		errorPerNoise    = 0.5
		errorPerSecond   = 0.28  // m/s
		maxLatencyError  = 0.026 // m
		maxTrackingError = 0.032 // m

		// A robot without a bumper cannot learn from its bumps, so it allows more for noise from the start.
		extraPerNoise = 1
		maxExtra      = 0.016 // m

		// Each bump into an obstacle that the lidar sees widens the gap.
		marginPerBump = 0.014 // m
		maxBumpMargin = 0.022 // m
	)
	latency := c.wheels.Delay() + min(c.scanTiming().jitter, initialJitter)
	noise := max(0, c.lidar.noise.Sigma-harmlessNoise)
	trackingError := errorPerNoise*noise + min(errorPerSecond*latency, maxLatencyError)
	radiusError := max(c.RadiusTolerance, c.bumps.radiusError())
	bumpMargin := min(marginPerBump*float64(c.bumps.seen), maxBumpMargin)
	if !c.HasBumper {
		bumpMargin = min(extraPerNoise*noise, maxExtra)
	}
	return minGap + radiusError + min(trackingError, maxTrackingError) + bumpMargin
}

// bumpState records the bumps that happen while the navigator drives.
type bumpState struct {
	pressed         bool
	bouncingUntil   time.Duration // a bumper that closes again before this is still in the same contact
	navigatingUntil time.Duration
	yieldingUntil   time.Duration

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
	const debounceTime = time.Second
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

	clearances := c.contactClearances()
	if len(clearances) < 2 {
		// The obstacle is glass or lies below the lidar, so no gap would have avoided it.
		b.unseen++
		return
	}
	b.seen++
	if robot, err := c.locator.Odometry(); err == nil {
		b.noteClearance(lowerQuartile(clearances), robot.Point, now)
	}
	c.publish()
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

// contactClearances returns the distance from the nominal footprint to each hit of the latest scan that the bumper may
// be touching.
func (c *calibrator) contactClearances() (clearances []float64) {
	const contactRange = 0.06 // m
	for _, hit := range c.hits(c.lidar.latest, c.lidar.noise.Sigma) {
		inFront := hit.X > -contactRange
		if inFront && c.clearance(hit.Point) < contactRange {
			clearances = append(clearances, c.clearance(hit.Point))
		}
	}
	return clearances
}
