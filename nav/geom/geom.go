// Package geom is plane geometry in metres and radians.
package geom

import "math"

// Point is a position or a displacement.
type Point struct{ X, Y float64 }

// Polar returns the displacement of a length in a direction.
func Polar(length, angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{length * cos, length * sin}
}

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p − q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns k·p.
func (p Point) Scale(k float64) Point { return Point{k * p.X, k * p.Y} }

// Dot returns the scalar product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Len returns the distance from the origin.
func (p Point) Len() float64 { return math.Sqrt(p.Dot(p)) }

// Dist returns the distance to q.
func (p Point) Dist(q Point) float64 { return p.Sub(q).Len() }

// Angle returns the direction from the origin.
func (p Point) Angle() float64 { return math.Atan2(p.Y, p.X) }

// Rotate turns p about the origin, anticlockwise.
func (p Point) Rotate(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{cos*p.X - sin*p.Y, sin*p.X + cos*p.Y}
}

// Turn is [Point.Rotate] by the angle of a direction of length 1, and needs no sine.
func (p Point) Turn(by Point) Point { return Point{by.X*p.X - by.Y*p.Y, by.Y*p.X + by.X*p.Y} }

// Cross returns the area of the parallelogram from p anticlockwise to q.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Unit returns the displacement of length 1 in the direction of p.
func (p Point) Unit() Point { return p.Scale(1 / p.Len()) }

// Lerp goes share t of the way to q.
func (p Point) Lerp(q Point, t float64) Point { return p.Add(q.Sub(p).Scale(t)) }

// Project returns the share of the way from a to b, from 0 to 1, that is nearest to p.
func (p Point) Project(a, b Point) float64 {
	ab := b.Sub(a)
	if ab == (Point{}) {
		return 0
	}
	return min(max(p.Sub(a).Dot(ab)/ab.Dot(ab), 0), 1)
}

// Pose is a position and a heading, anticlockwise from the x axis.
type Pose struct {
	Point
	Yaw float64
}

// NewPose returns the pose at x, y with a heading.
func NewPose(x, y, yaw float64) Pose { return Pose{Point{x, y}, yaw} }

// Ahead returns the point at a distance in front of p; behind it if negative.
func (p Pose) Ahead(distance float64) Point { return p.Add(Polar(distance, p.Yaw)) }

// Local returns q as seen from p: x ahead, y to the left.
func (p Pose) Local(q Point) Point { return q.Sub(p.Point).Rotate(-p.Yaw) }

// Global is the inverse of [Pose.Local].
func (p Pose) Global(q Point) Point { return p.Add(q.Rotate(p.Yaw)) }

// Compose returns the pose that is q as seen from p.
func (p Pose) Compose(q Pose) Pose { return Pose{p.Global(q.Point), Wrap(p.Yaw + q.Yaw)} }

// To returns q as seen from p. It is the inverse of [Pose.Compose].
func (p Pose) To(q Pose) Pose { return Pose{p.Local(q.Point), Wrap(q.Yaw - p.Yaw)} }

// Inverse returns the origin as seen from p.
func (p Pose) Inverse() Pose { return p.To(Pose{}) }

// Wrap returns the same direction as an angle from −π to π.
func Wrap(angle float64) float64 {
	if math.Abs(angle) <= math.Pi {
		return angle
	}
	return math.Remainder(angle, 2*math.Pi)
}

// Clamp limits v to ±limit.
func Clamp(v, limit float64) float64 { return min(max(v, -limit), limit) }
