//go:build dds || rclgo

package live

import (
	"path/filepath"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/bags"
)

// expectTheRoom wants both offline SLAM and the mapper to make the room's map from a bag.
func expectTheRoom(t *testing.T, bag string) {
	t.Helper()
	for _, command := range []string{"slam", "replay"} {
		spawn(t, wend, command, bag, "--out", t.TempDir()).succeeds(`^\d+ scans over \d+ s, [56] m² mapped`)
	}
}

func TestRecordingALiveRobot(t *testing.T) {
	v := newOperator(t).view("one")
	inside, outside := filepath.Join(t.TempDir(), "inside.mcap"), filepath.Join(t.TempDir(), "outside.mcap")
	recorder := spawn(t, wend, "record", outside, "--namespace", "one").expect("recording to")
	up := spawn(t, wend, "up", "--world", room, "--sensors", "realistic", "--speed", "4", "--mission", "explore",
		"--namespace", "one", "--listen", "127.0.0.1:0", "--record", inside)
	v.awaitEnd()
	up.interrupt()
	recorder.interrupt()
	for _, bag := range []string{inside, outside} {
		counts := map[string]int{}
		for _, m := range bags.Read(t, bag) {
			counts[m.Channel.Topic]++
		}
		if counts["/one/amcl_pose"] < 10 || counts["/one/cmd_vel"] < 10 {
			t.Errorf("%s has %v", bag, counts)
		}
		expectTheRoom(t, bag)
	}
}
