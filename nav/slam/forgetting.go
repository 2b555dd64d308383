package slam

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

// People pass and furniture moves. Without forgetting, the graph would grow with every day, and scans would be matched
// against surfaces that have long gone.

const (
	// A key scan is outdated by one that is taken within outdatedWithin metres of it, and outdatedAfter seconds later or in a later run.
	outdatedWithin = 0.3
	outdatedAfter  = 3600
)

// forget takes out what a scan shows to have gone, before that scan is inserted.
func (g *Graph) forget(scan lidar.Scan, at Place) {
	view, current := match.NewClearView(scan), &g.submaps[at.submap]
	current.surface = erode(view, current.surface, at.local)
	g.localMap = erode(view, g.localMap, g.tracker.Pose)
	g.dropOutdatedScans(scan, g.tracker.Pose)
}

// dropOutdatedScans drops the old key scans, of any submap, whose place a new scan takes.
func (g *Graph) dropOutdatedScans(scan lidar.Scan, robot geom.Pose) {
	allAround := !isOneSided(scan)
	for i, origin := range g.poses {
		if origin.Dist(robot.Point) > submapRadius+outdatedWithin {
			continue
		}
		local := origin.To(robot)
		isOutdated := func(k *keyScan) bool {
			isOld := k.restored || scan.Time-k.time > outdatedAfter
			return isOld && k.robot.Dist(local.Point) < outdatedWithin && (allAround || math.Abs(geom.Wrap(k.robot.Yaw-local.Yaw)) < math.Pi/4)
		}
		s := &g.submaps[i]
		if slices.ContainsFunc(s.keyScans, isOutdated) {
			s.keyScans = slices.DeleteFunc(slices.Clone(s.keyScans), isOutdated)
		}
	}
}

// erode returns a surface in which the surfels that a scan sees through have half their weight, and those with none left are gone.
func erode(v *match.ClearView, s match.Surface, robot geom.Pose) match.Surface {
	var eroded []match.Surfel
	for i := range v.SeenThrough(s, robot) {
		if eroded == nil {
			eroded = slices.Clone(s.Surfels)
		}
		eroded[i].Weight /= 2
		if eroded[i].Weight < 1 {
			eroded[i].Weight = 0
		}
	}
	if eroded == nil {
		return s
	}
	return match.NewSurface(slices.DeleteFunc(eroded, func(f match.Surfel) bool { return f.Weight == 0 }))
}
