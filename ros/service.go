package ros

import (
	"errors"
	"fmt"
	"time"

	"github.com/wend-robotics/wend/msgs"
)

// ErrUnavailable means that nobody serves a service or an action, or that the
// server left before it answered.
var ErrUnavailable = errors.New("no server")

const (
	// serverPatience is long enough for a node to start, or to be started again.
	serverPatience = 30 * time.Second
	servicePoll    = 250 * time.Millisecond
)

// Serve answers a service's requests with handle.
func Serve[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp], handle func(Req) Resp) {
	serve(n, name, typ.Name, DefaultQoS(), func(request Req, reply func(Resp)) { reply(handle(request)) })
}

func serve[Req, Resp msgs.Message](n *Node, name, rosType string, qos QoS, handle func(Req, func(Resp))) {
	n.transport.serve(newEndpoint[Req](n, name, rosType, qos), func(request msgs.Message, reply func(msgs.Message)) {
		handle(request.(Req), func(response Resp) { reply(response) })
	})
}

// Client calls one service.
type Client[Req, Resp msgs.Message] struct {
	node *Node
	name string
	link serviceLink
}

// NewClient creates a service client.
func NewClient[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp]) *Client[Req, Resp] {
	e := newEndpoint[Resp](n, name, typ.Name, DefaultQoS())
	return &Client[Req, Resp]{n, e.name, n.transport.connect(e)}
}

// Call sends a request. It waits half a minute for a server to appear, and as
// long again for the answer.
func (c *Client[Req, Resp]) Call(request Req) *Future[Resp] {
	answer := &Future[Resp]{}
	c.call(request, answer, func() {
		c.node.untilDone(answer.Done, serverPatience, func() { answer.fail(fmt.Errorf("%s: %w", c.name, ErrTimeout)) })
	})
	return answer
}

// call sends once there is a server, and then calls sent. It waits for as long
// as the server stays, or until something else resolves answer.
func (c *Client[Req, Resp]) call(request Req, answer *Future[Resp], sent func()) {
	overdue, waiting := c.node.patience(serverPatience), false
	var watch func()
	watch = func() {
		if answer.Done() {
			return
		}
		switch available := c.link.available(); {
		case available && !waiting:
			waiting = true
			forget := c.link.call(request, func(m msgs.Message) { answer.Resolve(m.(Resp), nil) })
			answer.Then(func(Resp, error) { forget() })
			sent()
		case !available && waiting:
			// The last answer of a server that closes may still be on its way.
			c.node.After(servicePoll, func() { answer.fail(fmt.Errorf("%s: %w", c.name, errServerLeft)) })
			return
		case !available && overdue():
			answer.fail(fmt.Errorf("%s: %w", c.name, ErrUnavailable))
			return
		}
		c.node.After(servicePoll, watch)
	}
	watch()
}

var errServerLeft = fmt.Errorf("%w any more", ErrUnavailable)

// untilDone calls giveUp if done does not hold within the node's patience.
func (n *Node) untilDone(done func() bool, patience time.Duration, giveUp func()) {
	overdue := n.patience(patience)
	var timer *Timer
	timer = n.Every(servicePoll, func() {
		if done() {
			timer.Stop()
		} else if overdue() {
			timer.Stop()
			giveUp()
		}
	})
}
