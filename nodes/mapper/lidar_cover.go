package mapper

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

// lidarCover notices a hand or a pet that is too near for the lidar to measure. Most drivers report that just as they do
// open space, so those beams would clear the map through its walls.
type lidarCover struct {
	coveredAt *geom.Point // where the robot was, by odometry; nil if nothing covers the lidar
	// These are of the last scan.
	missingShare float64
	hadNearHit   bool
}

// mask takes the range from each beam without a return while the lidar is covered, in place.
func (c *lidarCover) mask(beams []logodds.Beam, robot geom.Point) {
	const (
		nearHit    = 0.4   // m
		suddenLoss = 0.125 // the share of the view
		// In a hall, beams without a return outlast the cover. So it counts as gone after this many metres.
		leftBehind = 0.5
	)
	share := missingShare(beams)
	switch {
	case fadesOut(beams) || c.hadNearHit && share > c.missingShare+suddenLoss:
		c.coveredAt = new(robot)
	case share == 0 || c.coveredAt != nil && c.coveredAt.Dist(robot) > leftBehind:
		c.coveredAt = nil
	}
	c.missingShare = share
	c.hadNearHit = slices.ContainsFunc(beams, func(b logodds.Beam) bool { return b.Hit && b.Range < nearHit })
	for i := range beams {
		if c.coveredAt != nil && !beams[i].Hit {
			beams[i].Range = 0
		}
	}
}

func missingShare(beams []logodds.Beam) float64 {
	missing := 0
	for i := range beams {
		if !beams[i].Hit {
			missing++
		}
	}
	return float64(missing) / float64(max(len(beams), 1))
}

// fadesOut reports whether the returns end where a surface comes as near as a lidar can measure.
func fadesOut(beams []logodds.Beam) bool {
	const leastRange = 0.17 // m, which no common lidar exceeds
	for i := 1; i < len(beams); i++ {
		a, b := &beams[i-1], &beams[i]
		if a.Hit != b.Hit && min(a.Range, b.Range) < leastRange {
			return true
		}
	}
	return false
}
