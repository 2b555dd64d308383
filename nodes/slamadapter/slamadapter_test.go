package slamadapter_test

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/visualization_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/slamadapter"
	"github.com/wend-robotics/wend/ros"
)

// markers returns a pose graph as slam_toolbox draws it: a straight track of some length, turned about its start.
func markers(vertices int, turn float64) *visualization_msgs.MarkerArray {
	all := []visualization_msgs.Marker{{Action: visualization_msgs.MarkerDeleteall}}
	for i := range vertices {
		pose := convert.PoseMsg(geom.Pose{Point: geom.Polar(0.2*float64(i), turn)})
		all = append(all, visualization_msgs.Marker{Ns: "slam_toolbox", ID: int32(i), Pose: pose})
	}
	return &visualization_msgs.MarkerArray{Markers: append(all, visualization_msgs.Marker{Ns: "slam_toolbox_edges"})}
}

func TestWhatIsBesideTheTrackFollowsALoopClosure(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, err := graph.Start("slam_adapter", ros.NodeOptions{}, slamadapter.Start)
	if err != nil {
		t.Fatal(err)
	}
	start := geom.Point{X: 8, Y: 2}
	dock, corrections := start, 0
	anchor.Follow(n, func(c anchor.Correction) {
		dock = c.Point(dock)
		corrections++
	})
	publisher := ros.Advertise[*visualization_msgs.MarkerArray](n, "slam_toolbox/graph_visualization", ros.DefaultQoS())
	// The graph grows, trembles, is hidden, and closes a loop.
	for _, m := range []*visualization_msgs.MarkerArray{markers(30, 0), markers(50, 0), markers(50, 0.001), markers(0, 0), markers(51, 0.1)} {
		publisher.Publish(m)
		graph.Run(time.Second)
	}
	want := geom.NewPose(0, 0, 0.1).Global(start)
	if corrections != 1 || dock.Dist(want) > 0.01 {
		t.Errorf("after %d corrections the dock is at %v, want %v after one", corrections, dock, want)
	}
}
