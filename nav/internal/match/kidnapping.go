package match

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/lidar"
)

// Kidnapped reports whether the robot has been carried elsewhere: its view has changed although the wheels have hardly
// moved. Call it after [Tracker.Predict].
//
// The latest scan is compared with the scan two before it, because the scan between them may show half of each place.
func (t *Tracker) Kidnapped() bool {
	earlier := t.history[1]
	drove := t.twoSteps.Len() > 3*smallStep
	tooSparse := max(len(earlier), len(t.Surfels)) < 2*MinSurfels
	// Something that is closer than the lidar's minimum range takes beams out of a scan.
	const leastShare = 0.75
	covered := float64(min(t.beamCounts[0], t.beamCounts[2])) < leastShare*float64(slices.Max(t.beamCounts[:]))
	if earlier == nil || drove || tooSparse || covered {
		return false
	}
	headingErrors := []float64{0}
	if math.Abs(t.twoSteps.Yaw) > 3*smallTurn {
		// The scans of a fast turn may have been skipped. The turn changes the view only of a lidar that does not see
		// all around, but the wheels may have misjudged it.
		if !seesAllAround(earlier) || !seesAllAround(t.Surfels) {
			return false
		}
		headingErrors = []float64{0, smallTurn, -smallTurn, 2 * smallTurn, -2 * smallTurn}
	}
	if !viewsDiffer(earlier, t.Surfels, t.twoSteps) {
		return false
	}
	surface := NewSurface(earlier)
	return !slices.ContainsFunc(headingErrors, func(headingError float64) bool {
		guess := t.twoSteps
		guess.Yaw += headingError
		// A late scan or a slipping wheel shifts the view only a little, and scan matching takes that shift out.
		fit := surface.Align(t.Surfels, guess, Estimate{Pose: guess, Information: mat3.Information(0.05, 0.1)})
		shift := guess.To(fit.Pose)
		return shift.Len() <= smallStep && math.Abs(shift.Yaw) <= smallTurn && !viewsDiffer(earlier, t.Surfels, fit.Pose)
	})
}

// MatchesNowhereNear asks the map whether the robot has been carried, for when the scans before cannot tell: they were blurred
// or covered, or the new place looks much like the old. Coming into a new room after a gap, the robot matches less too, but it
// sees through no wall. Call it after [Tracker.Predict], with the same scan.
func (t *Tracker) MatchesNowhereNear(scan lidar.Scan, s *Surface) bool {
	return t.matchesNowhereNear(scan, s, t.FollowsGap())
}

func (t *Tracker) matchesNowhereNear(scan lidar.Scan, s *Surface, followsGap bool) bool {
	const (
		// Wheels that slip are wrong by no more than these.
		maxShift, maxTurn    = 0.8, 0.7   // m, rad
		spotRadius, spotTurn = 0.02, 0.01 // m, rad
		// A robot that has driven further during a gap, or that looks out into the open, may well see little that it knows.
		maxDriven = 0.5 // m
		// These are shares of the scan's surfels.
		leastMatched, wellMatched, maxSeenThrough, maxKept = 0.25, 0.7, 0.15, 0.5
	)
	if len(t.Surfels) < 2*MinSurfels {
		return false
	}
	trial := *t
	fit := trial.Correct(s)
	shift := t.Pose.To(fit.Pose)
	if shift.Len() > maxShift || math.Abs(shift.Yaw) > maxTurn {
		return true
	}
	surfels := float64(len(t.Surfels))
	// A crowd hides much, and leaves people on the map. But after a carry in a gap, half the view would not match
	// just where odometry expects it. Without a gap it may, since the last match can have followed the robot to a wrong place.
	isOnTheSpot := followsGap && shift.Len() < spotRadius && math.Abs(shift.Yaw) < spotTurn
	if fit.Matched >= wellMatched*surfels || isOnTheSpot && fit.Matched >= surfels/2 {
		return false
	}
	// Without a gap, a view that has not changed all at once only shows that the furniture has moved.
	if !followsGap && (t.history[1] == nil || overlap(t.history[1], t.Surfels, t.twoSteps.Compose(shift)) > maxKept) {
		return false
	}
	seenThrough := 0.0
	for range NewClearView(scan).SeenThrough(*s, fit.Pose) {
		seenThrough++
	}
	hardlyMatches := followsGap && fit.Matched < leastMatched*surfels && t.step.Len() < maxDriven && surfels >= FullView
	return hardlyMatches || seenThrough > maxSeenThrough*surfels
}

// Jumped reports whether scan matching has followed the robot to where it was carried, or to a place nearby that looks like it.
// The last match was then further off than wheels slip, and the view has shifted by as much. A drift that ends at the end of a
// corridor shifts only the match. Call it after [Tracker.Predict].
func (t *Tracker) Jumped() bool {
	const minJump, minGain = 0.25, 0.1 // m, and a share of the scan
	earlier := t.history[1]
	if earlier == nil || t.latest.NoOdometry || t.lastShift.Len() < minJump+t.twoSteps.Len() {
		return false
	}
	matched := t.twoSteps.Compose(t.step.Inverse()).Compose(t.lastShift).Compose(t.step)
	return overlap(earlier, t.Surfels, matched) > overlap(earlier, t.Surfels, t.twoSteps)+minGain
}

// TakeBackJump moves the pose to where odometry has the robot without the match that [Tracker.Jumped] has found fault with.
func (t *Tracker) TakeBackJump() {
	t.Pose = t.Pose.Compose(t.lastShift.Compose(t.step).Inverse()).Compose(t.step)
	t.lastShift = geom.Pose{}
}

// FollowsGap reports whether the scans just before the latest are missing, or showed next to nothing.
func (t *Tracker) FollowsGap() bool {
	const minGap = 0.35 // s
	return t.elapsed > minGap || t.history[0] != nil && len(t.history[0]) < MinSurfels
}

// Carried reports whether the robot is being carried or pushed: scan matching has followed it a good way, although its
// wheels stand. From one scan to the next, that changes the view too little for [Tracker.Kidnapped].
func (t *Tracker) Carried() bool {
	const maxShift = 0.4 // m
	return t.slid.Len() > maxShift
}

// wheelsTurned reports whether a step of odometry is more than its noise. Its rotation may be the gyro's, and does not count.
func wheelsTurned(step geom.Pose) bool {
	const minStep = 0.002 // m
	return step.Len() > minStep
}

// LiesOn reports whether nearly all of a sample of the latest scan lies on a surface at the predicted pose.
// That rules out a kidnapping, at a fraction of the cost of [Tracker.Kidnapped].
func (t *Tracker) LiesOn(s *Surface) bool {
	const samples, maxMisses, tolerance = 24, 2, 0.05
	if len(t.Surfels) < samples {
		return false
	}
	heading, misses := geom.Polar(1, t.Pose.Yaw), 0
	for k := 0; k < samples && misses <= maxMisses; k++ {
		f := &t.Surfels[k*len(t.Surfels)/samples]
		if !s.Contains(Surfel{Point: f.Turn(heading).Add(t.Pose.Point), Normal: f.Normal.Turn(heading)}, tolerance) {
			misses++
		}
	}
	return misses <= maxMisses
}

// Fits reports whether most of the latest scan lies on a surface at about the predicted pose. If it does, the robot
// has not been kidnapped, and it was the earlier scan that misled [Tracker.Kidnapped].
func (t *Tracker) Fits(s *Surface) bool {
	const minMatchedShare = 0.75
	fit := s.Align(t.Surfels, t.Pose, Estimate{Pose: t.Pose, Information: mat3.Information(0.05, 0.1)})
	shift := t.Pose.To(fit.Pose)
	return t.matchedShare(fit) >= minMatchedShare && shift.Len() <= smallStep && math.Abs(shift.Yaw) <= smallTurn
}

// seesAllAround reports whether a scan has surfels in all directions but for a narrow sector.
func seesAllAround(scan []Surfel) bool {
	const sectors = 12
	seen := map[int]bool{}
	for _, f := range scan {
		seen[f.Sector(sectors)] = true
	}
	return len(seen) >= sectors-1
}

// viewsDiffer reports whether each of two scans has much that the other lacks, given the motion between them.
// An opening door only adds to the view and a new obstacle only takes from it, so neither makes the views differ.
func viewsDiffer(earlier, later []Surfel, motion geom.Pose) bool {
	// Among near things, a long step changes the view by itself.
	const overlapAtRest, lossPerMetre = 0.6, 1
	minOverlap := overlapAtRest - lossPerMetre*max(0, motion.Len()-smallStep)
	return overlap(earlier, later, motion) < minOverlap && overlap(later, earlier, motion.Inverse()) < minOverlap
}

// overlap returns the share of the surfels of b that are also in a. The pose is that of b in the frame of a.
// Those that something right beside the robot hides in a do not count, since that may be a person who is passing.
func overlap(a, b []Surfel, pose geom.Pose) float64 {
	surface := NewSurface(a)
	hides := shadows(a)
	shared, visible := 0, 0
	for _, f := range Transform(b, pose) {
		tolerance := 0.08 + 0.02*f.Len()
		switch {
		case surface.Contains(f, tolerance):
			shared++
			visible++
		case !hides(f.Point):
			visible++
		}
	}
	return float64(shared) / float64(max(visible, 1))
}

// shadows returns the test of whether a point lies far behind a surfel that is right beside the robot.
func shadows(scan []Surfel) func(geom.Point) bool {
	const (
		beside, farBehind = 0.45, 1.5 // m from the robot
		halfWidth         = 0.08      // m of a surfel
	)
	near := slices.DeleteFunc(slices.Clone(scan), func(f Surfel) bool { return f.Len() > beside })
	return func(p geom.Point) bool {
		return p.Len() > farBehind && slices.ContainsFunc(near, func(f Surfel) bool {
			return f.Dot(p) > 0 && math.Abs(f.Cross(p.Unit())) < halfWidth
		})
	}
}
