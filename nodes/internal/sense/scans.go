package sense

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

const (
	maxWaitingScans = 5
	// maxDeadReckoning is the time on odometry alone after which even a blurred scan is matched.
	maxDeadReckoning = 2500 * time.Millisecond
)

// Scan is a deskewed laser scan: every ray is as the robot would have measured it at the moment of the last.
type Scan struct {
	lidar.Scan
	Stamp time.Duration // Stamp is the time of the last ray.
	Robot geom.Pose     // Robot is the pose at that time, in the odom frame.
	// HeaderStamp is the driver's stamp, which the calibration may have found to be off.
	HeaderStamp time.Duration
	// JitterMotion is how far the robot may have driven and turned within the jitter of the scan's stamp.
	JitterMotion drive.Twist
	// Blurred is true if the robot turned too fast for the stamp to place the scan.
	Blurred bool
	// Noise is the standard deviation of a near range before filtering, in metres. It is 0 if unknown.
	Noise float64
}

// IsNoisy reports whether a single scan is too noisy to show a smooth wall.
func (s *Scan) IsNoisy() bool { return s.Noise > lidar.HarmlessNoise }

// OnScan calls use with each scan; its beams are valid only during the call.
// Deskewing needs the odometry of the whole sweep, so a scan waits for its transforms, as in a tf2 message filter.
// A locator takes only one call of OnScan or OnScanForMatching.
func (l *Locator) OnScan(use func(Scan)) { l.onScanIf(func(*Scan) bool { return true }, use) }

// onScanIf is [Locator.OnScan] for the scans that are wanted. It asks before deskewing, which is most of the cost.
func (l *Locator) onScanIf(wanted func(*Scan) bool, use func(Scan)) {
	var waiting []*sensor_msgs.LaserScan
	d := &deskewer{Locator: l, pose: l.poseAt}
	var readWaiting func()
	readWaiting = func() {
		l.wakeFor(nil)
		for ; len(waiting) > 0; waiting = slices.Delete(waiting, 0, 1) {
			err := d.place(waiting[0])
			if err != nil && !errors.Is(err, tf.ErrTooEarly) && len(waiting) <= maxWaitingScans {
				l.wakeFor(readWaiting)
				return
			}
			l.NoteScan(err)
			if err == nil && wanted(&d.scan) {
				use(d.deskew(waiting[0]))
			}
		}
	}
	ros.Subscribe(l.node, "scan", ros.SensorQoS(), func(m *sensor_msgs.LaserScan) {
		if l.dozesThroughScan() {
			return
		}
		// The queue is sorted by stamp, so that a scan stamped in the future holds up no other.
		stamp := ros.StampTime(m.Header.Stamp)
		at := len(waiting)
		for at > 0 && stamp < ros.StampTime(waiting[at-1].Header.Stamp) {
			at--
		}
		waiting = slices.Insert(waiting, at, m)
		readWaiting()
	})
}

// OnScanImmediately is [Locator.OnScan] for collision checks. It never waits, and deskews with whatever odometry has come.
func (l *Locator) OnScanImmediately(use func(Scan)) {
	d := &deskewer{Locator: l, pose: l.latestPoseAt}
	ros.Subscribe(l.node, "scan", ros.SensorQoS(), func(m *sensor_msgs.LaserScan) {
		err := d.place(m)
		l.NoteScan(err)
		if err == nil {
			use(d.deskew(m))
		}
	})
}

// Kept returns a copy of the scan whose beams stay valid.
func (s Scan) Kept() Scan {
	s.Beams = slices.Clone(s.Beams)
	return s
}

// OnScanForMatching is [Locator.OnScan] for scan matching. The scans come in order of time.
// Their odometry takes its rotation from the gyro, if there is one. Only those that add something come.
func (l *Locator) OnScanForMatching(use func(Scan)) {
	l.UseGyro()
	faults.Warn(l.node, l.droppedScansWarning)
	var last *Scan
	var sharpAt time.Duration
	var thin thinner
	l.onScanIf(thin.keep, func(s Scan) {
		thin.look(s.Beams)
		s.Odometry = s.Robot
		s.Still = true
		if last != nil {
			rewound := l.node.ROSTime() < last.Stamp-transformTimeout
			if s.Stamp <= last.Stamp && !rewound {
				return
			}
			s.Odometry = last.Odometry.Compose(l.gyro.correct(last.Robot.To(s.Robot), last.Stamp, s.Stamp))
			now, err := l.Odometry()
			s.Still = last.Still && err == nil && now.Dist(last.Robot.Point)+math.Abs(geom.Wrap(now.Yaw-last.Robot.Yaw)) < 1e-6
		}
		s.Blurred = s.Blurred && (s.Stamp-sharpAt).Abs() < maxDeadReckoning
		if !s.Blurred {
			sharpAt = s.Stamp
		}
		if last == nil {
			last = new(Scan)
		}
		*last = s
		use(s)
	})
}
