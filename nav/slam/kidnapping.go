package slam

import (
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

// fitness says whether a scan lay on the map where odometry had the robot.
type fitness int

const (
	untested fitness = iota
	fitsWell
	misfit
)

// isKidnapped reports whether the robot has been carried elsewhere. Call it once the tracker has predicted the scan's pose.
func (g *Graph) isKidnapped(scan lidar.Scan) bool {
	t := &g.tracker
	before := g.recentFits
	g.recentFits = [2]fitness{fitsWell, before[0]}
	// A scan that shows half of each place enters the map, and the new place may be much like the old. So the next may fit.
	// Two sparse views differ too easily to overrule the map.
	followsMisfit := before == [2]fitness{misfit, fitsWell} && len(t.Surfels) >= match.FullView
	switch {
	case t.Carried(), followsMisfit && t.Kidnapped():
		return true
	case t.LiesOn(&g.localMap):
		return false
	}
	fits := t.Fits(&g.localMap)
	switch {
	case t.FollowsGap():
		g.recentFits[0] = untested
	case fits:
		return false
	default:
		g.recentFits[0] = misfit
	}
	return !fits && t.Kidnapped() || g.initialized && t.MatchesNowhereNear(scan, &g.localMap)
}
