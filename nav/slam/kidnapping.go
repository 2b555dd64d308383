package slam

import "github.com/wend-robotics/wend/nav/lidar"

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
	return !fits && t.Kidnapped() || g.initialized && t.MatchesNowhereNear(scan, &g.localMap)
}
