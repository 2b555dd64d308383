// Package smooth rounds the corners of a path.
package smooth

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
)

const (
	// passes of the filter spread a corner over about three poses to each side.
	passes = 20
	// maxRounds limits how often more poses are pinned. Whatever still comes too near then is left as it was.
	maxRounds = 8
	// A path that turns by more than cuspAngle radians at one point doubles back there.
	cuspAngle = 0.75 * math.Pi
)

// Path returns a path with the same ends and cusps, whose headings lie along it. The given poses must be evenly spaced.
// With reverses, their headings tell where the robot drives backward.
//
// Gap returns the distance between the footprint at a pose and the nearest obstacle.
// No pose is moved to where that is less than both least and what it was.
func Path(path motion.Path, reverses bool, gap func(geom.Pose) float64, least float64) motion.Path {
	start, end := path[0], path.End()
	path = slices.CompactFunc(slices.Clone(path), func(a, b geom.Pose) bool { return a.Point == b.Point })
	if len(path) < 3 {
		return slices.Compact(motion.Path{start, end})
	}
	points := path.Points()
	pinned := endsAndCusps(points)
	posesOn := func(points geom.Path) motion.Path {
		poses := withHeadings(points, path, reverses)
		poses[0], poses[len(poses)-1] = start, end
		return poses
	}
	unmoved := posesOn(points)
	for range maxRounds {
		smoothed := posesOn(filter(points, pinned))
		fits := true
		for i, pose := range smoothed {
			if now := gap(pose); !pinned[i] && now < least && now < gap(unmoved[i])-1e-6 {
				pinned[i], fits = true, false
			}
		}
		if fits {
			return smoothed
		}
	}
	return unmoved
}

func endsAndCusps(points geom.Path) []bool {
	pinned := make([]bool, len(points))
	for i := range points {
		pinned[i] = i == 0 || i == len(points)-1 || isCusp(points, i)
	}
	return pinned
}

func isCusp(points geom.Path, i int) bool {
	in, out := points[i].Sub(points[i-1]), points[i+1].Sub(points[i])
	return math.Abs(geom.Wrap(out.Angle()-in.Angle())) > cuspAngle
}

// filter moves each point that is not pinned halfway to the middle of its neighbours, again and again.
func filter(points geom.Path, pinned []bool) geom.Path {
	now, next := slices.Clone(points), slices.Clone(points)
	for range passes {
		for i := range now {
			if !pinned[i] {
				next[i] = now[i].Lerp(now[i-1].Lerp(now[i+1], 0.5), 0.5)
			}
		}
		now, next = next, now
	}
	return now
}

// withHeadings points each pose at the next, or away from it where the original path reverses. The last has no heading.
func withHeadings(points geom.Path, original motion.Path, reverses bool) motion.Path {
	poses := make(motion.Path, len(points))
	for i := range len(points) - 1 {
		poses[i] = geom.Pose{Point: points[i], Yaw: points[i+1].Sub(points[i]).Angle()}
		if reverses && original.Direction(i) < 0 {
			poses[i].Yaw = geom.Wrap(poses[i].Yaw + math.Pi)
		}
	}
	return poses
}
