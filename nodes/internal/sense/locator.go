// Package sense gives nodes the inputs that most of them share: the robot's
// pose, the map and the scans.
package sense

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

// InputTimeout is how long a task waits for an input that is missing.
const InputTimeout = 15 * time.Second

const transformTimeout = time.Second

// These errors say which input a task lacks.
var (
	ErrNoPose = errors.New("the robot's pose is unknown")
	ErrNoMap  = errors.New("there is no map")
)

// Locator looks up the robot's pose in tf, and delivers deskewed scans.
type Locator struct {
	*Localization
	// Frames has the names that the base's driver uses.
	convert.Frames
	// Calibration is the calibrator's latest message. It is zero if no calibrator runs.
	Calibration wend_msgs.Calibration

	node   *ros.Node
	gyro   *gyro
	frames *tf.Buffer
	// onTF is called for each transform while scans are waiting. It is nil otherwise.
	onTF func()
	// namesSettled is false while the base's driver may yet turn out to prefix its frames.
	namesSettled bool
	rest         *rest // nil unless the node dozes

	dropped droppedScans
}

// NewLocator listens to tf. If the base's driver prefixes its frames with the namespace, the locator adopts those names.
func NewLocator(n *ros.Node, names convert.Frames) *Locator {
	l := &Locator{Localization: NewLocalization(n), Frames: names, node: n}
	ros.Subscribe(n, "calibration", ros.LatchedQoS(), func(m *wend_msgs.Calibration) { l.Calibration = *m })
	l.namesSettled = names.Prefixed(n) == names
	l.frames = tf.Listen(n, nil)
	l.wakeFor(nil)
	return l
}

// wakeFor sets onTF. Transforms wake the node only while there is something to do for each.
func (l *Locator) wakeFor(onTF func()) {
	l.onTF = onTF
	if l.namesSettled {
		l.frames.Notify(onTF)
	} else {
		l.frames.Notify(l.settleNames)
	}
}

func (l *Locator) settleNames() {
	connected := func(f convert.Frames) bool {
		_, _, err := l.frames.Latest(f.Odom, f.Base)
		return err == nil
	}
	if prefixed := l.Prefixed(l.node); connected(prefixed) {
		l.Frames = prefixed
	}
	l.namesSettled = connected(l.Frames)
	l.wakeFor(l.onTF)
	if l.onTF != nil {
		l.onTF()
	}
}

// Pose returns the robot's latest pose on the map, or [ErrNoPose] if that is stale or the robot is lost.
func (l *Locator) Pose() (geom.Pose, error) {
	if l.Lost() {
		return geom.Pose{}, fmt.Errorf("%w: it is lost", ErrNoPose)
	}
	return l.poseIn(convert.MapFrame)
}

// PoseAt is [Locator.Pose] at the time of a reading, or the latest pose if tf does not have that time.
func (l *Locator) PoseAt(stamp time.Duration) (geom.Pose, error) {
	t, err := l.frames.Lookup(convert.MapFrame, l.Base, stamp)
	if err == nil && !l.Lost() {
		return flatten(t), nil
	}
	return l.Pose()
}

// Odometry returns the robot's latest pose in the odom frame, unless that is stale.
func (l *Locator) Odometry() (geom.Pose, error) { return l.poseIn(l.Odom) }

func (l *Locator) poseIn(frame string) (geom.Pose, error) {
	t, stamp, err := l.frames.Latest(frame, l.Base)
	if err != nil {
		return geom.Pose{}, fmt.Errorf("%w: %w", ErrNoPose, err)
	}
	if age := l.node.ROSTime() - stamp; age > transformTimeout {
		return geom.Pose{}, fmt.Errorf("%w: the last transform from %s to %s is %v old", ErrNoPose, l.Base, frame, age.Round(time.Millisecond))
	}
	return flatten(t), nil
}

// poseAt returns the robot's pose in the odom frame at a time.
func (l *Locator) poseAt(at time.Duration) (geom.Pose, error) {
	t, err := l.frames.Lookup(l.Odom, l.Base, at)
	return flatten(t), err
}

// latestPoseAt is poseAt, or the latest pose if that time is not known, or else the origin. It never fails.
func (l *Locator) latestPoseAt(at time.Duration) (geom.Pose, error) {
	t, stamp, err := l.frames.Latest(l.Odom, l.Base)
	if err != nil {
		return geom.Pose{}, nil
	}
	if at < stamp {
		pose, err := l.poseAt(at)
		if err == nil {
			return pose, nil
		}
	}
	return flatten(t), nil
}

// UseGyro makes the locator take rotation from the imu topic, whenever that has readings.
func (l *Locator) UseGyro() { l.gyro = newGyro(l) }

// Motion returns the robot's displacement between two times, in its own frame at the first.
func (l *Locator) Motion(from, to time.Duration) (geom.Pose, error) {
	if to < from {
		back, err := l.Motion(to, from)
		return back.Inverse(), err
	}
	before, noBefore := l.poseAt(from)
	after, noAfter := l.poseAt(to)
	if noBefore != nil || noAfter != nil {
		return geom.Pose{}, cmp.Or(noBefore, noAfter)
	}
	return l.gyro.correct(before.To(after), from, to), nil
}

// Await is [Locator.Pose], but waits up to [InputTimeout] for a pose.
func (l *Locator) Await(t *ros.Task) (pose geom.Pose, err error) {
	waitErr := t.Expect(InputTimeout, func() bool {
		pose, err = l.Pose()
		return err == nil
	})
	if errors.Is(waitErr, ros.ErrCanceled) {
		return pose, waitErr
	}
	return pose, err
}

// OnMap transforms a pose into the map frame. An empty frame means the map frame.
func (l *Locator) OnMap(frame string, p geometry_msgs.Pose) (geom.Pose, error) {
	pose := convert.Pose(p)
	if frame == "" {
		return pose, nil
	}
	t, _, err := l.frames.Latest(convert.MapFrame, frame)
	return flatten(t).Compose(pose), err
}

// Mount returns where a sensor's frame is on the robot.
func (l *Locator) Mount(frame string) (geom.Pose, error) {
	t, _, err := l.frames.Latest(l.Base, frame)
	return flatten(t), err
}

// SensorAt returns where a sensor's frame was on the robot at a time, in three dimensions, and the robot's pose in the odom frame.
func (l *Locator) SensorAt(frame string, stamp time.Duration) (mount tf.Transform, robot geom.Pose, err error) {
	mount, err = l.frames.Lookup(l.Base, frame, stamp)
	if err != nil {
		return mount, robot, err
	}
	robot, err = l.poseAt(stamp)
	return mount, robot, err
}

func flatten(t tf.Transform) geom.Pose {
	return geom.NewPose(t.Translation.X, t.Translation.Y, convert.Yaw(t.Rotation))
}
