//go:build dds || rclgo

package live

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/testkit/loopback"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	// timeout is long enough for anything short of a mission.
	timeout        = 45 * time.Second
	missionTimeout = 10 * time.Minute
)

// operator is the test's own node.
type operator struct {
	testing.TB
	node *ros.Node
}

// newOperator must come first in a test, because it chooses the DDS domain.
func newOperator(t testing.TB) operator {
	t.Helper()
	loopback.Isolate(t)
	return joinGraph(t)
}

func joinGraph(t testing.TB) operator {
	t.Helper()
	live, err := ros.Open()
	must(t, err)
	t.Cleanup(func() { must(t, live.Close()) })
	n, err := live.Start("operator", ros.NodeOptions{}, func(*ros.Node) error { return nil })
	must(t, err)
	return operator{t, n}
}

// do runs f as a task of the node, and waits for it.
func (o operator) do(f func(*ros.Task)) {
	done := make(chan struct{})
	o.node.Post(func() {
		o.node.Spawn(func(t *ros.Task) {
			defer close(done)
			f(t)
		})
	})
	<-done
}

func (o operator) within(limit time.Duration, what string, condition func() bool) {
	o.Helper()
	for deadline := time.Now().Add(limit); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			o.Fatalf("never happened: %s", what)
		}
	}
}

func (o operator) await(what string, condition func() bool) {
	o.Helper()
	o.within(timeout, what, condition)
}

// watch returns a function that gives a topic's latest message, or a blank one.
func watch[T any, M interface {
	*T
	msgs.Message
}](o operator, topic string, qos ros.QoS) func() *T {
	var latest atomic.Pointer[T]
	latest.Store(new(T))
	o.do(func(*ros.Task) { ros.Subscribe(o.node, topic, qos, func(m M) { latest.Store(m) }) })
	return latest.Load
}

func (o operator) trigger(service string) {
	o.Helper()
	var answer *std_srvs.TriggerResponse
	var err error
	o.do(func(t *ros.Task) {
		answer, err = ros.Await(t, ros.NewClient(o.node, service, std_srvs.Trigger).Call(&std_srvs.TriggerRequest{}))
	})
	if err != nil || !answer.Success {
		o.Fatalf("%s: %+v, %v", service, answer, err)
	}
}

// view is what an operator sees of one robot.
type view struct {
	operator
	status func() *wend_msgs.MissionStatus
	odom   func() *nav_msgs.Odometry
}

func (o operator) view(namespace string) view {
	return view{
		operator: o,
		status:   watch[wend_msgs.MissionStatus](o, namespace+"/mission_status", ros.LatchedQoS()),
		odom:     watch[nav_msgs.Odometry](o, namespace+"/odom", ros.SensorQoS()),
	}
}

func (v view) speed() float64     { return v.odom().Twist.Twist.Linear.X }
func (v view) now() time.Duration { return ros.StampTime(v.odom().Header.Stamp) }

func (v view) awaitCleaning() {
	v.Helper()
	v.within(missionTimeout, "cleaning at speed", func() bool {
		return v.status().Outcome != "" || v.status().CleanedM2 > 0.3 && v.speed() > 0.29
	})
}

func (v view) awaitEnd() {
	v.Helper()
	v.within(missionTimeout, "the mission's end", func() bool { return v.status().Outcome != "" })
	// By the status after that, the simulator has heard of the end too.
	first := v.status()
	v.await("another status", func() bool { return v.status() != first })
}
