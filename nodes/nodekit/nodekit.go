// Package nodekit gives a node of your own the inputs that Wend's nodes work from:
// the robot's pose, the map, and deskewed scans. Package convert translates messages.
package nodekit

import (
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// These errors, or ones that wrap them, say which input is missing.
var (
	ErrNoPose = sense.ErrNoPose
	ErrNoMap  = sense.ErrNoMap
)

// Robot is a node's view of the robot. Use it only in that node's callbacks and tasks.
type Robot struct {
	locator *sense.Locator
	floor   *sense.Map
	onScan  []func(Scan)
}

// NewRobot subscribes to tf, the map, and the topics that qualify them.
// It declares the parameters odom_frame and base_frame, which a body may set.
func NewRobot(n *ros.Node) (*Robot, error) {
	frames := convert.DefaultFrames()
	if err := n.Declare(&frames); err != nil {
		return nil, err
	}
	return &Robot{locator: sense.NewLocator(n, frames), floor: sense.NewMap(n)}, nil
}

// Pose returns the robot's latest pose in the map frame.
// It returns [ErrNoPose] if the robot is lost, or if the transform is more than a second old.
func (r *Robot) Pose() (geom.Pose, error) { return r.locator.Pose() }

// AwaitPose is [Robot.Pose], but waits up to 15 s for a pose.
func (r *Robot) AwaitPose(t *ros.Task) (geom.Pose, error) { return r.locator.Await(t) }

// Map returns the latest map, with the hazards and the keep-out zones drawn in as occupied.
// It is empty until the first map arrives. Its cells are shared, and must not be modified.
func (r *Robot) Map() grid.Occupancy { return r.floor.Occupancy }

// AwaitMap is [Robot.Map], but waits up to 15 s for the first map. After that it returns [ErrNoMap].
func (r *Robot) AwaitMap(t *ros.Task) (grid.Occupancy, error) { return r.floor.Await(t) }

// Scan is a laser scan in the robot's frame, whichever lidar and driver it came from.
// It is deskewed, and has neither invalid readings nor returns from the robot's own body.
type Scan struct {
	// Scan has the beams. Its Odometry is the robot's pose in the odom frame.
	lidar.Scan
	// Stamp is the time at which the scan and its odometry hold. HeaderStamp is that of the driver's message.
	Stamp, HeaderStamp time.Duration
	// Blurred is true if the robot turned too fast for the lidar's stamp to place the scan.
	Blurred bool
	// Noise is the standard deviation of a near range, in metres. It is 0 until the calibrator has measured it.
	Noise float64
}

func newScan(s sense.Scan) Scan { return Scan{s.Scan, s.Stamp, s.HeaderStamp, s.Blurred, s.Noise} }

// OnScanForMatching gives a SLAM node the scans that Wend's mapper takes. They come in order of time, and may be kept.
// Their odometry takes its rotation from the gyro, if there is one. It declares the same parameters as [NewRobot].
func OnScanForMatching(n *ros.Node, use func(Scan)) error {
	frames := convert.DefaultFrames()
	if err := n.Declare(&frames); err != nil {
		return err
	}
	sense.NewLocator(n, frames).OnScanForMatching(func(s sense.Scan) { use(newScan(s.Kept())) })
	return nil
}

// OnScan calls use with each scan. The beams are valid only during the call.
func (r *Robot) OnScan(use func(Scan)) {
	r.onScan = append(r.onScan, use)
	// The first call subscribes, so that a node without use for scans does not pay for them.
	if len(r.onScan) == 1 {
		r.locator.OnScan(r.deliver)
	}
}

func (r *Robot) deliver(s sense.Scan) {
	s.Odometry = s.Robot
	for _, use := range r.onScan {
		use(newScan(s))
	}
}
