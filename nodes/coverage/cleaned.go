package coverage

// This file stores and publishes the floor that the head has cleaned.

import (
	"cmp"
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	// The coverage map is published every publishPeriod, or one period for each cellsPerPeriod cells that its record has.
	publishPeriod       = 10 * time.Second
	cellsPerPeriod      = 1 << 20
	publishedResolution = 0.05 // m

	// Progress is saved whenever it has grown by saveFraction, or by minSaveArea (m²) if that is more.
	saveFraction = 0.005
	minSaveArea  = 0.1
)

// storedProgress is the content of progress.json.
type storedProgress struct {
	Dry state.Grid[bool] `json:"dry"`
	Wet state.Grid[bool] `json:"wet"`
}

// Check implements [state.Content].
func (s storedProgress) Check() error { return cmp.Or(s.Dry.CheckNotEmpty(), s.Wet.CheckNotEmpty()) }

// changeFloors drops the records, which have been saved, and takes the progress of another floor.
func (h *head) changeFloors(stored *storedProgress) {
	h.clearRecords()
	h.stored, h.dirtySpots = stored, nil
	h.savedArea, h.publishedArea = 0, 0
	h.cleaned.Publish(convert.MaskMsg(h.node, grid.New[bool](grid.Layout{Resolution: publishedResolution, Width: 1, Height: 1})))
}

// snapshot returns a copy of the progress to store, or nil if no save is due.
func (h *head) snapshot(urgent bool) *storedProgress {
	change := math.Abs(h.sweptArea() - h.savedArea)
	small := change < max(minSaveArea, saveFraction*h.savedArea)
	if change == 0 || small && !urgent {
		return nil
	}
	h.savedArea = h.sweptArea()
	return &storedProgress{
		Dry: state.Grid[bool]{Grid: h.records[cover.Dry].Swept().Clone()},
		Wet: state.Grid[bool]{Grid: h.records[cover.Wet].Swept().Clone()},
	}
}

// publishIfDue publishes a large floor less often, which bounds the cost for each second.
func (h *head) publishIfDue() {
	periods := h.records[cover.Dry].Swept().Size() / cellsPerPeriod
	due := h.node.Now()-h.publishedAt >= publishPeriod*time.Duration(periods)
	if due && ros.MayBeHeard[*nav_msgs.OccupancyGrid](h.node, "cleaned") {
		h.publishedAt = h.node.Now()
		h.publishCleaned()
	}
}

// publishCleaned publishes the coverage map if it has changed.
func (h *head) publishCleaned() {
	if h.sweptArea() == h.publishedArea {
		return
	}
	h.publishedArea = h.sweptArea()
	swept := h.reported().Swept()
	layout := grid.Covering(swept.Origin, swept.Corner(), publishedResolution)
	h.cleaned.Publish(convert.MaskMsg(h.node, swept.Resample(layout, false)))
}
