package calibrator

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

func TestABumperThatBouncesCountsOnce(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, err := graph.NewNode("calibrator", ros.NodeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	c := &calibrator{node: n}
	c.locator = sense.NewLocator(n, c.Frames)
	c.lidar.latest = &sensor_msgs.LaserScan{}
	c.bumps.navigatingUntil = time.Hour
	for _, pause := range []time.Duration{100 * time.Millisecond, 100 * time.Millisecond, 3 * time.Second, time.Second} {
		c.onBumper(&wend_msgs.Bumper{Left: true})
		c.onBumper(&wend_msgs.Bumper{})
		graph.Run(pause)
	}
	if bumps := c.bumps.seen + c.bumps.unseen; bumps != 2 {
		t.Errorf("counted %d bumps in two contacts", bumps)
	}
}

func TestOnlyBumpsInQuickSuccessionAtSeveralPlacesTellTheRadius(t *testing.T) {
	for _, c := range []struct {
		apart float64
		pause time.Duration
		want  float64
	}{{1, 10 * time.Second, 0.04}, {0.05, 10 * time.Second, 0}, {1, 4 * time.Minute, 0}} {
		var b bumpState
		for i := range 5 {
			b.noteClearance(0.04, geom.Point{X: float64(i) * c.apart}, time.Duration(i)*c.pause)
		}
		if got := b.radiusError(); got != c.want {
			t.Errorf("%+v: got %g", c, got)
		}
	}
}

func TestOnlyWhatIsBehindTheClosedSwitchesMayHavePressedThem(t *testing.T) {
	left, right, both := &wend_msgs.Bumper{Left: true}, &wend_msgs.Bumper{Right: true}, &wend_msgs.Bumper{Left: true, Right: true}
	for _, c := range []struct {
		bumper  *wend_msgs.Bumper
		bearing float64
		want    bool
	}{{left, 1.4, true}, {left, -1.4, false}, {right, -0.5, true}, {right, 1, false}, {both, 0.2, true}, {both, -1.4, false}} {
		if mayPress(c.bumper, geom.Polar(0.2, c.bearing)) != c.want {
			t.Errorf("%+v, at a bearing of %g: want %v", *c.bumper, c.bearing, c.want)
		}
	}
}
