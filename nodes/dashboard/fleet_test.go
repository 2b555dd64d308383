package dashboard

import (
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

// fakeFleet is the dashboard of the robot /anna, beside robots that only report and obey a stop.
type fakeFleet struct {
	*Dashboard
	t     *testing.T
	graph *ros.Lockstep
}

func newFakeFleet(t *testing.T) *fakeFleet {
	t.Helper()
	f := &fakeFleet{t: t, graph: ros.NewLockstep(1)}
	t.Cleanup(f.graph.Close)
	f.start("/anna", "dashboard", func(n *ros.Node) (err error) {
		f.Dashboard, err = Start(n)
		ros.Advertise[*wend_msgs.Building](n, "building", ros.LatchedQoS()).Publish(&wend_msgs.Building{})
		n.Every(time.Second, f.refreshFleet)
		return err
	})
	return f
}

func (f *fakeFleet) start(namespace, name string, start func(*ros.Node) error) *ros.Node {
	f.t.Helper()
	n, err := f.graph.Start(name, ros.NodeOptions{Namespace: namespace}, start)
	if err != nil {
		f.t.Fatal(err)
	}
	f.graph.Run(3 * time.Second)
	return n
}

// add starts a robot. Its control is paused once a stop has reached it.
func (f *fakeFleet) add(name string) (node *ros.Node, control *job.Control) {
	f.t.Helper()
	node = f.start(name, "delivery", func(n *ros.Node) (err error) {
		reports := ros.Advertise[*wend_msgs.Courier](n, courier.ReportTopic, courier.QoS())
		n.Every(time.Second, func() { reports.Publish(&wend_msgs.Courier{Name: name}) })
		control, err = job.NewControl(n, job.ControlParams{}, "")
		return err
	})
	return node, control
}

func (f *fakeFleet) setStop(on bool) error {
	var err error = errNoAnswer
	f.node.Spawn(func(t *ros.Task) { err = f.setEmergencyStop(t, nil, emergencyStopRequest{&on}) })
	f.graph.Run(time.Second)
	return err
}

func TestAFleetsStopNamesTheRobotThatItMissedAndReachesItLater(t *testing.T) {
	f := newFakeFleet(t)
	_, anna := f.add("/anna")
	away, _ := f.add("/ben")
	_, cleo := f.add("/cleo")
	away.Close()
	f.graph.Run(courier.Silence + time.Second)

	err := f.setStop(true)
	if err == nil || !strings.HasPrefix(err.Error(), "ben did not confirm") || !anna.Paused() || !cleo.Paused() {
		t.Fatalf("got %v; anna is held: %v, and cleo: %v", err, anna.Paused(), cleo.Paused())
	}
	for _, name := range []string{"/ben", "/newcomer"} {
		if _, control := f.add(name); !control.Paused() {
			t.Errorf("%s was not stopped", name)
		}
	}

	if err := f.setStop(false); err != nil || cleo.Resume() != nil {
		t.Fatalf("the release gave %v", err)
	}
	if _, control := f.add("/latecomer"); control.Paused() || cleo.Paused() {
		t.Error("the stop outlasted its release")
	}
}

func TestARobotThatWorksAloneLeavesAFleetNearItAlone(t *testing.T) {
	f := newFakeFleet(t)
	_, ben := f.add("/ben")
	if err := f.setStop(true); err != nil || ben.Paused() || f.fleet != nil {
		t.Errorf("got %v; the fleet's robot is held: %v", err, ben.Paused())
	}
}
