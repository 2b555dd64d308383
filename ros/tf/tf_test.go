package tf_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

func link(parent, child string, seconds, x, y, yaw float64) geometry_msgs.TransformStamped {
	header := std_msgs.Header{FrameID: parent, Stamp: ros.Stamp(ros.Seconds(seconds))}
	return convert.TransformMsg(header, child, geom.NewPose(x, y, yaw))
}

func TestLookup(t *testing.T) {
	var b tf.Buffer
	b.Add(link("odom", "base", 2, 2, 0, -3), false)
	b.Add(link("odom", "base", 1, 0, 0, 3), false) // out of order
	b.Add(link("odom", "base", 3, math.NaN(), 0, 0), false)
	b.Add(link("base", "laser", 0, 0.5, 0, 0), true)
	b.Add(link("base", "camera", 0, 0, 1, math.Pi/2), true)
	b.Add(link("cycle_a", "cycle_b", 0, 0, 0, 0), true)
	b.Add(link("cycle_b", "cycle_a", 0, 0, 0, 0), true)
	for _, c := range []struct {
		target, source string
		seconds        float64
		want           geom.Pose
		err            error
	}{
		{"odom", "laser", 1.5, geom.NewPose(0.5, 0, math.Pi), nil}, // turns the short way
		{"laser", "odom", 1.5, geom.NewPose(0.5, 0, math.Pi), nil},
		{"camera", "laser", 99, geom.NewPose(-1, -0.5, -math.Pi/2), nil},
		{"odom", "laser", 0.5, geom.Pose{}, tf.ErrTooEarly},
		{"odom", "laser", 2.5, geom.Pose{}, tf.ErrTooLate},
		{"odom", "cycle_b", 1.5, geom.Pose{}, tf.ErrNotConnected},
	} {
		got, err := b.Lookup(c.target, c.source, ros.Seconds(c.seconds))
		positionError := math.Hypot(got.Translation.X-c.want.X, got.Translation.Y-c.want.Y)
		yawError := math.Abs(geom.Wrap(convert.Yaw(got.Rotation) - c.want.Yaw))
		if !errors.Is(err, c.err) || !(positionError+yawError < 1e-9) {
			t.Errorf("%s in %s at %g s: got %+v, %v", c.source, c.target, c.seconds, got, err)
		}
	}
	if got, stamp, err := b.Latest("odom", "base"); err != nil || stamp != 2*time.Second || got.Translation.X != 2 {
		t.Errorf("latest: %+v at %v, %v", got, stamp, err)
	}
}

func TestALateListenerGetsEveryStaticTransform(t *testing.T) {
	graph := ros.NewLockstep(1)
	n, _ := graph.NewNode("n", ros.NodeOptions{})
	static := tf.NewStaticBroadcaster(n)
	static.Send(link("a", "b", 0, 1, 0, 0))
	static.Send(link("b", "c", 0, 2, 0, 0))
	b := tf.Listen(n, nil)
	graph.Run(0)
	if got, err := b.Lookup("a", "c", time.Hour); err != nil || got.Translation.X != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAListenerThatSleepsMissesNothing(t *testing.T) {
	graph := ros.NewLockstep(1)
	n, _ := graph.NewNode("n", ros.NodeOptions{})
	b, broadcaster := tf.Listen(n, nil), tf.NewBroadcaster(n)
	broadcaster.Send(link("map", "odom", 0, 1, 0, 0))
	n.Every(10*time.Millisecond, func() { broadcaster.Send(link("odom", "base", n.Now().Seconds(), n.Now().Seconds(), 0, 0)) })
	graph.Run(5 * time.Second)
	if got, _, err := b.Latest("map", "base"); err != nil || got.Translation.X != 6 {
		t.Errorf("the latest is %+v, %v", got, err)
	}
	if got, err := b.Lookup("odom", "base", time.Second); err != nil || got.Translation.X != 1 {
		t.Errorf("an early one is %+v, %v", got, err)
	}

	calls := 0
	b.Notify(func() { calls++ })
	graph.Run(100 * time.Millisecond)
	b.Notify(nil)
	graph.Run(time.Second)
	if calls != 10 {
		t.Errorf("notified %d times, want 10", calls)
	}
}
