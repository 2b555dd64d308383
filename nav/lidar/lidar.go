// Package lidar turns the raw ranges of a planar lidar into scans for mapping and scan matching. It tells missing returns
// from free space, and filters range noise.
package lidar

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

// maxDropOut is the widest run of missing returns, in radians, that is taken for a drop-out and not for free space.
const maxDropOut = 0.12

// Scan is one deskewed sweep of the lidar: all its beams are given in the robot's frame at a single instant.
type Scan struct {
	Time     float64   // s
	Odometry geom.Pose // the robot's pose by dead reckoning
	// NoOdometry means that Odometry is not available, so the motion must be found by scan matching alone.
	NoOdometry bool
	// Still means that the wheels have not turned since the first scan.
	Still  bool
	Origin geom.Point     // the lidar's position
	Beams  []logodds.Beam // in order of angle, either clockwise or anticlockwise
}

// End returns the end point of one of the scan's beams, in the robot's frame.
func (s Scan) End(b logodds.Beam) geom.Point { return s.Origin.Add(b.Direction.Scale(b.Range)) }

// Place transforms the scan into a frame in which the robot has the given pose, such as the map frame. The returned beams
// reuse the storage of buffer.
func (s Scan) Place(robot geom.Pose, buffer []logodds.Beam) (origin geom.Point, beams []logodds.Beam) {
	heading := geom.Polar(1, robot.Yaw)
	beams = buffer[:0]
	beams = append(beams, s.Beams...)
	for i := range beams {
		beams[i].Direction = beams[i].Direction.Turn(heading)
	}
	return robot.Global(s.Origin), beams
}

// Readings are the raw ranges of one sweep, as a driver reports them in a LaserScan message.
type Readings struct {
	First, Step float64 // rad: the angle of the first reading, and the angle between readings
	Min, Max    float64 // m; a range outside these limits is not a valid return
	Ranges      []float32
}

// Beams yields the index and the beam, in the lidar's frame, of each reading that shows an obstacle or free space.
//
// Drivers report a missing return as 0, as infinity or as a range beyond Max, and do not tell a drop-out from open
// space. So a narrow run of missing returns is skipped, and a wide run yields beams that are free up to Max. NaN is an
// invalid reading (REP 117). It is skipped, as is a range below Min.
func (r Readings) Beams(yield func(int, logodds.Beam) bool) {
	for _, ray := range r.AppendRays(nil) {
		if !yield(ray.Index, ray.Beam) {
			return
		}
	}
}

// AppendRays appends all that [Readings.Beams] yields to a buffer.
func (r Readings) AppendRays(buffer []Ray) []Ray {
	count := len(buffer)
	buffer = slices.Grow(buffer, len(r.Ranges))[:count+len(r.Ranges)]
	direction := geom.Polar(1, r.First)
	rotation := geom.Polar(1, r.Step)
	runEnd := 0        // the index after the latest run of missing returns
	runIsFree := false // whether that run is wide enough to be free space
	for i, reading := range r.Ranges {
		if i >= runEnd && isMissing(reading, r.Max) {
			runEnd = r.endOfMissingRun(i)
			runIsFree = float64(runEnd-i)*math.Abs(r.Step) > maxDropOut
		}

		ray := &buffer[count]
		ray.Index, ray.Direction, ray.Range, ray.Hit = i, direction, r.Max, i >= runEnd
		valid := runIsFree
		if ray.Hit {
			ray.Range = float64(reading)
			valid = reading > 0 && ray.Range >= r.Min
		}
		if valid {
			count++
		}
		direction = direction.Turn(rotation)
	}
	return buffer[:count]
}

// isMissing reports whether a reading has no return.
func isMissing(reading float32, maxRange float64) bool {
	return reading == 0 || float64(reading) > maxRange
}

// endOfMissingRun returns the index after the run of missing returns that starts at i.
func (r Readings) endOfMissingRun(i int) int {
	for i < len(r.Ranges) && isMissing(r.Ranges[i], r.Max) {
		i++
	}
	return i
}
