package ros

import (
	"slices"
	"sync"

	"github.com/wend-robotics/wend/msgs"
)

// bus is the in-process transport. Messages pass as pointers, uncopied.
type bus struct {
	mutex    sync.Mutex
	channels map[channel]*busChannel
	members  []*member
}

type busChannel struct{ writers, readers, servers, clients []*member }

// member is an endpoint on the bus.
type member struct {
	endpoint
	role Role
	list *[]*member
	gone bool

	history []msgs.Message                         // of a publisher
	inbox   *inbox[msgs.Message]                   // of a subscription
	handle  func(msgs.Message, func(msgs.Message)) // of a server
}

func newBus() *bus { return &bus{channels: map[channel]*busChannel{}} }

// join needs the lock.
func (b *bus) join(m *member) *busChannel {
	c := b.channels[m.channel]
	if c == nil {
		c = &busChannel{}
		b.channels[m.channel] = c
	}
	m.list = map[Role]*[]*member{
		RolePublisher: &c.writers, RoleSubscription: &c.readers, RoleServer: &c.servers, RoleClient: &c.clients,
	}[m.role]
	*m.list, b.members = append(*m.list, m), append(b.members, m)
	return c
}

func (b *bus) leave(n *Node) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	own := func(m *member) bool { return m.node == n }
	for _, m := range b.members {
		if own(m) {
			m.gone, *m.list = true, slices.DeleteFunc(*m.list, own)
		}
	}
	b.members = slices.DeleteFunc(b.members, own)
}

func (b *bus) graph() (endpoints []Endpoint) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, m := range b.members {
		endpoints = append(endpoints, Endpoint{Node: m.node.FullName(), Role: m.role, Name: m.name, Type: m.rosType, QoS: m.qos})
	}
	return endpoints
}

func (b *bus) advertise(e endpoint) func(msgs.Message) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	w := &member{endpoint: e, role: RolePublisher}
	topic := b.join(w)
	return func(m msgs.Message) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if w.gone {
			return
		}
		if e.qos.TransientLocal {
			w.history = append(w.history, m)
			w.history = w.history[max(0, len(w.history)-e.qos.Depth):]
		}
		for _, r := range topic.readers {
			if e.qos.Satisfies(r.qos) {
				r.inbox.receive(m)
			}
		}
	}
}

func (b *bus) subscribe(e endpoint, deliver func(msgs.Message)) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	r := &member{endpoint: e, role: RoleSubscription, inbox: newInbox(e, deliver)}
	for _, w := range b.join(r).writers {
		if e.qos.TransientLocal && w.qos.Satisfies(e.qos) {
			for _, m := range w.history {
				r.inbox.receive(m)
			}
		}
	}
}

func (b *bus) serve(e endpoint, handle func(msgs.Message, func(msgs.Message))) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.join(&member{endpoint: e, role: RoleServer, handle: handle})
}

func (b *bus) connect(e endpoint) serviceLink {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return busLink{b, b.join(&member{endpoint: e, role: RoleClient}), e.node}
}

type busLink struct {
	bus     *bus
	service *busChannel
	node    *Node
}

func (l busLink) available() bool {
	l.bus.mutex.Lock()
	defer l.bus.mutex.Unlock()
	return len(l.service.servers) > 0
}

func (l busLink) call(request msgs.Message, reply func(msgs.Message)) (forget func()) {
	l.bus.mutex.Lock()
	defer l.bus.mutex.Unlock()
	for _, s := range l.service.servers {
		s.node.deliver(func() {
			s.handle(request, func(response msgs.Message) { l.node.deliver(func() { reply(response) }) })
		})
	}
	return func() {}
}
