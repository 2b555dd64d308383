package ros

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/rosgraph_msgs"
)

const (
	clockTopic  = "/clock"
	clockPeriod = 25 * time.Millisecond

	// These are wall time.
	clockWatch = 100 * time.Millisecond
	// clockSilence is how long a would-be server listens for another.
	clockSilence = time.Second
	// clockOverdue is how long a node waits for its first time before it acts on the lack.
	clockOverdue = 4 * time.Second
)

type clockParams struct {
	source      // of every node
	pace        // only of one that serves
	serves bool // may publish the clock
}

type source struct {
	Simulated bool `param:"use_sim_time" doc:"run on /clock, not on the wall clock"`
}

type pace struct {
	Factor float64 `param:"real_time_factor,live" range:"0 1000" doc:"speed of /clock; 0 pauses it"`
}

func (n *Node) declareClock(serves bool) error {
	p := &clockParams{pace: pace{Factor: 1}, serves: serves}
	err := n.Declare(&p.source)
	if err == nil && serves {
		err = n.Declare(&p.pace)
	}
	if err == nil {
		n.exec.keepTime(n, p)
	}
	return err
}

// simClock keeps a live node on /clock. Of the nodes that may serve that topic,
// the one that is furthest ahead does and the others follow, so that several
// simulators share one time.
type simClock struct {
	loop      *loop
	node      *Node
	params    *clockParams
	publisher *Publisher[*rosgraph_msgs.Clock]

	leading, heard, warned bool
	heardAt                time.Duration // wall time
	sent                   time.Duration
}

func (l *loop) keepTime(n *Node, p *clockParams) {
	if !p.Simulated {
		if p.Factor != 1 {
			n.Log().Warn("real_time_factor has no effect without use_sim_time")
		}
		l.readClock()
		return
	}
	c := &simClock{loop: l, node: n, params: p}
	l.simulated = c
	Subscribe(n, clockTopic, QoS{BestEffort: true, Depth: 1}, func(m *rosgraph_msgs.Clock) { c.hear(StampTime(m.Clock)) })
	c.watch()
}

// hear moves the node's own clock only forward. A first time, or one that went
// back, shifts ROS time against it instead, so that no time-out is upset.
func (c *simClock) hear(t time.Duration) {
	if c.leading && t <= c.sent {
		return // an echo, or a rival that will give way
	}
	if l := c.loop; c.heard && t >= l.target+l.offset {
		l.target = t - l.offset
	} else {
		l.offset = t - l.target
	}
	c.leading, c.heard, c.heardAt = false, true, c.loop.wallTime()
}

func (c *simClock) watch() {
	silence := c.loop.wallTime() - c.heardAt
	overdue := !c.heard && silence > clockOverdue
	switch {
	case c.leading && c.params.Factor == 0:
		c.publish() // for those who join during a pause
	case c.leading:
	case c.params.serves && silence > clockSilence && (overdue || !c.hasRival()):
		c.lead()
	case overdue && !c.warned:
		c.warned = true
		c.node.Log().Warn("waiting for /clock; start the simulator with use_sim_time, or this node without")
	}
	if c.params.serves || !c.heard {
		time.AfterFunc(clockWatch, func() { c.node.Post(c.watch) })
	}
}

func (c *simClock) hasRival() bool {
	topic := c.node.Resolve(clockTopic)
	return slices.ContainsFunc(c.node.Graph(), func(e Endpoint) bool {
		return e.Name == topic && e.Role == RolePublisher && e.Node != c.node.FullName()
	})
}

func (c *simClock) lead() {
	c.loop.readClock()
	c.leading, c.heard = true, true
	if c.publisher == nil {
		c.publisher = Advertise[*rosgraph_msgs.Clock](c.node, clockTopic, QoS{Depth: 1})
		c.node.Every(clockPeriod, c.publish)
	}
	c.publish()
}

func (c *simClock) publish() {
	if c.leading {
		c.sent = c.node.ROSTime()
		c.publisher.Publish(&rosgraph_msgs.Clock{Clock: Stamp(c.sent)})
	}
}
