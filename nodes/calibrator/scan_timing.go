package calibrator

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/calibration"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

type timingParams struct {
	Order       string  `param:"scan_order" doc:"the order in time of a scan's rays: forward, reversed, instant, or auto to estimate it"`
	LearnOffset bool    `param:"learn_scan_offset" doc:"estimate scan_offset while the robot turns"`
	Offset      float64 `param:"scan_offset" range:"-0.5 0.2" doc:"s from a scan's stamp to its earliest ray; used while there is no estimate"`
}

// sweepDirections holds the sweep directions to which each value of scan_order limits the estimator.
var sweepDirections = map[string][]float64{
	"auto":     nil,
	"forward":  {calibration.Forward},
	"reversed": {calibration.Reversed},
	"instant":  {calibration.Instant},
}

// givenDirections returns the one sweep direction that scan_order names, or nil if it is to be estimated.
func (p timingParams) givenDirections() []float64 { return sweepDirections[strings.ToLower(p.Order)] }

// Check returns an error if scan_order is not a known order. It is called by [ros.Node.Declare].
func (p timingParams) Check() error {
	if _, ok := sweepDirections[strings.ToLower(p.Order)]; !ok {
		return fmt.Errorf("scan_order: there is no order %q; use auto, forward, reversed or instant", p.Order)
	}
	return nil
}

const (
	// unknownJitter, in seconds, is so large that the other nodes distrust every scan of a turning robot.
	unknownJitter = 0.2
	// initialJitter is the least jitter, in seconds, until the estimate has converged. The latency of a polling driver
	// drifts slowly, so the first turns understate its jitter.
	initialJitter = 0.03
	// A timing error below negligibleError seconds is not corrected.
	negligibleError = 0.015

	// A scan can be the reference if the robot turned by less than maxReferenceTurn radians while it was taken.
	maxReferenceTurn = 0.03
	maxReferenceAge  = 1800 * time.Millisecond
	// A scan shows its timing only if the robot turned faster than minTurnRate rad/s.
	minTurnRate = 0.6
	// Once the estimate has converged, at most one scan is fitted in each refitInterval.
	refitInterval = 3 * time.Second
	// A driver whose stamps have proved right is checked once in each recheckInterval.
	recheckInterval = 20 * time.Second
)

// timingState is what is known of the lidar's timing.
type timingState struct {
	estimator *calibration.TimingEstimator
	queue     []*sensor_msgs.LaserScan // the scans that wait for the odometry that follows them
	reference *sensor_msgs.LaserScan
	atRest    *sensor_msgs.LaserScan // the reference for scans from a straight drive
	lastFit   time.Duration          // the stamp of the scan that was last fitted

	// These are running means, because the figures of a single scan have the jitter of its stamps.
	meanPeriod       float64 // s between scans
	meanClaimedSweep float64 // s, the duration of a sweep according to the driver
	samples          float64 // the number of scans in the means
}

func stampOf(m *sensor_msgs.LaserScan) time.Duration { return ros.StampTime(m.Header.Stamp) }

// duration returns the nominal duration of a sweep, in seconds. If the driver gives none, it is the time between scans.
func (t *timingState) duration() float64 { return cmp.Or(t.meanClaimedSweep, t.meanPeriod) }

// updateMeans adds a scan that is about to be queued to the running means.
func (t *timingState) updateMeans(m *sensor_msgs.LaserScan) {
	const (
		maxPeriod  = 0.5 // s
		maxSamples = 100
	)
	if len(t.queue) == 0 {
		return
	}
	previous := t.queue[len(t.queue)-1]
	period := (stampOf(m) - stampOf(previous)).Seconds()
	if period > 0 && period < maxPeriod {
		t.samples = min(t.samples+1, maxSamples)
		t.meanPeriod += (period - t.meanPeriod) / t.samples
		t.meanClaimedSweep += (sense.ClaimedSweep(m).Seconds() - t.meanClaimedSweep) / t.samples
	}
}

// queueForTiming queues a scan, and processes the earlier scans for which all the odometry has arrived by now.
func (c *calibrator) queueForTiming(m *sensor_msgs.LaserScan) {
	const wait = calibration.LatestRay + 0.1 // s
	t := &c.timing
	t.updateMeans(m)
	t.queue = append(t.queue, m)
	for len(t.queue) > 1 && (stampOf(m)-stampOf(t.queue[0])).Abs().Seconds() > wait {
		c.updateTiming(t.queue[0])
		t.queue = slices.Delete(t.queue, 0, 1)
	}
}

// updateTiming keeps a scan as the reference if the robot was not turning. If the robot was turning fast, it fits the scan
// against that reference.
func (c *calibrator) updateTiming(m *sensor_msgs.LaserScan) {
	t := &c.timing
	stamp := stampOf(m)
	timing, interval := c.scanTiming(), refitInterval
	if !timing.retimed && timing.jitter == 0 && t.estimator.Unmatched == 0 {
		interval = recheckInterval
	}
	if t.estimator.Converged() && (stamp-t.lastFit).Abs() < interval {
		return
	}
	from, to := timing.interval()
	turned := c.totalTurn(stamp, from, to)
	hasReference := t.reference != nil && (stamp-stampOf(t.reference)).Abs() < maxReferenceAge
	switch {
	case turned < maxReferenceTurn:
		t.reference = m
	case turned > minTurnRate*(to-from) && hasReference:
		c.fitScan(m, t.reference)
		t.lastFit = stamp
		return
	}
	c.timeByTravel(m)
}

// totalTurn returns the angle by which the robot turned, either way, between two times in seconds from a stamp.
func (c *calibrator) totalTurn(stamp time.Duration, from, to float64) (radians float64) {
	const parts = 4
	step := (to - from) / parts
	for k := 0.0; k < parts; k++ {
		motion, _ := c.locator.Motion(stamp+ros.Seconds(from+k*step), stamp+ros.Seconds(from+(k+1)*step))
		radians += math.Abs(motion.Yaw)
	}
	return radians
}

// timeByTravel fits the scans of a fast robot that drives off, against one from when it was at rest.
// At 2 m/s a late scan is tens of centimetres off, so the timing cannot wait for the first turn.
func (c *calibrator) timeByTravel(m *sensor_msgs.LaserScan) {
	const (
		minSpeed     = 1    // m/s
		maxRestSpeed = 0.15 // m/s
		// In a shorter sweep the robot travels too little to show the order of the rays.
		minSweep = 0.06 // s
	)
	t := &c.timing
	if t.duration() < minSweep || c.MaxSpeed < minSpeed {
		return
	}
	stamp := stampOf(m)
	from, to := c.scanTiming().interval()
	motion, err := c.locator.Motion(stamp+ros.Seconds(from), stamp+ros.Seconds(to))
	if err != nil {
		return
	}
	speed := motion.Len() / (to - from)
	switch {
	case speed < maxRestSpeed && t.reference == m:
		t.atRest = m
	case speed > minSpeed && t.atRest != nil && (stamp-stampOf(t.atRest)).Abs() < maxReferenceAge:
		// A corridor looks the same all along, so a scan that does not fit is no sign of a fault.
		unmatched := t.estimator.Unmatched
		c.fitScan(m, t.atRest)
		t.estimator.Unmatched = min(t.estimator.Unmatched, unmatched)
		t.lastFit = stamp
	}
}

// fitScan gives the estimator a scan and a reference scan.
func (c *calibrator) fitScan(m, reference *sensor_msgs.LaserScan) {
	referenceTime := stampOf(reference) + ros.Seconds(c.scanTiming().middle())
	trajectory := func(seconds float64) geom.Pose {
		motion, _ := c.locator.Motion(referenceTime, stampOf(m)+ros.Seconds(seconds))
		return motion
	}
	noise := c.lidar.noise.Sigma
	c.timing.estimator.Add(calibration.NewReferenceScan(c.hits(reference, noise)), c.hits(m, noise), c.timing.duration(), trajectory)
}

// scanTiming is the timing by which scans are deskewed, in the form of the Calibration message.
type scanTiming struct {
	estimated bool    // whether the estimator has a result
	retimed   bool    // whether the timing differs noticeably from what the driver claims
	offset    float64 // s from the stamp to the earliest ray
	sweep     float64 // s from the first reading to the last; negative if the last was measured first
	jitter    float64 // s
}

// middle returns the time from the stamp to the middle of the sweep, in seconds.
func (s scanTiming) middle() float64 { return s.offset + math.Abs(s.sweep)/2 }

// interval returns the times, in seconds from the stamp, between which the rays of a scan may have been measured.
func (s scanTiming) interval() (from, to float64) {
	halfWidth := math.Abs(s.sweep)/2 + 2*s.jitter + 0.02
	return max(s.middle()-halfWidth, calibration.EarliestRay), min(s.middle()+halfWidth, calibration.LatestRay)
}

// scanTiming returns the best known timing. The parameters override what the driver claims, and the estimate overrides both.
func (c *calibrator) scanTiming() scanTiming {
	t := &c.timing
	s := scanTiming{offset: c.Offset, sweep: t.meanClaimedSweep, jitter: unknownJitter}
	if given := c.givenDirections(); given != nil {
		s.sweep = given[0] * t.duration()
		if !c.LearnOffset {
			s.jitter = initialJitter
		}
	}
	if estimate, ok := t.estimator.Timing(); ok {
		s.estimated = true
		s.sweep = estimate.Direction * t.duration()
		s.jitter = estimate.Jitter
		if c.LearnOffset {
			s.offset = estimate.Middle - math.Abs(s.sweep)/2
		}
	}

	s.retimed = math.Abs(s.offset) > negligibleError || math.Abs(s.sweep-t.meanClaimedSweep) > negligibleError
	switch {
	case !s.retimed && s.jitter < negligibleError/2:
		s.jitter = 0
	case !t.estimator.Converged():
		s.jitter = max(s.jitter, initialJitter)
	}
	return s
}
