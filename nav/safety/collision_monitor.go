package safety

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
)

// The collision monitor sweeps the footprint along the commanded arc, and limits the speed so that the robot can stop
// before the first contact. Nav2's collision monitor calls this the approach model.

const (
	// baseReactionTime is the time, in seconds, from seeing an obstacle to braking, for wheels without a command delay.
	baseReactionTime = 0.15
	// stopMargin is the distance, in metres, by which the robot stops short of a limit that it must not creep up to.
	stopMargin = 0.01
)

// scanPoints are the returns of the last scan that may limit the speed.
type scanPoints struct {
	inOdom []geom.Point
	local  []geom.Point // those within the horizon, in the robot's frame
}

// SetScan takes a lidar scan. The pose takenAt is where the robot was during the scan, in the robot's present frame.
func (f *Filter) SetScan(scan lidar.Scan, takenAt geom.Pose) {
	// A scan with no valid reading, as from a lidar that is covered, shows nothing to be free.
	if len(scan.Beams) == 0 {
		return
	}
	// The robot may move on for as long as the scan is valid.
	reach := f.horizon() + f.body.MaxSpeed*f.params.ScanTimeout
	robot := f.pose.Compose(takenAt)
	heading := geom.Polar(1, robot.Yaw)
	f.rangesValidUntil = f.after(f.params.ScanTimeout)
	f.scan.inOdom = f.scan.inOdom[:0]
	for _, beam := range scan.Beams {
		p := scan.Origin.Add(beam.Direction.Scale(beam.Range))
		if beam.Hit && p.Dot(p) < reach*reach {
			f.scan.inOdom = append(f.scan.inOdom, p.Turn(heading).Add(robot.Point))
		}
	}
	f.transformScan()

	// A moving robot answers each scan at once, but only by braking or by repeating its output.
	// A change of speed would use up the acceleration that the next command needs.
	if f.needsEmergencyBraking() {
		f.update()
	} else if !isZero(f.output) {
		f.config.Send(f.output)
	}
}

// LidarFailed reports whether the robot has a lidar whose last scan timed out at least ten seconds ago.
func (f *Filter) LidarFailed() bool {
	return f.config.Lidar && f.now()-f.rangesValidUntil >= 2*sensorFailedAfter
}

// transformScan brings the last scan into the robot's present frame.
func (f *Filter) transformScan() {
	toLocal := geom.Polar(1, -f.pose.Yaw)
	horizon := f.horizon()
	f.scan.local = f.scan.local[:0]
	for _, hit := range f.scan.inOdom {
		p := hit.Sub(f.pose.Point)
		if p.Dot(p) < horizon*horizon {
			f.scan.local = append(f.scan.local, p.Turn(toLocal))
		}
	}
}

// scanShows reports whether the last scan has a return within a distance of a point in the robot's frame.
func (f *Filter) scanShows(p geom.Point, within float64) bool {
	return slices.ContainsFunc(f.scan.local, func(hit geom.Point) bool { return hit.Dist(p) < within })
}

// limitForObstacles slows t until the robot can stop at a deceleration before it touches anything. The robot may creep
// up to an obstacle in the scan, but not up to a keep-out zone or an obstacle that only a sonar detects.
func (f *Filter) limitForObstacles(t drive.Twist, deceleration float64) drive.Twist {
	toScan := f.room(t, f.params.ScanTolerance, f.scan.local) - f.params.CreepDistance
	toHardLimit := min(f.room(t, 0, f.zones.boundary), f.room(t, 0, f.sonars.local))

	reaction := f.reactionTime()
	limit := max(drive.StoppingSpeed(toScan, deceleration, reaction), f.params.CreepSpeed)
	limit = min(limit, drive.StoppingSpeed(toHardLimit-stopMargin, deceleration, reaction))
	if f.speed(t) > limit+1e-9 {
		return t.Scale(limit / f.speed(t))
	}
	return t
}

// speed returns how fast a twist brings the robot toward a collision. A polygon can collide by turning, so its faster wheel counts.
func (f *Filter) speed(t drive.Twist) float64 {
	if f.outline == nil {
		return math.Abs(t.Linear)
	}
	left, right := f.body.Wheels(t)
	return max(math.Abs(left), math.Abs(right))
}

// room returns the distance, at [Filter.speed], after which the footprint touches a point. The footprint is first shrunk by a tolerance.
func (f *Filter) room(t drive.Twist, tolerance float64, points []geom.Point) float64 {
	if f.outline == nil || isZero(t) {
		return drive.Room(t, f.body.Radius-tolerance, points)
	}
	return f.speed(t) * drive.TimeToCollision(t, f.outline.Shrink(tolerance), points)
}

// needsEmergencyBraking reports whether the output is so fast that the robot must brake at once to stop in time.
func (f *Filter) needsEmergencyBraking() bool {
	return f.limitForObstacles(f.output, f.body.Braking) != f.output
}

// reactionTime returns the seconds from seeing an obstacle to braking.
func (f *Filter) reactionTime() float64 { return baseReactionTime + f.config.CommandDelay() }

// stoppingDistance returns how far the robot travels from seeing an obstacle to standing still, at normal deceleration.
func (f *Filter) stoppingDistance(speed float64) float64 {
	return speed * (f.reactionTime() + speed/(2*f.body.Acceleration))
}

// horizon returns the distance from the robot's centre beyond which nothing limits the speed.
func (f *Filter) horizon() float64 {
	forScans := f.params.CreepDistance + f.stoppingDistance(f.body.MaxSpeed)
	forSonars := f.params.SonarStop + echoMargin + 2*echoMatchRadius
	return f.body.Radius + max(forScans, forSonars)
}
