//go:build accept

package accept_test

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/format/carmen"
	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/testkit/bags"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// asBag returns the messages that a driver and its tf would have made of a CARMEN log.
func asBag(t *testing.T, log *carmen.Log) (messages []mcap.Message) {
	channels := map[string]*mcap.Channel{}
	add := func(topic string, at time.Duration, m msgs.Message) {
		data, err := cdr.Marshal(m, cdr.Jazzy)
		if err != nil {
			t.Fatal(err)
		}
		channels[topic] = cmp.Or(channels[topic], &mcap.Channel{Topic: topic, Type: m.ROSType()})
		messages = append(messages, mcap.Message{Channel: channels[topic], Time: at, Data: data})
	}
	transform := func(topic string, at time.Duration, parent, child string, pose geom.Pose) {
		link := convert.TransformMsg(std_msgs.Header{Stamp: ros.Stamp(at), FrameID: parent}, child, pose)
		add(topic, at, &tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{link}})
	}
	for i, sweep := range log.Sweeps {
		const bins, step = 361, math.Pi / 360
		scan, at := log.Scan(i), ros.Seconds(sweep.Time).Round(time.Microsecond)
		m := &sensor_msgs.LaserScan{
			Header:   std_msgs.Header{Stamp: ros.Stamp(at), FrameID: "laser"},
			AngleMin: -math.Pi / 2, AngleMax: math.Pi / 2, AngleIncrement: step, RangeMax: 30, Ranges: make([]float32, bins),
		}
		for _, b := range scan.Beams {
			m.Ranges[int(math.Round((b.Direction.Angle()+math.Pi/2)/step))] = float32(b.Range)
		}
		if i == 0 {
			transform("/tf_static", at, "base_link", "laser", geom.Pose{Point: scan.Origin})
		}
		add("/scan", at, m)
		transform("/tf", at, "odom", "base_link", scan.Odometry)
	}
	return messages
}

// TestBags holds a real robot's data to the same marks, whether it comes as a log or as a bag.
func TestBags(t *testing.T) {
	for _, path := range find(t, "carmen/*.clf.gz") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			log, err := carmen.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			bag := filepath.Join(t.TempDir(), "log.db3")
			bags.Write(t, bag, slices.Values(asBag(t, log)))
			poses, scans, _ := trajectoryOf(t, bag)
			t.Logf("%d of %d scans are matched", scans, len(log.Sweeps))
			if 100*scans < 95*len(log.Sweeps) {
				t.Error("want 95 %")
			}
			checkRelations(t, path, poses)
		})
	}
}

// BenchmarkLargeBag maps a mission in the flat, from a bag that a camera's pictures swell to 2 GB.
func BenchmarkLargeBag(b *testing.B) {
	const size, limitMB = 2 << 30, 300
	mission := filepath.Join(b.TempDir(), "mission.mcap")
	execute(b, *wend, "explore", "--sensors", "realistic", "--record", mission, "--out", b.TempDir())
	camera := &mcap.Channel{Topic: "/camera/image_raw", Type: "sensor_msgs/msg/Image"}
	withPictures := func(yield func(mcap.Message) bool) {
		picture, noise := make([]byte, 640*480*3), rand.NewChaCha8([32]byte{})
		for _, m := range bags.Read(b, mission) {
			yield(m)
			if m.Channel.Topic == "/scan" {
				_, _ = noise.Read(picture[1:])
				yield(mcap.Message{Channel: camera, Time: m.Time, Data: picture})
			}
		}
	}
	for _, name := range []string{"large.mcap", "large.db3"} {
		b.Run(name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), name)
			bags.Write(b, path, withPictures)
			info, err := os.Stat(path)
			if err != nil || info.Size() < size {
				b.Fatal("the bag is too small", err)
			}
			printed, used := execute(b, *wend, "slam", path, "--out", b.TempDir())
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(info.Size())/(1<<30), "GB")
			b.ReportMetric(used.seconds, "s")
			b.ReportMetric(used.megabytes, "MB")
			if used.megabytes > limitMB || !bytes.Contains(printed, []byte("m² mapped")) {
				b.Errorf("%.0f MB; want a map in %d at most: %s", used.megabytes, limitMB, printed)
			}
		})
	}
}
