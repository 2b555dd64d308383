package sense_test

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

func TestScansAreThinnedOnlyWhileTheRobotRestsOnItsDock(t *testing.T) {
	graph := ros.NewLockstep(1)
	n, _ := graph.NewNode("n", ros.NodeOptions{})
	frames := convert.DefaultFrames()
	var pose geom.Pose
	scans, broadcaster := ros.Advertise[*sensor_msgs.LaserScan](n, "scan", ros.DefaultQoS()), tf.NewBroadcaster(n)
	docked := ros.Advertise[*std_msgs.Bool](n, "docked", ros.LatchedQoS())
	n.Every(100*time.Millisecond, func() {
		broadcaster.Send(convert.TransformMsg(convert.Header(n, frames.Odom), frames.Base, pose))
		scans.Publish(&sensor_msgs.LaserScan{Header: convert.Header(n, frames.Base), RangeMax: 5, Ranges: []float32{1}})
	})
	used, mayDoze := 0, true
	locator := sense.NewLocator(n, frames)
	locator.OnScan(func(sense.Scan) { used++ })
	locator.DozeOnDock(func() bool { return mayDoze })
	docked.Publish(&std_msgs.Bool{Data: true})

	for _, c := range []struct {
		when   string
		change func()
		want   int
	}{
		{"at rest", func() {}, 1},
		{"once the wheels turn", func() { pose.X += 0.001 }, 10},
		{"while the node is busy", func() { mayDoze = false }, 10},
		{"just after that", func() { mayDoze = true }, 10},
		{"once it is lifted off", func() { docked.Publish(&std_msgs.Bool{}) }, 10},
		{"off the dock", func() {}, 10},
	} {
		graph.Run(time.Minute)
		c.change()
		used = 0
		graph.Run(time.Second)
		if used != c.want {
			t.Errorf("%s: %d scans in a second, want %d", c.when, used, c.want)
		}
	}
}
