package calibration

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// A sweep direction is the time from a scan's first reading to its last, as a share of the scan's nominal duration.
const (
	Forward  = 1.0  // the readings are in order of time
	Instant  = 0.0  // the readings all belong to one instant
	Reversed = -1.0 // the last reading was measured first

	// reversedPolled is for a driver that polls more slowly than its lidar turns, and so overstates the duration.
	reversedPolled = -0.85
)

// EarliestRay and LatestRay bound the time of any ray, in seconds from its scan's stamp.
const (
	EarliestRay = -0.55
	LatestRay   = 0.35
)

// These count the scans that have been fitted.
const (
	minFits          = 4  // the first estimate needs this many
	fitsForDirection = 30 // the sweep direction is final after this many
	fitWindow        = 60 // the offset and the jitter are taken from the last this many
)

// Timing says when the rays of a scan were measured.
type Timing struct {
	Direction float64 // a sweep direction, such as [Forward]
	Middle    float64 // s from the stamp to the middle of the sweep
	Jitter    float64 // s, the standard deviation of Middle from scan to scan
}

// TimingEstimator does the temporal calibration of a lidar against odometry. It deskews the scans of a turning robot with
// every plausible timing, and finds which timing fits a reference scan from just before the turn.
type TimingEstimator struct {
	// Unmatched is the number of consecutive scans that fitted with no timing.
	Unmatched int

	hypotheses []directionHypothesis
	fits       int // the number of scans that did fit
	estimate   Timing
}

// directionHypothesis is a possible sweep direction, with the evidence for it.
type directionHypothesis struct {
	direction float64
	cost      float64   // the sum over all fitted scans
	middles   []float64 // the best Timing.Middle for each of the latest scans
}

// NewTimingEstimator returns an estimator that chooses among the given sweep directions, or among all if none is given.
func NewTimingEstimator(directions ...float64) *TimingEstimator {
	if len(directions) == 0 {
		directions = []float64{Forward, Instant, Reversed, reversedPolled}
	}
	e := &TimingEstimator{}
	for _, d := range directions {
		e.hypotheses = append(e.hypotheses, directionHypothesis{direction: d})
	}
	return e
}

// Converged reports whether the estimate is complete, so that further scans serve only to follow a slow drift.
func (e *TimingEstimator) Converged() bool { return e.fits >= fitWindow }

// Add fits the hits of a scan whose nominal duration is given in seconds. The trajectory takes a time in seconds from the
// scan's stamp, and returns the robot's pose at that time in the frame of the reference scan.
func (e *TimingEstimator) Add(reference *ReferenceScan, hits []Hit, duration float64, trajectory func(float64) geom.Pose) {
	fit := newDeskewFit(reference, hits, trajectory)
	results := make([]offsetFit, len(e.hypotheses))
	for i, h := range e.hypotheses {
		results[i] = fit.searchOffset(h.direction * duration)
	}
	if !slices.ContainsFunc(results, offsetFit.conclusive) {
		e.Unmatched++
		return
	}

	e.Unmatched = 0
	e.fits++
	for i, result := range results {
		h := &e.hypotheses[i]
		h.cost += result.cost
		h.middles = lastN(append(h.middles, result.middle), fitWindow)
	}
	if e.fits == fitsForDirection {
		e.hypotheses = []directionHypothesis{e.best()}
	}
	e.estimate = e.best().timing()
}

// best returns the hypothesis with the lowest cost. The first one wins a tie.
func (e *TimingEstimator) best() directionHypothesis {
	return slices.MinFunc(e.hypotheses, func(a, b directionHypothesis) int { return int(math.Copysign(1, a.cost-b.cost)) })
}

// Timing returns the current estimate. It reports false until enough scans have been fitted.
func (e *TimingEstimator) Timing() (timing Timing, known bool) {
	if e.fits < minFits {
		return Timing{}, false
	}
	return e.estimate, true
}

func (h directionHypothesis) timing() Timing {
	middle := median(h.middles)
	deviations := make([]float64, len(h.middles))
	for i, m := range h.middles {
		deviations[i] = math.Abs(m - middle)
	}
	return Timing{Direction: h.direction, Middle: middle, Jitter: median(deviations) * sigmasPerMAD}
}
