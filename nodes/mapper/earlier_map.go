package mapper

import (
	"time"

	"github.com/wend-robotics/wend/nav/grid"
)

// earlierMap is the map of some seconds ago. A robot may take that long to notice that it has been carried, and what it draws
// meanwhile would confirm the wrong place.
type earlierMap struct {
	older, newer grid.Occupancy
	next         time.Duration
}

// note takes the latest map, which must not change afterwards.
func (e *earlierMap) note(latest grid.Occupancy, now time.Duration) {
	const period = 4 * time.Second
	if now >= e.next {
		e.older, e.newer, e.next = e.newer, latest, now+period
	}
}

// restore sets each cell of a map that was known then to what it was.
func (e *earlierMap) restore(m grid.Occupancy) {
	if e.older.Size() == 0 {
		return
	}
	for i, value := range e.older.Resample(m.Layout, grid.Unknown).Cells {
		if value != grid.Unknown {
			m.Cells[i] = value
		}
	}
}
