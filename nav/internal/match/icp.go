package match

import (
	"math"
	"slices"
	"sync"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
)

const (
	// PairNoise is the standard deviation, in metres, that ICP assumes for the distance between corresponding surfels.
	PairNoise = 0.025

	// The scale of the Cauchy loss starts wide, to pull in distant surfels, and shrinks in each iteration to PairNoise.
	initialLossScale = 0.1 // m
	lossScaleDecay   = 0.5

	maxIterations = 25
	// ICP has converged when a step moves a point at convergenceArm from the robot by less than convergedStep.
	convergedStep  = 3e-4 // m
	convergenceArm = 3    // m
	// The correspondences are sought anew once that point has moved by pairsHoldFor metres, which is a fraction of a surfel.
	pairsHoldFor = 0.02

	// A direction is degenerate if the normals have less than this share of their weight along it, as in a corridor.
	degenerateShare = 0.05
	// If a normal has a smaller component than this along a degenerate direction, that component is taken for noise.
	noiseComponent = 0.3
	// minSupport is the number of surfels that must face along a degenerate direction to move one surface against another.
	minSupport = 3
)

// Estimate is a pose with its uncertainty. Its field names are part of the stored format of a SLAM graph.
type Estimate struct {
	geom.Pose
	Information mat3.Mat // the inverse covariance of x, y and yaw
}

// Fit is the result of scan matching. Its information matrix comes from the surfels alone, without the prior.
type Fit struct {
	Estimate
	Matched  float64 // the number of correspondences, each counted by its robust weight
	Residual float64 // m, their root mean square distance
}

// WellConstrained reports whether several surfels constrain the position even in its weakest direction.
func (f Fit) WellConstrained() bool {
	const minSurfels = 5
	position := scatterMatrix{xx: f.Information[0][0], xy: f.Information[0][1], yy: f.Information[1][1]}
	_, weakest, _ := position.eigen()
	return weakest*PairNoise*PairNoise > minSurfels
}

// correspondence pairs a surfel of the scan with the nearest surfel of the surface.
type correspondence struct {
	source   geom.Point // the scan's surfel, in the robot's frame
	target   geom.Point // the surface's
	arm      geom.Point // from the robot to the scan's surfel, along the surface's axes
	normal   geom.Point // of the surface's surfel
	distance float64    // m along that normal, signed
	weight   float64    // from the Cauchy loss, from 0 to 1
	trust    float64    // a factor on the weight, whose mean is 1
	// weightRatio is that of the two surfels.
	weightRatio float64
}

var pairBuffers = sync.Pool{New: func() any { return new([]correspondence) }}

// Align returns the pose near start at which the surfels fit the surface best, by point-to-line ICP with Gauss-Newton
// steps. In a direction that the surfels do not constrain, such as along a corridor, the prior decides.
func (s *Surface) Align(surfels []Surfel, start geom.Pose, prior Estimate) Fit {
	return s.align(surfels, start, prior, 0, func([]correspondence) {})
}

// AlignSurface is [Surface.Align] for another surface, which also has the means of many scans.
// Among so many there is a stray surfel or two, so those alone do not move it along a corridor.
func (s *Surface) AlignSurface(other *Surface, start geom.Pose, prior Estimate) Fit {
	return s.align(other.Surfels, start, prior, minSupport, trustLikeViews)
}

// trustLikeViews favours the pairs that both surfaces have seen about as well. A glancing beam meets only what stands out of
// a rough wall. So each surface has the wall too near at its far end, where the other has it right, and that would turn the fit.
func trustLikeViews(pairs []correspondence) {
	const strictness = 3
	sum := 0.0
	for k := range pairs {
		unlikeness := math.Log(pairs[k].weightRatio)
		pairs[k].trust = 1 / (1 + strictness*unlikeness*unlikeness)
		sum += pairs[k].trust
	}
	for k := range pairs {
		pairs[k].trust *= float64(len(pairs)) / sum
	}
}

func (s *Surface) align(surfels []Surfel, start geom.Pose, prior Estimate, leastSupport float64, setTrust func([]correspondence)) Fit {
	fit := Fit{Estimate: Estimate{Pose: start}}
	buffer := pairBuffers.Get().(*[]correspondence)
	defer pairBuffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], len(surfels))
	pairs := *buffer
	lossScale := initialLossScale
	moved := math.Inf(1) // since the surfels were paired
	for range maxIterations {
		if moved > pairsHoldFor {
			pairs, moved = s.appendCorrespondences(pairs[:0], surfels, fit.Pose), 0
			setTrust(pairs)
		}
		measure(pairs, fit.Pose, lossScale)
		gradient := fit.linearize(pairs, leastSupport)
		gradient = gradient.Add(prior.Information.Apply(mat3.Difference(fit.Pose, prior.Pose)))
		hessian := fit.Information.Add(prior.Information)
		step := hessian.Inverse().Apply(gradient).Scale(-1)
		fit.Pose = step.Move(fit.Pose)

		stepSize := math.Abs(step[0]) + math.Abs(step[1]) + convergenceArm*math.Abs(step[2])
		moved += stepSize
		if lossScale == PairNoise && stepSize < convergedStep {
			break
		}
		lossScale = max(PairNoise, lossScale*lossScaleDecay)
	}
	return fit
}

// appendCorrespondences appends a correspondence for each surfel that lies near the surface when the robot is at pose.
func (s *Surface) appendCorrespondences(pairs []correspondence, surfels []Surfel, pose geom.Pose) []correspondence {
	heading := geom.Polar(1, pose.Yaw)
	for k := range surfels {
		f := &surfels[k]
		i := s.nearest(f.Turn(heading).Add(pose.Point), f.Normal.Turn(heading), maxPairDistance)
		if i >= 0 {
			target := &s.Surfels[i]
			pairs = append(pairs, correspondence{
				source: f.Point, target: target.Point, normal: target.Normal, trust: 1, weightRatio: f.Weight / target.Weight,
			})
		}
	}
	return pairs
}

// measure sets the rest of each correspondence, for the robot at pose.
func measure(pairs []correspondence, pose geom.Pose, lossScale float64) {
	heading := geom.Polar(1, pose.Yaw)
	for k := range pairs {
		p := &pairs[k]
		p.arm = p.source.Turn(heading)
		p.distance = p.arm.Add(pose.Point).Sub(p.target).Dot(p.normal)
		p.weight = lossScale * lossScale / (lossScale*lossScale + p.distance*p.distance)
	}
}

// support returns how many surfels face along an axis. One that is slanted or badly matched counts for less.
func support(pairs []correspondence, axis geom.Point) (count float64) {
	for k := range pairs {
		component := pairs[k].normal.Dot(axis)
		if math.Abs(component) >= noiseComponent {
			count += pairs[k].weight * component * component
		}
	}
	return count
}

// linearize sets the fit's information matrix and statistics from the correspondences, and returns the gradient of
// their loss.
func (f *Fit) linearize(pairs []correspondence, leastSupport float64) (gradient mat3.Vec) {
	var normals scatterMatrix
	for k := range pairs {
		normals.add(pairs[k].normal, pairs[k].weight)
	}
	weakAxis, weakest, strongest := normals.eigen()
	degenerate := weakest < degenerateShare*strongest
	unsupported := degenerate && support(pairs, weakAxis) < leastSupport

	// These are the sums of the information matrix and the gradient, by position and by heading.
	var position scatterMatrix
	var coupling, pull geom.Point
	var heading, torque, matched, squares float64
	for k := range pairs {
		p := &pairs[k]
		normal := p.normal
		component := normal.Dot(weakAxis)
		if unsupported || degenerate && math.Abs(component) < noiseComponent {
			// Otherwise noise in the walls of a corridor would resist the robot's motion along it.
			normal = normal.Sub(weakAxis.Scale(component))
		}
		lever := p.arm.Cross(p.normal)
		precision := p.trust * p.weight * (1 / (PairNoise * PairNoise))
		position.add(normal, precision)
		coupling = coupling.Add(normal.Scale(precision * lever))
		heading += precision * lever * lever
		pull = pull.Add(normal.Scale(precision * p.distance))
		torque += precision * p.distance * lever
		matched += p.weight
		squares += p.weight * p.distance * p.distance
	}
	f.Information = mat3.Mat{
		{position.xx, position.xy, coupling.X},
		{position.xy, position.yy, coupling.Y},
		{coupling.X, coupling.Y, heading},
	}
	f.Matched, gradient = matched, mat3.Vec{pull.X, pull.Y, torque}
	f.Residual = math.Sqrt(squares / max(f.Matched, 1))
	return gradient
}
