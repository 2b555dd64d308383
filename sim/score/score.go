// Package score judges a run from the truth. docs/commands.md defines the figures.
package score

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	cellSide = 0.025 // m, at most
	safeGap  = 0.05  // m from the body to anything solid, in the definition of coverable floor
)

// Score is what a run achieved. Shares go from 0 to 1; areas are in m².
type Score struct {
	Coverable, Swept grid.Mask

	CoverableArea, RepeatedArea float64
	LargestMiss                 float64 // the largest patch of coverable floor that was not swept
	Coverage, CoverageTight     float64
	Mopped, DustRemoved         float64
	Distance, PathRatio         float64
}

// Judge scores a simulation against its world as it was at the start.
func Judge(w *world.World, s *sim.Simulation) Score {
	p, trace := s.Params(), s.Trace()
	solid := w.Solid.Resample(aroundFloor(w.Solid).Refine(cellSide), true)
	vacuumed := sweep(solid.Layout, trace, p.CleaningWidth, func(s sim.State) bool { return s.Vacuum })
	mopped := sweep(solid.Layout, trace, p.CleaningWidth, func(s sim.State) bool { return s.Mop })

	r := Score{Swept: vacuumed.once, Coverable: coverable(solid, w.Dock.Point, p, safeGap)}
	r.CoverableArea = solid.Area(r.Coverable.Count(true))
	r.RepeatedArea = solid.Area(vacuumed.twice.Count(true))
	r.Coverage = share(r.Swept, r.Coverable)
	r.CoverageTight = share(r.Swept, coverable(solid, w.Dock.Point, p, 0))

	missed := r.Coverable.Clone()
	for i, swept := range r.Swept.Cells {
		missed.Cells[i] = missed.Cells[i] && !swept
	}
	r.LargestMiss = solid.Area(len(grid.LargestPatch(missed)))

	hard := world.Paint(solid.Layout, w.Rugs)
	for i, rug := range hard.Cells {
		hard.Cells[i] = !rug && r.Coverable.Cells[i]
	}
	r.Mopped = share(mopped.once, hard)
	if before, now := s.Dust(r.Coverable); before > 0 {
		r.DustRemoved = 1 - now/before
	}
	r.Distance = Distance(trace)
	if covered := r.Coverage * r.CoverableArea; covered > 0 {
		r.PathRatio = r.Distance * p.CleaningWidth / covered
	}
	return r
}

// Mapped returns the share of the coverable floor that a map shows as free.
func (s Score) Mapped(m grid.Occupancy) float64 {
	return share(grid.Convert(m, grid.IsFree).Resample(s.Coverable.Layout, false), s.Coverable)
}

// aroundFloor crops a plan to its floor and one solid cell more, since maps often have wide margins.
func aroundFloor(solid grid.Mask) grid.Layout {
	low, high := solid.Bounds(false)
	margin := geom.Point{X: 1.5, Y: 1.5}.Scale(solid.Resolution)
	return grid.Covering(low.Sub(margin), high.Add(margin), solid.Resolution)
}

// coverable returns the floor that the head can touch while the body keeps a gap.
func coverable(solid grid.Mask, start geom.Point, p sim.Params, gap float64) grid.Mask {
	tooClose := grid.Grow(solid, p.Radius+gap+solid.Resolution/2)
	var seeds []int
	for i := range solid.Disc(start, p.Radius) {
		seeds = append(seeds, i)
	}
	room := grid.Convert(tooClose, func(blocked bool) bool { return !blocked })
	return grid.Grow(grid.Flood(room, seeds...), p.CleaningWidth/2)
}

func share(part, whole grid.Mask) float64 {
	var hit, all float64
	for i, in := range whole.Cells {
		if in {
			all++
			if part.Cells[i] {
				hit++
			}
		}
	}
	return hit / math.Max(all, 1)
}

// passes holds the cells that the head went over at least once, and twice.
type passes struct{ once, twice grid.Mask }

func sweep(l grid.Layout, trace []sim.State, width float64, on func(sim.State) bool) passes {
	p := passes{grid.New[bool](l), grid.New[bool](l)}
	lastPass := grid.New[float32](l) // the odometer when the head was last over a cell
	odometer := 0.0
	for k := 1; k < len(trace); k++ {
		from, to := trace[k-1].Pose.Point, trace[k].Pose.Point
		odometer += from.Dist(to)
		if !on(trace[k]) || trace[k].Leapt(trace[k-1]) {
			continue
		}
		line := geom.Path{from, to}.Densify(l.Resolution / 2)
		for _, head := range line[min(1, len(line)-1):] {
			for i := range l.Disc(head, width/2) {
				if p.once.Cells[i] && odometer-float64(lastPass.Cells[i]) > width {
					p.twice.Cells[i] = true
				}
				p.once.Cells[i], lastPass.Cells[i] = true, float32(odometer)
			}
		}
	}
	return p
}

// Distance returns the metres that were driven, without those that the robot was carried.
func Distance(trace []sim.State) (metres float64) {
	for i := 1; i < len(trace); i++ {
		if !trace[i].Leapt(trace[i-1]) {
			metres += trace[i].Pose.Dist(trace[i-1].Pose.Point)
		}
	}
	return metres
}
