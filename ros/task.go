package ros

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"time"
)

// These errors end a wait early.
var (
	ErrCanceled = errors.New("canceled")
	ErrTimeout  = errors.New("timed out")
)

// Task is a coroutine: a sequence of steps written as straight-line code. It runs as one of its
// node's callbacks, and lets the others run only while it waits. Once it is canceled, every wait
// returns [ErrCanceled] at once.
type Task struct {
	node     *Node
	resume   func() (struct{}, bool)
	yield    func(struct{}) bool
	stop     func()
	wake     func() // makes the task check again what it is waiting for
	canceled bool
	cause    error  // nil unless it was given
	goal     goalID // zero unless the task serves a goal
	ended    Future[struct{}]
}

// Spawn starts a task once the current callback has returned.
func (n *Node) Spawn(run func(*Task)) *Task {
	t := &Task{node: n}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer keepStack()
		t.yield = yield
		run(t)
	})
	step := func() {
		_, waiting := t.resume()
		if !waiting {
			t.end()
		}
	}
	t.wake = func() { n.exec.enqueue(step) }
	n.tasks = append(n.tasks, t)
	t.wake()
	return t
}

// keepStack adds a task's stack to its panic. A coroutine passes a panic on to the executor without the place where it happened.
func keepStack() {
	if cause := recover(); cause != nil {
		panic(fmt.Sprintf("%v\n\n%s", cause, debug.Stack()))
	}
}

// Cancel asks the task to end.
func (t *Task) Cancel() {
	t.canceled = true
	t.wake()
}

// CancelCause is like [Task.Cancel], but the task's waits return cause, which must wrap [ErrCanceled].
func (t *Task) CancelCause(cause error) {
	if !t.canceled {
		t.cause = cause
	}
	t.Cancel()
}

// Err returns [ErrCanceled] once the task is canceled, and nil before.
func (t *Task) Err() error {
	if t.canceled {
		return cmp.Or(t.cause, ErrCanceled)
	}
	return nil
}

// Done reports whether the task has ended.
func (t *Task) Done() bool { return t.ended.Done() }

// GoalID returns the id of the goal that an action server runs the task for. It is zero for any other task.
func (t *Task) GoalID() [16]byte { return t.goal.UUID }

// Sleep waits for d.
func (t *Task) Sleep(d time.Duration) error {
	due := false
	timer := t.node.After(d, func() {
		due = true
		t.wake()
	})
	defer timer.Stop()
	t.block(func() bool { return due || t.canceled })
	return t.Err()
}

// Until waits for a condition, which it checks twenty times a second.
func (t *Task) Until(timeout time.Duration, condition func() bool) error {
	deadline := t.node.Now() + timeout
	return t.poll(condition, func() bool { return t.node.Now() >= deadline })
}

// Expect is like [Task.Until], for something that another node must send. However fast /clock runs,
// it times out only when the timeout has also passed in wall time.
func (t *Task) Expect(timeout time.Duration, condition func() bool) error {
	return t.poll(condition, t.node.peerTimeout(timeout))
}

func (t *Task) poll(condition, overdue func() bool) error {
	for !condition() {
		if overdue() {
			return ErrTimeout
		}
		if err := t.Sleep(50 * time.Millisecond); err != nil {
			return err
		}
	}
	return t.Err()
}

// Await waits for a future's outcome.
func Await[T any](t *Task, f *Future[T]) (T, error) {
	f.Then(func(T, error) { t.wake() })
	t.block(func() bool { return f.done || t.canceled })
	if t.canceled {
		var none T
		return none, t.Err()
	}
	return f.value, f.err
}

// Compute is [Node.Go] for a task. It returns only when work has ended, even
// if the task is canceled, so that work never outlives the task's state.
func (t *Task) Compute(work func()) error {
	if t.canceled {
		return t.Err()
	}
	var finished Future[struct{}]
	t.node.Go(work, func() { finished.Resolve(struct{}{}, nil) })
	awaitUninterrupted(t, &finished)
	return t.Err()
}

// awaitUninterrupted waits for f even if the task is canceled.
func awaitUninterrupted[T any](t *Task, f *Future[T]) {
	f.Then(func(T, error) { t.wake() })
	t.block(f.Done)
}

// block suspends the task until ready holds or its node closes.
func (t *Task) block(ready func() bool) {
	for !ready() {
		resumed := t.yield(struct{}{})
		if !resumed {
			return
		}
	}
}

// terminate cancels the task and runs it to its end at once. Its waits no longer block.
func (t *Task) terminate() {
	t.canceled = true
	t.stop()
	t.end()
}

func (t *Task) end() {
	t.node.tasks = slices.DeleteFunc(t.node.tasks, func(other *Task) bool { return other == t })
	t.ended.Resolve(struct{}{}, nil)
}

// Slot implements preemption. It holds one task at a time, for work such as driving that cannot be
// done twice at once. The zero value is empty.
type Slot struct{ holder *Task }

// Take cancels the task that holds the slot, and waits until it has ended.
func (s *Slot) Take(t *Task) error {
	last := s.holder
	s.holder = t
	if last != nil && last != t {
		last.Cancel()
		awaitUninterrupted(t, &last.ended)
	}
	return t.Err()
}
