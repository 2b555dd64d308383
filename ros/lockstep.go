package ros

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// computeDelay is the virtual time that [Node.Go] takes in lockstep.
const computeDelay = 50 * time.Millisecond

// Lockstep is a deterministic single-threaded executor. It runs nodes in one process on virtual time,
// as fast as it can. With the same seed and the same nodes, every run makes the same callbacks in the
// same order; only [Node.Post] can disturb that.
type Lockstep struct {
	// Epoch is the time of stamps at virtual time zero, for nodes that are fed a recording. Set it before the first node starts.
	Epoch time.Duration

	scheduler
	seed      uint64
	transport *intraProcess
	nodes     []*Node

	mutex     sync.Mutex
	posted    []func()
	hasPosted atomic.Bool
}

// NewLockstep returns an empty graph at time zero.
func NewLockstep(seed uint64) *Lockstep {
	l := &Lockstep{seed: seed, transport: newIntraProcess()}
	l.transport.guard.unused = true
	return l
}

// NewNode adds a node to the graph, for the caller to set up.
func (l *Lockstep) NewNode(name string, opts NodeOptions) (*Node, error) {
	return l.Start(name, opts, func(*Node) error { return nil })
}

// Start implements [Runtime].
func (l *Lockstep) Start(name string, opts NodeOptions, start func(*Node) error) (*Node, error) {
	n, err := newNode(name, opts, l, l.seed)
	if err == nil {
		err = n.start(l.transport, opts, start)
	}
	if err != nil {
		return nil, err
	}
	l.nodes = append(l.nodes, n)
	return n, nil
}

// Now returns the virtual time.
func (l *Lockstep) Now() time.Duration { return l.clock }

// Run spins the executor while virtual time advances by d, and runs everything that falls due by then.
// All the messages that one timer causes are delivered before the next timer fires.
func (l *Lockstep) Run(d time.Duration) {
	end := l.clock + d
	for {
		l.enqueuePosted()
		l.runReady()
		l.advance(end)
		fired := l.fireNextTimer()
		if !fired {
			return
		}
	}
}

// Close closes every node, the last one first.
func (l *Lockstep) Close() {
	for _, n := range slices.Backward(l.nodes) {
		n.Close()
	}
	l.nodes, l.scheduler = nil, scheduler{clock: l.clock}
}

// enqueuePosted makes the callbacks that other goroutines have posted ready to run.
func (l *Lockstep) enqueuePosted() {
	if !l.hasPosted.Load() {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, f := range l.posted {
		l.enqueue(f)
	}
	l.posted = nil
	l.hasPosted.Store(false)
}

func (l *Lockstep) rosTime() time.Duration { return l.Epoch + l.clock }

func (l *Lockstep) wallTime() time.Duration { return l.clock }

func (l *Lockstep) setTimeSource(*Node, *clockParams) {}

func (l *Lockstep) deliver(f func()) { l.enqueue(f) }

func (l *Lockstep) background(work, done func()) {
	work()
	l.schedule(l.clock+computeDelay, done)
}

func (l *Lockstep) post(f func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.posted = append(l.posted, f)
	l.hasPosted.Store(true)
}
