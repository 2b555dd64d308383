//go:build dds || rclgo

package live

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

func expectDelivered(t testing.TB, out string, rooms ...string) {
	t.Helper()
	var report run.Report
	text, err := os.ReadFile(filepath.Join(out, "report.json"))
	must(t, err)
	must(t, json.Unmarshal(text, &report))
	t.Log(report.Summary())
	if !report.Done() || !report.Docked || !slices.Equal(slices.Sorted(slices.Values(report.Delivered)), rooms) ||
		report.LiftRides < 2 || report.PeopleHit+report.BoardedUnasked+report.SessionsHeld+report.DeliveredTwice+report.RobotContacts > 0 {
		t.Errorf("%s", text)
	}
}

func TestKillingTheDeliveryNode(t *testing.T) {
	o := newOperator(t)
	out := t.TempDir()
	state := t.TempDir()
	status := watch[wend_msgs.DeliveryStatus](o, "delivery_status", ros.LatchedQoS())
	up := spawn(t, wend, "up", "--world", "hotel", "--sensors", "realistic", "--speed", "8", "--without", "delivery", "--out", out)
	start := func() *process {
		return spawn(t, wend, "node", "delivery", "--world", "hotel", "--ros-args", "-p", "use_sim_time:=true", "-p", "state_folder:="+state)
	}
	node := start()
	for _, room := range []string{"205", "105", "205"} { // The third order has the id of the first, so it is a duplicate.
		o.do(func(task *ros.Task) {
			add := ros.NewClient(o.node, "delivery/add", wend_msgs.AddOrder)
			answer, err := ros.Await(task, add.Call(&wend_msgs.AddOrderRequest{Room: room, ID: "to " + room}))
			if err != nil || !answer.Success {
				t.Errorf("got %+v, %v", answer, err)
			}
		})
	}
	for _, state := range []string{"driving", "boarding", "riding", "leaving_lift", "at_door", "docking"} {
		o.within(missionTimeout, state, func() bool { return status().State == state })
		node.kill()
		node = start()
	}
	o.within(missionTimeout, "the round's end", func() bool { return status().Outcome != "" })
	last := status()
	o.await("another status", func() bool { return status() != last })
	up.interrupt()
	expectDelivered(t, out, "105", "205")
}
