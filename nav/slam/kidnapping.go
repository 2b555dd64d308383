package slam

import (
	"math"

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
	return t.Kidnapped() && !t.Fits(&g.localMap) || t.FollowsGap() && g.initialized && g.matchesNowhereNear(scan)
}

// matchesNowhereNear is the test for a scan that follows a gap, as after a turn that has blurred the scans. The view may then have
// changed by itself, so only the map can tell. Coming into a new room, the robot matches less too, but it sees through no wall.
func (g *Graph) matchesNowhereNear(scan lidar.Scan) bool {
	const (
		// Wheels that slip are wrong by no more than these.
		maxShift, maxTurn = 0.8, 0.7 // m, rad
		// These are shares of the scan's surfels.
		leastMatched, wellMatched, maxSeenThrough = 0.25, 0.7, 0.15
	)
	trial := g.tracker
	fit := trial.Correct(&g.localMap)
	shift := g.tracker.Pose.To(fit.Pose)
	if shift.Len() > maxShift || math.Abs(shift.Yaw) > maxTurn {
		return true
	}
	seenThrough := 0.0
	for range newClearView(scan).seenThrough(g.localMap, fit.Pose) {
		seenThrough++
	}
	surfels := float64(len(trial.Surfels))
	return fit.Matched < leastMatched*surfels || fit.Matched < wellMatched*surfels && seenThrough > maxSeenThrough*surfels
}
