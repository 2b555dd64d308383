package ros

import (
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"
)

// computeDelay is the virtual time that [Node.Go] takes in lockstep.
const computeDelay = 50 * time.Millisecond

// Lockstep runs nodes in one process on virtual time, as fast as it can. With
// the same seed and the same nodes, every run makes the same calls in the same
// order; only [Node.Post] can disturb that.
type Lockstep struct {
	seed  uint64
	bus   *bus
	nodes []*Node

	clock  time.Duration
	ready  queue[func()]
	alarms []alarm // the next one due is last

	mutex     sync.Mutex
	posted    []func()
	hasPosted atomic.Bool
}

type alarm struct {
	due  time.Duration
	call func()
}

// NewLockstep returns an empty graph at time zero.
func NewLockstep(seed uint64) *Lockstep { return &Lockstep{seed: seed, bus: newBus()} }

// NewNode adds a node to the graph.
func (l *Lockstep) NewNode(name string, opts NodeOptions) (*Node, error) {
	n, err := newNode(name, opts, l, l.bus, l.seed)
	if err == nil {
		l.nodes = append(l.nodes, n)
	}
	return n, err
}

// Now returns the virtual time.
func (l *Lockstep) Now() time.Duration { return l.clock }

// Run advances virtual time by d, and runs all that falls due by then. All the
// messages that one timer sets off are delivered before the next timer fires.
func (l *Lockstep) Run(d time.Duration) {
	end := l.clock + d
	for {
		l.drain()
		last := len(l.alarms) - 1
		if last < 0 || l.alarms[last].due > end {
			l.clock = end
			return
		}
		next := l.alarms[last]
		l.alarms = l.alarms[:last]
		l.clock = next.due
		next.call()
	}
}

// Close closes every node.
func (l *Lockstep) Close() {
	for _, n := range l.nodes {
		n.Close()
	}
}

func (l *Lockstep) drain() {
	if l.hasPosted.Load() {
		l.mutex.Lock()
		for _, f := range l.posted {
			l.ready.push(f)
		}
		l.posted = nil
		l.hasPosted.Store(false)
		l.mutex.Unlock()
	}
	for l.ready.len() > 0 {
		l.ready.pop()()
	}
}

func (l *Lockstep) now() time.Duration { return l.clock }

func (l *Lockstep) soon(f func()) { l.ready.push(f) }

// at keeps alarms sorted, and equal times in order of arrival. Most are due
// soon, so few entries move.
func (l *Lockstep) at(t time.Duration, f func()) {
	i := sort.Search(len(l.alarms), func(i int) bool { return l.alarms[i].due <= t })
	l.alarms = slices.Insert(l.alarms, i, alarm{t, f})
}

func (l *Lockstep) background(work, done func()) {
	work()
	l.at(l.clock+computeDelay, done)
}

func (l *Lockstep) post(f func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.posted = append(l.posted, f)
	l.hasPosted.Store(true)
}
