package gazebo

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/simulated"
	"github.com/wend-robotics/wend/nodes/internal/wanted"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
)

// prefix begins the robot's topics in Gazebo.
const prefix = "/wend/"

// relaySensors chooses the Gazebo topics to subscribe to. Gazebo renders a sensor only while it has a subscriber.
func (b *Bridge) relaySensors(r robot) {
	b.topics = map[string]func(gz.Message){"truth": b.onTruePose, "odom": b.onOdometry, "bumper": b.onContacts}
	relay(b, "scan", "scan", scan)
	relay(b, "imu", "imu", imu)
	hasHazards := slices.ContainsFunc(b.worlds(), (*world.World).HasHazards)
	if hasHazards && !b.Cliff {
		// A rendered ray measures no reflectance, so it would miss dark rugs. It is also slow.
		simulated.StartCliffSensors(b.node, b.Truth)
	}
	hasSonars := b.Sonar || hasHazards && b.HasSonar
	for _, topic := range r.topics() {
		switch {
		case b.Cliff && strings.HasPrefix(topic, "cliff/"):
			relay(b, topic, topic, rangeSensor(sensor_msgs.RangeInfrared))
		case hasSonars && strings.HasPrefix(topic, "sonar/"):
			relay(b, topic, topic, rangeSensor(sensor_msgs.RangeUltrasound))
		case topic == "camera":
			relay(b, topic, wanted.Camera, cameraImage)
			if !b.Camera {
				handle := b.topics[topic]
				delete(b.topics, topic)
				wanted.Listen(b.node, wanted.Camera, func() { b.subscribeLate(topic, handle) })
			}
		}
	}
}

// subscribeLate subscribes to one more topic, once. It does nothing until time runs,
// since Gazebo must not start while an image is half rendered.
func (b *Bridge) subscribeLate(topic string, handle func(gz.Message)) {
	if l := b.server.current.Load(); l != nil && b.now > 0 && b.topics[topic] == nil && l.ctx.Err() == nil {
		b.topics[topic] = handle
		l.subscribe(topic, handle)
	}
}

// relay republishes a Gazebo topic on a ROS topic.
func relay[M msgs.Message](b *Bridge, from, to string, convert func(gz.Message) M) {
	publisher := ros.Advertise[M](b.node, to, ros.DefaultQoS())
	b.topics[from] = func(m gz.Message) { publisher.Publish(convert(m)) }
}

// onOdometry publishes wheel odometry. The odom frame starts at the world's origin, as in the simulator.
func (b *Bridge) onOdometry(m gz.Message) {
	pose, velocity := odometry(m)
	b.motion.Odometry = b.odometryOrigin.Compose(pose)
	b.motion.Encoders = velocity
	b.hardware.Odometry.Publish(m.Stamp(), b.motion.Odometry, velocity)
}

func (b *Bridge) onContacts(m gz.Message) {
	const minDepth = 1e-6 // m; Gazebo's bumper has no travel, so a contact may have no depth
	for _, contact := range m.Each(2) {
		at := vector(contact.Get(4))
		if b.motion.Depth == 0 {
			b.node.Log().Debug("touching "+contact.Text(3, 3), "x", float32(at.X), "y", float32(at.Y), "z", float32(at.Z))
		}
		b.motion.Touched = geom.Point{X: at.X, Y: at.Y}
		b.motion.Depth = max(contact.Float(6), minDepth)
		b.touchedAt = m.Stamp()
	}
}

func scan(m gz.Message) *sensor_msgs.LaserScan {
	s := &sensor_msgs.LaserScan{
		Header: header(m), AngleMin: float32(m.Float(4)), AngleMax: float32(m.Float(5)), AngleIncrement: float32(m.Float(6)),
		RangeMin: float32(m.Float(7)), RangeMax: float32(m.Float(8)),
	}
	for _, r := range m.Floats(14) {
		s.Ranges = append(s.Ranges, float32(r))
	}
	return s
}

func imu(m gz.Message) *sensor_msgs.Imu {
	return &sensor_msgs.Imu{
		Header:             header(m),
		Orientation:        quaternion(m.Get(3)),
		AngularVelocity:    vector(m.Get(5)),
		LinearAcceleration: vector(m.Get(7)),
	}
}

// rangeSensor returns a conversion from a fan of rays to a Range, which has the nearest ray's distance.
func rangeSensor(radiation uint8) func(gz.Message) *sensor_msgs.Range {
	return func(m gz.Message) *sensor_msgs.Range {
		s := scan(m)
		r := &sensor_msgs.Range{
			Header: s.Header, RadiationType: radiation, FieldOfView: s.AngleMax - s.AngleMin,
			MinRange: s.RangeMin, MaxRange: s.RangeMax, Range: float32(math.Inf(1)),
		}
		for _, reading := range s.Ranges {
			r.Range = min(r.Range, reading)
		}
		return r
	}
}

// cameraImage converts an image of RGB pixels.
func cameraImage(m gz.Message) *sensor_msgs.CompressedImage {
	width := max(m.Int(2), 1)
	pixels := m.Get(5)
	frame := image.NewRGBA(image.Rect(0, 0, width, m.Int(3)))
	for i := range len(pixels) / 3 {
		frame.SetRGBA(i%width, i/width, color.RGBA{pixels[3*i], pixels[3*i+1], pixels[3*i+2], math.MaxUint8})
	}
	return simulated.CompressImage(header(m), frame)
}
