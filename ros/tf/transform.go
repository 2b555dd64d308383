package tf

import (
	"math"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
)

type (
	vector     = geometry_msgs.Vector3
	quaternion = geometry_msgs.Quaternion
)

// Transform is the pose of one frame in another. Applied to a point of the
// first, it gives that point in the second.
type Transform geometry_msgs.Transform

func identity() Transform { return Transform{Rotation: quaternion{W: 1}} }

// Apply transforms a point.
func (t Transform) Apply(p geometry_msgs.Vector3) geometry_msgs.Vector3 {
	q := t.Rotation
	x, y, z := 2*(q.Y*p.Z-q.Z*p.Y), 2*(q.Z*p.X-q.X*p.Z), 2*(q.X*p.Y-q.Y*p.X)
	return vector{
		X: t.Translation.X + p.X + q.W*x + q.Y*z - q.Z*y,
		Y: t.Translation.Y + p.Y + q.W*y + q.Z*x - q.X*z,
		Z: t.Translation.Z + p.Z + q.W*z + q.X*y - q.Y*x,
	}
}

// Mul returns the transform that applies u and then t.
func (t Transform) Mul(u Transform) Transform {
	a, b := t.Rotation, u.Rotation
	return Transform{Translation: t.Apply(u.Translation), Rotation: quaternion{
		X: a.W*b.X + a.X*b.W + a.Y*b.Z - a.Z*b.Y,
		Y: a.W*b.Y - a.X*b.Z + a.Y*b.W + a.Z*b.X,
		Z: a.W*b.Z + a.X*b.Y - a.Y*b.X + a.Z*b.W,
		W: a.W*b.W - a.X*b.X - a.Y*b.Y - a.Z*b.Z,
	}}
}

// Inverse returns the transform that undoes t.
func (t Transform) Inverse() Transform {
	q, p := t.Rotation, t.Translation
	back := Transform{Rotation: quaternion{X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W}}
	back.Translation = back.Apply(vector{X: -p.X, Y: -p.Y, Z: -p.Z})
	return back
}

func dot(a, b quaternion) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z + a.W*b.W }

// valid reports whether t is finite and its rotation has unit length.
func valid(t *Transform) bool {
	p := t.Translation
	return math.Abs(dot(t.Rotation, t.Rotation)-1) < 0.01 && math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Z) < math.Inf(1)
}

// interpolate returns the transform at fraction s of the way from t to u. The translation is
// interpolated linearly, and the rotation by slerp along the shorter arc.
func (t Transform) interpolate(u Transform, s float64) Transform {
	p, q := t.Translation, u.Translation
	a, b := t.Rotation, u.Rotation
	wa, wb := 1-s, s
	cos := dot(a, b)
	angle := math.Acos(min(math.Abs(cos), 1))
	if angle > 1e-6 {
		wa, wb = math.Sin(wa*angle)/math.Sin(angle), math.Sin(wb*angle)/math.Sin(angle)
	}
	wb = math.Copysign(wb, cos)
	return Transform{
		Translation: vector{X: p.X + s*(q.X-p.X), Y: p.Y + s*(q.Y-p.Y), Z: p.Z + s*(q.Z-p.Z)},
		Rotation:    quaternion{X: wa*a.X + wb*b.X, Y: wa*a.Y + wb*b.Y, Z: wa*a.Z + wb*b.Z, W: wa*a.W + wb*b.W},
	}
}
