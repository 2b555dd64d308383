// Package posegraph finds the poses that agree best with measurements between
// them, by Gauss-Newton on a sparse system (Konolige et al., 2010). A Cauchy
// loss keeps a wrong measurement from bending the rest.
package posegraph

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
)

const (
	// outlier is the squared error, in variances, at which an edge counts half.
	outlier       = 25
	maxIterations = 20
	settled       = 1e-3 // m or rad
)

// Edge says where To is, as seen from From.
type Edge struct {
	From, To    int
	Pose        geom.Pose
	Information mat3.Mat
	// Trusted exempts the edge from the robust loss.
	Trusted bool
}

// Error returns the squared error, in variances.
func (e Edge) Error(poses []geom.Pose) float64 {
	off := mat3.Difference(poses[e.From].To(poses[e.To]), e.Pose)
	return off.Dot(e.Information.Apply(off))
}

// Cost returns the sum of the edges' robust losses.
func Cost(poses []geom.Pose, edges []Edge) (sum float64) {
	for _, e := range edges {
		sum += outlier * math.Log1p(e.Error(poses)/outlier)
	}
	return sum
}

// Optimize returns better poses. The first stays where it is, and edges must join it to all the others.
func Optimize(poses []geom.Pose, edges []Edge) []geom.Pose {
	poses = slices.Clone(poses)
	s := newSystem(len(poses), edges)
	for range maxIterations {
		s.clear()
		s.add(0, 0, mat3.Information(1e-7, 1e-7))
		gradient := make([]mat3.Vec, len(poses))
		for _, e := range edges {
			e.linearize(poses, s, gradient)
		}
		largest := 0.0
		for i, step := range s.solve(gradient)[1:] {
			poses[i+1] = step.Scale(-1).Move(poses[i+1])
			largest = max(largest, math.Sqrt(step.Dot(step)))
		}
		if largest < settled {
			break
		}
	}
	return poses
}

func (e Edge) linearize(poses []geom.Pose, s *system, gradient []mat3.Vec) {
	seen := poses[e.From].To(poses[e.To])
	sin, cos := math.Sincos(poses[e.From].Yaw)
	byFrom := mat3.Mat{{-cos, -sin, seen.Y}, {sin, -cos, -seen.X}, {2: -1}}
	byTo := mat3.Mat{{cos, sin}, {-sin, cos}, {2: 1}}
	information := e.Information
	if !e.Trusted {
		information = information.Scale(1 / (1 + e.Error(poses)/outlier))
	}
	from, to, off := byFrom.T().Mul(information), byTo.T().Mul(information), mat3.Difference(seen, e.Pose)
	s.add(e.From, e.From, from.Mul(byFrom))
	s.add(e.To, e.To, to.Mul(byTo))
	s.add(e.From, e.To, from.Mul(byTo))
	gradient[e.From], gradient[e.To] = gradient[e.From].Add(from.Apply(off)), gradient[e.To].Add(to.Apply(off))
}
