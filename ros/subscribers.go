package ros

import "github.com/wend-robotics/wend/msgs"

// MayBeHeard reports whether a message on a topic could reach anyone, so that a costly one need not be made in vain.
// On a middleware it is always true, since a subscriber may exist that has not been discovered yet.
func MayBeHeard[M msgs.Message](n *Node, topic string) bool {
	local, isLocal := n.transport.(*intraProcess)
	if !isLocal {
		return true
	}
	var none M
	wanted := channel{n.Resolve(topic), none.ROSType()}
	local.mutex.Lock()
	defer local.mutex.Unlock()
	c := local.channels[wanted]
	return c != nil && len(c.subscriptions) > 0
}
