// Package base is the only node that publishes cmd_vel. It connects the velocity commands of the other nodes and the
// robot's sensors to a [safety.Filter], which is the command multiplexer, velocity smoother and collision monitor.
package base

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/safety"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	drive.Body
	wheels.Topics
	sense.Fitted
	safety.Params
	idleParams
}

var commandTopics = [...]string{
	safety.Navigation: "cmd_vel_nav",
	safety.Recovery:   "cmd_vel_behavior",
	safety.Docking:    "cmd_vel_dock",
	safety.Teleop:     "cmd_vel_teleop",
}

var hazardKinds = [...]string{
	safety.Cliff: wend_msgs.HazardCliff,
	safety.Echo:  wend_msgs.HazardEcho,
	safety.Bump:  wend_msgs.HazardBump,
	safety.Stall: wend_msgs.HazardCable,
}

type base struct {
	params
	node    *ros.Node
	locator *sense.Locator
	hazards *ros.Publisher[*wend_msgs.Hazards]
	filter  *safety.Filter
	hold    *sense.Hold
}

// Start runs the node.
func Start(n *ros.Node) error { return start(n, false) }

// StartWithCliffSensors is [Start] for a robot that is known to have cliff sensors. It turns needs_cliff_sensors on by default.
func StartWithCliffSensors(n *ros.Node) error { return start(n, true) }

func start(n *ros.Node, hasCliffSensors bool) error {
	b := &base{node: n, params: params{
		Frames: convert.DefaultFrames(), Body: drive.Vacuum(), Fitted: sense.Fitted{Lidar: true}, Params: safety.DefaultParams(),
		idleParams: idleParams{StopPubTimeout: 1},
	}}
	b.NeedsCliffSensors = hasCliffSensors
	if err := n.Declare(&b.params); err != nil {
		return err
	}
	if _, err := b.Outline(); err != nil {
		return err
	}
	send := b.Advertise(n, "cmd_vel")
	b.locator = sense.NewLocator(n, b.Frames)
	b.hazards = ros.Advertise[*wend_msgs.Hazards](n, "hazard_found", ros.DefaultQoS())
	b.filter = safety.New(safety.Config{
		Body: b.Body, Params: &b.Params, Lidar: b.Lidar, Sonars: len(sense.Sonars), CliffSensors: len(cliffSensors),
		Now:          n.Now,
		MapPose:      b.locator.Pose,
		CommandDelay: func() float64 { return float64(b.locator.Calibration.CommandDelay) },
		DeadBand:     func() float64 { return float64(b.locator.Calibration.DeadBand) },
		Send:         b.quietWhenIdle(send),
		Report:       b.publishHazard,
	})
	n.OnClose(func() { send(drive.Twist{}) })

	for source, topic := range commandTopics {
		b.Subscribe(n, topic, func(twist drive.Twist) { b.filter.Command(safety.Source(source), twist) })
	}
	ros.Subscribe(n, "brake", ros.DefaultQoS(), func(*std_msgs.Empty) { b.filter.Brake() })
	ros.Subscribe(n, "bumper", ros.SensorQoS(), b.onBumper)
	ros.Subscribe(n, "odom", ros.SensorQoS(), b.onOdometry)
	b.subscribeCliffSensors()
	sense.OnBattery(n, func(battery sense.Battery) { b.filter.SetCharging(battery.Charging) })
	faults.Report(n, b.cliffFault)
	b.subscribeSonars()
	b.watchKeepOut()
	b.hold = sense.NewHold(n)
	b.hold.OnChange = b.onHold
	faults.Report(n, b.emergencyStopFault)
	faults.Report(n, b.lidarFault)
	b.locator.OnScanImmediately(b.onScan)
	n.Every(safety.Period, b.filter.Tick)
	return nil
}

func (b *base) onBumper(m *wend_msgs.Bumper) {
	b.filter.SetBumper(m.Left || m.Right, sense.BumperContact(m, b.Radius))
}

func (b *base) onOdometry(m *nav_msgs.Odometry) {
	b.filter.SetOdometry(convert.Pose(m.Pose.Pose), convert.Twist(m.Twist.Twist))
}

func (b *base) onHold() {
	b.filter.SetEmergencyStop(b.hold.Stopped())
	b.filter.SetTeleopOnly(b.hold.DrivenByHand())
}

// onScan passes a scan to the filter. Without odometry, the robot is assumed not to have moved since the scan.
func (b *base) onScan(scan sense.Scan) {
	var takenAt geom.Pose
	if robot, err := b.locator.Odometry(); err == nil {
		takenAt = robot.To(scan.Robot)
	}
	b.filter.SetScan(scan.Scan, takenAt)
}

// publishHazard publishes a hazard at a point in the robot's frame.
func (b *base) publishHazard(kind safety.Hazard, at geom.Point) {
	if kind == safety.Echo {
		// An echo comes from the obstacle's surface, and the mark belongs just behind that.
		at = at.Add(at.Unit().Scale(sense.MarkDepth))
	}
	b.hazards.Publish(convert.HazardsMsg(b.node, b.locator.Base, hazard.Hazard{Kind: hazardKinds[kind], Point: at}))
}
