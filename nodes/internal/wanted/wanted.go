// Package wanted lets a costly topic rest while nobody watches it. A viewer repeats its name on the topic "wanted".
package wanted

import (
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/ros"
)

// The topics that wait to be wanted.
const (
	Camera = "camera/image_raw/compressed"
	Dust   = "simulation/dust"
)

// Period is how often, in wall time, a viewer repeats itself.
const Period = time.Second

// Ask returns a function that says that a topic is watched.
func Ask(n *ros.Node) func(topic string) {
	publisher := ros.Advertise[*std_msgs.String](n, "wanted", ros.DefaultQoS())
	return func(topic string) { publisher.Publish(&std_msgs.String{Data: topic}) }
}

// Listen calls heard each time that a topic is asked for.
func Listen(n *ros.Node, topic string, heard func()) {
	ros.Subscribe(n, "wanted", ros.DefaultQoS(), func(m *std_msgs.String) {
		if m.Data == topic {
			heard()
		}
	})
}
