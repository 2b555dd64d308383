package match

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
)

const (
	// Noise is the standard deviation, in metres, that a fit assumes of each pair of surfels.
	Noise = 0.025
	// The robust loss starts wide, to draw the surfels in, and narrows to Noise.
	firstScale, narrowing = 0.1, 0.5
	maxIterations         = 25
	settled               = 3e-4 // m
	// A direction is weak if the normals have less than this share of their weight along it.
	weakShare = 0.05
	// A normal that leans less than this along a weak direction does so only by noise.
	noisyLean = 0.3
)

// Estimate is a pose and how well it is known.
type Estimate struct {
	geom.Pose
	Information mat3.Mat // the inverse covariance of x, y and yaw
}

// Fit is the result of an alignment. Its information is the surfels' alone.
type Fit struct {
	Estimate
	Matched  float64 // the number of surfels with a partner, each counted by how well it fits
	Residual float64 // m, their root mean square distance
}

// Firm reports whether a few surfels hold the fit even in its weakest direction.
func (f Fit) Firm() bool {
	_, least, _ := scatter{f.Information[0][0], f.Information[0][1], f.Information[1][1]}.least()
	return least*Noise*Noise > 5
}

type pair struct {
	arm, normal      geom.Point // arm is from the pose to the surfel
	distance, weight float64
}

// Align returns the pose near start at which surfels lie best on the surface.
// Where they leave a direction open, as in a corridor, the prior decides.
func (s *Surface) Align(surfels []Surfel, start geom.Pose, prior Estimate) Fit {
	fit, pairs := Fit{Estimate: Estimate{Pose: start}}, make([]pair, 0, len(surfels))
	for i, scale := 0, firstScale; i < maxIterations; i, scale = i+1, max(Noise, scale*narrowing) {
		pairs = s.pairUp(surfels, fit.Pose, scale, pairs[:0])
		gradient := fit.weigh(pairs).Add(prior.Information.Apply(mat3.Difference(fit.Pose, prior.Pose)))
		step := fit.Information.Add(prior.Information).Inverse().Apply(gradient).Scale(-1)
		fit.Pose = step.Move(fit.Pose)
		const arm = 3 // m
		if scale == Noise && math.Abs(step[0])+math.Abs(step[1])+arm*math.Abs(step[2]) < settled {
			break
		}
	}
	return fit
}

func (s *Surface) pairUp(surfels []Surfel, pose geom.Pose, scale float64, pairs []pair) []pair {
	heading := geom.Polar(1, pose.Yaw)
	for _, f := range surfels {
		arm := f.Turn(heading)
		p := arm.Add(pose.Point)
		if i := s.nearest(p, f.Normal.Turn(heading), reach); i >= 0 {
			partner := &s.Surfels[i]
			distance := p.Sub(partner.Point).Dot(partner.Normal)
			pairs = append(pairs, pair{arm, partner.Normal, distance, 1 / (1 + distance*distance/(scale*scale))})
		}
	}
	return pairs
}

// weigh sums up the pairs, and returns the gradient of their loss.
func (f *Fit) weigh(pairs []pair) (gradient mat3.Vec) {
	var normals scatter
	for _, p := range pairs {
		normals.add(p.normal, p.weight)
	}
	weak, least, most := normals.least()
	f.Information, f.Matched, f.Residual = mat3.Mat{}, 0, 0
	for _, p := range pairs {
		push := p.normal
		// Otherwise noise in a corridor's walls would hold the robot back.
		if lean := push.Dot(weak); least < weakShare*most && math.Abs(lean) < noisyLean {
			push = push.Sub(weak.Scale(lean))
		}
		row, k := mat3.Vec{push.X, push.Y, p.arm.Cross(p.normal)}, p.weight/(Noise*Noise)
		f.Information.AddOuter(k, row)
		gradient = gradient.Add(row.Scale(k * p.distance))
		f.Matched += p.weight
		f.Residual += p.weight * p.distance * p.distance
	}
	f.Residual = math.Sqrt(f.Residual / max(f.Matched, 1))
	return gradient
}
