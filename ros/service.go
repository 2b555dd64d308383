package ros

import (
	"errors"
	"fmt"
	"time"

	"github.com/wend-robotics/wend/msgs"
)

// ErrUnavailable means that a service or an action has no server, or that the
// server left before it responded.
var ErrUnavailable = errors.New("no server")

const (
	// serviceTimeout is long enough for a node to start or restart.
	serviceTimeout = 30 * time.Second
	servicePoll    = 250 * time.Millisecond
)

// Serve creates a service server that answers each request with handle.
func Serve[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp], handle func(Req) Resp) {
	serve(n, name, typ.Name, DefaultQoS(), func(request Req, reply func(Resp)) { reply(handle(request)) })
}

// ServeTask is like [Serve] for a response that has to wait for something. Each request is handled in a task of its own.
func ServeTask[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp], handle func(*Task, Req) Resp) {
	serve(n, name, typ.Name, DefaultQoS(), func(request Req, reply func(Resp)) {
		n.Spawn(func(t *Task) { reply(handle(t, request)) })
	})
}

func serve[Req, Resp msgs.Message](n *Node, name, rosType string, qos QoS, handle func(Req, func(Resp))) {
	n.transport.serve(newEndpoint[Req](n, name, rosType, qos), func(request msgs.Message, reply func(msgs.Message)) {
		handle(request.(Req), func(response Resp) { reply(response) })
	})
}

// Client calls one service.
type Client[Req, Resp msgs.Message] struct {
	node      *Node
	name      string
	transport transportClient
}

// NewClient creates a service client.
func NewClient[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp]) *Client[Req, Resp] {
	e := newEndpoint[Resp](n, name, typ.Name, DefaultQoS())
	return &Client[Req, Resp]{n, e.name, n.transport.connect(e)}
}

// Ready reports whether a server has been discovered.
func (c *Client[Req, Resp]) Ready() bool { return c.transport.available() }

// Call sends a request asynchronously. It waits half a minute for a server to appear, and as
// long again for the response.
func (c *Client[Req, Resp]) Call(request Req) *Future[Resp] {
	response := &Future[Resp]{}
	c.call(request, response, func() {
		timeOut := func() { response.fail(fmt.Errorf("%s: %w", c.name, ErrTimeout)) }
		c.node.unlessDoneWithin(response.Done, serviceTimeout, timeOut)
	})
	return response
}

// call sends the request once a server is available, and then calls sent. It waits for as long
// as the server stays, or until something else resolves response.
func (c *Client[Req, Resp]) call(request Req, response *Future[Resp], sent func()) {
	overdue := c.node.peerTimeout(serviceTimeout)
	waiting := false
	var poll func()
	poll = func() {
		if response.Done() {
			return
		}
		available := c.transport.available()
		switch {
		case available && !waiting:
			waiting = true
			forget := c.transport.call(request, func(m msgs.Message) { response.Resolve(m.(Resp), nil) })
			response.Then(func(Resp, error) { forget() })
			sent()
		case !available && waiting:
			// The last response of a closing server may still be on its way.
			c.node.After(servicePoll, func() { response.fail(fmt.Errorf("%s: %w", c.name, errServerLeft)) })
			return
		case !available && overdue():
			response.fail(fmt.Errorf("%s: %w", c.name, ErrUnavailable))
			return
		}
		c.node.After(servicePoll, poll)
	}
	poll()
}

var errServerLeft = fmt.Errorf("%w any more", ErrUnavailable)

// unlessDoneWithin calls onTimeout if done has not become true within the timeout; see [Node.peerTimeout].
func (n *Node) unlessDoneWithin(done func() bool, timeout time.Duration, onTimeout func()) {
	overdue := n.peerTimeout(timeout)
	var timer *Timer
	timer = n.Every(servicePoll, func() {
		if done() {
			timer.Stop()
		} else if overdue() {
			timer.Stop()
			onTimeout()
		}
	})
}
