// Package geom provides plane geometry: points, poses (rigid transforms in SE(2)), polylines and polygons.
// Lengths are in metres. Angles are in radians, anticlockwise from the x axis.
package geom

import "math"

// Point is a position or a vector.
type Point struct{ X, Y float64 }

// Polar returns the vector with the given length and angle.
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

// Dot returns the dot product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Len returns the length of p.
func (p Point) Len() float64 { return math.Sqrt(p.Dot(p)) }

// Dist returns the distance to q.
func (p Point) Dist(q Point) float64 { return p.Sub(q).Len() }

// Angle returns the angle of p, from −π to π.
func (p Point) Angle() float64 { return math.Atan2(p.Y, p.X) }

// Sector returns which of some equal sectors of a circle p points into, anticlockwise from the x axis.
// It is several times faster than [Point.Angle], and its borders are right to 0.0001 rad. It is 0 if p has no direction.
func (p Point) Sector(count int) int {
	x, y := math.Abs(p.X), math.Abs(p.Y)
	// This is the arc tangent of t, as a polynomial that holds from −1 to 1.
	t := (y - x) / (y + x)
	s := t * t
	angle := math.Pi/4 + t*(0.9998660+s*(-0.3302995+s*(0.1801410+s*(-0.0851330+s*0.0208351))))
	angle = math.Pi/2 - math.Copysign(math.Pi/2-angle, p.X)
	angle = math.Pi - math.Copysign(math.Pi-angle, p.Y)
	if !(angle > 0) {
		return 0
	}
	return min(int(angle*(1/(2*math.Pi))*float64(count)), count-1)
}

// Rotate returns p rotated anticlockwise about the origin.
func (p Point) Rotate(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{cos*p.X - sin*p.Y, sin*p.X + cos*p.Y}
}

// Turn returns p rotated by the angle of a unit vector. It is faster than [Point.Rotate], because it needs no sine.
func (p Point) Turn(by Point) Point { return Point{by.X*p.X - by.Y*p.Y, by.Y*p.X + by.X*p.Y} }

// Cross returns the z component of the cross product. It is positive if q lies anticlockwise of p.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Unit returns the unit vector in the direction of p, which must not be zero.
func (p Point) Unit() Point { return p.Scale(1 / p.Len()) }

// Lerp interpolates linearly. It returns p for t = 0, and q for t = 1.
func (p Point) Lerp(q Point, t float64) Point { return p.Add(q.Sub(p).Scale(t)) }

// Project returns the t, from 0 to 1, for which a.Lerp(b, t) is the point of the segment that is nearest to p.
func (p Point) Project(a, b Point) float64 {
	ab := b.Sub(a)
	if ab == (Point{}) {
		return 0
	}
	return min(max(p.Sub(a).Dot(ab)/ab.Dot(ab), 0), 1)
}

// Pose is a position and a heading, anticlockwise from the x axis. It is also a frame, with x ahead and y to the left,
// and the rigid transform from that frame to its parent frame.
type Pose struct {
	Point
	Yaw float64
}

// NewPose returns the pose at x, y with a heading.
func NewPose(x, y, yaw float64) Pose { return Pose{Point{x, y}, yaw} }

// Ahead returns the point at a distance in front of p. A negative distance gives a point behind p.
func (p Pose) Ahead(distance float64) Point { return p.Add(Polar(distance, p.Yaw)) }

// Local transforms q from the parent frame into the frame of p.
func (p Pose) Local(q Point) Point { return q.Sub(p.Point).Rotate(-p.Yaw) }

// Global transforms q from the frame of p into the parent frame. It is the inverse of [Pose.Local].
func (p Pose) Global(q Point) Point { return p.Add(q.Rotate(p.Yaw)) }

// Compose returns p·q: it transforms the pose q from the frame of p into the parent frame.
func (p Pose) Compose(q Pose) Pose { return Pose{p.Global(q.Point), Wrap(p.Yaw + q.Yaw)} }

// To returns p⁻¹·q: the pose of q relative to p. It is the inverse of [Pose.Compose].
func (p Pose) To(q Pose) Pose { return Pose{p.Local(q.Point), Wrap(q.Yaw - p.Yaw)} }

// Inverse returns p⁻¹: the pose of the parent frame relative to p.
func (p Pose) Inverse() Pose { return p.To(Pose{}) }

// Wrap normalizes an angle to the range from −π to π.
func Wrap(angle float64) float64 {
	if math.Abs(angle) <= math.Pi {
		return angle
	}
	return math.Remainder(angle, 2*math.Pi)
}

// Clamp limits v to ±limit.
func Clamp(v, limit float64) float64 { return min(max(v, -limit), limit) }
