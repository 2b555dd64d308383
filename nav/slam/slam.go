// Package slam does graph-based lidar SLAM in two dimensions, in the manner of Cartographer (Hess et al., 2016).
//
// The front end, [Graph], matches each scan against the submaps around the robot and inserts it into the current
// submap. The back end, [Optimization], matches submaps against each other, detects loop closures and optimizes the
// pose graph, whose nodes are the submaps.
//
// A robot that returns to a submap continues in that submap, so the graph grows with the area and not with time.
// The price is that a submap is rigid: an error inside one is averaged down, but never removed.
package slam

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

// Graph is the state of SLAM: the submaps, their pose graph and the robot's pose. The map frame is the odometry frame
// at the first scan. The zero value has seen no scan.
type Graph struct {
	// RangeNoise is the standard deviation, in metres, of a near lidar return. [Graph.SnapToMap] uses it.
	RangeNoise float64

	poseGraph
	tracker           match.Tracker // follows the robot in the map frame
	current, previous int           // the submap that the robot is in, and the one that it was in before
	localMap          match.Surface // the submaps around the robot, merged in the map frame for scan matching

	lastInsertPose geom.Pose  // the robot's pose when a scan was last inserted into a submap
	lastInsertTime float64    // s
	initialized    bool       // whether the first, stationary scans are over
	recentFits     [2]fitness // of the latest scan, and of the one before it
}

// Place is a pose that is attached to a submap, so that it follows loop closures.
type Place struct {
	submap int
	local  geom.Pose // in the submap's frame
}

// Pose returns the current estimate of a place in the map frame.
func (g *Graph) Pose(p Place) geom.Pose { return g.poses[p.submap].Compose(p.local) }

// Robot returns the robot's pose in the map frame at the latest scan.
func (g *Graph) Robot() geom.Pose { return g.tracker.Pose }

// Keyframes returns the origins of the submaps in the map frame. The index of a submap never changes.
func (g *Graph) Keyframes() []geom.Pose { return slices.Clone(g.poses) }

// Add finds the pose of a scan by scan matching, and adds the scan to the map.
func (g *Graph) Add(scan lidar.Scan) Place {
	g.recentFits = [2]fitness{}
	g.tracker.Predict(scan)
	return g.matchAndInsert(scan)
}

// Begin adds the first scan in place of [Graph.Add], and lays the map frame so that the robot has a given pose.
func (g *Graph) Begin(scan lidar.Scan, robot geom.Pose) {
	placed := scan
	placed.Odometry = robot
	g.Add(placed)
	g.tracker.Restart(scan, robot)
}

// Follow is like [Graph.Add], but detects kidnapping. If the robot has been carried elsewhere, Follow leaves the map
// unchanged and returns false. The caller must then relocalize the robot and call [Graph.Resume].
func (g *Graph) Follow(scan lidar.Scan) bool {
	g.tracker.Predict(scan)
	if g.tracker.Jumped() {
		g.tracker.TakeBackJump()
		return false
	}
	if g.isKidnapped(scan) {
		return false
	}
	g.matchAndInsert(scan)
	return true
}

// FollowBlurred is [Graph.Follow] for a scan that is too blurred by rotation to be added. It only detects kidnapping.
func (g *Graph) FollowBlurred(scan lidar.Scan) bool {
	return !g.initialized || !g.tracker.CarriedWhileTurning(scan, &g.localMap)
}

// MatchPosition returns the robot's position at a scan that is too blurred by rotation to be added. It reports false if
// the scan does not match the map. It does not change the graph.
func (g *Graph) MatchPosition(scan lidar.Scan) (position geom.Point, ok bool) {
	return g.tracker.MatchPosition(scan, &g.localMap)
}

// Resume continues mapping after relocalization has found the robot's pose at a scan.
func (g *Graph) Resume(scan lidar.Scan, robot geom.Pose) {
	g.tracker.Restart(scan, robot)
	g.recentFits = [2]fitness{}
	nearest := 0
	for i, origin := range g.poses {
		if origin.Dist(robot.Point) < g.poses[nearest].Dist(robot.Point) {
			nearest = i
		}
	}
	g.previous, g.current = nearest, nearest
	g.rebuildLocalMap()
}
