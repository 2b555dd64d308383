package locate

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/match"
)

const (
	// An initial pose may be off by this much.
	initialPoseDistance = 1   // m
	initialPoseAngle    = 0.7 // rad

	// Along a corridor, the pose may drift this far before a wall across it comes into view.
	maxDrift     = 0.7 // m
	maxDriftTurn = 0.2 // rad

	// minExpectedScore is the score needed by a pose that odometry or an initial pose predicts.
	minExpectedScore = 0.4
	// minGlobalScore is the score needed by any other pose.
	minGlobalScore = 0.7
	// The predicted pose wins unless another pose scores tieMargin more.
	tieMargin = 0.05
	// A hypothesis is ruled out by a single scan in which it scores decisiveMargin less than the best hypothesis.
	decisiveMargin = 0.15

	// minPeakShare is the share of the best peak's score that a peak needs to become a hypothesis.
	minPeakShare = 0.8
)

// Search is one attempt at relocalization, also called global localization. Branch and bound proposes poses for the
// latest scan, and each of these hypotheses is scored against all the scans that were kept while the robot was lost.
//
// A search is slow. It works on a snapshot, so it can run on a background goroutine while the [Localizer] takes scans.
type Search struct {
	known          *Map
	epoch          int
	hasInitialPose bool
	keyScans       []keyScan      // the latest scan comes last
	surfels        []match.Surfel // of the latest scan

	// Run sets these fields.
	found        bool      // the search has settled on one pose
	correction   geom.Pose // the transform from the tracker's poses to poses on the map
	drifted      bool      // a pose beside the predicted one is clearly better, and has been found
	mislocalized bool      // another pose is clearly better than the predicted one
}

// hypothesis is a possible pose of the robot at the latest scan.
type hypothesis struct {
	geom.Pose
	scores    []float64 // one for each key scan
	meanScore float64
}

// Run searches the whole map, or only around the initial pose if there is one. It does not touch the [Localizer].
func (s *Search) Run() {
	field := s.known.field
	if field == nil || len(s.surfels) < match.MinSurfels {
		return
	}
	predicted := s.latestPose()
	window := field.FullWindow()
	if s.hasInitialPose {
		window = match.Window{Centre: predicted, Linear: initialPoseDistance, Angular: initialPoseAngle}
	}
	peaks := field.Search(s.surfels, window, minExpectedScore, minPeakShare)

	expected := s.evaluate(predicted)
	hypotheses := []hypothesis{expected}
	for _, peak := range peaks {
		hypotheses = append(hypotheses, s.evaluate(peak.Pose))
	}
	best := slices.MaxFunc(hypotheses, func(a, b hypothesis) int { return cmp.Compare(a.meanScore, b.meanScore) })
	expected, drifted := expected.withoutDrift(hypotheses)

	switch {
	case expected.meanScore >= max(minExpectedScore, best.meanScore-tieMargin):
		best = expected
		s.found, s.drifted = true, drifted
	case s.hasInitialPose:
		s.found = best.meanScore >= minExpectedScore
	default:
		ambiguous := mayBeTruncated(peaks) || slices.ContainsFunc(hypotheses, best.ambiguousWith)
		s.found = best.meanScore >= minGlobalScore && !ambiguous
		s.mislocalized = best.meanScore >= max(minGlobalScore, expected.meanScore+decisiveMargin)
	}
	s.correction = best.Compose(predicted.Inverse())
}

// withoutDrift returns a clearly better hypothesis close by, which ICP has not reached from h. If there is none, it returns h.
func (h hypothesis) withoutDrift(all []hypothesis) (nearby hypothesis, drifted bool) {
	nearby = h
	for _, other := range all {
		offset := h.To(other.Pose)
		isBetter := other.meanScore >= max(minGlobalScore, h.meanScore+decisiveMargin, nearby.meanScore)
		if isBetter && offset.Len() < maxDrift && math.Abs(offset.Yaw) < maxDriftTurn {
			nearby, drifted = other, true
		}
	}
	return nearby, drifted
}

// latestPose returns the tracker's pose at the latest scan.
func (s *Search) latestPose() geom.Pose { return s.keyScans[len(s.keyScans)-1].robot }

// mayBeTruncated reports whether the list is full of nearly equal peaks, so that the true pose may have been left out.
func mayBeTruncated(peaks []match.Peak) bool {
	return len(peaks) == match.MaxPeaks && peaks[len(peaks)-1].Score > 0.97*peaks[0].Score
}

// evaluate refines a pose for the latest scan by ICP, and scores every key scan at the pose that follows from it.
// A key scan gets the worst score if the robot would have taken it from outside free space.
func (s *Search) evaluate(pose geom.Pose) hypothesis {
	h := hypothesis{Pose: s.known.refine(s.surfels, pose)}
	for _, k := range s.keyScans {
		robot := h.Compose(s.latestPose().To(k.robot))
		score := worstScore
		if grid.IsFree(s.known.occupancy.At(robot.Point, grid.Unknown)) {
			score = s.known.score(k.scan, robot, whileSearching)
		}
		h.scores = append(h.scores, score)
		h.meanScore += score / float64(len(s.keyScans))
	}
	return h
}

// refine returns the pose near a rough one at which a scan fits best.
func (m *Map) refine(surfels []match.Surfel, rough geom.Pose) geom.Pose {
	return m.surface.Align(surfels, rough, match.Estimate{Pose: rough, Information: mat3.Information(0.2, 0.2)}).Pose
}

// ambiguousWith reports whether other is a different pose that no key scan rules out in favour of h.
func (h hypothesis) ambiguousWith(other hypothesis) bool {
	for i, score := range h.scores {
		if other.scores[i] < score-decisiveMargin {
			return false
		}
	}
	return !match.SamePeak(h.Pose, other.Pose)
}
