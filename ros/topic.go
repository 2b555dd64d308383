package ros

import "github.com/wend-robotics/wend/msgs"

// Publisher sends messages on one topic.
type Publisher[M msgs.Message] struct{ publish func(msgs.Message) }

// Advertise creates a publisher.
func Advertise[M msgs.Message](n *Node, topic string, qos QoS) *Publisher[M] {
	var none M
	return &Publisher[M]{n.transport.advertise(newEndpoint[M](n, topic, none.ROSType(), qos))}
}

// Publish sends m, which must not be changed afterwards.
func (p *Publisher[M]) Publish(m M) { p.publish(m) }

// Subscribe calls handle with each message on a topic, until the node closes.
// Use [NewSubscription] for a subscription that ends sooner.
func Subscribe[M msgs.Message](n *Node, topic string, qos QoS, handle func(M)) {
	NewSubscription(n, topic, qos, handle)
}

// Subscription is a subscription that can be closed before its node.
type Subscription struct {
	unsubscribe func() // nil once closed
	pacing      *pacing
}

// NewSubscription calls handle with each message on a topic, until the subscription or the node closes.
// Unlike in rclcpp, dropping the result does not end the subscription.
func NewSubscription[M msgs.Message](n *Node, topic string, qos QoS, handle func(M)) *Subscription {
	var none M
	e := newEndpoint[M](n, topic, none.ROSType(), qos)
	unsubscribe := n.transport.subscribe(e, func(m msgs.Message) { handle(m.(M)) })
	return &Subscription{unsubscribe, e.pacing}
}

// SetPolled lets the node sleep while messages come. They then wait for [Subscription.Poll], or until
// more than half of the history's depth is taken. When polling ends, the waiting messages are handled at once.
func (s *Subscription) SetPolled(polled bool) {
	wasPolled := s.pacing.polled.Swap(polled)
	if wasPolled && !polled {
		s.Poll()
	}
}

// Poll calls the callback now, with each message that is waiting.
func (s *Subscription) Poll() {
	for _, drain := range s.pacing.drains {
		drain()
	}
}

// Close ends the subscription and removes it from the graph. The callback is not called again, even for
// messages that are already queued. Close may be called from any of the node's callbacks, including the
// subscription's own. Calling it again, or after the node has closed, does nothing.
func (s *Subscription) Close() {
	if s.unsubscribe == nil {
		return
	}
	s.unsubscribe()
	s.unsubscribe = nil
}
