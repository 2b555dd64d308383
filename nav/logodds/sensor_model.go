package logodds

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Insert updates the map with one scan, by ray casting each beam from the origin: the cells along the beam are cleared,
// and the cell that it hits is marked. The origin and the beams are in the map's frame.
//
// If the map cannot grow to hold the scan, Insert leaves it unchanged and returns [ErrTooLarge].
func (m *Map) Insert(origin geom.Point, beams []Beam) error {
	m.scans++
	stride := 1
	if m.params.HitDepth > 0 {
		stride = max(1, len(beams)/confirmingBeams)
	}
	err := m.insert(origin, beams, 1, stride)
	if err == nil && m.params.HitDepth > 0 {
		m.watchForVisitors(origin, beams)
	}
	return err
}

// InsertWeighted is like [Map.Insert], but multiplies the log-odds of each update by a weight.
// It is for redrawing a map, so it forgets no visitors.
func (m *Map) InsertWeighted(origin geom.Point, beams []Beam, weight float64) error {
	return m.insert(origin, beams, weight, 1)
}

// Most beams only confirm a wall that is certain. Beyond confirmingRange metres, those are thinned out to about
// confirmingBeams in a whole scan, except in the sectors in which one has found something to clear in the last clearingMemory scans.
const (
	confirmingRange = 1.0
	confirmingBeams = 80
	clearingSectors = 72
	clearingMemory  = 8
)

func (m *Map) insert(origin geom.Point, beams []Beam, weight float64, stride int) error {
	if err := m.growToFit(origin, beams); err != nil {
		return err
	}
	missUpdate, hitUpdate := float32(weight*m.params.Miss), float32(weight*m.params.Hit)
	certain := float32(m.params.Limit)
	for k, b := range beams {
		hitCell := -1
		if b.Hit {
			hitCell = m.findHitCell(origin, b)
			m.sightings.Cells[hitCell].hit = m.scans
			confirms := b.Range > confirmingRange && m.logOdds.Cells[hitCell] >= certain
			if confirms && (k+int(m.scans))%stride != 0 && m.scans > m.clearingUntil[b.Direction.Sector(clearingSectors)] {
				continue
			}
		}
		metSomething := m.clearAlong(origin, b, hitCell, missUpdate)
		if metSomething {
			m.clearingUntil[b.Direction.Sector(clearingSectors)] = m.scans + clearingMemory
		}
		if b.Hit {
			m.updateMeanHit(hitCell, origin.Add(b.Direction.Scale(b.Range+m.params.HitDepth)))
			m.update(hitCell, hitUpdate)
		}
	}
	return nil
}

// clearAlong updates the cells that a beam passes. It reports whether any that it has lowered was not free.
func (m *Map) clearAlong(origin geom.Point, b Beam, hitCell int, missUpdate float32) (metSomething bool) {
	clearRange := b.Range
	if b.Hit {
		clearRange -= m.params.HitDepth
	}
	lowerLimit := float32(-m.params.Limit)
	logOdds := m.logOdds.Cells
	for i, entered := range m.logOdds.Ray(origin, b.Direction) {
		if entered >= clearRange || i == hitCell {
			break
		}
		if logOdds[i] > lowerLimit && !m.passesBesideObstacle(i, origin, b) {
			metSomething = metSomething || m.states.Cells[i] != grid.Free
			m.update(i, missUpdate)
		}
	}
	return metSomething
}

// findHitCell returns the index of the cell that gets a beam's hit. An occupied cell within the range noise is preferred,
// because a beam that clips a corner would otherwise mark the free cell beyond the corner.
func (m *Map) findHitCell(origin geom.Point, b Beam) int {
	depth := m.params.HitDepth
	hit := origin.Add(b.Direction.Scale(b.Range + depth))
	inCells := hit.Sub(m.logOdds.Origin).Scale(m.cellsPerMetre)
	cell := int(inCells.Y)*m.logOdds.Width + int(inCells.X)
	if depth == 0 || m.states.Cells[cell] == grid.Occupied || b.Range < 2*depth {
		return cell
	}
	searchStart := origin.Add(b.Direction.Scale(b.Range - 1.5*depth))
	for i, entered := range m.logOdds.Ray(searchStart, b.Direction) {
		if entered >= 3*depth {
			break
		}
		if m.states.Cells[i] == grid.Occupied {
			return i
		}
	}
	return cell
}

// updateMeanHit adds a hit to the running mean of where cell i is hit. The mean starts anew while the cell is free.
func (m *Map) updateMeanHit(i int, hit geom.Point) {
	const gain = 0.1
	offset := hit.Sub(m.logOdds.Point(i))
	mean, known := m.meanHits.Cells[i].unpack()
	if known && m.states.Cells[i] != grid.Free {
		offset = mean.Lerp(offset, gain)
	}
	m.meanHits.Cells[i] = packHitOffset(offset)
}

// passesBesideObstacle reports whether a beam crosses only the empty part of cell i, which an obstacle partly fills.
// Clearing the cell for such beams would make slanted walls flicker, and would erase thin legs.
func (m *Map) passesBesideObstacle(i int, origin geom.Point, b Beam) bool {
	mean, known := m.meanHits.Cells[i].unpack()
	if !known || m.states.Cells[i] == grid.Free || m.params.HitDepth == 0 {
		return false
	}
	obstacle := m.logOdds.Point(i).Add(mean)
	across := geom.Point{X: -b.Direction.Y, Y: b.Direction.X}
	return math.Abs(obstacle.Sub(origin).Dot(across)) > m.params.HitDepth*0.5 && !m.isStray(i, origin)
}

// update adds to the log-odds of cell i, clamps them, and classifies the cell.
func (m *Map) update(i int, change float32) {
	logOdds := geom.Clamp(float64(m.logOdds.Cells[i]+change), m.params.Limit)
	m.logOdds.Cells[i] = float32(logOdds)
	state := grid.Unknown
	if logOdds > m.params.OccupiedAbove {
		state = grid.Occupied
	} else if logOdds < m.params.FreeBelow {
		state = grid.Free
	}
	if m.states.Cells[i] != state {
		if m.states.Cells[i] == grid.Free && m.sightings.Cells[i].trodden > 0 {
			m.visitors = append(m.visitors, i)
		}
		m.states.Cells[i] = state
		m.version++
	}
}

// hitOffset is a displacement from the centre of a cell, in tenths of a millimetre. The zero value means that the cell
// has never been hit. Any other value has the lowest bit of x set, so that it differs from the zero value.
type hitOffset struct{ x, y int16 }

const offsetUnitsPerMetre = 1e4

func packHitOffset(p geom.Point) hitOffset {
	return hitOffset{
		x: int16(math.Round(p.X*offsetUnitsPerMetre)) | 1,
		y: int16(math.Round(p.Y * offsetUnitsPerMetre)),
	}
}

func (o hitOffset) unpack() (p geom.Point, known bool) {
	return geom.Point{X: float64(o.x) / offsetUnitsPerMetre, Y: float64(o.y) / offsetUnitsPerMetre}, o != hitOffset{}
}
