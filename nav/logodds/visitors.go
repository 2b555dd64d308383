package logodds

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// A person who stands still is drawn like a post, and beams clear the place only if the robot sees it again afterwards.
// So what appears on floor that the robot has lately driven over counts as a visitor: it stays on the map only while it is in view.

const (
	// troddenRadius is in metres. So near the lidar, the beams are too dense to pass on both sides of a thin leg.
	troddenRadius = 0.2
	// troddenMargin is how far, in metres, trodden floor stays from what a beam has hit.
	troddenMargin = 0.1
	// strayRange is in metres. Within it, beams a degree apart hit any leg of a chair.
	strayRange = 0.9

	// These are numbers of scans, of which a robot that drives draws about five a second.
	visitorMemory = 150
	strayMemory   = 25
	troddenMemory = 20000
	forgetPeriod  = 25
)

// sighting holds the numbers of two scans. Zero means never.
type sighting struct{ trodden, hit int32 }

// watchForVisitors takes a scan that has just been drawn.
func (m *Map) watchForVisitors(origin geom.Point, beams []Beam) {
	const rays = 40 // which are less than a cell apart at troddenRadius
	stride := max(1, len(beams)/rays)
	for k := int(m.scans) % stride; k < len(beams); k += stride {
		reach := min(troddenRadius, beams[k].Range-troddenMargin)
		for i, entered := range m.logOdds.Ray(origin, beams[k].Direction) {
			if entered >= reach {
				break
			}
			if m.states.Cells[i] == grid.Free {
				m.sightings.Cells[i].trodden = m.scans
			}
		}
	}
	if m.scans%forgetPeriod == 0 {
		m.forgetVisitors()
	}
}

// isStray reports whether cell i is left of something that has gone: it stands almost alone, and is not hit although the lidar is close.
// Its mean hit may lie outside it, so that only beams from a few directions pass through both.
func (m *Map) isStray(i int, origin geom.Point) bool {
	const maxNeighbours = 1
	if m.scans-m.sightings.Cells[i].hit < strayMemory || m.states.Point(i).Dist(origin) > strayRange {
		return false
	}
	neighbours := 0
	for neighbour := range m.states.Neighbours(i, grid.ByCorners) {
		if m.states.Cells[neighbour] != grid.Free {
			neighbours++
		}
	}
	return neighbours <= maxNeighbours
}

// forgetVisitors makes their cells only just free, so that a few hits bring back what is still there.
func (m *Map) forgetVisitors() {
	barelyFree := float32(m.params.FreeBelow + m.params.Miss)
	slices.Sort(m.visitors)
	m.visitors = slices.DeleteFunc(slices.Compact(m.visitors), func(i int) bool {
		return m.states.Cells[i] == grid.Free || m.scans-m.sightings.Cells[i].trodden >= troddenMemory
	})
	for _, i := range m.visitors {
		if m.scans-m.sightings.Cells[i].hit > visitorMemory {
			m.update(i, barelyFree-m.logOdds.Cells[i])
		}
	}
}
