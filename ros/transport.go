package ros

import "github.com/wend-robotics/wend/msgs"

// transport carries messages between nodes. Actions and tf are built on top
// of it. It hands everything to a node through that node's executor, and
// forgets a node's endpoints when the node closes.
type transport interface {
	advertise(e endpoint) (publish func(msgs.Message))
	subscribe(e endpoint, deliver func(msgs.Message))
	// serve's handler may call reply at any later time.
	serve(e endpoint, handle func(request msgs.Message, reply func(msgs.Message)))
	connect(e endpoint) serviceLink
}

// serviceLink is a transport's side of a service client.
type serviceLink interface {
	available() bool
	// call never calls reply if the request or its answer is lost.
	call(request msgs.Message, reply func(msgs.Message))
}

// endpoint is a publisher, subscription, server or client.
type endpoint struct {
	node *Node
	channel
	qos QoS
}

// channel is what two endpoints must share to hear each other.
type channel struct{ name, rosType string }

func (n *Node) endpoint(name, rosType string, qos QoS) endpoint {
	qos.Depth = max(qos.Depth, 1)
	return endpoint{n, channel{n.resolve(name), rosType}, qos}
}
