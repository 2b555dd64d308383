package tf

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	dynamicTopic = "/tf"
	staticTopic  = "/tf_static"
	depth        = 100
	// A stamp more than maxLead in the future comes from another clock, or from before a jump back in time.
	maxLead = 3 * time.Second
)

// Listen is the transform listener. It returns a buffer that fills from /tf and /tf_static, and calls
// changed, if not nil, after each message. When time jumps back, the buffer drops its dynamic transforms.
func Listen(n *ros.Node, changed func()) *Buffer {
	b := &Buffer{}
	var last time.Duration
	listen := func(topic string, static bool) {
		// Dynamic transforms are best-effort, since waiting for a lost one would hold up the newer ones.
		qos := ros.QoS{BestEffort: !static, TransientLocal: static, Depth: depth}
		ros.Subscribe(n, topic, qos, func(m *tf2_msgs.TFMessage) {
			now := n.ROSTime()
			if now < last {
				b.dropDynamic()
			}
			last = now
			for _, t := range m.Transforms {
				if static || ros.StampTime(t.Header.Stamp) <= now+maxLead {
					b.Add(t, static)
				}
			}
			if changed != nil {
				changed()
			}
		})
	}
	listen(dynamicTopic, false)
	listen(staticTopic, true)
	return b
}

// Broadcaster publishes transforms.
type Broadcaster struct {
	publisher *ros.Publisher[*tf2_msgs.TFMessage]
	static    bool
	sent      []geometry_msgs.TransformStamped
}

// NewBroadcaster returns a broadcaster for frames that move.
func NewBroadcaster(n *ros.Node) *Broadcaster {
	return &Broadcaster{publisher: ros.Advertise[*tf2_msgs.TFMessage](n, dynamicTopic, ros.QoS{Depth: depth})}
}

// NewStaticBroadcaster returns a broadcaster for frames that never move.
func NewStaticBroadcaster(n *ros.Node) *Broadcaster {
	return &Broadcaster{publisher: ros.Advertise[*tf2_msgs.TFMessage](n, staticTopic, ros.LatchedQoS()), static: true}
}

// Send publishes transforms. A static broadcaster repeats all its earlier
// ones, since a late listener gets only the last message.
func (b *Broadcaster) Send(transforms ...geometry_msgs.TransformStamped) {
	if b.static {
		for _, t := range transforms {
			b.sent = slices.DeleteFunc(b.sent, func(old geometry_msgs.TransformStamped) bool {
				return old.ChildFrameID == t.ChildFrameID
			})
			b.sent = append(b.sent, t)
		}
		transforms = slices.Clone(b.sent)
	}
	b.publisher.Publish(&tf2_msgs.TFMessage{Transforms: transforms})
}
