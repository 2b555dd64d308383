package ros

import "github.com/wend-robotics/wend/msgs"

// MayBeHeard reports whether a node's messages on a topic could reach anyone, so that a costly one need not be made in vain.
// Once another process has subscribed it stays true, so that a later subscriber finds no outdated message latched.
// It is always true on a middleware that cannot tell.
func MayBeHeard[M msgs.Message](n *Node, topic string) bool {
	var none M
	return n.transport.mayBeHeard(channel{n.Resolve(topic), none.ROSType()})
}

func (t *intraProcess) mayBeHeard(topic channel) bool {
	t.guard.lock()
	defer t.guard.unlock()
	c := t.channels[topic]
	return c != nil && len(c.subscriptions) > 0
}

func (t *rmwTransport) mayBeHeard(topic channel) bool {
	w := t.writers[topic]
	if w == nil || w.Readers == nil || t.closed {
		return true
	}
	w.wasMatched = w.wasMatched || w.Readers() != 0
	return w.wasMatched
}

func (t hybridTransport) mayBeHeard(topic channel) bool {
	return t.local.mayBeHeard(topic) || t.rmwTransport.mayBeHeard(topic)
}
