package drive

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	trailSpacing  = 0.01 // m that a wheel moves between two poses of a trail
	maxTrailPoses = 300
	// The floor is taken to be safe within trackTolerance metres of where a wheel has been.
	trackTolerance = 0.02
)

// Trail is the robot's recent wheel tracks. They are the only floor that a robot without rear cliff sensors knows
// to be safe for reversing. The zero value is empty.
type Trail struct{ poses []trailPose }

type trailPose struct {
	geom.Pose
	// setBack is how far, in metres and up to trackTolerance, the robot has reversed and not yet driven forward again.
	// No sensor has seen the floor under such a pose. If turning there made tracks, each back-up could go further than the last.
	setBack float64
}

func (p trailPose) makesTracks() bool { return p.setBack < trailSpacing/2 }

// wheelTravel returns about how far a wheel moves between two poses.
func (b Body) wheelTravel(p, q geom.Pose) float64 {
	return p.Dist(q.Point) + math.Abs(geom.Wrap(q.Yaw-p.Yaw))*b.WheelBase/2
}

// Note records a pose that the robot has safely reached.
func (t *Trail) Note(b Body, p geom.Pose) {
	if len(t.poses) == 0 {
		t.add(trailPose{Pose: p})
		return
	}
	last := t.poses[len(t.poses)-1]
	if b.wheelTravel(last.Pose, p) >= trailSpacing {
		setBack := last.setBack - last.Local(p.Point).X
		t.add(trailPose{Pose: p, setBack: min(max(setBack, 0), trackTolerance)})
	}
}

func (t *Trail) add(p trailPose) {
	oldest := max(0, len(t.poses)-maxTrailPoses)
	t.poses = append(t.poses[oldest:], p)
}

// Assume records a straight line of some length, by which the robot must have come to a pose.
func (t *Trail) Assume(_ Body, p geom.Pose, length float64) {
	for ; length > 0; length -= 1.5 * trailSpacing {
		t.add(trailPose{Pose: geom.Pose{Point: p.Ahead(-length), Yaw: p.Yaw}})
	}
}

// Room returns how far the robot can travel along an arc, up to limit, before a wheel leaves the recorded tracks.
func (t *Trail) Room(b Body, from geom.Pose, arc Twist, limit float64) (room float64) {
	var tracks []geom.Point
	for _, p := range t.poses {
		if p.makesTracks() && p.Dist(from.Point) < limit+b.WheelBase+b.AxleSpacing {
			wheels := b.Contacts(p.Pose)
			tracks = append(tracks, wheels[:]...)
		}
	}
	for ; room < limit; room += trailSpacing {
		from = Advance(from, arc, trailSpacing/math.Abs(arc.Linear))
		for _, wheel := range b.Contacts(from) {
			if !slices.ContainsFunc(tracks, func(p geom.Point) bool { return p.Dist(wheel) <= trackTolerance }) {
				return room
			}
		}
	}
	return limit
}

// Undo returns the twist that reverses the robot's last moves, turns included, with the faster wheel at a given speed.
// It drops the poses that have been undone, and returns zero at the start of the trail.
func (t *Trail) Undo(b Body, from geom.Pose, speed float64) Twist {
	for len(t.poses) > 0 {
		last := len(t.poses) - 1
		offset := from.To(t.poses[last].Pose)
		if math.Abs(offset.Y) > 2*trackTolerance {
			break // The robot has been carried off its trail.
		}
		if math.Abs(offset.X) < trailSpacing/2 {
			offset.X = 0 // A Create 3 at its backup limit ignores a turn that has any reversing in it.
		}
		travel := b.fastestWheel(Twist{offset.X, offset.Yaw})
		if travel > trailSpacing && offset.X < trailSpacing/2 {
			return Twist{min(offset.X, 0), offset.Yaw}.Scale(speed / travel)
		}
		t.poses = t.poses[:last]
	}
	return Twist{}
}
