package ros

import (
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wend-robotics/wend/msgs/rosgraph_msgs"
)

const (
	clockTopic  = "/clock"
	clockPeriod = 25 * time.Millisecond
)

// These durations are in wall time.
const (
	clockCheckPeriod = 100 * time.Millisecond
	// clockTakeoverDelay is how long /clock must be silent before a node starts to publish it.
	clockTakeoverDelay = time.Second
	// firstClockTimeout is how long a node waits for its first /clock message before it warns or takes over.
	firstClockTimeout = 4 * time.Second
)

type clockParams struct {
	timeSourceParams       // declared by every node
	clockServerParams      // declared only if serves is set
	serves            bool // whether the node may publish /clock
}

type timeSourceParams struct {
	Simulated bool `param:"use_sim_time" doc:"run on /clock, not on the wall clock"`
}

type clockServerParams struct {
	Factor float64 `param:"real_time_factor,live" range:"0 1000" doc:"speed of /clock; 0 pauses it"`
}

func (n *Node) declareClock(serves bool) error {
	p := &clockParams{clockServerParams: clockServerParams{Factor: 1}, serves: serves}
	err := n.Declare(&p.timeSourceParams)
	if err == nil && serves {
		err = n.Declare(&p.clockServerParams)
	}
	if err == nil {
		n.exec.setTimeSource(n, p)
	}
	return err
}

// simClock is the time source of a live node with use_sim_time. Among the nodes that may publish /clock,
// the one that is furthest ahead leads and the others follow, so that several simulators share one time.
type simClock struct {
	exec      *liveExecutor
	node      *Node
	params    *clockParams
	publisher *Publisher[*rosgraph_msgs.Clock]
	ticks     *Subscription
	// While the node sleeps, no time from sleepsFrom until just before sleepsUntil wakes it.
	sleepsFrom, sleepsUntil atomic.Int64

	leading    bool // whether this node publishes /clock
	hasTime    bool // whether this node has received or published a time
	warned     bool
	receivedAt time.Duration // wall time of the last accepted message
	sent       time.Duration // the last time that this node published
}

func (e *liveExecutor) setTimeSource(n *Node, p *clockParams) {
	if e.node != nil {
		return // The executor's clock is that of the host.
	}
	if !p.Simulated {
		if p.Factor != 1 {
			n.Log().Warn("real_time_factor has no effect without use_sim_time")
		}
		e.readClock()
		return
	}
	c := &simClock{exec: e, node: n, params: p}
	e.simulated = c
	c.ticks = NewSubscription(n, clockTopic, QoS{BestEffort: true, Depth: 1}, func(m *rosgraph_msgs.Clock) {
		c.onClock(StampTime(m.Clock))
	})
	c.ticks.pacing.canWait.Store(new(c.canWait))
	c.checkClock()
}

// canWait reports whether a message on /clock brings no timer due. It is false for one that is still serialized.
func (c *simClock) canWait(message any) bool {
	m, isDecoded := message.(*rosgraph_msgs.Clock)
	if !isDecoded {
		return false
	}
	t := int64(StampTime(m.Clock))
	return t >= c.sleepsFrom.Load() && t < c.sleepsUntil.Load()
}

// prepareSleep lets /clock pass the node by until its next timer. A node that may have to take over /clock hears every message.
func (c *simClock) prepareSleep() {
	e := c.exec
	if !c.hasTime || c.params.serves {
		return
	}
	until := time.Duration(math.MaxInt64)
	if len(e.timers) > 0 {
		until = e.timers[len(e.timers)-1].due + e.offset
	}
	c.sleepsFrom.Store(int64(e.target + e.offset))
	c.sleepsUntil.Store(int64(until))
}

// wakeUp takes the time that has passed meanwhile. Every message that comes from now on is handled in its turn.
func (c *simClock) wakeUp() {
	c.sleepsUntil.Store(math.MinInt64)
	c.ticks.Poll()
}

// onClock moves the node's steady clock only forward. The first message, or a jump back in time,
// changes the offset of ROS time instead, so that running timeouts are unaffected.
func (c *simClock) onClock(t time.Duration) {
	if c.leading && t <= c.sent {
		return // This is the node's own message, or that of a publisher which is behind and will yield.
	}
	e := c.exec
	if c.hasTime && t >= e.target+e.offset {
		e.target = t - e.offset
	} else {
		e.offset = t - e.target
	}
	c.leading = false
	c.hasTime = true
	c.receivedAt = e.wallTime()
}

// checkClock runs periodically. If /clock is silent, it takes over publishing or logs a warning.
func (c *simClock) checkClock() {
	silence := c.exec.wallTime() - c.receivedAt
	overdue := !c.hasTime && silence > firstClockTimeout
	switch {
	case c.leading && c.params.Factor == 0:
		c.publish() // Nodes that join during a pause need the time too.
	case c.leading:
	case c.params.serves && silence > clockTakeoverDelay && (overdue || !c.hasOtherPublisher()):
		c.startPublishing()
	case overdue && !c.warned:
		c.warned = true
		c.node.Log().Warn("waiting for /clock; start the simulator with use_sim_time, or this node without")
	}
	period := clockCheckPeriod
	if c.leading && c.params.Factor > 0 {
		period = clockTakeoverDelay / 2 // There is nothing to check until that changes.
	}
	if c.params.serves || !c.hasTime {
		time.AfterFunc(period, func() { c.node.Post(c.checkClock) })
	}
}

func (c *simClock) hasOtherPublisher() bool {
	topic := c.node.Resolve(clockTopic)
	return slices.ContainsFunc(c.node.Graph(), func(e Endpoint) bool {
		return e.Name == topic && e.Role == RolePublisher && e.Node != c.node.FullName()
	})
}

func (c *simClock) startPublishing() {
	c.exec.readClock()
	c.leading = true
	c.hasTime = true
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
