package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// minTurnRadius is in metres. On a tighter arc, turning in place is just as fast.
	minTurnRadius = 0.065
	// arcStep is the angle, in radians, between the points of an arc.
	arcStep = 0.2
)

// roundCorners replaces the corners at the joints by circular arcs, so that the robot need not stop there.
// A corner stays sharp if its arc would be too tight, or would come too close to an obstacle.
func (p Params) roundCorners(s *space.Space, path, joints geom.Path) geom.Path {
	edgeClearance := p.Radius + p.EdgeGap
	collides := func(at geom.Point) bool { return s.Clearance(at) < s.Least() }
	rounded := geom.Path{path[0]}
	for i := 1; i < len(path)-1; i++ {
		corner := path[i]
		if !slices.Contains(joints, corner) {
			rounded = append(rounded, corner)
			continue
		}
		in, out := corner.Sub(rounded.End()), path[i+1].Sub(corner)
		turn := geom.Wrap(out.Angle() - in.Angle())
		tangent := math.Tan(math.Abs(turn) / 2) // the distance from the corner to the arc's ends, per unit of radius
		ahead := out.Len()
		if slices.Contains(joints, path[i+1]) {
			ahead /= 2 // the next arc needs the other half
		}
		laneLimit := p.CellSpacing * p.Width / 2
		// Beside a wall, a wide arc would leave part of the edge uncleaned.
		wallLimit := minTurnRadius + max(0, s.Clearance(corner)-edgeClearance)
		lengthLimit := min(in.Len(), ahead, p.Width/2) / tangent
		radius := min(laneLimit, wallLimit, lengthLimit)
		if radius < minTurnRadius || math.Abs(turn) < arcStep {
			rounded = append(rounded, corner)
			continue
		}
		start := corner.Sub(in.Unit().Scale(radius * tangent))
		curve := arc(start, in.Angle(), radius, turn)
		if slices.ContainsFunc(curve, collides) {
			curve = geom.Path{corner}
		}
		rounded = append(rounded, curve...)
	}
	if len(path) > 1 {
		rounded = append(rounded, path.End())
	}
	return rounded
}

// arc returns the circular arc that leaves start on a heading and turns by an angle, to the left if that is positive.
func arc(start geom.Point, heading, radius, turn float64) (points geom.Path) {
	centre := start.Add(geom.Polar(radius, heading+math.Copysign(math.Pi/2, turn)))
	steps := math.Ceil(math.Abs(turn) / arcStep)
	arm, step := start.Sub(centre), geom.Polar(1, turn/steps)
	points = make(geom.Path, int(steps)+1)
	for k := range points {
		points[k] = centre.Add(arm)
		arm = arm.Turn(step)
	}
	return points
}
