package drive

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	trailStep  = 0.01 // m that a wheel moves between two poses of a trail
	trailPoses = 300
	// rut is how far, in metres, a wheel may be beside where one has been.
	rut = 0.02
)

// Trail is the floor that the wheels have just been on. It is all that a robot
// with no sensors at its back knows to be safe there. The zero value is empty.
type Trail struct{ poses []geom.Pose }

// apart returns about how far a wheel moves between two poses.
func (b Body) apart(p, q geom.Pose) float64 {
	return p.Dist(q.Point) + math.Abs(geom.Wrap(q.Yaw-p.Yaw))*b.WheelBase/2
}

// Note adds a pose that the robot has safely driven to.
func (t *Trail) Note(b Body, p geom.Pose) {
	if len(t.poses) == 0 || b.apart(t.poses[len(t.poses)-1], p) >= trailStep {
		t.poses = append(t.poses[max(0, len(t.poses)-trailPoses):], p)
	}
}

// Assume adds the straight way by which a robot must have come to a pose.
func (t *Trail) Assume(b Body, p geom.Pose, length float64) {
	for ; length > 0; length -= 1.5 * trailStep {
		t.Note(b, geom.Pose{Point: p.Ahead(-length), Yaw: p.Yaw})
	}
}

// Room returns how far the robot can go along an arc, up to a limit, with its wheels where wheels have been.
func (t *Trail) Room(b Body, from geom.Pose, arc Twist, limit float64) (room float64) {
	var ruts []geom.Point
	for _, p := range t.poses {
		if p.Dist(from.Point) < limit+b.WheelBase+b.AxleSpacing {
			wheels := b.Contacts(p)
			ruts = append(ruts, wheels[:]...)
		}
	}
	for ; room < limit; room += trailStep {
		from = Advance(from, arc, trailStep/math.Abs(arc.Linear))
		for _, wheel := range b.Contacts(from) {
			if !slices.ContainsFunc(ruts, func(p geom.Point) bool { return p.Dist(wheel) <= rut }) {
				return room
			}
		}
	}
	return limit
}

// Undo returns the twist that takes back the robot's last moves, turns included, with
// its faster wheel at a speed. It forgets what has been undone, and is zero at the trail's start.
func (t *Trail) Undo(b Body, from geom.Pose, speed float64) Twist {
	for ; len(t.poses) > 0; t.poses = t.poses[:len(t.poses)-1] {
		way := from.To(t.poses[len(t.poses)-1])
		if back := (Twist{way.X, way.Yaw}); math.Abs(way.Y) > 2*rut {
			break // the robot has been carried
		} else if length := b.fastestWheel(back); length > trailStep && way.X < trailStep/2 {
			return Twist{min(way.X, 0), way.Yaw}.Scale(speed / length)
		}
	}
	return Twist{}
}
