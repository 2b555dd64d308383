// Package belief publishes the robot's localization for the mapper and the localizer: the transform from map to odom, and
// the topics localized and amcl_pose. It also schedules the relocalization searches while the robot is lost.
package belief

import (
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

const (
	// The transform is post-dated by transformTolerance, as AMCL's is, so that it is valid until the next one arrives.
	transformTolerance = 500 * time.Millisecond
	republishPeriod    = transformTolerance / 2
	// searchInterval is the least time from the end of one relocalization search to the start of the next.
	searchInterval = time.Second
)

type status int

const (
	unknown status = iota // nothing has been published yet
	localized
	lost
)

// Belief holds the estimate of the robot's pose on the map, and publishes it.
type Belief struct {
	node        *ros.Node
	frames      *convert.Frames
	broadcaster *tf.Broadcaster
	statusTopic *ros.Publisher[*std_msgs.Bool]
	poses       *ros.Publisher[*geometry_msgs.PoseWithCovarianceStamped]
	lifecycle   *managed.Node

	status   status
	odom     geom.Pose // the pose of the odom frame on the map
	scanOdom geom.Pose // the same for the frame of the scans' odometry, whose rotation comes from the gyro
	sentAt   time.Duration

	searching  bool
	nextSearch time.Duration
}

// New returns a belief that publishes nothing until it is given a pose, or is told that the robot is lost.
func New(n *ros.Node, frames *convert.Frames) *Belief {
	b := &Belief{
		node:        n,
		frames:      frames,
		broadcaster: tf.NewBroadcaster(n),
		statusTopic: ros.Advertise[*std_msgs.Bool](n, "localized", ros.LatchedQoS()),
		poses:       ros.Advertise[*geometry_msgs.PoseWithCovarianceStamped](n, "amcl_pose", ros.LatchedQoS()),
	}
	n.Every(republishPeriod, b.republish)
	return b
}

func (b *Belief) republish() {
	if b.status == lost {
		b.publishStatus()
	} else if b.status == localized && b.node.Now()-b.sentAt >= republishPeriod {
		b.sendTransform()
	}
}

// Update takes the robot's pose on the map at a scan. From then on the robot is localized.
func (b *Belief) Update(robot geom.Pose, scan sense.Scan) {
	if b.lifecycle != nil && !b.lifecycle.Active() {
		return // A computation has ended after the node was deactivated.
	}
	if b.status == localized {
		b.setPose(locate.Smooth(b.predict(scan), robot, scan.JitterMotion.Linear, scan.JitterMotion.Angular), scan)
		return
	}
	b.setPose(robot, scan)
	b.status = localized
	b.publishStatus()
	b.node.Log().Info("localized", "x", float32(robot.X), "y", float32(robot.Y), "yaw", float32(robot.Yaw))
}

// UpdateBlurred takes a scan that rotation has blurred. The heading comes from dead reckoning. Wheels slip in a turn, so
// the position moves halfway to the one that matchPosition finds, if any. It does nothing unless the robot is localized.
func (b *Belief) UpdateBlurred(scan sense.Scan, matchPosition func(lidar.Scan) (geom.Point, bool)) {
	const maxBlur = 0.1 // rad; a scan with more is not worth matching
	if b.status != localized {
		return
	}
	robot := b.predict(scan)
	if scan.JitterMotion.Angular < maxBlur {
		if position, ok := matchPosition(scan.Scan); ok {
			robot.Point = robot.Lerp(position, 0.5)
		}
	}
	b.setPose(robot, scan)
}

// DeadReckon advances the pose to a scan by odometry alone. It does nothing unless the robot is localized.
func (b *Belief) DeadReckon(scan sense.Scan) {
	if b.status == localized {
		b.setPose(b.predict(scan), scan)
	}
}

// predict returns the robot's pose at a scan by dead reckoning.
func (b *Belief) predict(scan sense.Scan) geom.Pose { return b.scanOdom.Compose(scan.Odometry) }

func (b *Belief) setPose(robot geom.Pose, scan sense.Scan) {
	b.odom = robot.Compose(scan.Robot.Inverse())
	b.scanOdom = robot.Compose(scan.Odometry.Inverse())
	b.sendTransform()
}

// SetLost declares the robot lost, and logs a warning if it was localized. The transform is no longer published, which
// also stops the nodes that know nothing of the topic localized.
func (b *Belief) SetLost() {
	if b.status == localized {
		b.node.Log().Warn("the robot is lost; looking for it on the map")
	}
	b.Reset()
}

// Reset is like [Belief.SetLost], but logs no warning. Call it when the loss is expected, as on a new map.
func (b *Belief) Reset() {
	if b.status != lost {
		b.status = lost
		b.nextSearch = 0
		b.publishStatus()
	}
}

func (b *Belief) publishStatus() { b.statusTopic.Publish(&std_msgs.Bool{Data: b.status == localized}) }

func (b *Belief) sendTransform() {
	header := convert.Header(b.node, convert.MapFrame)
	header.Stamp = ros.Stamp(b.node.ROSTime() + transformTolerance)
	b.sentAt = b.node.Now()
	b.broadcaster.Send(convert.TransformMsg(header, b.frames.Odom, b.odom))
}

// Relocalize starts the localizer's relocalization search on a background goroutine, if one is due. Call it after each scan.
func (b *Belief) Relocalize(l *locate.Localizer) {
	if !b.SearchDue() {
		return
	}
	if search := l.Search(); search != nil {
		b.Search(search.Run, func() { l.Apply(search) })
	}
}

// SearchDue reports whether it is time for the next [Belief.Search].
func (b *Belief) SearchDue() bool { return !b.searching && b.node.Now() >= b.nextSearch }

// Search runs a relocalization search on a background goroutine, and then done.
func (b *Belief) Search(run, done func()) {
	b.searching = true
	b.node.Go(run, func() {
		b.searching = false
		b.nextSearch = b.node.Now() + searchInterval
		done()
	})
}
