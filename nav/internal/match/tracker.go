package match

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	// MinSurfels is the smallest number of surfels from which a match can be trusted.
	MinSurfels = 15
	// FullView is the number of surfels from which a scan shows a room, and not only a few things in the open.
	FullView = 4 * MinSurfels

	// Two scans that are taken within both of these of each other show much the same view.
	smallStep = 0.12 // m
	smallTurn = 0.25 // rad
)

// Tracker follows a robot's pose from scan to scan. For each scan, [Tracker.Predict] applies the odometry and
// [Tracker.Correct] refines the result by scan matching. The zero value has seen no scan.
type Tracker struct {
	Pose    geom.Pose // the robot's pose at the latest scan
	Surfels []Surfel  // the latest scan, in the robot's frame

	latest  *lidar.Scan // the latest scan, without its beams
	step    geom.Pose   // the predicted motion from the previous scan to the latest
	elapsed float64     // s from the previous scan to the latest

	// These serve to detect kidnapping.
	history          [2][]Surfel  // the scans one and two before the latest
	ranges           [2][]float32 // of the last two scans, blurred ones too, the latest first
	twoSteps         geom.Pose    // the predicted motion from history[1] to the latest scan
	beamCounts       [3]int       // of the latest scan, and of those one and two before it
	shift, lastShift geom.Pose    // the corrections of the latest scan, and of the one before it
	slid             geom.Point   // the sum of the corrections since the wheels last turned

	drift              odometryDrift
	wasWellConstrained bool    // whether the previous match was
	meanMatchedShare   float64 // a running mean of the share of a scan's surfels that match
}

// Predict takes the next scan, and moves the pose by odometry alone. Without odometry it assumes a constant velocity.
func (t *Tracker) Predict(scan lidar.Scan) {
	const maxElapsed = 1 // s

	t.history = [2][]Surfel{t.Surfels, t.history[0]}
	t.Surfels = Extract(scan)
	t.noteRanges(scan)
	t.beamCounts = [3]int{len(scan.Beams), t.beamCounts[0], t.beamCounts[1]}

	t.shift, t.lastShift = geom.Pose{}, t.shift

	previousStep := t.step
	if t.latest != nil && !scan.NoOdometry {
		t.elapsed = min(max(scan.Time-t.latest.Time, 0), maxElapsed)
		t.step = t.drift.compensate(t.latest.Odometry.To(scan.Odometry), t.elapsed)
	}
	t.Pose = t.Pose.Compose(t.step)
	t.twoSteps = previousStep.Compose(t.step)
	if scan.NoOdometry || wheelsTurned(t.step) {
		t.slid = geom.Point{}
	}
	t.latest = &lidar.Scan{Time: scan.Time, Odometry: scan.Odometry, NoOdometry: scan.NoOdometry}
}

// Restart sets the pose at a scan, and forgets all earlier scans. The estimate of the odometry's drift is kept.
func (t *Tracker) Restart(scan lidar.Scan, pose geom.Pose) {
	*t = Tracker{Pose: pose, drift: t.drift}
	t.Predict(scan)
}

// Correct matches the latest scan against a surface, and moves the pose to the result. Call it after [Tracker.Predict].
func (t *Tracker) Correct(s *Surface) Fit {
	const (
		poorMatch   = 0.85 // a matched share below this part of the running mean starts a wider search
		shareMemory = 5    // the number of scans over which that mean is taken
	)
	distance, turn := t.step.Len(), math.Abs(t.step.Yaw)
	weakPrior := Estimate{Pose: t.Pose, Information: mat3.Information(0.4, 0.5)}
	prior := weakPrior
	if !t.latest.NoOdometry {
		prior.Information = odometryInformation(distance, turn)
	}

	fit := s.Align(t.Surfels, t.Pose, prior)
	fastWithoutOdometry := t.latest.NoOdometry && (distance > smallStep || turn > smallTurn/2)
	if t.matchedShare(fit) < poorMatch*t.meanMatchedShare || fastWithoutOdometry {
		fit = t.searchNearby(s, fit, weakPrior)
	}
	t.meanMatchedShare += (t.matchedShare(fit) - t.meanMatchedShare) / shareMemory

	t.updateMotionModel(fit)
	t.slid = t.slid.Add(fit.Sub(t.Pose.Point))
	t.Pose, t.shift = fit.Pose, t.Pose.To(fit.Pose)
	return fit
}

// Realign matches the latest scan against another surface, which may have the same walls in a slightly different place.
func (t *Tracker) Realign(s *Surface) {
	fit := s.Align(t.Surfels, t.Pose, Estimate{Pose: t.Pose, Information: mat3.Information(0.1, 0.1)})
	if fit.WellConstrained() {
		t.Pose = fit.Pose
	}
}

// odometryInformation is the odometry motion model: the information matrix of a step of some length and rotation.
func odometryInformation(distance, turn float64) mat3.Mat {
	positionSigma := 0.02 + 0.15*distance + 0.05*turn
	headingSigma := 0.02 + 0.2*turn + 0.1*distance
	return mat3.Information(positionSigma, headingSigma)
}

func (t *Tracker) matchedShare(fit Fit) float64 {
	return fit.Matched / float64(max(len(t.Surfels), 1))
}

// updateMotionModel learns from the difference between the predicted pose and the matched one.
func (t *Tracker) updateMotionModel(fit Fit) {
	const maxStep = 1 // m
	correction := t.Pose.To(fit.Pose)
	if t.latest.NoOdometry {
		// The next step is predicted to repeat this one, within limits.
		step := t.step.Compose(correction)
		forward := min(max(step.X, -smallStep), maxStep)
		t.step = geom.NewPose(forward, 0, geom.Clamp(step.Yaw, smallTurn))
	} else if fit.WellConstrained() && t.wasWellConstrained {
		t.drift.update(t.step, t.elapsed, correction)
	}
	t.wasWellConstrained = fit.WellConstrained()
}

// searchNearby looks beyond the reach of ICP for a clearly better fit than the given one, and returns the given one if
// there is none. It recovers from wheel slip and from late odometry.
func (t *Tracker) searchNearby(s *Surface, best Fit, prior Estimate) Fit {
	const (
		linearWindow  = 1.2  // m
		angularWindow = 1.55 // rad
		minScore      = 0.3
		minShare      = 0.9 // of the best peak's score
		refinedPeaks  = 5
	)
	if min(len(s.Surfels), len(t.Surfels)) < MinSurfels {
		return best
	}
	// A fit is penalized by its squared Mahalanobis distance from the prior.
	merit := func(f Fit) float64 {
		offset := mat3.Difference(f.Pose, prior.Pose)
		return f.Matched - offset.Dot(prior.Information.Apply(offset))
	}
	meritToBeat := merit(best) + 0.1*best.Matched + 3

	window := Window{Centre: t.Pose, Linear: linearWindow, Angular: angularWindow}
	peaks := NewLikelihoodField(s.Surfels).Search(t.Surfels, window, minScore, minShare)
	for _, peak := range peaks[:min(len(peaks), refinedPeaks)] {
		fit := s.Align(t.Surfels, peak.Pose, Estimate{Pose: peak.Pose, Information: prior.Information})
		if merit(fit) > meritToBeat {
			best = fit
			meritToBeat = merit(fit)
		}
	}
	return best
}

// MatchPosition matches a scan whose heading is uncertain against a surface, and returns the robot's position at that
// scan. It reports false if the match is poor or far from the odometry's prediction. It does not change the tracker.
func (t *Tracker) MatchPosition(scan lidar.Scan, s *Surface) (position geom.Point, ok bool) {
	const minMatchedShare = 0.6
	if t.latest == nil {
		return geom.Point{}, false
	}
	surfels := Extract(scan)
	predicted := t.Pose.Compose(t.latest.Odometry.To(scan.Odometry))
	fit := s.Align(surfels, predicted, Estimate{Pose: predicted, Information: mat3.Information(0.05, 0.2)})

	matches := fit.WellConstrained() && fit.Matched > minMatchedShare*float64(len(surfels))
	return fit.Point, matches && fit.Dist(predicted.Point) < smallStep
}
