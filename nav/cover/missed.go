package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

// planMissed plans a stage over missed floor. Once such a stage yields nothing to drive, the job
// may plan one stage that rechecks blocked floor. planMissed returns false if no stage is left.
func (j *Job) planMissed(f *Floor, record *Record) bool {
	exhausted := j.phase == missedPhase && !j.producedLeg
	var gaps [][]geom.Point
	if exhausted && !j.rechecked {
		gaps = j.gapsToRecheck(record, f.Space.Map())
	}
	j.stage = Stage{}
	switch {
	case j.missedRounds >= j.params.MissedRounds, exhausted && len(gaps) == 0:
		return false
	case exhausted:
		j.phase = recheckPhase
		j.rechecked = true
		j.stage = Stage{Name: "blocked floor", Strokes: f.Order(f.viewpoints(gaps))}
	default:
		j.phase = missedPhase
		j.missedRounds++
		j.stage = Stage{Name: "missed floor", Strokes: f.missedStrokes(record), Flowing: true}
	}
	return true
}

// gapsToRecheck returns all gaps at the end of a round. Before the robot leaves a room, it returns the small ones there on which
// nothing stands, since coming back for those could be a long way.
func (j *Job) gapsToRecheck(record *Record, m grid.Occupancy) [][]geom.Point {
	const maxArea = 1.0 // m²; a larger gap reaches into a hallway that waits
	if j.area.whole() {
		return record.Gaps(j.params.LargestGap)
	}
	around := record.swept.Crop(geom.Path{j.areaCells.Origin, j.areaCells.Corner()}, areaMargin)
	gaps := (&Record{swept: record.swept.Resample(around, false), pending: record.pending.Resample(around, false)}).Gaps(j.params.LargestGap)
	isInArea := func(p geom.Point) bool { return j.areaCells.At(p, false) }
	isCovered := func(p geom.Point) bool { return !grid.IsFree(m.At(p, grid.Unknown)) }
	return slices.DeleteFunc(gaps, func(gap []geom.Point) bool {
		return record.swept.Area(len(gap)) > maxArea || !slices.ContainsFunc(gap, isInArea) || slices.ContainsFunc(gap, isCovered)
	})
}

// missedStrokes returns ordered strokes over the floor that the record shows as not swept.
func (f *Floor) missedStrokes(record *Record) []geom.Path {
	f.resetDirty(record) // the strategy may have changed the dirty cells
	f.dropStandoffStrip()
	dirty := f.Dirty.Clone()
	lanes := f.cellStrokes()
	spots := f.spotStrokes()
	return f.Order(f.worthwhile(dirty, slices.Concat(lanes, spots)))
}

// dropStandoffStrip removes from the dirty cells the strip along obstacles that the standoff may keep out of reach.
func (f *Floor) dropStandoffStrip() {
	if f.standoff <= f.EdgeGap {
		return
	}
	strip := f.Radius + f.standoff + mapError - f.Width/2
	for from, to := range runs.Of(f.Dirty.Cells, true) {
		for i := from; i < to; i++ {
			f.Dirty.Cells[i] = f.Space.Clearance(f.Dirty.Point(i)) >= strip
		}
	}
}

// spotStrokes draws single-point strokes on the remaining dirt, greedily and the dirtiest spot first.
func (f *Floor) spotStrokes() (strokes []geom.Path) {
	type spot struct {
		at         geom.Point
		dirtyCells int
	}
	var spots []spot
	clearances, open := f.Space.Nodes().Cells, f.edgeClearance()+f.Width
	for from, to := range runs.Of(f.Reachable.Cells, true) {
		for node := from; node < to; node++ {
			p := f.Reachable.Point(node)
			if float64(clearances[node]) > open && !f.Dirty.At(p, false) {
				continue
			}
			cells := f.dirtyUnderHead(p)
			if f.Dirty.Area(cells) >= f.SmallestSpot {
				spots = append(spots, spot{p, cells})
			}
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(b.dirtyCells, a.dirtyCells) })
	for _, s := range spots {
		if f.Dirty.Area(f.dirtyUnderHead(s.at)) >= f.SmallestSpot {
			strokes = append(strokes, f.Draw([]geom.Path{{s.at}})...)
		}
	}
	return strokes
}

// viewpoints returns a single-point stroke at the reachable node nearest to each gap, if there is one close by.
func (f *Floor) viewpoints(gaps [][]geom.Point) (strokes []geom.Path) {
	for _, gap := range gaps {
		var best geom.Path
		nearest := 3 * f.Space.Least()
		for _, p := range gap {
			for node := range f.Reachable.Disc(p, nearest) {
				if f.Reachable.Cells[node] && f.Reachable.Point(node).Dist(p) < nearest {
					best = geom.Path{f.Reachable.Point(node)}
					nearest = best[0].Dist(p)
				}
			}
		}
		if best != nil {
			strokes = append(strokes, best)
		}
	}
	return strokes
}

// worthwhile drops the strokes that clean too little to justify even the turn into them.
func (f *Floor) worthwhile(dirty grid.Mask, strokes []geom.Path) []geom.Path {
	isDirty := func(cell int) bool { return dirty.Cells[cell] }
	always := func(int) bool { return true }
	return slices.DeleteFunc(strokes, func(s geom.Path) bool {
		return f.detourBudget(s, dirty, isDirty, always) < turnCost
	})
}

// detourBudget returns how many metres it is worth driving to reach a stroke. It is negative if the stroke's floor
// is clean. It is infinite if skipping the stroke could leave a gap that makes the job incomplete.
// Both functions take indices into on: dirty selects the cells to clean, and inGap those that count toward a gap.
func (p Params) detourBudget(stroke geom.Path, on grid.Mask, dirty, inGap func(cell int) bool) float64 {
	dirtyCells, gapCells := 0, 0
	length := stroke.Length()
	for _, part := range newSwath(&on.Layout, stroke, p.Width) {
		for i := part.from; i < part.to; i++ {
			if !dirty(i) {
				continue
			}
			dirtyCells++
			if inGap(i) {
				gapCells++
			}
		}
		if on.Area(gapCells) >= p.LargestGap/2+length/p.Detour {
			return math.Inf(1)
		}
	}
	area := on.Area(dirtyCells)
	if area >= p.SmallestSpot {
		return p.Detour*area - length
	}
	return -1
}
