package ros

import (
	"reflect"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// transport carries one node's messages. Actions, parameters and tf are built
// on top of it. It hands everything to the node through the node's executor.
type transport interface {
	advertise(e endpoint) (publish func(msgs.Message))
	// subscribe returns a function that removes the subscription and discards its queued messages.
	// The node calls that function at most once, possibly after leave.
	subscribe(e endpoint, deliver func(msgs.Message)) (unsubscribe func())
	// serve creates a service server. The handler may call reply at any later time.
	serve(e endpoint, handle func(request msgs.Message, reply func(msgs.Message)))
	connect(e endpoint) transportClient
	mayBeHeard(topic channel) bool
	graph() []Endpoint
	// leave removes the node's endpoints.
	leave(n *Node)
}

// transportClient is a transport's side of a service client.
type transportClient interface {
	available() bool
	// call never calls reply if the request or its response is lost.
	call(request msgs.Message, reply func(msgs.Message)) (forget func())
}

// endpoint is a publisher, subscription, server or client.
type endpoint struct {
	node *Node
	channel
	qos QoS
	// incoming returns an empty message of the type that this endpoint receives.
	incoming func() msgs.Message
	pacing   *pacing // of a subscription
}

// channel identifies a topic or a service. Two endpoints match only if their channels are equal.
type channel struct{ name, rosType string }

func newEndpoint[Incoming msgs.Message](n *Node, name, rosType string, qos QoS) endpoint {
	qos.Depth = max(qos.Depth, 1)
	return endpoint{n, channel{n.Resolve(name), rosType}, qos, func() msgs.Message { return blank[Incoming]() }, &pacing{}}
}

// blank returns a message with every field zero.
func blank[M msgs.Message]() M {
	return reflect.New(reflect.TypeFor[M]().Elem()).Interface().(M)
}

// Role says what an endpoint does.
type Role string

// These are the roles. An action appears as its services and topics.
const (
	RolePublisher    Role = rmw.Publisher
	RoleSubscription Role = rmw.Subscription
	RoleServer       Role = rmw.Server
	RoleClient       Role = rmw.Caller
)

// Endpoint is one end of a topic or a service somewhere in the graph.
type Endpoint struct {
	Node       string // the fully qualified node name; empty if it is not known
	Role       Role
	Name, Type string
	QoS        QoS
	Vendor     string // such as "Fast DDS"; empty if it is not known
	TypeHash   string // of a topic's messages or a service's requests; empty if it is not known
}

// Graph lists the endpoints that the node has discovered. On a network, the first call starts
// the discovery of their nodes' names.
func (n *Node) Graph() []Endpoint { return n.transport.graph() }
