package mapper

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/internal/belief"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

func TestAnOptimizationThatEndsWhileLostIsAppliedAfterwards(t *testing.T) {
	floor := sketch.Fine(0.5, `
		############
		#.......#..#
		#..........#
		#..........#
		###........#
		############`)
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, _ := graph.NewNode("mapper", ros.NodeOptions{})
	m := &mapper{
		params: params{Params: logodds.Defaults(), SLAM: true},
		node:   n, locator: sense.NewLocator(n, convert.DefaultFrames()), belief: belief.New(n, new(convert.DefaultFrames())),
		putDown: ros.Advertise[*geometry_msgs.PoseStamped](n, "put_down_pose", ros.LatchedQoS()),
		maps:    ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS()),
	}
	s := newSLAMMapper(m)
	m.method = s
	if err := m.openFloors(); err != nil {
		t.Fatal(err)
	}
	s.optimizing = true // The test runs the optimization itself.

	var redrawn *logodds.Map
	for truth, scan := range scanner.Drive(floor, geom.Path{{X: 1, Y: 1.5}, {X: 5, Y: 1.5}, {X: 2, Y: 1.5}}, 0, 0) {
		m.onScan(sense.Scan{Scan: scan})
		graph.Run(200 * time.Millisecond)
		if redrawn == nil && truth.X > 4 {
			o := s.graph.NextOptimization()
			o.Run()
			redrawn, _ = o.Draw(logodds.Defaults())
			s.onKidnapped()
			s.finishOptimization(o, redrawn)
		}
		lost := m.search != nil
		if redrawn != nil && lost == (s.grid == redrawn) {
			t.Fatalf("lost: %v; the map is redrawn: %v", lost, s.grid == redrawn)
		}
		if redrawn != nil && !lost {
			return
		}
	}
	t.Error("the robot has not relocalized")
}
