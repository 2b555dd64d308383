//go:build gazebo && (dds || rclgo)

package live

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/ros"
)

// fencedYard writes a world with a fence of 80 cylinders across it, whose near side is at x = 10.925.
func fencedYard(t *testing.T) string {
	t.Helper()
	text := "version: 1\nsize: [13, 13]\nresolution: 0.025\ndock: [2, 6.5, 0]\nfurniture:\n"
	for i := range 80 {
		text += fmt.Sprintf("  - {at: [11, %.3f], radius: 0.075}\n", 0.5+0.15*float64(i))
	}
	path := filepath.Join(t.TempDir(), "yard.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestGazeboDrivesAJackal(t *testing.T) {
	client := joinGazebo(t)
	v := newOperator(t).view("")
	scan := watch[sensor_msgs.LaserScan](v.operator, "scan", ros.SensorQoS())
	bumper := watch[wend_msgs.Bumper](v.operator, "bumper", ros.SensorQoS())
	spawn(t, wend, "node", "gazebo_bridge", "--world", fencedYard(t), "--body", "jackal", "--ros-args", "-p", "fitted.bumper:=true")
	v.within(3*timeout, "a scan", func() bool { return scan().Ranges != nil })
	const toFence = 10.925 - 2 - 0.055
	s := scan()
	if len(s.Ranges) != 720 || math.Abs(float64(s.AngleMax)-2.356) > 0.01 || math.Abs(float64(s.Ranges[360])-toFence) > 0.06 {
		t.Errorf("%d rays up to %g rad, with %g m ahead", len(s.Ranges), s.AngleMax, s.Ranges[len(s.Ranges)/2])
	}

	// The wheels turn as they are told whatever the body does, so only the true motion shows anything.
	var truth atomic.Pointer[gz.Message]
	truth.Store(new(gz.Message))
	client.Subscribe("/wend/truth", func(m gz.Message) { truth.Store(&m) })
	var command drive.Twist
	v.do(func(*ros.Task) {
		wheels := ros.Advertise[*geometry_msgs.Twist](v.node, "cmd_vel", ros.DefaultQoS())
		v.node.Every(50*time.Millisecond, func() { wheels.Publish(convert.TwistMsg(command)) })
	})
	for _, want := range []drive.Twist{{Linear: 2}, {Linear: 1.5, Angular: 2}, {Angular: -4}, {Angular: 0.5}} {
		v.do(func(*ros.Task) { command = want })
		began := v.now()
		v.await("a steady speed", func() bool { return v.now() > began+1200*time.Millisecond })
		twist := truth.Load().Get(3)
		got := drive.Twist{Linear: twist.Float(2, 2), Angular: twist.Float(3, 4)}
		t.Logf("commanded %+v, got %+.3v", want, got)
		if math.Abs(got.Linear-want.Linear) > 0.1 || math.Abs(got.Angular-want.Angular) > 0.02+0.1*math.Abs(want.Angular) {
			t.Errorf("commanded %+v, got %+v", want, got)
		}
	}
	if bumper().Left || bumper().Right {
		t.Error("a contact on open floor")
	}
	v.do(func(*ros.Task) { command = drive.Twist{Linear: 2} })
	v.within(3*timeout, "the contact", func() bool { return bumper().Left || bumper().Right })
}
