package slam

import (
	"iter"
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

	// A surfel is tested up to seeThroughRange metres. Beams must pass it by seeThroughMargin metres, and seeThroughShare of its range.
	seeThroughRange  = 8
	seeThroughMargin = 0.15
	seeThroughShare  = 0.03
	// Beams may pass along a surface that they meet at a flatter angle than this cosine.
	seeThroughIncidence = 0.4
)

// forget takes out what a scan shows to have gone, before that scan is inserted.
func (g *Graph) forget(scan lidar.Scan, at Place) {
	view, current := newClearView(scan), &g.submaps[at.submap]
	current.surface = view.erode(current.surface, at.local)
	g.localMap = view.erode(g.localMap, g.tracker.Pose)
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

// clearView holds, for each degree around the lidar, how far a scan shows the way to be clear. It is zero where that is unknown.
type clearView struct {
	origin geom.Point // in the robot's frame
	ranges [360]float64
}

func newClearView(scan lidar.Scan) *clearView {
	v := &clearView{origin: scan.Origin}
	for _, b := range scan.Beams {
		// A beam without a return may have met something black or shiny.
		if b.Hit {
			nearest := &v.ranges[degreeOf(b.Direction)]
			if *nearest == 0 || b.Range < *nearest {
				*nearest = b.Range
			}
		}
	}
	return v
}

// degreeOf rounds to the nearest, since many lidars have their beams at whole degrees.
func degreeOf(direction geom.Point) int { return (direction.Sector(2*360) + 1) / 2 % 360 }

// seesThrough reports whether the beams on both sides of a surfel have passed it. It is in the robot's frame.
func (v *clearView) seesThrough(at, normal geom.Point) bool {
	const spread = 2 // degrees
	ray := at.Sub(v.origin)
	distance := ray.Len()
	if distance > seeThroughRange || math.Abs(ray.Dot(normal)) < seeThroughIncidence*distance {
		return false
	}
	beyond := distance*(1+seeThroughShare) + seeThroughMargin
	middle, passed := degreeOf(ray), 0
	for degree := middle - spread; degree <= middle+spread; degree++ {
		switch r := v.ranges[(degree+360)%360]; {
		case r > beyond:
			passed++
		case r > 0:
			return false
		}
	}
	return passed > spread
}

// seenThrough yields the indices of the surfels that the beams have passed. The robot's pose is in the surface's frame.
func (v *clearView) seenThrough(s match.Surface, robot geom.Pose) iter.Seq[int] {
	return func(yield func(int) bool) {
		toRobot := geom.Polar(1, -robot.Yaw)
		for i := range s.Surfels {
			f := &s.Surfels[i]
			if v.seesThrough(f.Sub(robot.Point).Turn(toRobot), f.Normal.Turn(toRobot)) && !yield(i) {
				return
			}
		}
	}
}

// erode returns a surface in which the surfels that a scan sees through have half their weight, and those with none left are gone.
func (v *clearView) erode(s match.Surface, robot geom.Pose) match.Surface {
	var eroded []match.Surfel
	for i := range v.seenThrough(s, robot) {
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
