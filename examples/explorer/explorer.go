package main

import (
	"errors"
	"math"
	"time"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

const clearance = 0.25 // m

type explorer struct {
	Spacing float64 `param:"spacing" range:"0.2 10" doc:"m between the points to visit"`

	floor   grid.Occupancy
	last    geom.Point
	visited map[geom.Point]bool
}

// start runs an explorer that visits each free point of a square lattice.
func start(n *ros.Node) error {
	e := &explorer{Spacing: 1}
	if err := n.Declare(e); err != nil {
		return err
	}
	ros.Subscribe(n, "map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) {
		e.floor = grid.Occupancy{Cells: m.Data, Layout: grid.Layout{
			Origin:     geom.Point{X: m.Info.Origin.Position.X, Y: m.Info.Origin.Position.Y},
			Resolution: float64(m.Info.Resolution), Width: int(m.Info.Width), Height: int(m.Info.Height),
		}}
	})
	navigator := ros.NewActionClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose)

	// The mission cancels this goal to pause or recharge, and then sends one with Resume.
	ros.ServeAction(n, "explore", wend_msgs.Explore,
		func(t *ros.Task, goal *wend_msgs.ExploreGoal, feedback func(*wend_msgs.ExploreFeedback)) (*wend_msgs.ExploreResult, error) {
			if !goal.Resume || e.visited == nil {
				e.visited = map[geom.Point]bool{}
			}
			result := &wend_msgs.ExploreResult{}
			if err := t.Expect(time.Minute, func() bool { return e.floor.Size() > 0 }); err != nil {
				return result, err
			}
			for point, found := e.next(); found; point, found = e.next() {
				trip := nav2_msgs.NewNavigateToPoseGoal()
				trip.Pose.Header.FrameID, trip.Pose.Pose.Position.X, trip.Pose.Pose.Position.Y = "map", point.X, point.Y
				if _, err := navigator.Call(t, trip, nil); err != nil && !errors.Is(err, ros.ErrAborted) {
					return result, err
				}
				e.last, e.visited[point] = point, true
				result.Visits++
				feedback(&wend_msgs.ExploreFeedback{MappedM2: float32(e.floor.Area(e.floor.Count(grid.Free)))})
			}
			return result, nil
		})
	return nil
}

// next returns the new point that is nearest to the last.
func (e *explorer) next() (best geom.Point, found bool) {
	low, high := e.floor.Origin, e.floor.Corner()
	for i := math.Ceil(low.X / e.Spacing); i*e.Spacing < high.X; i++ {
		for j := math.Ceil(low.Y / e.Spacing); j*e.Spacing < high.Y; j++ {
			p := geom.Point{X: i * e.Spacing, Y: j * e.Spacing}
			if !e.visited[p] && (!found || p.Dist(e.last) < best.Dist(e.last)) && e.isClear(p) {
				best, found = p, true
			}
		}
	}
	return best, found
}

func (e *explorer) isClear(p geom.Point) bool {
	for i := range e.floor.Disc(p, clearance) {
		if !grid.IsFree(e.floor.Cells[i]) {
			return false
		}
	}
	return true
}
