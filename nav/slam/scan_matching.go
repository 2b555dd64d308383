package slam

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

// Scan matching against submaps is the front end, which Cartographer calls local SLAM. It runs for every scan.

const (
	// submapRadius is how far, in metres, the robot may go from a submap's origin before it switches to another submap.
	submapRadius = 2
	// localMapNeighbours is the number of submaps in the local map, besides the current and the previous one.
	localMapNeighbours = 5

	// The motion filter inserts a scan only when one of these has been exceeded since the last insertion.
	insertDistance = 0.15 // m
	insertAngle    = 0.15 // rad
	insertInterval = 5    // s

	// maxInitialScans is the largest number of scans that are averaged while the robot stands at its start.
	maxInitialScans = 30
)

// matchAndInsert corrects the tracker's predicted pose, and inserts the scan into the current submap if that is due.
func (g *Graph) matchAndInsert(scan lidar.Scan) Place {
	mustInsert := g.correctPose(scan)
	robot := g.tracker.Pose
	place := Place{submap: g.current, local: g.poses[g.current].To(robot)}
	if mustInsert || g.passesMotionFilter(scan) {
		g.forget(scan, place)
		g.submaps[g.current].insert(g.SnapToMap(scan), g.tracker.Surfels, place.local)
		g.localMap.Absorb(match.Transform(g.tracker.Surfels, robot))
		g.lastInsertPose = robot
		g.lastInsertTime = scan.Time
	}
	return place
}

// correctPose sets the robot's pose at a scan, and switches submaps if the robot has left the current one. It reports
// whether the scan must bypass the motion filter.
func (g *Graph) correctPose(scan lidar.Scan) (mustInsert bool) {
	if len(g.submaps) == 0 {
		g.tracker.Pose = scan.Odometry
		g.poses = []geom.Pose{scan.Odometry}
		g.submaps = make([]submap, 1)
		return true
	}

	// Until the robot moves, scans are averaged at the start pose without matching. Matching against a single noisy
	// scan would rotate the whole map against its frame.
	if !scan.Still || g.submaps[0].scanCount >= maxInitialScans {
		g.initialized = true
	}
	if !g.initialized {
		g.tracker.Pose = g.poses[0]
		return true
	}

	g.tracker.Correct(&g.localMap)
	leftSubmap := g.tracker.Pose.Dist(g.poses[g.current].Point) > submapRadius
	if leftSubmap {
		g.switchSubmap()
	}
	return leftSubmap
}

func (g *Graph) passesMotionFilter(scan lidar.Scan) bool {
	moved := g.lastInsertPose.To(g.tracker.Pose)
	elapsed := math.Abs(scan.Time - g.lastInsertTime)
	return moved.Len() > insertDistance || math.Abs(moved.Yaw) > insertAngle || elapsed > insertInterval
}

// switchSubmap moves the robot into an existing submap, or else into a new one.
func (g *Graph) switchSubmap() {
	robot := g.tracker.Pose
	next, ok := g.reusableSubmap(robot.Point)
	if !ok {
		fromParent := match.Estimate{Pose: g.poses[g.current].To(robot), Information: mat3.Information(0.1, 0.03)}
		next = g.addSubmap(robot, g.current, fromParent)
	}
	g.previous, g.current = g.current, next
	g.rebuildLocalMap()
	if ok {
		// An error that the robot has brought along must not be drawn into a submap that has the walls right.
		g.tracker.Realign(&g.localMap)
	}
}

// reusableSubmap returns the nearest submap within two edges of the current one, if the robot is well inside it.
// The pose of a submap that is more edges away is too uncertain.
func (g *Graph) reusableSubmap(robot geom.Point) (index int, ok bool) {
	adjacent := g.neighbours(g.current)
	candidates := slices.Clone(adjacent)
	for _, i := range adjacent {
		candidates = append(candidates, g.neighbours(i)...)
	}
	if len(candidates) == 0 {
		return 0, false
	}
	g.sortByDistance(candidates, robot)
	nearest := candidates[0]
	return nearest, g.poses[nearest].Dist(robot) < 0.9*submapRadius
}

// rebuildLocalMap merges the current submap, the previous one and their nearest neighbours into the local map.
// Where they disagree about a wall, the first has the say: the robot would hold on to either copy of a double wall.
func (g *Graph) rebuildLocalMap() {
	active := slices.Compact([]int{g.current, g.previous})

	neighbours := append(g.neighbours(g.current), g.neighbours(g.previous)...)
	g.sortByDistance(neighbours, g.tracker.Pose.Point)
	neighbours = slices.Compact(neighbours)
	neighbours = slices.DeleteFunc(neighbours, func(i int) bool { return slices.Contains(active, i) })
	neighbours = neighbours[:min(len(neighbours), localMapNeighbours)]

	g.localMap = match.Surface{}
	for _, i := range slices.Concat(active, neighbours) {
		surfels := match.Transform(g.submaps[i].surface.Surfels, g.poses[i])
		g.localMap.Absorb(slices.DeleteFunc(surfels, g.localMap.Doubles))
	}
}

// SnapToMap takes the latest scan, and returns it with its noisy hits projected onto the mapped surfaces near them.
// Those surfaces are the mean of many scans, so an occupancy grid of snapped scans has thin, smooth walls.
// The scan is returned unchanged if [Graph.RangeNoise] is 0.
func (g *Graph) SnapToMap(scan lidar.Scan) lidar.Scan {
	const (
		// A distant hit has a larger error, both from range noise and from the error in the robot's heading.
		tolerancePerMetre = 0.015
		maxTolerance      = 0.15 // m
	)
	if g.RangeNoise == 0 {
		return scan
	}
	robot := g.tracker.Pose
	toMap, toRobot := geom.Polar(1, robot.Yaw), geom.Polar(1, -robot.Yaw)
	origin := robot.Global(scan.Origin)
	scan.Beams = slices.Clone(scan.Beams)
	for i, b := range scan.Beams {
		if !b.Hit {
			continue
		}
		direction := b.Direction.Turn(toMap)
		hit := origin.Add(direction.Scale(b.Range))
		tolerance := min(2*g.RangeNoise+tolerancePerMetre*b.Range, maxTolerance)
		snapped, ok := g.localMap.Snap(hit, direction, tolerance)
		beam := snapped.Sub(origin).Turn(toRobot)
		if ok && beam.Len() > 0 {
			scan.Beams[i].Direction = beam.Unit()
			scan.Beams[i].Range = beam.Len()
		}
	}
	return scan
}
