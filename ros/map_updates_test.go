//go:build dds && !rclgo

package ros_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/testkit/loopback"
	"github.com/wend-robotics/wend/msgs/map_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/ros"
)

func TestALargeMapTravelsAsUpdatesWhileEveryReaderTakesThem(t *testing.T) {
	loopback.Isolate(t)
	live, err := ros.OpenWithoutHandOver()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = live.Close() }()
	h := harness{t, live, func(until <-chan struct{}) { <-until }}
	reader := func(name string, qos ros.QoS) *atomic.Pointer[nav_msgs.OccupancyGrid] {
		var latest atomic.Pointer[nav_msgs.OccupancyGrid]
		h.start(name, ros.NodeOptions{}, func(n *ros.Node) { ros.Subscribe(n, "map", qos, latest.Store) })
		return &latest
	}
	// A subscription that is not latched reads only the topic that it names, as other programs do.
	wend, foreign := ros.LatchedQoS(), ros.DefaultQoS()
	early, whole := reader("early", wend), reader("viewer", foreign)
	var update atomic.Pointer[map_msgs.OccupancyGridUpdate]
	h.start("viewer_updates", ros.NodeOptions{}, func(n *ros.Node) { ros.Subscribe(n, "map_updates", foreign, update.Store) })

	h.runScript(func(n *ros.Node, task *ros.Task) {
		const side = 500
		maps, cells := ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS()), make([]int8, side*side)
		draw := func(x, y int) {
			cells = slices.Clone(cells)
			cells[y*side+x] = 100
			m := &nav_msgs.OccupancyGrid{Info: nav_msgs.MapMetaData{Resolution: 0.05, Width: side, Height: side}, Data: cells}
			m.Header.Stamp = ros.Stamp(n.ROSTime())
			maps.Publish(m)
			_ = task.Sleep(10 * time.Millisecond)
		}
		isCurrent := func(got *atomic.Pointer[nav_msgs.OccupancyGrid]) func() bool {
			return func() bool { return got.Load() != nil && slices.Equal(got.Load().Data, cells) }
		}
		waitForDiscovery(task)
		draw(0, 0)
		h.expect(task, "the first map", func() bool { return isCurrent(early)() && isCurrent(whole)() })

		draw(100, 200)
		draw(109, 204)
		h.expect(task, "a Wend node has the changes", isCurrent(early))
		h.expect(task, "the changed rectangle", func() bool { return update.Load() != nil && len(update.Load().Data) == 10*5 })
		h.expect(task, "a late Wend node has the changes", isCurrent(reader("late", wend)))
		h.expect(task, "the whole map follows", isCurrent(whole))

		plain := reader("plain", foreign)
		waitForDiscovery(task)
		draw(300, 300)
		h.expect(task, "a reader without updates has the next map", isCurrent(plain))
		if update.Load().X != 100 {
			t.Error("an update was sent although a reader takes none")
		}
	})
}
