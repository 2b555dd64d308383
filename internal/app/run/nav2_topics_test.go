package run_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

func TestCostmapTopicsHaveNav2sValues(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		c.undock()
		latest := map[string]grid.Occupancy{}
		for _, topic := range []string{"costmap", "global_costmap/costmap", "local_costmap/costmap"} {
			ros.Subscribe(c.r.Operator, topic, ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { latest[topic], _ = convert.Grid(m) })
		}
		c.sleep(1)
		global, local := latest["global_costmap/costmap"], latest["local_costmap/costmap"]
		var fromWall []int8
		for y := 0.075; y < 0.4; y += 0.05 {
			fromWall = append(fromWall, global.At(geom.Point{X: 1.025, Y: y}, -2))
		}
		if want := []int8{100, 99, 99, 99, 79, 33, 0}; !slices.Equal(fromWall, want) || global.Count(grid.Unknown) == 0 {
			t.Errorf("from the wall on, got %v, want %v; %d cells are unknown", fromWall, want, global.Count(grid.Unknown))
		}
		if !slices.Equal(latest["costmap"].Cells, global.Cells) || local.Size() == 0 || local.Width > 61 {
			t.Errorf("the local costmap is %+v, or costmap is not the global one", local.Layout)
		}
		if !slices.Equal(global.Resample(local.Layout, -2).Cells, local.Cells) {
			t.Error("the local costmap is no window of the global one")
		}
		c.goTo(2.5, 1.6)
		c.sleep(1)
		if moved := latest["local_costmap/costmap"].Origin; math.Abs(moved.X-1) > 0.06 {
			t.Errorf("the local costmap has not followed the robot: it starts at %v", moved)
		}
	})
}

func expectDense(t *testing.T, what string, m nav_msgs.Path) {
	t.Helper()
	for i := 1; i < len(m.Poses); i++ {
		step := convert.Pose(m.Poses[i-1].Pose).Local(convert.Pose(m.Poses[i].Pose).Point)
		if step.Len() > 0.05001 || math.Abs(step.Y) > 0.005 {
			t.Errorf("%s: pose %d lies at %v from the last", what, i, step)
			return
		}
	}
}

func TestPathsHaveAPoseEveryFiveCentimetres(t *testing.T) {
	t.Parallel()
	for _, parameters := range []string{"", "controller_id: mppi"} {
		asNav2Client(t, "", room, parameters, func(c nav2Client) {
			most := 0
			ros.Subscribe(c.r.Operator, "plan", ros.LatchedQoS(), func(m *nav_msgs.Path) {
				most = max(most, len(m.Poses))
				expectDense(t, "plan", *m)
			})
			c.undock()
			goal := &nav2_msgs.ComputePathToPoseGoal{Goal: c.stamped(3, 1.6, 1)}
			result, err := callAction(c, "compute_path_to_pose", nav2_msgs.ComputePathToPose, goal, nil)
			expectDense(t, "compute_path_to_pose", result.Path)
			c.goTo(3, 1.6)
			if err != nil || len(result.Path.Poses) < 40 || most < 40 {
				t.Errorf("got %d and %d poses, %v", len(result.Path.Poses), most, err)
			}
		})
	}
}
