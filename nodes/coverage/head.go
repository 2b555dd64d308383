package coverage

import (
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	sweepPeriod = 100 * time.Millisecond
	showPeriod  = 10 * time.Second
	shownCell   = 0.05 // m
	// longestStep is the most, in metres, that the pose can move between two sweeps without having jumped.
	longestStep = 0.25
)

// head switches the suction, and records where it has really been while on.
type head struct {
	node     *ros.Node
	locator  *sense.Locator
	width    float64
	commands *ros.Publisher[*wend_msgs.CleaningCommand]
	cleaned  *ros.Publisher[*nav_msgs.OccupancyGrid]

	record *cover.Record
	on     bool
	last   geom.Point
	shown  float64 // m²
}

func newHead(n *ros.Node, locator *sense.Locator, width float64) *head {
	h := &head{
		node: n, locator: locator, width: width, record: &cover.Record{},
		commands: ros.Advertise[*wend_msgs.CleaningCommand](n, "cleaning_command", ros.DefaultQoS()),
		cleaned:  ros.Advertise[*nav_msgs.OccupancyGrid](n, "cleaned", ros.LatchedQoS()),
	}
	n.Every(sweepPeriod, h.sweep)
	n.Every(showPeriod, h.show)
	sense.OnWarp(n, func(w geom.Warp) {
		h.record.Bend(w)
		h.last = w.At(h.last).Global(h.last)
	})
	return h
}

func (h *head) turn(on bool) {
	if h.on && !on {
		h.commands.Publish(&wend_msgs.CleaningCommand{})
	}
	h.on = on
	h.sweep()
}

func (h *head) sweep() {
	pose, err := h.locator.Pose()
	if err != nil {
		return
	}
	if h.on {
		h.commands.Publish(&wend_msgs.CleaningCommand{Suction: 1})
		if pose.Dist(h.last) < longestStep {
			h.record.Sweep(h.last, pose.Point, h.width)
		}
	}
	h.last = pose.Point
}

func (h *head) show() {
	if h.record.Cleaned() == h.shown {
		return
	}
	h.shown = h.record.Cleaned()
	swept := h.record.Swept()
	coarse := swept.Resample(grid.Covering(swept.Origin, swept.Corner(), shownCell), false)
	h.cleaned.Publish(convert.GridMsg(h.node, grid.Convert(coarse, func(clean bool) int8 {
		if clean {
			return grid.Occupied
		}
		return grid.Free
	})))
}
