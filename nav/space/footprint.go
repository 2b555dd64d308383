package space

import "github.com/wend-robotics/wend/nav/geom"

// The footprint is a circle, so a collision check compares the clearance at the robot's centre with a radius.

// fitTolerance is how far, in metres, the interpolated clearance may fall short of the padded footprint's radius
// before a path that was planned counts as blocked.
const fitTolerance = 0.008

// Least returns the radius of the padded footprint, which is the clearance that the robot's centre needs.
func (s *Space) Least() float64 { return s.least }

// Clearance returns the distance from p to the nearest obstacle, by bilinear interpolation between the nodes.
// It is capped a little above the inflation radius, and is zero outside the map.
func (s *Space) Clearance(p geom.Point) float64 {
	p = p.Sub(s.solid.Origin).Scale(s.cellsPerMetre)
	w := s.solid.Width
	inside := p.X >= 0 && p.Y >= 0 && p.X < float64(w-1) && p.Y < float64(s.solid.Height-1)
	if !inside {
		return 0
	}
	x, y := int(p.X), int(p.Y)
	u, v := p.X-float64(x), p.Y-float64(y)
	c := s.clearance.Cells[y*w+x:]
	below := (1-u)*float64(c[0]) + u*float64(c[1])
	above := (1-u)*float64(c[w]) + u*float64(c[w+1])
	return (1-v)*below + v*above
}

// Clear reports whether every point of the segment from a to b has at least some clearance.
func (s *Space) Clear(a, b geom.Point, clearance float64) bool {
	length := a.Dist(b)
	for along := 0.0; along < length; {
		spare := s.Clearance(a.Lerp(b, along/length)) - clearance
		if spare < -1e-6 {
			return false
		}
		along += max(spare, s.solid.Resolution/4)
	}
	return s.Clearance(b) >= clearance-1e-6
}

// Fits reports whether the padded footprint is free of collisions at p.
func (s *Space) Fits(p geom.Point) bool { return s.Clearance(p) >= s.least-fitTolerance }

// FitsLeaving is like [Space.Fits] for a robot that may already be too close to an obstacle.
// Near the robot, it also accepts any point that is no closer to one.
func (s *Space) FitsLeaving(robot geom.Point) func(geom.Point) bool {
	present := s.Clearance(robot)
	return func(p geom.Point) bool {
		return s.Fits(p) || p.Dist(robot) < 2*s.least && s.Clearance(p) >= present-fitTolerance/2
	}
}

// FitsAgain is like [Space.Fits] for a point that the robot has already driven through.
// It allows for the one cell by which a map may overstate an obstacle.
func (s *Space) FitsAgain(p geom.Point) bool {
	return s.Clearance(p) >= s.least-fitTolerance-s.solid.Resolution
}
