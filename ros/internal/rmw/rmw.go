// Package rmw is the middleware interface that the ros package is built on. Messages are passed as
// CDR, including the encapsulation header. Callbacks come on any goroutine and must not block.
package rmw

import (
	"errors"
	"time"
)

// ErrNotInRelease is wrapped by the error for a type that the installed release of its package lacks.
var ErrNotInRelease = errors.New("its package is installed, but in a release without it")

// Middleware is a process's connection to a ROS 2 graph.
type Middleware interface {
	// NewNode creates a node. Errors that occur later in the background go to warn.
	NewNode(namespace, name string, warn func(error)) (Node, error)
	// Close must be called after the last node has closed.
	Close() error
}

// Node creates endpoints, which last until it closes. Only one goroutine may use it at a time.
type Node interface {
	Advertise(c Channel) (Writer, error)
	// Subscribe returns a function that destroys the subscription. That function may be called once,
	// before Close and not from receive. A call of receive may still be under way when it returns.
	Subscribe(c Channel, receive func([]byte)) (unsubscribe func() error, err error)
	// Serve creates a service server. The handler's reply may be called at any later time.
	Serve(c Channel, handle func(request []byte, reply func([]byte))) error
	Connect(c Channel) (Client, error)
	// Graph lists the endpoints that are known so far.
	Graph() []Endpoint
	Close() error
}

// Bypassable is a [Node] whose process can hand messages over by itself.
type Bypassable interface {
	// Outward returns the node with publishers and subscriptions that match only those of other processes.
	Outward() Node
}

// Writer publishes on one topic.
type Writer struct {
	Write func([]byte) error
	// Readers counts the subscriptions that would get a message now. It is nil if the middleware cannot tell.
	Readers func() int
}

// Client calls one service.
type Client interface {
	Available() bool
	// Call sends a request, and passes the response to reply unless forget is called first.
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

// These are the roles of an endpoint.
const (
	Publisher    = "publisher"
	Subscription = "subscription"
	Server       = "server"
	Caller       = "client"
)

// Endpoint has the fields of ros.Endpoint.
type Endpoint struct {
	Channel
	Node, Role, Vendor, TypeHash string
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
