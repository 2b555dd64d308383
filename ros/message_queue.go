package ros

import (
	"sync"
	"sync/atomic"
)

// guard is a mutex that does nothing in lockstep, where one goroutine does all the work.
type guard struct {
	mutex  sync.Mutex
	unused bool
}

func (g *guard) lock() {
	if !g.unused {
		g.mutex.Lock()
	}
}

func (g *guard) unlock() {
	if !g.unused {
		g.mutex.Unlock()
	}
}

// pacing says whether a subscription's messages wake its node. A subscription may have a queue for each transport.
type pacing struct {
	polled atomic.Bool
	drains []func()
	// canWait, if set, reports whether a message may wait for a poll. Any goroutine may call it.
	canWait atomic.Pointer[func(message any) bool]
}

// messageQueue implements a subscription's keep-last history. It holds the newest messages until the
// executor runs the subscription's callback.
type messageQueue[T any] struct {
	node    *Node
	depth   int
	pacing  *pacing
	deliver func(T)
	// These are for the executor. A method value would be allocated for each message.
	deliverNext, deliverAll func()

	guard   guard
	waiting queue[T]
	closed  bool
}

func newMessageQueue[T any](e endpoint, deliver func(T)) *messageQueue[T] {
	q := &messageQueue[T]{node: e.node, depth: e.qos.Depth, pacing: e.pacing, deliver: deliver}
	_, q.guard.unused = e.node.exec.(*Lockstep)
	q.deliverNext = func() { q.deliverOldest() }
	q.deliverAll = func() {
		for delivered := true; delivered; {
			delivered = q.deliverOldest()
		}
	}
	e.pacing.drains = append(e.pacing.drains, q.deliverAll)
	return q
}

// receive adds a message, and drops the oldest one if the queue is full. Any goroutine may call it.
func (q *messageQueue[T]) receive(m T) {
	q.guard.lock()
	if !q.closed {
		q.waiting.push(m)
		waiting, canWait := q.waiting.len(), q.pacing.canWait.Load()
		if waiting > q.depth {
			q.waiting.pop()
		}
		switch {
		case canWait != nil && (*canWait)(m):
		case waiting > q.depth && canWait == nil: // The call for the dropped message is still to come.
		case !q.pacing.polled.Load():
			q.node.exec.deliver(q.deliverNext)
		case waiting == q.depth/2+1:
			q.node.exec.deliver(q.deliverAll)
		}
	}
	q.guard.unlock()
}

// deliverOldest reports false if there is no message, or nobody to take it.
func (q *messageQueue[T]) deliverOldest() bool {
	q.guard.lock()
	if q.waiting.len() == 0 || q.node.closed {
		q.guard.unlock()
		return false
	}
	m := q.waiting.pop()
	q.guard.unlock()
	q.deliver(m)
	return true
}

// close discards the waiting messages and all that arrive later.
func (q *messageQueue[T]) close() {
	q.guard.lock()
	defer q.guard.unlock()
	q.closed = true
	q.waiting = queue[T]{}
}
