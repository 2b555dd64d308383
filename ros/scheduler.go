package ros

import (
	"slices"
	"time"
)

// queue is a first-in, first-out queue that reuses its memory.
type queue[T any] struct {
	items []T
	head  int
}

func (q *queue[T]) len() int { return len(q.items) - q.head }

func (q *queue[T]) push(item T) { q.items = append(q.items, item) }

func (q *queue[T]) pop() T {
	item := q.items[q.head]
	q.items[q.head] = *new(T)
	q.head++
	const minShift = 64 // so that a short burst moves nothing
	switch {
	case q.len() == 0:
		q.items, q.head = q.items[:0], 0
	case q.head >= max(q.len(), minShift):
		q.items, q.head = slices.Delete(q.items, 0, q.head), 0
	}
	return item
}

// scheduler is the core of both executors. It holds a clock, the callbacks that are ready to run,
// and the timers that are due later.
type scheduler struct {
	clock  time.Duration
	ready  queue[func()]
	timers []timerEntry // sorted so that the next one due is last
}

type timerEntry struct {
	due  time.Duration
	call func()
}

func (s *scheduler) now() time.Duration { return s.clock }

func (s *scheduler) enqueue(f func()) { s.ready.push(f) }

// schedule runs f at time t. Timers with equal times fire in the order in which they were scheduled.
// Most timers are due soon, so an insertion moves few entries.
func (s *scheduler) schedule(t time.Duration, f func()) {
	i := len(s.timers)
	for i > 0 && s.timers[i-1].due <= t {
		i--
	}
	s.timers = append(s.timers, timerEntry{})
	copy(s.timers[i+1:], s.timers[i:])
	s.timers[i] = timerEntry{t, f}
}

func (s *scheduler) runReady() {
	for s.ready.len() > 0 {
		s.ready.pop()()
	}
}

// advance moves the clock toward end, but not past the next timer.
func (s *scheduler) advance(end time.Duration) {
	if last := len(s.timers) - 1; last >= 0 {
		end = min(end, s.timers[last].due)
	}
	s.clock = max(s.clock, end)
}

// fireNextTimer runs the next timer if it is due, and reports whether it was.
func (s *scheduler) fireNextTimer() bool {
	last := len(s.timers) - 1
	if last < 0 || s.timers[last].due > s.clock {
		return false
	}
	next := s.timers[last]
	s.timers[last] = timerEntry{}
	s.timers = s.timers[:last]
	next.call()
	return true
}
