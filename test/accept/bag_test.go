//go:build accept

package accept_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/testkit/bags"
)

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
