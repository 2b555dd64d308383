// Package lookout chooses where a robot waits for something to get out of its way.
package lookout

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// Clear is the distance, in metres, that leaves a door room to swing, and a person room to pass.
	Clear = 1.3
	// Close is the distance, in metres, at which a lidar's beams are dense enough to clear every cell of what has gone.
	Close = 0.6

	maxDistance = 2.5 // m
	// distanceWeight is the metres of driving that it is worth to be a metre closer to the wanted distance.
	distanceWeight = 10
	// spareClearance is in metres.
	spareClearance = 0.035
)

// Waiting holds the parameter that the nodes which wait have in common.
type Waiting struct {
	Patience float64 `param:"patience,live" range:"0 3600" doc:"s to wait for a person, a pet or a door to free the floor or the dock"`
}

// DefaultWaiting outlasts most naps.
func DefaultWaiting() Waiting { return Waiting{Patience: 900} }

// Find returns a pose that the robot can reach, and from which it sees a target at about a distance.
// Obstacles hide the target, but for the points that isPart takes for a part of it.
func Find(s *space.Space, robot, target geom.Point, distance float64, isPart func(geom.Point) bool) (pose geom.Pose, found bool) {
	m, nodes := s.Map(), s.Reachable(robot)
	hides := func(p geom.Point) bool { return !grid.IsFree(m.At(p, grid.Unknown)) && !isPart(p) }
	leastCost := math.Inf(1)
	for i := range nodes.Disc(target, maxDistance) {
		p := nodes.Point(i)
		cost := distanceWeight*math.Abs(p.Dist(target)-distance) + p.Dist(robot)
		if !nodes.Cells[i] || cost >= leastCost || s.Clearance(p) < s.Least()+spareClearance {
			continue
		}
		if !slices.ContainsFunc(geom.Path{p, target}.Densify(m.Resolution/2), hides) {
			pose, leastCost = geom.Pose{Point: p, Yaw: target.Sub(p).Angle()}, cost
		}
	}
	return pose, !math.IsInf(leastCost, 1)
}

// What stands alone may be a pet or a person if it is this many metres across the centres of its cells. The leg of a chair is not.
const (
	MinVisitorWidth = 0.14
	MaxVisitorWidth = 0.65
)
