package ros

import (
	"slices"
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
	agenda
	seed  uint64
	bus   *bus
	nodes []*Node

	mutex     sync.Mutex
	posted    []func()
	hasPosted atomic.Bool
}

// NewLockstep returns an empty graph at time zero.
func NewLockstep(seed uint64) *Lockstep { return &Lockstep{seed: seed, bus: newBus()} }

// NewNode adds a node to the graph, for the caller to set up.
func (l *Lockstep) NewNode(name string, opts NodeOptions) (*Node, error) {
	return l.Start(name, opts, func(*Node) error { return nil })
}

// Start implements [Runtime].
func (l *Lockstep) Start(name string, opts NodeOptions, start func(*Node) error) (*Node, error) {
	n, err := newNode(name, opts, l, l.seed)
	if err == nil {
		err = n.start(l.bus, opts, start)
	}
	if err != nil {
		return nil, err
	}
	l.nodes = append(l.nodes, n)
	return n, nil
}

// Now returns the virtual time.
func (l *Lockstep) Now() time.Duration { return l.clock }

// Run advances virtual time by d, and runs all that falls due by then. All the
// messages that one timer sets off are delivered before the next timer fires.
func (l *Lockstep) Run(d time.Duration) {
	for end, busy := l.clock+d, true; busy; busy = l.ring() {
		l.collect()
		l.runReady()
		l.advance(end)
	}
}

// Close closes every node, the last one first.
func (l *Lockstep) Close() {
	for _, n := range slices.Backward(l.nodes) {
		n.Close()
	}
}

func (l *Lockstep) collect() {
	if !l.hasPosted.Load() {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, f := range l.posted {
		l.soon(f)
	}
	l.posted = nil
	l.hasPosted.Store(false)
}

func (l *Lockstep) rosTime() time.Duration { return l.clock }

func (l *Lockstep) wallTime() time.Duration { return l.clock }

func (l *Lockstep) keepTime(*Node, *clockParams) {}

func (l *Lockstep) deliver(f func()) { l.soon(f) }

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
