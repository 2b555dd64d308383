package navigator

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

const (
	costmapPeriod = 500 * time.Millisecond
	// A large costmap waits a second more for each cellsPerSecond cells, but no longer than maxCostmapWait.
	cellsPerSecond = 100_000
	maxCostmapWait = 5 * time.Second
)

// publishCostmaps publishes the costmaps whenever they have changed.
func (v *navigator) publishCostmaps() {
	whole := func(floor grid.Occupancy) (grid.Layout, bool) { return floor.Layout, true }
	v.publishCostmap(whole, "costmap", "global_costmap/costmap")
	v.publishCostmap(v.localWindow, "local_costmap/costmap")
}

// localWindow returns the part of a map that the local costmap covers, or false if the pose is unknown.
func (v *navigator) localWindow(floor grid.Occupancy) (grid.Layout, bool) {
	robot, err := v.locator.Pose()
	return around(floor, robot.Point, localCostmapReach), err == nil
}

// publishCostmap keeps some topics up to date with one part of the costmap.
func (v *navigator) publishCostmap(part func(grid.Occupancy) (grid.Layout, bool), topics ...string) {
	var publishers []*ros.Publisher[*nav_msgs.OccupancyGrid]
	for _, topic := range topics {
		publishers = append(publishers, ros.Advertise[*nav_msgs.OccupancyGrid](v.node, topic, ros.LatchedQoS()))
	}
	mayBeHeard := func(topic string) bool { return ros.MayBeHeard[*nav_msgs.OccupancyGrid](v.node, topic) }
	v.node.Spawn(func(t *ros.Task) {
		var last scene
		var values grid.Occupancy
		for t.Sleep(costmapPeriod) == nil {
			if !v.lifecycle.Active() || v.obstacles.floor.Size() == 0 || !slices.ContainsFunc(topics, mayBeHeard) {
				continue
			}
			now := v.scene()
			window, ok := part(now.floor)
			if !ok || now.same(last) && window == values.Layout {
				continue
			}
			last = now
			if t.Compute(func() { values = grid.Convert(now.costsIn(window), occupancyOf) }) != nil {
				return
			}
			m := convert.GridMsg(v.node, values)
			for _, p := range publishers {
				p.Publish(m)
			}
			_ = t.Sleep(min(time.Duration(values.Size()/cellsPerSecond)*time.Second, maxCostmapWait)) // The loop sees a cancellation.
		}
	})
}
