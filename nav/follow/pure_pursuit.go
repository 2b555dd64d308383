// Package follow is the path-following controller: pure pursuit (Coulter, 1992), with an elastic band for clearance.
//
// As in Nav2's regulated pure pursuit, the lookahead distance grows with speed, and the robot slows for curves and
// rotates in place when it faces away from the path. The velocity profile is planned ahead, so no command exceeds the
// wheels' limits, and the robot stops at sharp corners. That costs time, but it tracks the path to a few millimetres,
// which cleaning along a wall needs.
package follow

import (
	"errors"
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

const (
	// The lookahead distance is lookaheadTime of travel, and at least minLookahead.
	lookaheadTime = 0.35 // s
	minLookahead  = 0.08 // m
	// A track is complete within goalTolerance metres of its end.
	goalTolerance = 0.004
	// The robot stops and rotates in place once the bearing of the lookahead point exceeds startRotatingAbove.
	// It drives on once that is under stopRotatingBelow.
	startRotatingAbove = 0.7  // rad
	stopRotatingBelow  = 0.04 // rad
	// A robot that starts slower than restSpeed, in m/s, first rotates to face the path.
	restSpeed = 0.05
	// maxCrossTrackError is the distance, in metres, from the path at which the follower fails with [ErrLost].
	maxCrossTrackError = 0.4
)

// ErrLost means that the robot is too far from the path to follow it.
var ErrLost = errors.New("the robot has left the path")

// Limits are the bounds on a follower's commands, and the period of its control loop.
type Limits struct {
	Body     drive.Body
	Speed    float64 // m/s
	TurnRate float64 // rad/s
	Period   float64 // s between steps
}

// Follower drives one path, from its first point to its last.
type Follower struct {
	limits     Limits
	speedLimit float64 // m/s, from [Follower.Hold]

	tracks      []track // those still to drive, from the current one on
	progress    float64 // m along the current track
	laterLength float64 // m of all the tracks after the current one

	rotating bool
	command  drive.Twist // the last one

	around, near []geom.Point // buffers
}

// New returns a follower for a robot that is at the path's start, moving at velocity.
func New(path geom.Path, limits Limits, velocity drive.Twist) *Follower {
	f := &Follower{
		limits: limits, speedLimit: math.Inf(1), tracks: splitAtCorners(path),
		rotating: velocity.Linear < restSpeed, command: velocity,
	}
	for i := range f.tracks {
		f.tracks[i].planSpeeds(limits.Body, min(limits.Speed, limits.Body.MaxSpeed))
		if i > 0 {
			f.laterLength += f.tracks[i].length()
		}
	}
	return f
}

// Hold sets a speed limit, in m/s, which applies until the next call.
func (f *Follower) Hold(speed float64) { f.speedLimit = speed }

// Done reports whether the robot has come to the end.
func (f *Follower) Done() bool { return len(f.tracks) == 0 }

// Remaining returns the length still to drive.
func (f *Follower) Remaining() float64 {
	if f.Done() {
		return 0
	}
	return f.tracks[0].length() - f.progress + f.laterLength
}

// Ahead yields the points that are still to be driven, at most 2 cm apart. They are as planned, without any deformation.
func (f *Follower) Ahead() iter.Seq[geom.Point] {
	return func(yield func(geom.Point) bool) {
		for i, t := range f.tracks {
			first := 1
			if i == 0 {
				first += t.segment(f.progress)
			}
			for _, p := range t.planned[first:] {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// Step returns the velocity command for the robot's pose. Call it once every [Limits.Period].
func (f *Follower) Step(pose geom.Pose) (drive.Twist, error) {
	f.advance(pose)
	var wanted drive.Twist
	if !f.Done() {
		if pose.Dist(f.tracks[0].at(f.progress)) > maxCrossTrackError {
			return drive.Twist{}, ErrLost
		}
		wanted = f.pursue(pose)
	}
	f.command = f.limitAcceleration(f.limits.Body.Limit(wanted))
	return f.command, nil
}

// advance updates the robot's progress, and moves on to the next track when one is complete.
func (f *Follower) advance(pose geom.Pose) {
	for !f.Done() {
		t := f.tracks[0]
		f.progress = t.project(pose.Point, f.progress, minLookahead+math.Abs(f.command.Linear)*f.limits.Period)
		if t.length()-f.progress > goalTolerance {
			return
		}
		f.tracks = f.tracks[1:]
		f.progress = 0
		f.rotating = true
		if !f.Done() {
			f.laterLength -= f.tracks[0].length()
		}
	}
}

// pursue returns the command that takes the robot along the arc through the lookahead point, or that rotates it toward that.
func (f *Follower) pursue(pose geom.Pose) drive.Twist {
	body := f.limits.Body
	period := f.limits.Period
	speed := math.Abs(f.command.Linear)
	lookahead := max(minLookahead, lookaheadTime*speed)
	target := pose.Local(f.tracks[0].at(f.progress + lookahead))

	bearing := target.Angle()
	if math.Abs(bearing) > startRotatingAbove {
		f.rotating = true
	} else if math.Abs(bearing) < stopRotatingBelow {
		f.rotating = false
	}
	switch {
	case f.rotating && speed > 2*body.Acceleration*period:
		return drive.Twist{}
	case f.rotating:
		return drive.Twist{Angular: body.TurnRate(bearing, f.limits.TurnRate, period)}
	}

	curvature := 2 * target.Y / target.Dot(target)
	wanted := f.regulateSpeed(speed, curvature)
	// A robot that cannot slow down as much as is wanted must turn faster to stay on the arc.
	reachable := max(wanted, speed-body.Acceleration*period)
	return drive.Twist{Linear: wanted, Angular: curvature * reachable}
}

// regulateSpeed returns the highest speed that every limit allows, given the present speed and the arc's curvature.
func (f *Follower) regulateSpeed(speed, curvature float64) float64 {
	t := f.tracks[0]
	acceleration := f.limits.Body.Acceleration
	period := f.limits.Period
	profileHere := t.speed[t.segment(f.progress)]
	profileAhead := t.speed[t.segment(f.progress+2*speed*period+minLookahead/2)]
	stopAtEnd := drive.StoppingSpeed(t.length()-f.progress, t.stoppingShare()*acceleration, 2*period)
	withinTurnRate := f.limits.TurnRate / math.Abs(curvature)
	withinAcceleration := speed + acceleration*period
	return min(profileHere, profileAhead, stopAtEnd, withinTurnRate, withinAcceleration, f.speedLimit)
}

// limitAcceleration returns the command nearest to wanted that the wheels can reach in one period.
// Steering takes priority over speeding up, but braking may claim half of the wheels' acceleration.
func (f *Follower) limitAcceleration(wanted drive.Twist) drive.Twist {
	budget := f.limits.Body.Acceleration * f.limits.Period
	halfBase := f.limits.Body.WheelBase / 2
	braking := min(max(f.command.Linear-wanted.Linear, 0), budget/2)
	turn := geom.Clamp(wanted.Angular-f.command.Angular, (budget-braking)/halfBase)
	gain := geom.Clamp(wanted.Linear-f.command.Linear, max(0, budget-math.Abs(turn)*halfBase))
	return drive.Twist{Linear: f.command.Linear + gain, Angular: f.command.Angular + turn}
}
