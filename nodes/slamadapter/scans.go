package slamadapter

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

const (
	// scanFrame is at the lidar, and has the axes of the base.
	scanFrame = "laser_deskewed"
	bins      = 360
	binAngle  = 2 * math.Pi / bins
	maxRange  = 25 // m
)

// relayScans publishes the scans without the robot's motion. slam_toolbox takes all of a scan's rays as of one instant,
// so a turn on the spot would bend its walls by ten degrees.
func relayScans(n *ros.Node, locator *sense.Locator) {
	scans := ros.Advertise[*sensor_msgs.LaserScan](n, "scan_deskewed", ros.DefaultQoS())
	static := tf.NewStaticBroadcaster(n)
	hasFrame := false
	locator.OnScanForMatching(func(s sense.Scan) {
		if !hasFrame {
			static.Send(convert.TransformMsg(convert.Header(n, locator.Base), scanFrame, geom.Pose{Point: s.Origin}))
			hasFrame = true
		}
		if s.Blurred {
			return
		}
		m := &sensor_msgs.LaserScan{
			AngleMin: -math.Pi, AngleMax: math.Pi - binAngle, AngleIncrement: binAngle, RangeMax: maxRange, Ranges: resample(s.Beams),
		}
		m.Header.Stamp, m.Header.FrameID = ros.Stamp(s.Stamp), scanFrame
		scans.Publish(m)
	})
}

// resample returns the ranges at evenly spaced angles from -π on. Between neighbouring hits on one surface it interpolates.
func resample(beams []logodds.Beam) []float32 {
	const maxGap, maxStep = 3, 0.1 // bins between two beams, and the share by which their ranges differ
	ranges := slices.Repeat([]float32{float32(math.Inf(1))}, bins)
	place := func(b logodds.Beam) float64 { return (b.Direction.Angle() + math.Pi) / binAngle }
	for _, b := range beams {
		if b.Hit {
			bin := int(math.Round(place(b))) % bins
			ranges[bin] = min(ranges[bin], float32(b.Range))
		}
	}
	for i := 1; i < len(beams); i++ {
		from, to := beams[i-1], beams[i]
		if place(from) > place(to) {
			from, to = to, from
		}
		start, gap := place(from), place(to)-place(from)
		if !from.Hit || !to.Hit || gap == 0 || gap > maxGap || math.Abs(to.Range-from.Range) > maxStep*from.Range {
			continue
		}
		for bin := math.Ceil(start); bin <= start+gap; bin++ {
			ranges[int(bin)%bins] = float32(from.Range + (to.Range-from.Range)*(bin-start)/gap)
		}
	}
	return ranges
}
