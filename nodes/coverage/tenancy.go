package coverage

import (
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// A place that has been free for freeAgain counts as newly blocked when something comes there.
const freeAgain = time.Minute

// freedom is how sure it is that a cell has been free.
type freedom uint8

const (
	neverFree freedom = iota
	seenFree
	// seenOpen is along with all its neighbours. The face of a wall, which range noise moves, never is.
	seenOpen
	// seenClear is from so near that the lidar would not have missed the leg of a chair, and before it has shown anything there.
	seenClear
)

// tenancy is the history of a cell during a round. Its times are whole seconds on the node's clock, which halves its size.
type tenancy struct {
	// wasMapped is true if the map had the cell when the round began.
	wasMapped bool
	freest    freedom
	// wasBlockage keeps track of the last cells of something large, which may still bar a door once the rest is cleared.
	wasBlockage bool
	// It was last not free from blockedAt to blockedUntil, which may be stillBlocked.
	blockedAt, blockedUntil int32
}

const stillBlocked = -1

func (t tenancy) wasFree() bool { return t.freest >= seenFree }

// isNew reports whether an obstacle in the cell would have come, or been found, during the round.
func (t tenancy) isNew() bool { return t.wasFree() || !t.wasMapped }

func (t *tenancy) block(now time.Duration) {
	if t.blockedUntil == 0 || now-time.Duration(t.blockedUntil)*time.Second > freeAgain {
		t.blockedAt = int32(now / time.Second)
	}
	t.blockedUntil = stillBlocked
}

// tenancies tells what is new on the map from what was there when the round began.
type tenancies struct {
	grid.Grid[tenancy]
	last   grid.Occupancy
	lastAt time.Duration
}

func newTenancies(m grid.Occupancy) tenancies {
	return tenancies{Grid: grid.Convert(m, func(value int8) tenancy { return tenancy{wasMapped: value != grid.Unknown} })}
}

// on returns the tenancies on a layout. If that is their own, the result shares their cells.
func (t tenancies) on(l grid.Layout) tenancies {
	if t.Layout != l {
		t.Grid, t.last = t.Resample(l, tenancy{}), t.last.Resample(l, grid.Unknown)
	}
	return t
}

// update takes the map as it is now, which must not change afterwards.
func (t *tenancies) update(m grid.Occupancy, now time.Duration) {
	*t = t.on(m.Layout)
	// After a long time without a look, whatever stands anywhere may have come anew.
	if now-t.lastAt > freeAgain {
		t.last = grid.Occupancy{}
	}
	for i := range grid.Changes(t.last, m) {
		cell, value := &t.Cells[i], m.Cells[i]
		if cell.blockedUntil == stillBlocked {
			cell.blockedUntil = int32(t.lastAt / time.Second)
		}
		if !grid.IsFree(value) && (value != grid.Unknown || cell.wasFree()) {
			cell.block(now)
		}
		if grid.IsFree(value) {
			cell.freest = max(cell.freest, seenFree)
			t.noteIfOpen(m, i)
			for beside := range m.Neighbours(i, grid.ByCorners) {
				t.noteIfOpen(m, beside)
			}
		}
	}
	t.last, t.lastAt = m, now
}

func (t *tenancies) noteIfOpen(m grid.Occupancy, i int) {
	if t.Cells[i].freest >= seenOpen || !grid.IsFree(m.Cells[i]) {
		return
	}
	for beside := range m.Neighbours(i, grid.ByCorners) {
		if !grid.IsFree(m.Cells[beside]) {
			return
		}
	}
	t.Cells[i].freest = seenOpen
}

// noteClear takes the robot's position at the last update.
func (t *tenancies) noteClear(robot geom.Point) {
	const closeRange = 0.7 // m
	for i := range t.Disc(robot, closeRange) {
		if t.Cells[i].freest == seenOpen && !t.wasBlockedNear(i) {
			t.Cells[i].freest = seenClear
		}
	}
}

func (t *tenancies) wasBlockedNear(i int) bool {
	const flicker = 0.15 // m by which range noise and the pose move a leg on the map
	for near := range t.Disc(t.Point(i), flicker) {
		if t.Cells[near].blockedUntil != 0 {
			return true
		}
	}
	return false
}

// note marks the cells of some blockages.
func (t *tenancies) note(blockages []blockage) {
	for _, b := range blockages {
		for _, p := range b.cells {
			if c := t.CellAt(p); t.Contains(c) {
				t.Cells[t.Index(c)].wasBlockage = true
			}
		}
	}
}
