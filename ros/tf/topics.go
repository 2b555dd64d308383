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

// listener feeds a buffer from the topics.
type listener struct {
	node    *ros.Node
	buffer  *Buffer
	dynamic *ros.Subscription
	changed func()
	last    time.Duration // when the last message was handled
	// outdated is true while the messages that have waited through a jump back in time are taken.
	outdated bool
}

// Listen is the transform listener. It returns a buffer that fills from /tf and /tf_static, and calls
// changed, if not nil, after each message. When time jumps back, the buffer drops its dynamic transforms.
func Listen(n *ros.Node, changed func()) *Buffer {
	l := &listener{node: n}
	l.buffer = &Buffer{listener: l}
	// Dynamic transforms are best-effort, since waiting for a lost one would hold up the newer ones.
	l.dynamic = ros.NewSubscription(n, dynamicTopic, ros.QoS{BestEffort: true, Depth: depth}, func(m *tf2_msgs.TFMessage) { l.add(m, false) })
	ros.Subscribe(n, staticTopic, ros.QoS{TransientLocal: true, Depth: depth}, func(m *tf2_msgs.TFMessage) { l.add(m, true) })
	l.buffer.Notify(changed)
	return l.buffer
}

// Notify replaces the callback of a buffer that [Listen] has returned. Without one, transforms do not wake the node.
func (b *Buffer) Notify(changed func()) {
	l := b.listener
	l.poll()
	l.dynamic.SetPolled(changed == nil)
	l.changed = changed
}

func (l *listener) add(m *tf2_msgs.TFMessage, static bool) {
	now := l.node.ROSTime()
	if now < l.last {
		l.buffer.dropDynamic()
	}
	l.last = now
	for i := range m.Transforms {
		t := &m.Transforms[i]
		if static || !l.outdated && ros.StampTime(t.Header.Stamp) <= now+maxLead {
			l.buffer.add(t, static)
		}
	}
	if l.changed != nil {
		l.changed()
	}
}

// poll takes the messages that have not woken the node.
func (l *listener) poll() {
	if l == nil || l.changed != nil {
		return
	}
	l.outdated = l.node.ROSTime() < l.last
	l.dynamic.Poll()
	l.outdated = false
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
