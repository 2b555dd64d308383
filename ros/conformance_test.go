package ros_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/testkit/loopback"
	"github.com/wend-robotics/wend/ros"
)

// expectTimeout is far longer than any expected event takes.
const expectTimeout = 20 * time.Second

// harness is a runtime under test. Every transport must pass the tests that use one.
type harness struct {
	*testing.T
	runtime ros.Runtime
	run     func(until <-chan struct{})
}

// onEveryTransport runs a conformance test in lockstep, live in the process, and on the middleware if there is one,
// with and without handing messages over.
func onEveryTransport(t *testing.T, test func(harness)) {
	live := func(t *testing.T, l *ros.Live) {
		defer func() {
			if err := l.Close(); err != nil {
				t.Error(err)
			}
		}()
		test(harness{t, l, func(until <-chan struct{}) { <-until }})
	}
	t.Run("lockstep", func(t *testing.T) {
		graph := ros.NewLockstep(1)
		defer graph.Close()
		test(harness{t, graph, func(until <-chan struct{}) {
			graph.Run(time.Hour)
			if len(until) == 0 {
				t.Error("the script never ended")
			}
		}})
	})
	t.Run("live", func(t *testing.T) { live(t, ros.NewLive()) })
	if ros.Transport() == "none" {
		return
	}
	for name, open := range map[string]func() (*ros.Live, error){"middleware": ros.OpenWithoutHandOver, "hybrid": ros.Open} {
		t.Run(name, func(t *testing.T) {
			loopback.Isolate(t)
			l, err := open()
			if err != nil {
				t.Fatal(err)
			}
			live(t, l)
		})
	}
}

func (h harness) start(name string, opts ros.NodeOptions, setUp func(*ros.Node)) *ros.Node {
	n, err := h.runtime.Start(name, opts, func(n *ros.Node) error {
		setUp(n)
		return nil
	})
	if err != nil {
		h.Fatal(err)
	}
	return n
}

// runScript runs a script as a task of a node named client, and waits for its end.
func (h harness) runScript(script func(*ros.Node, *ros.Task)) {
	ended := make(chan struct{}, 1)
	h.start("client", ros.NodeOptions{}, func(n *ros.Node) {
		n.Spawn(func(t *ros.Task) {
			script(n, t)
			ended <- struct{}{}
		})
	})
	h.run(ended)
}

func (h harness) expect(t *ros.Task, what string, condition func() bool) {
	h.Helper()
	if err := t.Until(expectTimeout, condition); err != nil {
		h.Errorf("%s: %v", what, err)
	}
}

// waitForDiscovery gives new endpoints time to match.
func waitForDiscovery(t *ros.Task) { _ = t.Sleep(300 * time.Millisecond) }

func mustAwait[T any](h harness, t *ros.Task, f *ros.Future[*T]) *T {
	h.Helper()
	answer, err := ros.Await(t, f)
	if err != nil {
		h.Error(err)
		return new(T)
	}
	return answer
}

func TestTimersTasksAndBackgroundWork(t *testing.T) {
	onEveryTransport(t, func(h harness) {
		h.runScript(func(n *ros.Node, t *ros.Task) {
			var got []string
			n.After(20*time.Millisecond, func() { got = append(got, "second") })
			n.After(10*time.Millisecond, func() { got = append(got, "first") })
			n.After(15*time.Millisecond, func() { got = append(got, "stopped") }).Stop()
			sleeper := n.Spawn(func(t *ros.Task) { got = append(got, t.Sleep(time.Minute).Error()) })
			n.After(30*time.Millisecond, sleeper.Cancel)
			sum := 0
			err := errors.Join(t.Sleep(40*time.Millisecond), t.Compute(func() { sum = 1 + 2 }))
			if err != nil || sum != 3 || !slices.Equal(got, []string{"first", "second", "canceled"}) {
				h.Errorf("got %v, %d, %v", got, sum, err)
			}
		})
	})
}
