package ros

import (
	"time"

	"github.com/wend-robotics/wend/msgs"
)

// QoS is an endpoint's quality of service. As in ROS 2, a reliable
// subscription hears no best-effort publisher, and a transient-local one no
// volatile publisher.
type QoS struct {
	BestEffort     bool
	TransientLocal bool          // late subscribers get the last Depth messages
	Depth          int           // messages kept; older ones are dropped
	Lifespan       time.Duration // after which a middleware drops a message; 0 is never
}

// DefaultQoS is ROS 2's profile for ordinary topics.
func DefaultQoS() QoS { return QoS{Depth: 10} }

// SensorQoS is for reading sensors: it matches any publisher.
func SensorQoS() QoS { return QoS{BestEffort: true, Depth: 5} }

// LatchedQoS is for state such as a map, where the latest value always holds.
func LatchedQoS() QoS { return QoS{TransientLocal: true, Depth: 1} }

// Satisfies reports whether a publisher with q reaches a subscription with wanted.
func (q QoS) Satisfies(wanted QoS) bool {
	return (wanted.BestEffort || !q.BestEffort) && (q.TransientLocal || !wanted.TransientLocal)
}

// Publisher sends messages on one topic.
type Publisher[M msgs.Message] struct{ publish func(msgs.Message) }

// Advertise creates a publisher.
func Advertise[M msgs.Message](n *Node, topic string, qos QoS) *Publisher[M] {
	var none M
	return &Publisher[M]{n.transport.advertise(newEndpoint[M](n, topic, none.ROSType(), qos))}
}

// Publish sends m, which nobody may change afterwards.
func (p *Publisher[M]) Publish(m M) { p.publish(m) }

// Subscribe calls handle with each message on a topic.
func Subscribe[M msgs.Message](n *Node, topic string, qos QoS, handle func(M)) {
	var none M
	n.transport.subscribe(newEndpoint[M](n, topic, none.ROSType(), qos), func(m msgs.Message) { handle(m.(M)) })
}
