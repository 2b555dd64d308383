package nav2adapter_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nodes/nav2adapter"
	"github.com/wend-robotics/wend/ros"
)

func start(t *testing.T) (*ros.Lockstep, *ros.Node) {
	t.Helper()
	graph := ros.NewLockstep(1)
	t.Cleanup(graph.Close)
	n, err := graph.Start("nav2_adapter", ros.NodeOptions{}, nav2adapter.Start)
	if err != nil {
		t.Fatal(err)
	}
	return graph, n
}

func TestZonesAndHazardsAreOnNav2sMap(t *testing.T) {
	graph, n := start(t)
	var got grid.Occupancy
	ros.Subscribe(n, "restricted_map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { got, _ = convert.Grid(m) })
	floor := grid.New[int8](grid.Covering(geom.Point{}, geom.Point{X: 4, Y: 4}, 0.05))
	ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS()).Publish(convert.GridMsg(n, floor))
	graph.Run(time.Second)

	drop, zone, free := geom.Point{X: 3, Y: 3}, geom.Point{X: 1.4, Y: 1.2}, geom.Point{X: 3, Y: 1}
	ros.Advertise[*wend_msgs.Hazards](n, "hazards", ros.LatchedQoS()).
		Publish(convert.HazardsMsg(n, convert.MapFrame, hazard.Hazard{Kind: wend_msgs.HazardCliff, Point: drop, Radius: 0.2}))
	outline := convert.PointsMsg([]geom.Point{{X: 1, Y: 1}, {X: 2, Y: 1}, {X: 1, Y: 2}})
	ros.Advertise[*wend_msgs.Zones](n, "zones", ros.LatchedQoS()).
		Publish(&wend_msgs.Zones{Zones: []wend_msgs.Zone{{Kind: wend_msgs.ZoneKeepOut, Outline: outline}}})
	graph.Run(time.Second)
	for p, want := range map[geom.Point]int8{drop: grid.Occupied, zone: grid.Occupied, free: grid.Free} {
		if cell := got.At(p, grid.Unknown); cell != want {
			t.Errorf("%v is %d, want %d", p, cell, want)
		}
	}
}

func TestALostRobotTurnsOnceAndSaysWhyItStays(t *testing.T) {
	graph, n := start(t)
	turned := 0.0
	ros.ServeAction(n, "spin", nav2_msgs.Spin,
		func(_ *ros.Task, goal *nav2_msgs.SpinGoal, _ func(*nav2_msgs.SpinFeedback)) (*nav2_msgs.SpinResult, error) {
			turned += float64(goal.TargetYaw)
			return &nav2_msgs.SpinResult{}, nil
		})
	goal := ros.NewActionClient(n, "wander", wend_msgs.Wander).Send(&wend_msgs.WanderGoal{}, nil)
	n.After(time.Minute, goal.Cancel)
	result := &wend_msgs.WanderResult{}
	n.Spawn(func(t *ros.Task) { result, _ = goal.Wait(t) })
	graph.Run(2 * time.Minute)
	if math.Abs(turned-2*math.Pi) > 1e-3 || !strings.Contains(result.ErrorMsg, "did not drive") {
		t.Errorf("it turns by %.2f rad, and says %q", turned, result.ErrorMsg)
	}
}
