package coverage

import (
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	sweepPeriod = 100 * time.Millisecond
	// maxStep is the furthest, in metres, that the robot can drive in one sweepPeriod. A longer step is a jump of the pose.
	maxStep = 0.25
	// dustMargin is how far around the pad, in metres, the floor must have been vacuumed for the suction to be off.
	dustMargin = 0.06
	// dirtLeash is how far, in metres, the robot goes from a dirty spot before it plans when to pass it again.
	dirtLeash = 0.6
	// poseUncertainty is how far, in metres, the head may have been from its estimated position.
	poseUncertainty = 0.012
)

// head sends cleaning requests to the cleaner, and keeps the coverage map of where the robot has cleaned.
type head struct {
	node     *ros.Node
	locator  *sense.Locator
	width    float64
	requests *ros.Publisher[*wend_msgs.CleaningRequest]
	cleaned  *ros.Publisher[*nav_msgs.OccupancyGrid]

	mode       ordered.Mode
	records    [2]*cover.Record // indexed by [cover.Pass]
	dustFree   *cover.Record    // the floor that was vacuumed even if the pose was off; kept only in the mode both
	stored     *storedProgress  // from before a restart or a change of floors; nil once a round has begun
	dirtySpots []geom.Point     // places that need another dry pass

	on       bool
	padDown  bool
	pass     cover.Pass
	position geom.Point // at the last sweep
	driven   float64    // m with the head on

	// While the planner reads the records, what is swept waits in putOff.
	isLent bool
	putOff []func()

	publishedAt   time.Duration
	publishedArea float64 // m²
	savedArea     float64 // m²
}

func newHead(n *ros.Node, locator *sense.Locator, p params, onOtherFloor func()) (*head, error) {
	file, stored, err := state.OpenFloorFile[storedProgress](n, p.stateParams, "progress", state.Learnt)
	if err != nil {
		return nil, err
	}
	h := &head{
		node: n, locator: locator, width: p.Width, stored: stored,
		requests: ros.Advertise[*wend_msgs.CleaningRequest](n, "cleaning_request", ros.DefaultQoS()),
		cleaned:  ros.Advertise[*nav_msgs.OccupancyGrid](n, "cleaned", ros.LatchedQoS()),
	}
	h.clearRecords()
	n.Every(sweepPeriod, h.sweep)
	n.Every(publishPeriod, h.publishIfDue)
	ros.Subscribe(n, "cleaning_command", ros.DefaultQoS(), func(m *wend_msgs.CleaningCommand) { h.padDown = m.Mop })
	ros.Subscribe(n, "dirty_spots", ros.DefaultQoS(), func(m *geometry_msgs.PointStamped) {
		if h.on && h.pass == cover.Dry {
			h.dirtySpots = append(h.dirtySpots, convert.Point(m.Point))
		}
	})
	anchor.Follow(n, h.followLoopClosure)
	file.Autosave(h.snapshot)
	file.Follow(func(stored *storedProgress) {
		h.changeFloors(stored)
		onOtherFloor()
	})
	return h, nil
}

func (h *head) clearRecords() {
	h.records = [2]*cover.Record{{}, {}}
	h.dustFree = &cover.Record{}
}

// begin starts the records of a round. If it resumes one from before a restart, they hold the stored progress.
func (h *head) begin(m ordered.Mode, floor grid.Layout, resume bool) {
	h.mode = m
	h.dirtySpots = nil
	h.savedArea = -1 // Even empty records must replace those of the last round in the file.
	h.clearRecords()
	h.fit(floor)
	if resume && h.stored != nil {
		h.records[cover.Dry].Add(h.stored.Dry.Grid)
		h.records[cover.Wet].Add(h.stored.Wet.Grid)
	}
	h.stored = nil
}

// fit resizes the records to cover a map.
func (h *head) fit(floor grid.Layout) {
	h.records[cover.Dry].Fit(floor)
	if h.mode.Mop {
		h.records[cover.Wet].Fit(floor)
	} else {
		h.records[cover.Wet].Fit(grid.Layout{Resolution: floor.Resolution, Width: 1, Height: 1}) // It must not be stored empty.
	}
	if h.mode.Vacuum && h.mode.Mop {
		h.dustFree.Fit(floor)
	}
}

func (h *head) followLoopClosure(c anchor.Correction) {
	for _, record := range []*cover.Record{h.records[cover.Dry], h.records[cover.Wet], h.dustFree} {
		if record.Cleaned()+record.Remaining() > 0 {
			record.Bend(c.Warp)
		}
	}
	h.position = c.Point(h.position)
}

// lend returns the records for use on another goroutine, until [head.takeBack]. They share their cells with the head's own.
func (h *head) lend() [2]*cover.Record {
	h.isLent = true
	return [2]*cover.Record{new(*h.records[cover.Dry]), new(*h.records[cover.Wet])}
}

func (h *head) takeBack() {
	for _, sweep := range h.putOff {
		sweep()
	}
	h.isLent, h.putOff = false, nil
}

// sweptArea returns the area, in m², that both passes together have swept.
func (h *head) sweptArea() float64 {
	return h.records[cover.Dry].Cleaned() + h.records[cover.Wet].Cleaned()
}

// reported returns the record that counts as the cleaned floor: that of the dry pass, unless the order is only to mop.
func (h *head) reported() *cover.Record {
	if h.mode.Vacuum {
		return h.records[cover.Dry]
	}
	return h.records[cover.Wet]
}

// hasLeftDirt reports whether the robot is past the dirty spots that have been reported, and going away from them.
func (h *head) hasLeftDirt() bool {
	return len(h.dirtySpots) > 0 && h.position.Dist(h.dirtySpots[len(h.dirtySpots)-1]) > dirtLeash
}

// markDirtySpots makes the dry pass return to the dirty spots that have been reported.
func (h *head) markDirtySpots() {
	for _, p := range h.dirtySpots {
		h.records[cover.Dry].MarkDirty(p, h.width/3)
	}
	h.dirtySpots = nil
}

// prepareMop waits for a current map of surfaces, which the cleaner publishes when it is switched off.
func (h *head) prepareMop(t *ros.Task) error {
	h.switchOff()
	return t.Sleep(5 * sweepPeriod)
}

func (h *head) switchOn(pass cover.Pass) {
	h.on = true
	h.pass = pass
	h.sweep()
}

func (h *head) switchOff() {
	h.sweep()
	h.on = false
	h.requests.Publish(&wend_msgs.CleaningRequest{})
}

// sweep tracks the head's position. While the head is on, it records the floor passed and renews the cleaning request.
func (h *head) sweep() {
	pose, err := h.locator.Pose()
	if err != nil {
		return
	}
	if h.on {
		h.recordStep(pose.Point)
		wet := h.pass == cover.Wet
		vacuum := h.mode.Vacuum && (!wet || h.dustNear(pose.Point))
		h.requests.Publish(&wend_msgs.CleaningRequest{Vacuum: vacuum, Mop: wet})
	}
	h.position = pose.Point
}

// recordStep records the floor between the last position and the next, unless the pose has jumped.
func (h *head) recordStep(to geom.Point) {
	step := to.Dist(h.position)
	plausible := step < maxStep // false if the pose is not a number
	if !plausible {
		return
	}
	h.driven += step
	dry := h.pass == cover.Dry
	if dry || h.padDown {
		record, from := h.records[h.pass], h.position
		if h.isLent {
			h.putOff = append(h.putOff, func() { record.Sweep(from, to, h.width) })
		} else {
			record.Sweep(from, to, h.width)
		}
	}
	if dry && h.mode.Vacuum && h.mode.Mop {
		h.dustFree.Sweep(h.position, to, h.width-2*poseUncertainty)
	}
}

// dustNear reports whether the pad may be about to touch floor that the dry pass missed.
func (h *head) dustNear(p geom.Point) bool {
	swept := h.dustFree.Swept()
	for i := range swept.Disc(p, h.width/2+dustMargin) {
		if !swept.Cells[i] {
			return true
		}
	}
	return false
}
