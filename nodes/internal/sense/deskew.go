package sense

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

const (
	maxRange = 50 // m; some drivers claim an infinite range
	maxSweep = 500 * time.Millisecond
	// poseSamples is the number of moments of a sweep at which the robot's pose is looked up.
	poseSamples = 5
	// maxSharpTurn is the angle, in radians, by which the jitter of its stamp may turn a scan before it counts as blurred.
	maxSharpTurn = 0.02
	// seamShare is the share of a reversed scan's first rays that are dropped while the robot turns.
	seamShare = 0.02
)

// Mount is where a lidar's rays start on the robot, and where its axes point, as seen from above.
type Mount struct{ Origin, ahead, left geom.Point }

func newMount(t tf.Transform) Mount {
	flat := func(x, y float64) geom.Point {
		p := t.Apply(geometry_msgs.Vector3{X: x, Y: y})
		return geom.Point{X: p.X, Y: p.Y}
	}
	origin := flat(0, 0)
	return Mount{origin, flat(1, 0).Sub(origin), flat(0, 1).Sub(origin)}
}

// LidarMount returns the mount of the lidar that took a scan.
func (l *Locator) LidarMount(m *sensor_msgs.LaserScan) (Mount, error) {
	t, _, err := l.frames.Latest(l.Base, m.Header.FrameID)
	return newMount(t), err
}

// End returns where a beam of the lidar's frame ends on the floor. A tilted lidar's beam ends short of its range.
func (m *Mount) End(b logodds.Beam) geom.Point {
	return m.Origin.Add(m.ahead.Scale(b.Direction.X * b.Range)).Add(m.left.Scale(b.Direction.Y * b.Range))
}

// isLevel reports whether the lidar's ranges are distances along the floor.
func (m *Mount) isLevel() bool {
	const tolerance = 1e-9
	return math.Abs(m.ahead.Len()-1)+math.Abs(m.left.Len()-1) < tolerance
}

// ClaimedSweep returns the duration of a scan according to its time_increment, or 0 if that is implausible.
func ClaimedSweep(m *sensor_msgs.LaserScan) time.Duration {
	duration := ros.Seconds(float64(m.TimeIncrement) * float64(len(m.Ranges)-1)).Round(10 * time.Microsecond)
	if duration < 0 || duration > maxSweep {
		return 0
	}
	return duration
}

// SweepShare returns how far through its sweep a reading comes in a scan's list, from 0 to 1.
// One driver trims the readings without a return from both ends of a revolution. For its scans the angle gives the share.
func SweepShare(m *sensor_msgs.LaserScan, index int) float64 {
	wholeTurn := math.Abs(ClaimedSweep(m).Seconds()/float64(m.ScanTime)-1) < 0.05
	if wholeTurn && m.AngleMin > 0 && m.AngleIncrement > 0 {
		return min((float64(m.AngleMin)+float64(index)*float64(m.AngleIncrement))/(2*math.Pi), 1)
	}
	return float64(index) / float64(max(len(m.Ranges)-1, 1))
}

// Rays returns a scan's valid readings, in the storage of a buffer.
func Rays(buffer []lidar.Ray, m *sensor_msgs.LaserScan) []lidar.Ray {
	// Drivers that spread a turn over more bins than this copy each return into several.
	const maxDistinctBins = 600
	readings := lidar.Readings{
		First: float64(m.AngleMin), Step: float64(m.AngleIncrement), Ranges: m.Ranges,
		Min: float64(m.RangeMin), Max: min(float64(m.RangeMax), maxRange),
	}
	rays := readings.AppendRays(buffer[:0])
	if len(m.Ranges) <= maxDistinctBins {
		return rays
	}
	return slices.DeleteFunc(rays, func(r lidar.Ray) bool { return r.Hit && r.Index > 0 && m.Ranges[r.Index] == m.Ranges[r.Index-1] })
}

// deskewer removes the robot's motion from laser scans, by interpolating odometry over each sweep. It reuses its buffers.
type deskewer struct {
	*Locator
	pose        func(at time.Duration) (geom.Pose, error) // in the odom frame
	scan        Scan
	raw, smooth []lidar.Ray

	// These belong to the scan that was placed last.
	mount    Mount
	motion   [poseSamples]geom.Pose // relative to the last one
	reversed bool
}

// timing returns when a scan's first ray was measured, how long the others took, and whether it lists them backward.
func (d *deskewer) timing(m *sensor_msgs.LaserScan) (start, duration time.Duration, reversed bool) {
	start = ros.StampTime(m.Header.Stamp)
	if c := d.Calibration; c.Retimed {
		return start + ros.Seconds(float64(c.ScanOffset)), ros.Seconds(float64(c.ScanSweep)).Abs(), c.ScanSweep < 0
	}
	return start, ClaimedSweep(m), false
}

// place fills in the deskewer's scan from a message, all but its beams. It fails if tf lacks a transform.
func (d *deskewer) place(m *sensor_msgs.LaserScan) error {
	s := &d.scan
	start, duration, reversed := d.timing(m)
	// Rounding must not put the last ray just after the transform of the same moment.
	s.Stamp = max(start, start+duration-20*time.Microsecond)
	var err error
	s.Robot, err = d.pose(s.Stamp)
	if err != nil {
		return err
	}
	d.mount, err = d.LidarMount(m)
	if err != nil {
		return err
	}
	d.motion, d.reversed = [poseSamples]geom.Pose{}, reversed
	for k := 0; k < poseSamples-1 && duration > 0; k++ {
		at := start + duration*time.Duration(k)/(poseSamples-1)
		robot, err := d.pose(at)
		if err != nil {
			return err
		}
		d.motion[k] = d.gyro.correct(robot.To(s.Robot), at, s.Stamp).Inverse()
	}
	s.Time, s.HeaderStamp = s.Stamp.Seconds(), ros.StampTime(m.Header.Stamp)
	s.JitterMotion = d.jitterMotion(start, s.Stamp)
	s.Blurred = s.JitterMotion.Angular > maxSharpTurn
	s.Noise = float64(d.Calibration.RangeNoise)
	return nil
}

// jitterMotion returns the most that the robot moved within the scans' jitter, around a sweep.
func (d *deskewer) jitterMotion(start, end time.Duration) (most drive.Twist) {
	const steps = 6
	jitter := float64(d.Calibration.ScanJitter)
	if jitter == 0 {
		return most
	}
	margin := ros.Seconds(2 * jitter)
	step := (end - start + 2*margin) / steps
	before, _ := d.latestPoseAt(start - margin)
	for k := range time.Duration(steps) {
		after, _ := d.latestPoseAt(start - margin + (k+1)*step)
		most.Linear = max(most.Linear, after.Dist(before.Point))
		most.Angular = max(most.Angular, math.Abs(geom.Wrap(after.Yaw-before.Yaw)))
		before = after
	}
	return most.Scale(jitter / step.Seconds())
}

// unoccludedRays leaves out the rays that may have ended on the robot itself.
func (d *deskewer) unoccludedRays(m *sensor_msgs.LaserScan, mount Mount) []lidar.Ray {
	d.raw = Rays(d.raw[:0], m)
	blind := d.Calibration.Blind
	if len(blind) == 0 {
		return d.raw
	}
	kept := d.raw[:0]
	for _, ray := range d.raw {
		turns := (float64(m.AngleMin) + float64(ray.Index)*float64(m.AngleIncrement)) / (2 * math.Pi)
		sector := uint(float64(len(blind))*(turns-math.Floor(turns))) % uint(len(blind))
		if !blind[sector] || ray.Hit && mount.End(ray.Beam).Len() > float64(d.Calibration.BlindRadius) {
			kept = append(kept, ray)
		}
	}
	return kept
}

// deskew returns the scan that was placed last, with each ray where it would be if measured at the end of the sweep.
func (d *deskewer) deskew(m *sensor_msgs.LaserScan) Scan {
	s, mount, motion, reversed := &d.scan, &d.mount, &d.motion, d.reversed
	s.Origin = mount.Origin
	d.smooth = lidar.Denoise(d.smooth[:0], d.unoccludedRays(m, *mount), float64(m.AngleIncrement), s.Noise)
	s.Beams = slices.Grow(s.Beams[:0], len(d.smooth))[:len(d.smooth)]
	hasAngles := math.Abs(float64(m.AngleMin))+math.Abs(float64(m.AngleIncrement)) < math.Inf(1)
	if *motion == [poseSamples]geom.Pose{} && mount.isLevel() && hasAngles {
		for i := range d.smooth {
			ray, beam := &d.smooth[i], &s.Beams[i]
			beam.Direction = mount.ahead.Scale(ray.Direction.X).Add(mount.left.Scale(ray.Direction.Y))
			beam.Range, beam.Hit = ray.Range, ray.Hit
		}
		return *s
	}
	var headings [poseSamples]geom.Point
	for k, pose := range motion {
		headings[k] = geom.Polar(1, pose.Yaw)
	}
	first, last := SweepShare(m, 0), SweepShare(m, len(m.Ranges)-1)
	// A revolution need not begin at the first ray of the list. The rays between the two are a whole sweep off in time.
	seam := 0.0
	if reversed && math.Abs(motion[0].Yaw) > maxSharpTurn/2 {
		seam = seamShare
	}
	sharePerRay := (last - first) / float64(max(len(m.Ranges)-1, 1))
	count := 0
	for i := range d.smooth {
		ray := &d.smooth[i]
		place := first + sharePerRay*float64(ray.Index)
		if !(place >= seam) {
			continue
		}
		at := place * (poseSamples - 1)
		if reversed {
			at = max(0, poseSamples-1-at)
		}
		k := min(int(at), poseSamples-2)
		share := at - float64(k)
		end := mount.End(ray.Beam).Turn(headings[k].Lerp(headings[k+1], share)).Add(motion[k].Lerp(motion[k+1].Point, share))
		vector := end.Sub(mount.Origin)
		length := vector.Len()
		if length > 0 { // The length is NaN if an angle is.
			beam := &s.Beams[count]
			beam.Direction, beam.Range, beam.Hit = vector.Scale(1/length), length, ray.Hit
			count++
		}
	}
	s.Beams = s.Beams[:count]
	return *s
}
