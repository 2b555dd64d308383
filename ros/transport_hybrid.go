package ros

import (
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// hybridTransport hands a topic's messages to the nodes of its own process as pointers, and serializes them only for others.
// Services are few, and all go through the middleware.
type hybridTransport struct {
	*rmwTransport
	local *intraProcess
}

// newHybridTransport returns the middleware's transport as it is, if that cannot leave out this process.
func newHybridTransport(remote *rmwTransport, local *intraProcess) transport {
	node, can := remote.rmwNode.(rmw.Bypassable)
	if !can {
		return remote
	}
	remote.rmwNode = node.Outward()
	return hybridTransport{remote, local}
}

func (t hybridTransport) advertise(e endpoint) func(msgs.Message) {
	handOver, send := t.local.advertise(e), t.rmwTransport.advertise(e)
	return func(m msgs.Message) {
		handOver(m)
		send(m)
	}
}

func (t hybridTransport) subscribe(e endpoint, deliver func(msgs.Message)) (unsubscribe func()) {
	closeLocal, closeRemote := t.local.subscribe(e, deliver), t.rmwTransport.subscribe(e, deliver)
	return func() {
		closeLocal()
		closeRemote()
	}
}

func (t hybridTransport) leave(n *Node) {
	t.local.leave(n)
	t.rmwTransport.leave(n)
}
