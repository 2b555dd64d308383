package ros

import "github.com/wend-robotics/wend/msgs"

// QoS is an endpoint's quality of service. As in ROS 2, a reliable
// subscription hears no best-effort publisher, and a transient-local one no
// volatile publisher.
type QoS struct {
	BestEffort     bool
	TransientLocal bool // late subscribers get the last Depth messages
	Depth          int  // messages kept; older ones are dropped
}

// DefaultQoS is ROS 2's profile for ordinary topics.
func DefaultQoS() QoS { return QoS{Depth: 10} }

// SensorQoS is for reading sensors: it matches any publisher.
func SensorQoS() QoS { return QoS{BestEffort: true, Depth: 5} }

// LatchedQoS is for state such as a map, where the latest value always holds.
func LatchedQoS() QoS { return QoS{TransientLocal: true, Depth: 1} }

func (offered QoS) satisfies(wanted QoS) bool {
	return (wanted.BestEffort || !offered.BestEffort) && (offered.TransientLocal || !wanted.TransientLocal)
}

// Publisher sends messages on one topic.
type Publisher[M msgs.Message] struct{ publish func(msgs.Message) }

// Advertise creates a publisher.
func Advertise[M msgs.Message](n *Node, topic string, qos QoS) *Publisher[M] {
	var none M
	return &Publisher[M]{n.transport.advertise(n.endpoint(topic, none.ROSType(), qos))}
}

// Publish sends m, which nobody may change afterwards.
func (p *Publisher[M]) Publish(m M) { p.publish(m) }

// Subscribe calls handle with each message on a topic.
func Subscribe[M msgs.Message](n *Node, topic string, qos QoS, handle func(M)) {
	var none M
	subscribe(n.endpoint(topic, none.ROSType(), qos), handle)
}

func subscribe[M msgs.Message](e endpoint, handle func(M)) {
	e.node.transport.subscribe(e, func(m msgs.Message) { handle(m.(M)) })
}
