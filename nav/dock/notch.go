package dock

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
)

// The dock is detected by model fitting. From each of a grid of initial poses, Gauss-Newton steps minimize the
// point-to-line distances between the returns and the plate's two faces. The best fit wins if its residual is small and
// no wall continues beyond the plate's tips. Many scans are pooled to average out noise, so the robot must stand still.

// Notch is a plate that is folded to a shallow V, and opens toward the docked robot.
type Notch struct {
	Width float64 `param:"width" range:"0.25 1.5" doc:"m from tip to tip of the V that marks a dock of the kind shape"`
	Depth float64 `param:"depth" range:"0.05 0.3" doc:"m from the line between its tips to its fold"`
	Gap   float64 `param:"gap" range:"0.01 0.5" doc:"m between a docked robot and its two faces"`
}

// Plate is a notch placed in the dock's frame, for a robot of some radius.
type Plate struct {
	Notch
	fold   float64    // m ahead of the docked robot's centre
	normal geom.Point // of the left face, away from the robot
}

// Plate places the notch in front of a docked robot.
func (n Notch) Plate(radius float64) Plate {
	normal := geom.Point{X: n.Width / 2, Y: n.Depth}.Unit()
	return Plate{Notch: n, fold: (radius + n.Gap) / normal.X, normal: normal}
}

// Outline returns the left tip, the fold and the right tip, in the dock's frame.
func (p Plate) Outline() [3]geom.Point {
	return [3]geom.Point{{X: p.fold - p.Depth, Y: p.Width / 2}, {X: p.fold}, {X: p.fold - p.Depth, Y: -p.Width / 2}}
}

const (
	// The search covers these offsets from the dock's expected pose.
	searchRadius = 0.35 // m
	searchAngle  = 0.5  // rad
	// A return more than outlierDistance metres from the plate is an outlier.
	outlierDistance = 0.1
	// A return more than occlusionDistance metres in front of the plate comes from something that hides it.
	occlusionDistance = 0.15
	// Rays within tipMargin metres of a tip are ignored, since they may have hit the plate or passed it.
	tipMargin = 0.02
	// From flankStart to flankWidth metres beside each tip, nothing may stand further out than the tips.
	// Nearer to the tip, a wall that continues a face stands out too little, and a step would pass for a plate that is turned.
	flankStart, flankWidth = 0.08, 0.18
	// strips is the number of parts across the plate within which the residual is averaged.
	strips = 6
	// Fewer than minReturns returns support no conclusion.
	minReturns = 5
)

// Find returns the pose of the dock whose plate best explains the rays, near where it is expected.
func (p Plate) Find(rays []Ray, expected geom.Pose) (dock geom.Pose, found bool) {
	const stepX, stepY = 0.1, 0.05 // m between initial poses
	rays = p.near(rays, expected, searchRadius)
	best := p.maxResidual()
	for x := -searchRadius + stepX/2; x < searchRadius; x += stepX {
		for y := -searchRadius + stepY/2; y < searchRadius; y += stepY {
			candidate := p.fit(rays, expected.Compose(geom.NewPose(x, y, 0)))
			offset := expected.To(candidate)
			inWindow := offset.Len() < searchRadius && math.Abs(offset.Yaw) < searchAngle
			residual := p.residual(rays, candidate, strips-1)
			if residual < best && inWindow && p.standsOut(rays, candidate) {
				dock, best = candidate, residual
				found = true
			}
		}
	}
	return dock, found
}

// Refine improves the pose of a dock that has been found, if the rays show it well enough.
func (p Plate) Refine(rays []Ray, found geom.Pose) geom.Pose {
	rays = p.near(rays, found, 0)
	dock := p.fit(rays, found)
	// Fewer strips are required here, because a post on the robot hides more of a plate that is close.
	if p.residual(rays, dock, strips-2) < p.maxResidual() && dock.Dist(found.Point) < outlierDistance {
		return dock
	}
	return found
}

// standsOut tells the plate from a room's corner, whose walls continue past where the tips would be.
// Both flanks must be in view.
func (p Plate) standsOut(rays []Ray, dock geom.Pose) bool {
	var sum, count [2]float64
	tips := p.fold - p.Depth
	for _, r := range rays {
		origin := dock.Local(r.Origin)
		direction := r.Direction.Rotate(-dock.Yaw)
		distance := (tips - origin.X) / direction.X
		y := origin.Y + distance*direction.Y
		beside := math.Abs(y) - p.Width/2
		before := (distance - r.Range) * direction.X // m by which the return lies in front of the tips
		if distance > 0 && beside > flankStart && beside < flankWidth && before < occlusionDistance {
			side := int(math.Copysign(0.5, y) + 0.5) // 0 on the right, and 1 on the left
			sum[side] += geom.Clamp(before, outlierDistance)
			count[side]++
		}
	}
	return min(count[0], count[1]) >= minReturns && sum[0] <= count[0]*p.maxResidual() && sum[1] <= count[1]*p.maxResidual()
}

// maxResidual returns the largest residual of an acceptable fit. It is less than half that of a flat wall.
func (p Plate) maxResidual() float64 { return p.Depth / 8 }

// near returns the rays that point toward the plate or its flanks, given an uncertainty of its position in metres.
func (p Plate) near(rays []Ray, dock geom.Pose, uncertainty float64) (kept []Ray) {
	fold := dock.Ahead(p.fold)
	for _, r := range rays {
		to := fold.Sub(r.Origin)
		if to.Dot(r.Direction) > 0 && math.Abs(to.Cross(r.Direction)) < p.Width/2+flankWidth+p.Depth+uncertainty {
			kept = append(kept, r)
		}
	}
	return kept
}

// intersection is where a ray is expected to hit the plate, in the dock's frame.
type intersection struct {
	at, normal geom.Point
	beyond     float64 // m behind the face at which the ray really ended
}

// intersect calls use for each ray that is aimed at the plate. It associates rays by their directions,
// because choosing them by their noisy end points would bias the fit.
func (p Plate) intersect(rays []Ray, dock geom.Pose, use func(intersection)) {
	toDock := geom.Polar(1, -dock.Yaw)
	for _, r := range rays {
		origin := r.Origin.Sub(dock.Point).Turn(toDock)
		direction := r.Direction.Turn(toDock)
		for _, side := range [...]float64{1, -1} {
			normal := geom.Point{X: p.normal.X, Y: side * p.normal.Y}
			incidence := normal.Dot(direction)
			distance := normal.Dot(geom.Point{X: p.fold}.Sub(origin)) / incidence
			at := origin.Add(direction.Scale(distance))
			if incidence > 0 && distance > 0 && side*at.Y >= 0 && side*at.Y < p.Width/2-tipMargin {
				use(intersection{at, normal, (r.Range - distance) * incidence})
				break
			}
		}
	}
}

// fit improves a pose by Gauss-Newton steps, so that the plate matches the returns.
func (p Plate) fit(rays []Ray, dock geom.Pose) geom.Pose {
	const steps = 8
	// A weak prior with this standard deviation keeps the Hessian invertible.
	const priorSigma = 10
	for range steps {
		hessian := mat3.Information(priorSigma, priorSigma)
		var gradient mat3.Vec
		count := 0
		p.intersect(rays, dock, func(m intersection) {
			if math.Abs(m.beyond) > outlierDistance {
				return
			}
			count++
			jacobian := mat3.Vec{m.normal.X, m.normal.Y, m.at.Cross(m.normal)}
			gradient = gradient.Add(jacobian.Scale(m.beyond))
			hessian.AddOuter(1, jacobian)
		})
		if count < minReturns {
			break
		}
		step := hessian.Inverse().Apply(gradient)
		dock = dock.Compose(geom.NewPose(step[0], step[1], step[2]))
	}
	return dock
}

// residual returns the RMS distance, in metres, between the plate and the mean return of each strip, in which noise
// cancels. It is +Inf if fewer than minStrips strips are visible.
func (p Plate) residual(rays []Ray, dock geom.Pose, minStrips float64) float64 {
	var sum, count [strips]float64
	p.intersect(rays, dock, func(m intersection) {
		if m.beyond < -occlusionDistance {
			return
		}
		i := min(int((m.at.Y/(p.Width-2*tipMargin)+0.5)*strips), strips-1)
		sum[i] += geom.Clamp(m.beyond, outlierDistance)
		count[i]++
	})
	var squares, visible float64
	// The few returns that slip past a post would only add their noise.
	enough := slices.Max(count[:]) / 4
	for i := range strips {
		if count[i] > enough {
			squares += sum[i] * sum[i] / (count[i] * count[i])
			visible++
		}
	}
	if visible < minStrips {
		return math.Inf(1)
	}
	return math.Sqrt(squares / visible)
}
