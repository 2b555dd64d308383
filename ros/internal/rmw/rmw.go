// Package rmw is what the ros package needs from a ROS 2 middleware. Messages
// are CDR with its header. Callbacks come on any goroutine and must not block.
package rmw

import (
	"os"
	"time"

	"github.com/wend-robotics/wend/msgs/cdr"
)

// Middleware is a process's place in a ROS 2 graph.
type Middleware interface {
	// NewNode joins a node, whose troubles go to warn.
	NewNode(namespace, name string, warn func(error)) (Node, error)
	// Close follows that of the last node.
	Close() error
}

// Node makes endpoints, which last until it closes. One goroutine uses it at a time.
type Node interface {
	Advertise(c Channel) (publish func([]byte) error, err error)
	Subscribe(c Channel, receive func([]byte)) error
	// Serve's handler may have reply called at any later time.
	Serve(c Channel, handle func(request []byte, reply func([]byte))) error
	Connect(c Channel) (Client, error)
	// Graph lists the endpoints that are known so far.
	Graph() []Endpoint
	Close() error
}

// Client calls one service.
type Client interface {
	Available() bool
	// Call waits for an answer until forget is called.
	Call(request []byte, reply func([]byte)) (forget func(), err error)
}

// Channel is a topic or a service, with ROS 2's full names for it and its type.
type Channel struct {
	Name, Type string
	QoS        QoS
}

// QoS has the fields of ros.QoS.
type QoS struct {
	BestEffort, TransientLocal bool
	Depth                      int
	Lifespan                   time.Duration
}

// The roles of an endpoint.
const (
	Publisher    = "publisher"
	Subscription = "subscription"
	Server       = "server"
	Caller       = "client"
)

// Endpoint has the fields of ros.Endpoint.
type Endpoint struct {
	Channel
	Node, Role, Vendor string
}

// Layout returns the release that ROS_DISTRO names.
func Layout() cdr.Layout {
	if os.Getenv("ROS_DISTRO") == "humble" {
		return cdr.Humble
	}
	return cdr.Jazzy
}

// Vendor names the DDS implementation that made a GUID.
func Vendor(guid []byte) string {
	switch [2]byte(guid) {
	case [2]byte{1, 0x10}:
		return "Cyclone DDS"
	case [2]byte{1, 0x0f}:
		return "Fast DDS"
	}
	return "another DDS"
}
