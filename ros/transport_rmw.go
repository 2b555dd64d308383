package ros

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// warningPeriod keeps a stream of bad messages from flooding the log.
const warningPeriod = 5 * time.Second

// rmwTransport is one node's transport over a ROS 2 middleware. It converts messages to and from CDR.
type rmwTransport struct {
	node       *Node
	rmwNode    rmw.Node
	layout     cdr.Layout
	leftOut    []string               // the topics, services and actions whose types this ROS 2 lacks
	writers    map[channel]*rmwWriter // one on each topic
	quietUntil time.Duration
	closed     bool
}

// rmwWriter remembers whether it has had a reader.
type rmwWriter struct {
	rmw.Writer
	wasMatched bool
}

func newRMWTransport(n *Node, middleware rmw.Middleware) (t *rmwTransport, err error) {
	t = &rmwTransport{node: n, layout: rmw.Layout(), writers: map[channel]*rmwWriter{}}
	warn := func(err error) { n.deliver(func() { t.warnThrottled(err) }) }
	t.rmwNode, err = middleware.NewNode(n.namespace, n.name, warn)
	return t, err
}

func (t *rmwTransport) warnThrottled(err error) {
	now := t.node.exec.wallTime()
	if now >= t.quietUntil {
		t.quietUntil = now + warningPeriod
		t.node.Log().Warn(err.Error())
	}
}

// creationFailed reports an endpoint that could not be created. That keeps its node from starting,
// unless this ROS 2 has no such type, and so no peer that would miss the endpoint.
func (t *rmwTransport) creationFailed(e endpoint, err error) {
	if !errors.Is(err, rmw.ErrNotInRelease) {
		t.node.fail(fmt.Errorf("%s: %w", e.name, err))
		return
	}
	name, _, _ := strings.Cut(e.name, "/_action/")
	if !slices.Contains(t.leftOut, name) {
		t.leftOut = append(t.leftOut, name)
		t.node.deliver(func() { t.node.Log().Info(fmt.Sprintf("going on without %s: %v", name, err)) })
	}
}

func (t *rmwTransport) send(e endpoint, m msgs.Message, write func([]byte) error) {
	data, err := cdr.Marshal(m, t.layout)
	if err == nil && !t.closed {
		err = write(data)
	}
	if err != nil {
		t.warnThrottled(fmt.Errorf("cannot send on %s: %w", e.name, err))
	}
}

func (t *rmwTransport) decode(e endpoint, data []byte, use func(msgs.Message)) {
	m := e.incoming()
	if err := cdr.Unmarshal(data, m, t.layout); err != nil {
		t.warnThrottled(fmt.Errorf("ignoring what came on %s: %w; check that ROS_DISTRO is %s on both sides", e.name, err, t.layout))
		return
	}
	use(m)
}

func (t *rmwTransport) channelOf(e endpoint) rmw.Channel {
	return rmw.Channel{Name: e.name, Type: msgs.TypeNameIn(t.layout, e.rosType), QoS: rmw.QoS(e.qos)}
}

func (t *rmwTransport) advertise(e endpoint) func(msgs.Message) {
	if travelsAsUpdates(e) {
		return t.advertiseMap(e)
	}
	return t.advertiseTopic(e)
}

func (t *rmwTransport) advertiseTopic(e endpoint) func(msgs.Message) {
	writer, err := t.rmwNode.Advertise(t.channelOf(e))
	if err != nil {
		t.creationFailed(e, err)
		return func(msgs.Message) {}
	}
	t.writers[e.channel] = &rmwWriter{Writer: writer}
	return func(m msgs.Message) {
		// A latched message is also for those who come later.
		if e.qos.TransientLocal || writer.Readers == nil || writer.Readers() != 0 {
			t.send(e, m, writer.Write)
		}
	}
}

func (t *rmwTransport) subscribe(e endpoint, deliver func(msgs.Message)) (unsubscribe func()) {
	if travelsAsUpdates(e) {
		return t.subscribeToMap(e, deliver)
	}
	return t.subscribeToTopic(e, deliver)
}

// subscribeToTopic decodes messages on the node's goroutine, so those that the queue drops are never decoded.
func (t *rmwTransport) subscribeToTopic(e endpoint, deliver func(msgs.Message)) (unsubscribe func()) {
	pending := newMessageQueue(e, func(data []byte) { t.decode(e, data, deliver) })
	destroy, err := t.rmwNode.Subscribe(t.channelOf(e), pending.receive)
	if err != nil {
		t.creationFailed(e, err)
		return pending.close
	}
	return func() {
		pending.close()
		if t.closed {
			return // The middleware destroyed the subscription with its node.
		}
		if err := destroy(); err != nil {
			t.warnThrottled(fmt.Errorf("cannot close the subscription to %s: %w", e.name, err))
		}
	}
}

func (t *rmwTransport) serve(e endpoint, handle func(msgs.Message, func(msgs.Message))) {
	err := t.rmwNode.Serve(t.channelOf(e), func(data []byte, reply func([]byte)) {
		respond := func(response msgs.Message) {
			t.send(e, response, func(data []byte) error {
				reply(data)
				return nil
			})
		}
		t.node.deliver(func() {
			t.decode(e, data, func(request msgs.Message) { handle(request, respond) })
		})
	})
	if err != nil {
		t.creationFailed(e, err)
	}
}

func (t *rmwTransport) connect(e endpoint) transportClient {
	client, err := t.rmwNode.Connect(t.channelOf(e))
	if err != nil {
		t.creationFailed(e, err)
		client = nil
	}
	return rmwClient{t, e, client}
}

func (t *rmwTransport) graph() (endpoints []Endpoint) {
	if t.closed {
		return nil
	}
	for _, e := range t.rmwNode.Graph() {
		endpoints = append(endpoints, Endpoint{e.Node, Role(e.Role), e.Name, e.Type, QoS(e.QoS), e.Vendor, e.TypeHash})
	}
	return endpoints
}

func (t *rmwTransport) leave(*Node) {
	t.closed = true
	if err := t.rmwNode.Close(); err != nil {
		t.warnThrottled(err)
	}
}

// rmwClient is a service client of the middleware. Its client is nil if it could not be created.
type rmwClient struct {
	*rmwTransport
	endpoint endpoint
	client   rmw.Client
}

func (c rmwClient) available() bool { return c.client != nil && !c.closed && c.client.Available() }

func (c rmwClient) call(request msgs.Message, reply func(msgs.Message)) (forget func()) {
	forget = func() {}
	c.send(c.endpoint, request, func(data []byte) error {
		onResponse := func(data []byte) { c.node.deliver(func() { c.decode(c.endpoint, data, reply) }) }
		pending, err := c.client.Call(data, onResponse)
		if err == nil {
			forget = pending
		}
		return err
	})
	return forget
}
