package ros

import (
	"fmt"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// complaintPeriod keeps a stream of bad messages from flooding the log.
const complaintPeriod = 5 * time.Second

// wire is one node's transport over a ROS 2 middleware.
type wire struct {
	node       *Node
	link       rmw.Node
	layout     cdr.Layout
	quietUntil time.Duration
	gone       bool
}

func newWire(n *Node, middleware rmw.Middleware) (w *wire, err error) {
	w = &wire{node: n, layout: rmw.Layout()}
	w.link, err = middleware.NewNode(n.namespace, n.name, func(err error) { n.deliver(func() { w.complain(err) }) })
	return w, err
}

func (w *wire) complain(err error) {
	if now := w.node.exec.wallTime(); now >= w.quietUntil {
		w.quietUntil = now + complaintPeriod
		w.node.Log().Warn(err.Error())
	}
}

// made reports whether an endpoint could be made. One that could not keeps its node from starting.
func (w *wire) made(e endpoint, err error) bool {
	if err != nil {
		w.node.fail(fmt.Errorf("%s: %w", e.name, err))
	}
	return err == nil
}

func (w *wire) send(e endpoint, m msgs.Message, write func([]byte) error) {
	data, err := cdr.Marshal(m, w.layout)
	if err == nil && !w.gone {
		err = write(data)
	}
	if err != nil {
		w.complain(fmt.Errorf("cannot send on %s: %w", e.name, err))
	}
}

func (w *wire) decode(e endpoint, data []byte, use func(msgs.Message)) {
	m := e.incoming()
	if err := cdr.Unmarshal(data, m, w.layout); err != nil {
		w.complain(fmt.Errorf("ignoring what came on %s: %w; check that ROS_DISTRO is the same on both sides", e.name, err))
		return
	}
	use(m)
}

func (e endpoint) forMiddleware() rmw.Channel {
	return rmw.Channel{Name: e.name, Type: e.rosType, QoS: rmw.QoS(e.qos)}
}

func (w *wire) advertise(e endpoint) func(msgs.Message) {
	write, err := w.link.Advertise(e.forMiddleware())
	if !w.made(e, err) {
		return func(msgs.Message) {}
	}
	return func(m msgs.Message) { w.send(e, m, write) }
}

// subscribe decodes on the node's goroutine, and only what the node gets to see.
func (w *wire) subscribe(e endpoint, deliver func(msgs.Message)) {
	in := newInbox(e, func(data []byte) { w.decode(e, data, deliver) })
	w.made(e, w.link.Subscribe(e.forMiddleware(), in.receive))
}

func (w *wire) serve(e endpoint, handle func(msgs.Message, func(msgs.Message))) {
	w.made(e, w.link.Serve(e.forMiddleware(), func(data []byte, reply func([]byte)) {
		answer := func(response msgs.Message) {
			w.send(e, response, func(data []byte) error { reply(data); return nil })
		}
		w.node.deliver(func() { w.decode(e, data, func(request msgs.Message) { handle(request, answer) }) })
	}))
}

func (w *wire) connect(e endpoint) serviceLink {
	client, err := w.link.Connect(e.forMiddleware())
	if !w.made(e, err) {
		client = nil
	}
	return wireLink{w, e, client}
}

func (w *wire) graph() (endpoints []Endpoint) {
	if w.gone {
		return nil
	}
	for _, e := range w.link.Graph() {
		endpoints = append(endpoints, Endpoint{e.Node, Role(e.Role), e.Name, e.Type, QoS(e.QoS), e.Vendor})
	}
	return endpoints
}

func (w *wire) leave(*Node) {
	w.gone = true
	if err := w.link.Close(); err != nil {
		w.complain(err)
	}
}

type wireLink struct {
	*wire
	endpoint endpoint
	client   rmw.Client
}

func (l wireLink) available() bool { return l.client != nil && !l.gone && l.client.Available() }

func (l wireLink) call(request msgs.Message, reply func(msgs.Message)) (forget func()) {
	forget = func() {}
	l.send(l.endpoint, request, func(data []byte) error {
		pending, err := l.client.Call(data, func(data []byte) { l.node.deliver(func() { l.decode(l.endpoint, data, reply) }) })
		if err == nil {
			forget = pending
		}
		return err
	})
	return forget
}
