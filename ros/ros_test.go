package ros_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

func node(t *testing.T, graph *ros.Lockstep, name string, opts ...ros.NodeOptions) *ros.Node {
	t.Helper()
	n, err := graph.NewNode(name, append(opts, ros.NodeOptions{})[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.Close)
	return n
}

func pair(t *testing.T) (graph *ros.Lockstep, a, b *ros.Node) {
	t.Helper()
	graph = ros.NewLockstep(1)
	return graph, node(t, graph, "a"), node(t, graph, "b")
}

type numbered = wend_msgs.MissionStatus

func collect(n *ros.Node, topic string, qos ros.QoS) *[]uint16 {
	var got []uint16
	ros.Subscribe(n, topic, qos, func(m *numbered) { got = append(got, m.Recharges) })
	return &got
}

func TestQoS(t *testing.T) {
	for name, c := range map[string]struct {
		offered, wanted ros.QoS
		late            bool
		want            []uint16
	}{
		"in order":                {ros.DefaultQoS(), ros.DefaultQoS(), false, []uint16{1, 2, 3}},
		"depth drops the oldest":  {ros.DefaultQoS(), ros.QoS{Depth: 2}, false, []uint16{2, 3}},
		"sensor hears reliable":   {ros.DefaultQoS(), ros.SensorQoS(), false, []uint16{1, 2, 3}},
		"reliable needs reliable": {ros.SensorQoS(), ros.DefaultQoS(), false, nil},
		"latched needs latched":   {ros.DefaultQoS(), ros.LatchedQoS(), false, nil},
		"late and latched":        {ros.LatchedQoS(), ros.QoS{TransientLocal: true, Depth: 5}, true, []uint16{3}},
		"late and volatile":       {ros.LatchedQoS(), ros.DefaultQoS(), true, nil},
	} {
		t.Run(name, func(t *testing.T) {
			graph, a, b := pair(t)
			publisher, got := ros.Advertise[*numbered](a, "x", c.offered), collect(b, "x", c.wanted)
			for i := range uint16(3) {
				publisher.Publish(&numbered{Recharges: i + 1})
			}
			if c.late {
				got = collect(b, "x", c.wanted)
			}
			graph.Run(0)
			if !slices.Equal(*got, c.want) {
				t.Errorf("got %v, want %v", *got, c.want)
			}
		})
	}
}

func TestNames(t *testing.T) {
	graph, listener, _ := pair(t)
	robot := node(t, graph, "nav", ros.NodeOptions{Namespace: "robot", Remap: map[string]string{"scan": "/base_scan", "/tf": "tf"}})
	for name, resolved := range map[string]string{
		"map": "/robot/map", "/clock": "/clock", "~/x": "/robot/nav/x", "scan": "/base_scan", "/tf": "/robot/tf",
	} {
		got := collect(listener, resolved, ros.DefaultQoS())
		ros.Advertise[*numbered](robot, name, ros.DefaultQoS()).Publish(&numbered{})
		ros.Advertise[*std_msgs.Bool](robot, name, ros.DefaultQoS()).Publish(&std_msgs.Bool{})
		if graph.Run(0); len(*got) != 1 {
			t.Errorf("%s: %d messages of the right type came to %s", name, len(*got), resolved)
		}
	}
	for _, name := range []string{"", "2nd", "a-b", "a/b"} {
		if _, err := graph.NewNode(name, ros.NodeOptions{}); err == nil {
			t.Errorf("%q was accepted as a node's name", name)
		}
	}
}

func TestTimersFireInOrderOfTimeAndThenOfArrival(t *testing.T) {
	graph, a, b := pair(t)
	var got string
	ticks := a.Every(2*time.Second, func() { got += "t" })
	b.After(2*time.Second, func() { got += "b" })
	a.After(time.Second, func() { got += "a" })
	a.After(time.Second, func() { got += "!" }).Stop()
	a.After(5*time.Second, ticks.Stop)
	if graph.Run(time.Minute); got != "atbt" || a.Now() != time.Minute {
		t.Errorf("got %q at %v", got, a.Now())
	}
}

func TestRandomNumbersFollowFromSeedAndName(t *testing.T) {
	draw := func(seed uint64, name string) uint64 { return node(t, ros.NewLockstep(seed), name).Rand().Uint64() }
	if first := draw(1, "a"); first != draw(1, "a") || first == draw(2, "a") || first == draw(1, "b") {
		t.Error("streams must be equal exactly if seed and name are")
	}
}

func TestServiceCallWaitsForItsServerButNotForEver(t *testing.T) {
	graph, a, b := pair(t)
	var got *std_srvs.TriggerResponse
	var early, late error
	a.Spawn(func(task *ros.Task) {
		client := ros.NewClient(a, "s", std_srvs.Trigger)
		got, early = ros.Await(task, client.Call(&std_srvs.TriggerRequest{}))
		b.Close()
		_, late = ros.Await(task, client.Call(&std_srvs.TriggerRequest{}))
	})
	graph.Run(2 * time.Second)
	ros.Serve(b, "s", std_srvs.Trigger, func(*std_srvs.TriggerRequest) *std_srvs.TriggerResponse {
		return &std_srvs.TriggerResponse{Message: "here"}
	})
	graph.Run(time.Minute)
	if early != nil || got.Message != "here" || !errors.Is(late, ros.ErrUnavailable) {
		t.Errorf("got %v, %v, and then %v", got, early, late)
	}
}

func TestCancelEndsEveryWait(t *testing.T) {
	graph, a, _ := pair(t)
	var errs []error
	task := a.Spawn(func(task *ros.Task) {
		errs = append(errs, task.Sleep(time.Hour), task.Until(time.Hour, func() bool { return false }), task.Compute(func() {}))
		_, err := ros.Await(task, &ros.Future[int]{})
		errs = append(errs, err)
	})
	a.After(time.Second, task.Cancel)
	graph.Run(time.Second)
	if want := slices.Repeat([]error{ros.ErrCanceled}, 4); !slices.Equal(errs, want) {
		t.Errorf("got %v", errs)
	}
}

func TestUntilTimesOut(t *testing.T) {
	graph, a, _ := pair(t)
	var err error
	a.Spawn(func(task *ros.Task) { err = task.Until(time.Second, func() bool { return false }) })
	if graph.Run(time.Second); !errors.Is(err, ros.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestCloseUnwindsTasksAndSilencesTheNode(t *testing.T) {
	graph, a, b := pair(t)
	got, unwound := collect(b, "x", ros.DefaultQoS()), false
	publisher := ros.Advertise[*numbered](a, "x", ros.DefaultQoS())
	a.Every(time.Second, func() { publisher.Publish(&numbered{}) })
	a.Spawn(func(task *ros.Task) { unwound = errors.Is(task.Sleep(time.Hour), ros.ErrCanceled) })
	graph.Run(2 * time.Second)
	a.Close()
	if graph.Run(time.Minute); !unwound || len(*got) != 2 {
		t.Errorf("unwound %v, %d messages", unwound, len(*got))
	}
}

func TestGoAndPostReachTheNode(t *testing.T) {
	graph, a, _ := pair(t)
	var got string
	a.Go(func() {}, func() { got += "done" })
	posted := make(chan struct{})
	go func() {
		a.Post(func() { got += "posted " })
		close(posted)
	}()
	<-posted
	if graph.Run(0); got != "posted " {
		t.Errorf("before the virtual delay: %q", got)
	}
	if graph.Run(time.Second); got != "posted done" {
		t.Errorf("after it: %q", got)
	}
}
