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
	discoveryPatience = 5 * time.Second
	discoveryPoll     = 250 * time.Millisecond
)

// Serve answers a service's requests with handle.
func Serve[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp], handle func(Req) Resp) {
	serve(n.endpoint(name, typ.Name, DefaultQoS()), func(request Req, reply func(Resp)) { reply(handle(request)) })
}

func serve[Req, Resp msgs.Message](e endpoint, handle func(Req, func(Resp))) {
	e.node.transport.serve(e, func(request msgs.Message, reply func(msgs.Message)) {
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
	e := n.endpoint(name, typ.Name, DefaultQoS())
	return &Client[Req, Resp]{n, e.name, n.transport.connect(e)}
}

// Call sends a request. It waits up to five seconds for a server to appear,
// and for the answer as long as the server stays.
func (c *Client[Req, Resp]) Call(request Req) *Future[Resp] {
	answer := &Future[Resp]{}
	deadline := c.node.Now() + discoveryPatience
	sent := false
	var watch func()
	watch = func() {
		switch available := c.link.available(); {
		case answer.Done():
			return
		case available && !sent:
			sent = true
			c.link.call(request, func(m msgs.Message) { answer.Resolve(m.(Resp), nil) })
		case !available && (sent || c.node.Now() >= deadline):
			answer.fail(fmt.Errorf("%s: %w", c.name, ErrUnavailable))
			return
		}
		c.node.After(discoveryPoll, watch)
	}
	watch()
	return answer
}
