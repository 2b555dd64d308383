package ros

import (
	"sync"
	"time"
)

const (
	// maxReplay is how far behind a node may fall and still run each timer in turn.
	maxReplay = time.Second
	// maxBurst is how far the publisher of /clock may fall behind before simulated time slows down.
	// Catching up would leave the other nodes no time to react.
	maxBurst = 50 * time.Millisecond
	// clockStep is the smallest change of the system clock that counts as a jump and not as jitter.
	clockStep = time.Millisecond
)

// liveExecutor is the single-threaded executor of one live node. Its clock follows target and stops at
// each timer on the way, so a late timer callback sees the time at which it was due.
type liveExecutor struct {
	scheduler
	node  *Node
	ended chan struct{}

	began, lastRead time.Time
	target          time.Duration // the time that the clock is catching up with
	offset          time.Duration // ROS time minus the clock
	simulated       *simClock     // nil on the wall clock

	mutex  sync.Mutex
	posted []func()
	wake   chan struct{}
}

func newLiveExecutor() *liveExecutor {
	now := time.Now()
	return &liveExecutor{began: now, lastRead: now, wake: make(chan struct{}, 1), ended: make(chan struct{})}
}

// spin runs the node's callbacks until the node closes.
func (e *liveExecutor) spin() {
	defer close(e.ended)
	timer := time.NewTimer(0)
	defer timer.Stop()
	var batch []func()
	for !e.node.closed {
		e.readClock()
		e.mutex.Lock()
		batch, e.posted = e.posted, batch[:0]
		e.mutex.Unlock()
		for _, f := range batch {
			e.enqueue(f)
		}
		clear(batch)
		e.runReady()
		fired := e.fireNextTimer()
		if fired || len(batch) > 0 || e.node.closed {
			e.runReady()
			continue
		}
		e.sleep(timer)
	}
}

// sleep waits for a posted callback or the next timer.
func (e *liveExecutor) sleep(timer *time.Timer) {
	if e.simulated != nil {
		e.simulated.prepareSleep()
		defer e.simulated.wakeUp()
	}
	if len(e.timers) == 0 || e.rate() == 0 {
		<-e.wake
		return
	}
	timer.Reset(e.idleFor())
	select {
	case <-e.wake:
	case <-timer.C:
	}
}

// rate returns the clock's speed relative to wall time. It is zero while another node drives /clock.
func (e *liveExecutor) rate() float64 {
	switch {
	case e.simulated == nil:
		return 1
	case e.simulated.leading:
		return e.simulated.params.Factor
	}
	return 0
}

// readClock updates target from the wall clock, and advances the clock toward it.
func (e *liveExecutor) readClock() {
	now := time.Now()
	e.target += time.Duration(float64(now.Sub(e.lastRead)) * e.rate())
	e.lastRead = now
	if e.simulated == nil {
		offset := time.Duration(now.UnixNano()) - e.target
		if (offset - e.offset).Abs() > clockStep {
			e.offset = offset
		}
	} else if e.simulated.leading {
		e.target = min(e.target, e.clock+maxBurst)
	}
	if e.target-e.clock > maxReplay {
		e.clock = e.target
	}
	e.advance(e.target)
}

// idleFor returns the wall time until the next timer, but at most an hour.
func (e *liveExecutor) idleFor() time.Duration {
	next := e.timers[len(e.timers)-1].due
	if e.simulated != nil {
		// For the other nodes, time passes only with each message on /clock. So its publisher's timers wait for the next.
		next = max(next, min(e.simulated.sent-e.offset, e.clock)+clockPeriod)
	}
	return time.Duration(min(float64(next-e.target)/e.rate(), float64(time.Hour)))
}

func (e *liveExecutor) rosTime() time.Duration { return e.clock + e.offset }

func (e *liveExecutor) wallTime() time.Duration { return time.Since(e.began) }

func (e *liveExecutor) deliver(f func()) { e.post(f) }

func (e *liveExecutor) background(work, done func()) {
	go func() {
		work()
		e.post(done)
	}()
}

func (e *liveExecutor) post(f func()) {
	e.mutex.Lock()
	e.posted = append(e.posted, f)
	e.mutex.Unlock()
	select {
	case e.wake <- struct{}{}:
	default:
	}
}
