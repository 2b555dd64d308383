package ros

import (
	"slices"

	"github.com/wend-robotics/wend/msgs"
)

// intraProcess is the transport between the nodes of one process. Messages pass as pointers and are not copied.
type intraProcess struct {
	guard     guard
	channels  map[channel]*localChannel
	endpoints []*localEndpoint
}

// localChannel holds the endpoints of one topic or service, each kind in order of creation.
type localChannel struct{ publishers, subscriptions, servers, clients []*localEndpoint }

func (c *localChannel) withRole(role Role) *[]*localEndpoint {
	switch role {
	case RolePublisher:
		return &c.publishers
	case RoleSubscription:
		return &c.subscriptions
	case RoleServer:
		return &c.servers
	default:
		return &c.clients
	}
}

// localEndpoint is an endpoint of the intra-process transport.
type localEndpoint struct {
	endpoint
	role    Role
	removed bool

	history []msgs.Message                         // of a transient-local publisher
	queue   *messageQueue[msgs.Message]            // of a subscription
	handle  func(msgs.Message, func(msgs.Message)) // of a server
}

func newIntraProcess() *intraProcess { return &intraProcess{channels: map[channel]*localChannel{}} }

// add registers an endpoint and returns its channel. The caller must hold the guard.
func (t *intraProcess) add(e *localEndpoint) *localChannel {
	c := t.channels[e.channel]
	if c == nil {
		c = &localChannel{}
		t.channels[e.channel] = c
	}
	list := c.withRole(e.role)
	*list = append(*list, e)
	t.endpoints = append(t.endpoints, e)
	return c
}

// remove unregisters the endpoints that match.
func (t *intraProcess) remove(matches func(*localEndpoint) bool) {
	t.guard.lock()
	defer t.guard.unlock()
	for _, e := range t.endpoints {
		if matches(e) {
			e.removed = true
			list := t.channels[e.channel].withRole(e.role)
			*list = slices.DeleteFunc(*list, matches)
		}
	}
	t.endpoints = slices.DeleteFunc(t.endpoints, matches)
}

func (t *intraProcess) leave(n *Node) {
	t.remove(func(e *localEndpoint) bool { return e.node == n })
}

func (t *intraProcess) graph() (endpoints []Endpoint) {
	t.guard.lock()
	defer t.guard.unlock()
	for _, e := range t.endpoints {
		endpoints = append(endpoints, Endpoint{Node: e.node.FullName(), Role: e.role, Name: e.name, Type: e.rosType, QoS: e.qos})
	}
	return endpoints
}

func (t *intraProcess) advertise(e endpoint) func(msgs.Message) {
	t.guard.lock()
	defer t.guard.unlock()
	publisher := &localEndpoint{endpoint: e, role: RolePublisher}
	topic := t.add(publisher)
	return func(m msgs.Message) {
		t.guard.lock()
		defer t.guard.unlock()
		if publisher.removed {
			return
		}
		if e.qos.TransientLocal {
			publisher.history = append(publisher.history, m)
			publisher.history = publisher.history[max(0, len(publisher.history)-e.qos.Depth):]
		}
		for _, subscription := range topic.subscriptions {
			if e.qos.Satisfies(subscription.qos) {
				subscription.queue.receive(m)
			}
		}
	}
}

func (t *intraProcess) subscribe(e endpoint, deliver func(msgs.Message)) (unsubscribe func()) {
	t.guard.lock()
	defer t.guard.unlock()
	subscription := &localEndpoint{endpoint: e, role: RoleSubscription, queue: newMessageQueue(e, deliver)}
	topic := t.add(subscription)
	for _, publisher := range topic.publishers {
		if e.qos.TransientLocal && publisher.qos.Satisfies(e.qos) {
			for _, m := range publisher.history {
				subscription.queue.receive(m)
			}
		}
	}
	return func() {
		subscription.queue.close()
		t.remove(func(other *localEndpoint) bool { return other == subscription })
	}
}

func (t *intraProcess) serve(e endpoint, handle func(msgs.Message, func(msgs.Message))) {
	t.guard.lock()
	defer t.guard.unlock()
	t.add(&localEndpoint{endpoint: e, role: RoleServer, handle: handle})
}

func (t *intraProcess) connect(e endpoint) transportClient {
	t.guard.lock()
	defer t.guard.unlock()
	service := t.add(&localEndpoint{endpoint: e, role: RoleClient})
	return localClient{t, service, e.node}
}

// localClient is a service client of the intra-process transport.
type localClient struct {
	transport *intraProcess
	service   *localChannel
	node      *Node
}

func (c localClient) available() bool {
	c.transport.guard.lock()
	defer c.transport.guard.unlock()
	return len(c.service.servers) > 0
}

func (c localClient) call(request msgs.Message, reply func(msgs.Message)) (forget func()) {
	c.transport.guard.lock()
	defer c.transport.guard.unlock()
	respond := func(response msgs.Message) { c.node.deliver(func() { reply(response) }) }
	for _, server := range c.service.servers {
		server.node.deliver(func() { server.handle(request, respond) })
	}
	return func() {}
}
