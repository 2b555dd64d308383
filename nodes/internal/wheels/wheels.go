// Package wheels sends and receives velocity commands, as Twist or TwistStamped, and publishes wheel odometry.
package wheels

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/ros"
)

// Topics selects the message type of the cmd_vel topics. Its parameter has the same name and default as Nav2's.
type Topics struct {
	Stamped bool `param:"enable_stamped_cmd_vel" true_since:"kilted" doc:"every cmd_vel topic is TwistStamped, not Twist; from Kilted on, the default is true"`
}

// Advertise returns a function that publishes a velocity command on a topic.
func (c Topics) Advertise(n *ros.Node, topic string) func(drive.Twist) {
	if !c.Stamped {
		plain := ros.Advertise[*geometry_msgs.Twist](n, topic, ros.DefaultQoS())
		return func(t drive.Twist) { plain.Publish(convert.TwistMsg(t)) }
	}
	stamped := ros.Advertise[*geometry_msgs.TwistStamped](n, topic, ros.DefaultQoS())
	return func(t drive.Twist) {
		stamped.Publish(&geometry_msgs.TwistStamped{Header: convert.Header(n, convert.BodyFrame), Twist: *convert.TwistMsg(t)})
	}
}

// Subscribe calls use with each command on a topic.
// The subscription is best-effort, because waiting for a lost command would hold up the newer ones.
func (c Topics) Subscribe(n *ros.Node, topic string, use func(drive.Twist)) {
	if c.Stamped {
		ros.Subscribe(n, topic, ros.SensorQoS(), func(m *geometry_msgs.TwistStamped) { use(convert.Twist(m.Twist)) })
	} else {
		ros.Subscribe(n, topic, ros.SensorQoS(), func(m *geometry_msgs.Twist) { use(convert.Twist(*m)) })
	}
}
