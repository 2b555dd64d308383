package msgs_test

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/builtin_interfaces"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/rmw_dds_common"
	"github.com/wend-robotics/wend/msgs/std_msgs"
)

// forOtherDistros runs a test on what Jazzy's rosidl and rclpy made of each other distribution's interface files.
func forOtherDistros(t *testing.T, test func(t *testing.T, layout cdr.Layout, all map[string]capture)) {
	for _, layout := range cdr.Layouts() {
		if layout != cdr.Jazzy {
			t.Run(layout.String(), func(t *testing.T) { test(t, layout, capturesOf(t, layout)) })
		}
	}
}

// Humble has no hashes, so its captures have none.
func TestHashesMatchOtherDistros(t *testing.T) {
	forOtherDistros(t, func(t *testing.T, layout cdr.Layout, all map[string]capture) {
		for name, c := range all {
			if got := msgs.TypeHashIn(layout, name); got != c.Hash {
				t.Errorf("%s: got %s, want %s", name, got, c.Hash)
			}
		}
	})
}

func TestBytesMatchOtherDistros(t *testing.T) {
	forOtherDistros(t, func(t *testing.T, layout cdr.Layout, all map[string]capture) {
		for _, m := range defaults {
			c, captured := all[m.ROSType()]
			if !captured {
				kind, name := filepath.Split(msgs.TypeNameIn(layout, m.ROSType()))
				name, _, _ = strings.Cut(name, "_")
				files, _ := filepath.Glob(filepath.Join("distros", layout.String(), kind, name+".*"))
				if len(files) > 0 && name != "Gid" {
					t.Errorf("%s has no capture", m.ROSType())
				}
				continue
			}
			sample := c.sampleOf(t, m)
			if got := encode(t, sample, layout); got != c.CDR {
				t.Errorf("%s:\n got %s\nwant %s", m.ROSType(), got, c.CDR)
			}
			for _, data := range slices.DeleteFunc([]string{c.CDR, c.FullCDR}, func(data string) bool { return data == "" }) {
				decoded := blank(m)
				if err := cdr.Unmarshal(unhex(data), decoded, layout); err != nil || !reflect.DeepEqual(decoded, sample) {
					t.Errorf("%s: %v\n got %+v\nwant %+v", m.ROSType(), err, decoded, sample)
				}
				if err := cdr.Unmarshal(unhex(data[:len(data)-2]), blank(m), layout); !errors.Is(err, cdr.ErrMalformed) {
					t.Errorf("%s without its last byte: %v", m.ROSType(), err)
				}
			}
		}
	})
}

func TestHumblesGidHas24Bytes(t *testing.T) {
	want := "0001000009" + strings.Repeat("00", 23)
	if got := encode(t, &rmw_dds_common.Gid{Data: [16]uint8{9}}, cdr.Humble); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// kiltedThroughPoses is the goal of navigate_through_poses as Kilted has it.
type kiltedThroughPoses struct{ nav_msgs.Goals }

func (m *kiltedThroughPoses) CDR(s *cdr.Stream) {
	m.Goals.CDR(s)
	cdr.String(s, new(""), 0)
}

func TestTheHeaderOfGoalsFillsInThoseOfItsPoses(t *testing.T) {
	common := std_msgs.Header{FrameID: "map", Stamp: builtin_interfaces.Time{Sec: 5}}
	own := std_msgs.Header{FrameID: "odom", Stamp: builtin_interfaces.Time{Sec: 7}}
	sent := &kiltedThroughPoses{nav_msgs.Goals{Header: common, Goals: []geometry_msgs.PoseStamped{{}, {Header: own}}}}
	var got nav2_msgs.NavigateThroughPosesGoal
	err := cdr.Unmarshal(unhex(encode(t, sent, cdr.Kilted)), &got, cdr.Kilted)
	if err != nil || !slices.Equal(got.Poses, []geometry_msgs.PoseStamped{{Header: common}, {Header: own}}) {
		t.Errorf("got %+v, %v", got.Poses, err)
	}
}
