package follow

import (
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

// The elastic band deforms the path ahead so that it keeps a clearance from what the lidar sees. The idea is that of
// Quinlan and Khatib (1993). Here the forces are not simulated: each point is displaced by about as little as it needs,
// and the displacement is tapered along the path. That is cheap enough for every scan, but corrects only a few
// centimetres. A larger obstacle needs a new plan.

const (
	bandLength      = 0.6   // m of path ahead that is deformed
	bandSpacing     = 0.035 // m between the points whose clearance is checked
	maxDisplacement = 0.08  // m
	// taper is the displacement, in metres, that is gained or lost over each metre of path.
	taper = 0.15
	// A displacement that is no longer needed shrinks by the factor relaxation with each update.
	relaxation = 0.85
)

// Bottleneck is the point of a stretch of path that has the least clearance.
type Bottleneck struct {
	// Clearance is the distance, in metres, from At to Obstacle. It is +Inf if no obstacle is near.
	Clearance float64
	// At is the point after its displacement, and Obstacle is the obstacle nearest to it.
	At, Obstacle geom.Point
}

// push is the displacement that one point of the planned path needs.
type push struct {
	along     float64 // m ahead of the robot
	direction geom.Point
	length    float64
}

// bandPoint is a point of the path, as it was planned and as it will be driven.
type bandPoint struct {
	planned  geom.Point
	deformed *geom.Point
	corner   bool // true if the robot stops here
}

// Deform updates the elastic band, so that the path ahead keeps a clearance from the obstacles, and returns its bottleneck.
// Call it with each scan: the lidar shows the true gap, while a map is no finer than its cells and no better than the pose.
func (f *Follower) Deform(obstacles []geom.Point, clearance float64) Bottleneck {
	pushes, bottleneck := f.findPushes(obstacles, clearance)
	for along, p := range f.band() {
		relaxed := p.deformed.Sub(p.planned).Scale(relaxation)
		*p.deformed = p.planned.Add(applyPushes(relaxed, along, pushes))
	}
	return bottleneck
}

func (f *Follower) findPushes(obstacles []geom.Point, clearance float64) (pushes []push, bottleneck Bottleneck) {
	// The bottleneck is sought between these distances ahead, in metres. The robot is already in one that is nearer.
	const nearest, furthest = 0.08, 0.45
	bottleneck.Clearance = math.Inf(1)
	nextCheck := math.Inf(-1)
	// Each point needs only the obstacles that are near an earlier one, while it is within leeway metres of that.
	const leeway = 0.2
	centre := geom.Point{X: math.Inf(1)}
	for along, p := range f.band() {
		if along < nextCheck && !p.corner {
			continue
		}
		nextCheck = along + bandSpacing
		if p.planned.Dist(centre) > leeway {
			centre = p.planned
			f.around = appendNear(f.around[:0], obstacles, centre, clearance+maxDisplacement+leeway)
		}
		f.near = appendNear(f.near[:0], f.around, p.planned, clearance+maxDisplacement)
		shift, result := displace(p.planned, f.near, clearance)
		if along > nearest && along < furthest && result.Clearance < bottleneck.Clearance {
			bottleneck = result
		}
		if shift != (geom.Point{}) {
			pushes = append(pushes, push{along, shift.Unit(), shift.Len()})
		}
	}
	return pushes, bottleneck
}

// band yields the points from just behind the robot to the end of the band, each with its distance ahead of the robot.
func (f *Follower) band() iter.Seq2[float64, bandPoint] {
	return func(yield func(float64, bandPoint) bool) {
		start := -f.progress
		for k, t := range f.tracks {
			first := 1 // A track begins with the last point of the one before.
			if k == 0 {
				first = t.segment(f.progress)
			}
			for i := first; i < len(t.points); i++ {
				along := start + t.along[i]
				if along > bandLength {
					return
				}
				p := bandPoint{planned: t.planned[i], deformed: &t.points[i], corner: i == len(t.points)-1}
				if !yield(along, p) {
					return
				}
			}
			start += t.length()
		}
	}
}

// appendNear appends the obstacles within a distance of p.
func appendNear(near, obstacles []geom.Point, p geom.Point, distance float64) []geom.Point {
	for _, o := range obstacles {
		d := o.Sub(p)
		if d.Dot(d) < distance*distance {
			near = append(near, o)
		}
	}
	return near
}

// displace returns about the smallest displacement that gives p a clearance, and the clearance that results.
// In a gap that is too narrow, the displacement leads to the middle.
func displace(p geom.Point, obstacles []geom.Point, clearance float64) (best geom.Point, result Bottleneck) {
	const (
		iterations = 6
		tolerance  = 1e-3 // m
	)
	var shift geom.Point
	for i := range iterations {
		trial := clearanceAt(p.Add(shift), obstacles)
		if i == 0 || trial.Clearance > result.Clearance+tolerance {
			best, result = shift, trial
		}
		if trial.Clearance >= clearance-tolerance || trial.Clearance == 0 {
			break
		}
		// The steps shrink, so that they converge between two sides that push against each other.
		step := (clearance - trial.Clearance) / (1 + float64(i)/2)
		away := p.Add(shift).Sub(trial.Obstacle).Unit()
		shift = shift.Add(away.Scale(step))
		if shift.Len() > maxDisplacement {
			shift = shift.Unit().Scale(maxDisplacement)
		}
	}
	return best, result
}

func clearanceAt(p geom.Point, obstacles []geom.Point) Bottleneck {
	nearest := Bottleneck{Clearance: math.Inf(1)}
	for _, o := range obstacles {
		distance := p.Dist(o)
		if distance < nearest.Clearance {
			nearest = Bottleneck{Clearance: distance, At: p, Obstacle: o}
		}
	}
	return nearest
}

// applyPushes adds to the displacement of a point until it includes the tapered share of each push.
// The nearest pushes are applied again at the end, so that they take precedence.
func applyPushes(shift geom.Point, along float64, pushes []push) geom.Point {
	apply := func(p push) {
		share := p.length - taper*max(0, math.Abs(p.along-along)-bandSpacing/2)
		lacking := share - shift.Dot(p.direction)
		if share > 0 && lacking > 0 {
			shift = shift.Add(p.direction.Scale(lacking))
		}
	}
	for _, p := range pushes {
		apply(p)
	}
	for _, p := range pushes {
		if math.Abs(p.along-along) <= bandSpacing {
			apply(p)
		}
	}
	return shift
}

// Brake returns the speed at which the robot can follow its arc and still stop with a clearance from the obstacles.
//
// It also changes the follower's course if the robot is already that close. Just short of a corner, as between two
// chair legs, the robot takes the corner where it is. Elsewhere it first rotates to face its path.
func (f *Follower) Brake(robot geom.Pose, obstacles []geom.Point, clearance float64) (speed float64) {
	// The robot may always drive at creepSpeed, in m/s, so that the deformed path can lead it away.
	const creepSpeed = 0.04
	free := f.freeDistance(robot, obstacles, clearance)
	switch {
	case f.Done() || f.rotating || free >= goalTolerance:
	case f.progress > 0 && f.tracks[0].length()-f.progress < maxDisplacement:
		f.progress = f.tracks[0].length()
	case f.command.Linear < 2*creepSpeed:
		f.rotating = true
	}
	// Steering may take the other half of the wheels' acceleration.
	return max(creepSpeed, drive.StoppingSpeed(free, f.limits.Body.Acceleration/2, f.limits.Period))
}

// freeDistance returns how far the robot can drive before it loses its clearance. It checks both the commanded arc and
// the straight line ahead, because a turn that leads past an obstacle may end before the robot has passed it.
func (f *Follower) freeDistance(robot geom.Pose, obstacles []geom.Point, clearance float64) float64 {
	const straightTolerance = 0.008 // m
	toLocal := geom.Polar(1, -robot.Yaw)
	f.near = appendNear(f.near[:0], obstacles, robot.Point, clearance+bandLength/2)
	local := f.near
	for i, p := range local {
		local[i] = p.Sub(robot.Point).Turn(toLocal)
	}
	onArc := drive.Room(f.command, clearance, local)
	straight := drive.Room(drive.Twist{Linear: f.command.Linear}, clearance-straightTolerance, local)
	return min(onArc, straight)
}
