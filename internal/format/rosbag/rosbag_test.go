package rosbag_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/testkit/bags"
)

var channel = &mcap.Channel{Topic: "/scan", Type: "sensor_msgs/msg/LaserScan"}

func series(count int) (messages []mcap.Message) {
	for i := range count {
		messages = append(messages, mcap.Message{Channel: channel, Time: time.Duration(i) * time.Second, Data: fmt.Appendf(nil, "\x00%500d", i)})
	}
	return messages
}

func same(a, b []mcap.Message) bool {
	return slices.EqualFunc(a, b, func(a, b mcap.Message) bool { return a.Time == b.Time && bytes.Equal(a.Data, b.Data) })
}

func pack(data []byte) []byte {
	encoder, _ := zstd.NewWriter(nil)
	return encoder.EncodeAll(data, nil)
}

// rewrite replaces a file by another that is made of its bytes.
func rewrite(t *testing.T, from, to string, change func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(from)
	if err != nil || os.Remove(from) != nil || os.WriteFile(to, change(data), 0o600) != nil {
		t.Fatal("cannot rewrite", from)
	}
}

func TestSplitAndCompressed(t *testing.T) {
	want := series(24)
	for _, storage := range []string{".mcap", ".db3"} {
		dir := filepath.Join(t.TempDir(), "a bag?#")
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		for i := range 12 {
			part := slices.Clone(want[2*i : 2*i+2])
			if storage == ".db3" { // rosbag2 compresses messages on several threads.
				part[0].Data = pack(part[0].Data)
				slices.Reverse(part)
			}
			scratch, path := filepath.Join(t.TempDir(), "part"+storage), filepath.Join(dir, fmt.Sprint("run_", i, storage))
			bags.Write(t, scratch, slices.Values(part))
			if i%2 == 0 {
				rewrite(t, scratch, path+".zstd", pack)
			} else {
				rewrite(t, scratch, path, slices.Clone)
			}
		}
		if got := bags.Read(t, dir); !same(got, want) {
			t.Errorf("%s: got %d messages, or not in order", storage, len(got))
		}

		metadata := filepath.Join(dir, "metadata.yaml")
		text := "rosbag2_bagfile_information:\r\n  relative_file_paths: [" + strings.Repeat("x, ", 12) + "x]\r\n"
		if err := os.WriteFile(metadata, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, warnings := bags.Salvage(t, metadata)
		if !same(got, want) || !strings.Contains(fmt.Sprint(warnings), "lists 13 files, and only 12") {
			t.Errorf("%s: %d messages, and the warnings %q", storage, len(got), warnings)
		}
	}
}

func TestABagThatIsCutShortGivesWhatItHas(t *testing.T) {
	want := series(2000)
	for _, name := range []string{"run.mcap", "run.db3"} {
		path := filepath.Join(t.TempDir(), name)
		bags.Write(t, path, slices.Values(want))
		rewrite(t, path, path, func(data []byte) []byte { return data[:len(data)/2&^4095] })
		got, warnings := bags.Salvage(t, path)
		if len(got) < 800 || !same(got, want[:len(got)]) || len(warnings) != 1 || !strings.Contains(warnings[0], name+": it is cut short") {
			t.Errorf("%s: %d messages, and the warnings %q", name, len(got), warnings)
		}
	}
}
