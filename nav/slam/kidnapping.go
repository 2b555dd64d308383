package slam

import (
	"math"

	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

// isKidnapped reports whether the robot has been carried elsewhere. Call it once the tracker has predicted the scan's pose.
func (g *Graph) isKidnapped(scan lidar.Scan) bool {
	t := &g.tracker
	switch {
	case t.Carried():
		return true
	case t.LiesOn(&g.localMap):
		return false
	}
	fits := t.Fits(&g.localMap)
	if fits && !t.FollowsGap() {
		return false
	}
	return !fits && t.Kidnapped() || g.initialized && g.matchesNowhereNear(scan)
}

// matchesNowhereNear asks the map, for when the scans before cannot tell: they were blurred or covered, or the new place looks
// much like the old. Coming into a new room after a gap, the robot matches less too, but it sees through no wall.
func (g *Graph) matchesNowhereNear(scan lidar.Scan) bool {
	const (
		// Wheels that slip are wrong by no more than these.
		maxShift, maxTurn = 0.8, 0.7 // m, rad
		// A robot that has driven further during a gap, or that looks out into the open, may well see little that it knows.
		maxDriven, fullView = 0.5, 4 * match.MinSurfels // m, and surfels
		// These are shares of the scan's surfels.
		leastMatched, wellMatched, maxSeenThrough = 0.25, 0.7, 0.15
	)
	trial := g.tracker
	if len(trial.Surfels) < 2*match.MinSurfels {
		return false
	}
	fit := trial.Correct(&g.localMap)
	shift := g.tracker.Pose.To(fit.Pose)
	if shift.Len() > maxShift || math.Abs(shift.Yaw) > maxTurn {
		return true
	}
	if !trial.FollowsGap() {
		return false
	}
	seenThrough := 0.0
	for range newClearView(scan).seenThrough(g.localMap, fit.Pose) {
		seenThrough++
	}
	surfels := float64(len(trial.Surfels))
	hardlyMatches := fit.Matched < leastMatched*surfels && trial.Driven() < maxDriven && surfels >= fullView
	return hardlyMatches || fit.Matched < wellMatched*surfels && seenThrough > maxSeenThrough*surfels
}
