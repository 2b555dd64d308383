package ros

import (
	"slices"

	"github.com/wend-robotics/wend/msgs"
)

// bus is the in-process transport. Messages pass as pointers, uncopied.
type bus struct {
	topics  map[channel]*busTopic
	servers map[channel]*busServer
}

type busTopic struct {
	writers []*busWriter
	readers []*busReader
}

type busWriter struct {
	endpoint
	history []msgs.Message
}

type busReader struct {
	endpoint
	inbox       queue[msgs.Message]
	deliverNext func()
}

type busServer struct {
	node   *Node
	handle func(msgs.Message, func(msgs.Message))
}

func newBus() *bus {
	return &bus{topics: map[channel]*busTopic{}, servers: map[channel]*busServer{}}
}

func (b *bus) topic(c channel) *busTopic {
	if b.topics[c] == nil {
		b.topics[c] = &busTopic{}
	}
	return b.topics[c]
}

// join adds a member to a list until its node closes.
func join[T comparable](n *Node, list *[]T, member T) {
	*list = append(*list, member)
	n.onClose = append(n.onClose, func() {
		*list = slices.DeleteFunc(*list, func(other T) bool { return other == member })
	})
}

func (b *bus) advertise(e endpoint) func(msgs.Message) {
	topic, w := b.topic(e.channel), &busWriter{endpoint: e}
	join(e.node, &topic.writers, w)
	return func(m msgs.Message) {
		if e.node.closed {
			return
		}
		if e.qos.TransientLocal {
			w.history = append(w.history, m)
			w.history = slices.Delete(w.history, 0, max(0, len(w.history)-e.qos.Depth))
		}
		for _, r := range topic.readers {
			if e.qos.satisfies(r.qos) {
				r.receive(m)
			}
		}
	}
}

func (b *bus) subscribe(e endpoint, deliver func(msgs.Message)) {
	topic, r := b.topic(e.channel), &busReader{endpoint: e}
	r.deliverNext = e.node.whileOpen(func() { deliver(r.inbox.pop()) })
	join(e.node, &topic.readers, r)
	for _, w := range topic.writers {
		if e.qos.TransientLocal && w.qos.satisfies(e.qos) {
			for _, m := range w.history {
				r.receive(m)
			}
		}
	}
}

func (r *busReader) receive(m msgs.Message) {
	r.inbox.push(m)
	if r.inbox.len() > r.qos.Depth {
		r.inbox.pop()
		return
	}
	r.node.exec.soon(r.deliverNext)
}

func (b *bus) serve(e endpoint, handle func(msgs.Message, func(msgs.Message))) {
	b.servers[e.channel] = &busServer{e.node, handle}
}

func (b *bus) connect(e endpoint) serviceLink { return busLink{b, e} }

type busLink struct {
	bus *bus
	endpoint
}

func (l busLink) available() bool {
	s := l.bus.servers[l.channel]
	return s != nil && !s.node.closed
}

func (l busLink) call(request msgs.Message, reply func(msgs.Message)) {
	if !l.available() || l.node.closed {
		return
	}
	s := l.bus.servers[l.channel]
	s.node.exec.soon(s.node.whileOpen(func() {
		s.handle(request, func(response msgs.Message) {
			if !s.node.closed {
				l.node.exec.soon(l.node.whileOpen(func() { reply(response) }))
			}
		})
	}))
}
