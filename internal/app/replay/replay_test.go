package replay_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/recording"
	"github.com/wend-robotics/wend/internal/app/replay"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/testkit/bags"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// The floor of the room, without its box, in m².
const room, roomArea = "version: 1\nsize: [4, 3]\ndock: [0.35, 1.5, 3.14]\nfurniture: [{at: [2.5, 1.5], size: [0.6, 0.6]}]\n", 10.3

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record explores the room, and returns the bag.
func record(t testing.TB, sensors string) string {
	dir := t.TempDir()
	world, bag := filepath.Join(dir, "room.yaml"), filepath.Join(dir, "run.mcap")
	must(t, os.WriteFile(world, []byte(room), 0o600))
	c := stack.Config{World: world, Options: ros.NodeOptions{Parameters: &ros.Overrides{}}}
	c.Options.Parameters.Set("/**", "sensors", sensors)
	r, err := run.New(c, 3)
	must(t, err)
	recorded, err := recording.Start(r.Graph, r.Config.Options, bag, recording.NotesOn(r.Stack, 3))
	must(t, err)
	if result := r.Execute(t.Context(), "explore", nil); !result.Done() {
		t.Fatal(result.Summary())
	}
	must(t, recorded.Err())
	return bag
}

func rerun(t testing.TB, player *replay.Player, nodes ...string) (*replay.Rerun, *replay.Result) {
	t.Helper()
	r, err := player.Start(stack.Config{Nodes: nodes, Options: ros.NodeOptions{Parameters: &ros.Overrides{}}})
	must(t, err)
	result, err := r.Run(t.Context(), func(int) {})
	must(t, err)
	return r, result
}

func TestARecordedMissionGivesTheSameMap(t *testing.T) {
	for _, sensors := range []string{"ideal", "realistic", "harsh"} {
		player, err := replay.Open(t.Context(), record(t, sensors), nil, false)
		must(t, err)
		r, _ := rerun(t, player, stack.Mapper)
		if got := r.MapDifference(); got != "the same as the recorded one" {
			t.Errorf("%s: %s", sensors, got)
		}
		player.Notes.Parameters[stack.Mapper]["hit_depth"] = 0
		r, _ = rerun(t, player, stack.Mapper)
		if got := r.MapDifference(); !strings.Contains(got, "differ") {
			t.Errorf("%s, with another parameter: %s", sensors, got)
		}
	}
}

// foreign says how another robot's bag differs from ours. It has no notes, and none of Wend's own topics.
type foreign struct {
	stamps, recorded time.Duration // added to the times
	slowness         time.Duration // of the wall clock on which a simulation was recorded
	topics           map[string]string
	framePrefix      string
}

func (f foreign) shift(h *std_msgs.Header, children ...*string) {
	h.Stamp = ros.Stamp(ros.StampTime(h.Stamp) + f.stamps)
	for _, frame := range append(children, &h.FrameID) {
		if *frame != "map" {
			*frame = f.framePrefix + *frame
		}
	}
}

func (f foreign) write(t *testing.T, ours []mcap.Message, name string) string {
	var theirs []mcap.Message
	channels := map[string]*mcap.Channel{}
	for _, m := range ours {
		topic := f.topics[m.Channel.Topic]
		if topic == "" {
			continue
		}
		kind, _ := recording.TypeNamed(m.Channel.Type)
		message := kind.New()
		must(t, cdr.Unmarshal(m.Data, message, cdr.Jazzy))
		f.change(message)
		data, err := cdr.Marshal(message, cdr.Jazzy)
		must(t, err)
		if channels[topic] == nil {
			channels[topic] = &mcap.Channel{Topic: topic, Type: m.Channel.Type}
		}
		theirs = append(theirs, mcap.Message{Channel: channels[topic], Time: m.Time*max(f.slowness, 1) + f.recorded, Data: data})
	}
	path := filepath.Join(t.TempDir(), name)
	bags.Write(t, path, slices.Values(theirs))
	return path
}

func (f foreign) change(message msgs.Message) {
	switch m := message.(type) {
	case *sensor_msgs.LaserScan:
		f.shift(&m.Header)
	case *nav_msgs.Odometry:
		f.shift(&m.Header, &m.ChildFrameID)
	case *tf2_msgs.TFMessage:
		for i := range m.Transforms {
			f.shift(&m.Transforms[i].Header, &m.Transforms[i].ChildFrameID)
		}
	}
}

func expectTheRoom(t *testing.T, what string, r *replay.Result) {
	t.Helper()
	area := r.Floor.Area(r.Floor.Count(grid.Free))
	home := len(r.Poses) > 100 && r.Poses[0].Dist(r.Poses[len(r.Poses)-1].Point) < 0.05
	if math.Abs(area-roomArea) > 0.6 || !home {
		t.Errorf("%s: %.1f m² from %d poses; back at the start: %v", what, area, len(r.Poses), home)
	}
}

func TestOtherRobotsBags(t *testing.T) {
	const today = 1_790_000_000 * time.Second
	ours := bags.Read(t, record(t, "realistic"))
	usual := map[string]string{"/scan": "/scan", "/tf": "/tf", "/tf_static": "/tf_static"}
	for name, f := range map[string]foreign{
		"on the wall clock.db3":         {stamps: today, recorded: today + 3*time.Millisecond, topics: usual},
		"a slow simulation.mcap":        {recorded: today, slowness: 3, topics: usual},
		"on another computer.mcap":      {stamps: today, recorded: today + 40*time.Second, topics: usual},
		"converted from ROS 1.mcap":     {topics: usual, framePrefix: "/"},
		"with odometry but not tf.mcap": {topics: map[string]string{"/scan": "/scan", "/odom": "/wheels/odom", "/tf_static": "/tf_static"}},
		"with a namespace.mcap": {
			framePrefix: "r1/", topics: map[string]string{"/scan": "/r1/front/scan", "/tf": "/r1/tf", "/tf_static": "/r1/tf_static"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			player, err := replay.Open(t.Context(), f.write(t, ours, "bag"+filepath.Ext(name)), nil, false)
			must(t, err)
			mapped, err := replay.SLAM(t.Context(), replay.BagScans(player), func(string, float64, int) {})
			must(t, err)
			expectTheRoom(t, "offline SLAM", mapped)
			_, replayed := rerun(t, player, "calibrator", stack.Mapper)
			expectTheRoom(t, "the mapper", replayed)
		})
	}

	scansAlone := foreign{stamps: today, topics: map[string]string{"/scan": "/base_scan"}}.write(t, ours, "bag.mcap")
	for remap, want := range map[string]string{"/base_scan": "--scans-only", "scan": "its topics are /base_scan (LaserScan)"} {
		_, err := replay.Open(t.Context(), scansAlone, map[string]string{"scan": remap}, false)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	player, err := replay.Open(t.Context(), scansAlone, nil, true)
	must(t, err)
	mapped, err := replay.SLAM(t.Context(), replay.BagScans(player), func(string, float64, int) {})
	must(t, err)
	expectTheRoom(t, "scans alone", mapped)
}

// FuzzMessages changes one of the first messages of a recording.
func FuzzMessages(f *testing.F) {
	all := slices.DeleteFunc(bags.Read(f, record(f, "realistic")), func(m mcap.Message) bool {
		return m.Time > time.Second || !slices.Contains([]string{"/scan", "/tf", "/tf_static", "/odom", "/imu", "/calibration"}, m.Channel.Topic)
	})
	for i := 0; i < len(all); i += 9 {
		f.Add(uint(i), int64(all[i].Time), all[i].Data)
	}
	f.Fuzz(func(t *testing.T, index uint, recorded int64, data []byte) {
		messages, path := slices.Clone(all), filepath.Join(t.TempDir(), "bag.mcap")
		changed := &messages[index%uint(len(all))]
		changed.Time, changed.Data = time.Duration(recorded), data
		bags.Write(t, path, slices.Values(messages))
		player, err := replay.Open(t.Context(), path, nil, false)
		if err == nil {
			_, _ = replay.SLAM(t.Context(), replay.BagScans(player), func(string, float64, int) {})
		} else if !strings.Contains(err.Error(), path) {
			t.Error(err)
		}
	})
}
