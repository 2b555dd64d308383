// Package score computes the coverage and other metrics of a cleaning run from ground truth.
// docs/commands.md defines the figures.
package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	cellSide = 0.025 // m; the grid for scoring is no coarser
	safeGap  = 0.05  // m from the body to anything solid, in the definition of coverable floor

	// Floor within these distances of a hazard, a cable or a keep-out zone does not count as coverable.
	hazardGap = 0.15 // m
	cableGap  = 0.9  // m
	zoneGap   = 0.05 // m

	// rugGap is the hard floor beside a rug, in metres, that a careful robot may leave dry.
	rugGap = 0.15
)

// Brief is the cleaning order that a run is scored against. The zero value orders the whole floor.
type Brief struct {
	Spared         grid.Mask // floor that was not ordered
	Partial        bool      // floor outside the grid of Spared was not ordered either
	Vacuumed       grid.Mask // floor that was vacuumed before a restart
	KeepOut, NoMop []geom.Polygon
	KeepOutMask    grid.Mask // more floor that is forbidden, as in a zone

	// With Zones or Rooms, only those are ordered. Floor that is in no room counts with the nearest.
	Zones             []geom.Polygon
	Rooms, OtherRooms grid.Mask
	// Before a restart, the head did all that was ordered along Finished, and vacuumed along Dry.
	Finished, Dry []geom.Path

	// InMissedRound reports whether, at a time in seconds, the robot was going over floor that its strategy had missed. It may be nil.
	InMissedRound func(time float64) bool
}

// Score is what a run achieved. Shares go from 0 to 1; areas are in m².
type Score struct {
	Coverable, Swept, Wet grid.Mask

	CoverableArea, RepeatedArea float64
	FinishedArea                float64 // would be coverable, but was finished before a restart
	LargestMiss                 float64 // the largest patch of coverable floor that was not swept
	Coverage, CoverageTight     float64
	Mopped, DustRemoved         float64
	Distance, PathRatio         float64
	MoppedAwayFromRugs          float64 // as Mopped, without the floor beside rugs
	FilmRemoved                 float64 // share of the film on hard floor
	WetRug                      float64 // area of rug that a wet pad touched
	WetDust                     float64 // area that was mopped before it was vacuumed
	OwnCoverage                 float64 // as Coverage, without the rounds over missed floor

	sweptAt grid.Grid[float32] // s, when each cell was first vacuumed
	own     passes             // without the rounds over missed floor
}

// Judge scores a simulation against its world as it was at the start, with each door as it stood for most of the time.
func Judge(w *world.World, s *sim.Simulation) Score { return Brief{}.Judge(w, s) }

// Judge is [Judge] for a robot that was given a brief.
func (b Brief) Judge(w *world.World, s *sim.Simulation) Score {
	p, trace := s.Params(), s.Trace()
	solid := w.Solid.Clone()
	for _, leaf := range s.UsualDoors() {
		solid.Fill(leaf.Cells(solid.Layout), true)
	}
	solid = solid.Resample(cropToFloor(w.Solid).Refine(cellSide), true)
	vacuumed := sweep(solid.Layout, trace, p.CleaningWidth, func(s sim.State) bool { return s.Vacuum })
	mopped := sweep(solid.Layout, trace, p.CleaningWidth, func(s sim.State) bool { return s.Mop })
	own := vacuumed
	if slices.ContainsFunc(trace, func(s sim.State) bool { return s.Vacuum && !b.vacuumsForStrategy(s) }) {
		own = sweep(solid.Layout, trace, p.CleaningWidth, b.vacuumsForStrategy)
	}
	vacuumed.addEarlier(b.Vacuumed.Resample(solid.Layout, false))
	vacuumed.addEarlier(sweptAlong(solid.Layout, b.Dry, p.CleaningWidth))

	ordered := b.ordered(solid)
	finished := sweptAlong(solid.Layout, b.Finished, p.CleaningWidth)
	b.blockForbidden(solid, w)
	toClean := func(gap float64) (remaining grid.Mask, finishedArea float64) {
		floor := coverable(solid, cmp.Or(w.Start, &w.Dock).Point, p, gap)
		grid.Keep(floor, ordered, true)
		all := floor.Count(true)
		grid.Keep(floor, finished, false)
		return floor, floor.Area(all - floor.Count(true))
	}

	r := Score{Swept: vacuumed.once, Wet: mopped.once, sweptAt: vacuumed.first, own: own}
	r.Coverable, r.FinishedArea = toClean(safeGap)
	tight, _ := toClean(0)
	r.CoverableArea = solid.Area(r.Coverable.Count(true))
	r.RepeatedArea = solid.Area(vacuumed.repeated)
	r.CoverageTight = share(r.Swept, tight)
	r.OwnCoverage = share(r.own.once, r.Coverable)
	r.judgeVacuuming(s)
	r.judgeMopping(w, s, b, mopped.first)

	r.Distance = Distance(trace)
	covered := max(r.Coverage, share(r.Wet, r.Coverable)) * r.CoverableArea
	if covered > 0 {
		r.PathRatio = r.Distance * p.CleaningWidth / covered
	}
	return r
}

func (b Brief) vacuumsForStrategy(s sim.State) bool {
	return s.Vacuum && (b.InMissedRound == nil || !b.InMissedRound(s.Time))
}

func (r *Score) judgeVacuuming(s *sim.Simulation) {
	r.Coverage = share(r.Swept, r.Coverable)
	missed := r.Coverable.Clone()
	grid.Keep(missed, r.Swept, false)
	r.LargestMiss = missed.Area(len(grid.LargestPatch(missed)))
	if before, now := s.Dust(r.Coverable); before > 0 {
		r.DustRemoved = 1 - now/before
	}
}

// blockForbidden adds the hazards and keep-out zones to solid, each inflated by its gap.
func (b Brief) blockForbidden(solid grid.Mask, w *world.World) {
	for gap, shapes := range map[float64][]world.Shape{hazardGap: w.Barriers(), cableGap: w.Cables} {
		for _, shape := range shapes {
			solid.Fill(solid.Around(geom.Polygon(shape.Outline()), gap), true)
		}
	}
	for _, zone := range b.KeepOut {
		solid.Fill(solid.Around(zone, zoneGap), true)
	}
	if b.KeepOutMask.Size() > 0 {
		for i, forbidden := range grid.Grow(b.KeepOutMask.Resample(solid.Layout, false), zoneGap).Cells {
			solid.Cells[i] = solid.Cells[i] || forbidden
		}
	}
}

func (r *Score) judgeMopping(w *world.World, s *sim.Simulation, b Brief, wettedAt grid.Grid[float32]) {
	rugs := world.Paint(r.Wet.Layout, w.Rugs)
	for i, wet := range r.Wet.Cells {
		if wet && rugs.Cells[i] {
			r.WetRug += rugs.Area(1)
		}
		if wet && (!r.Swept.Cells[i] || wettedAt.Cells[i] < r.sweptAt.Cells[i]) {
			r.WetDust += rugs.Area(1)
		}
	}
	for _, zone := range b.NoMop {
		rugs.Fill(rugs.Around(zone, 0), true)
	}
	hard := r.Coverable.Clone()
	grid.Keep(hard, rugs, false)
	if before, now := s.Film(hard); before > 0 {
		r.FilmRemoved = 1 - now/before
	}
	r.Mopped = share(r.Wet, hard)
	grid.Keep(hard, grid.Grow(rugs, rugGap), false)
	if hard.Count(true) > 0 {
		r.MoppedAwayFromRugs = share(r.Wet, hard)
	} else {
		r.MoppedAwayFromRugs = 1
	}
}

// Curve returns the coverage over time, sampled every step seconds until it stops growing.
func (r Score) Curve(step float64) []float64 { return r.curve(r.Swept, r.sweptAt, step) }

// OwnCurve is [Score.Curve] without the rounds over missed floor.
func (r Score) OwnCurve(step float64) []float64 { return r.curve(r.own.once, r.own.first, step) }

func (r Score) curve(swept grid.Mask, sweptAt grid.Grid[float32], step float64) []float64 {
	curve := []float64{0}
	cellShare := r.Coverable.Area(1) / r.CoverableArea
	for i, wanted := range r.Coverable.Cells {
		if wanted && swept.Cells[i] {
			at := int(math.Ceil(float64(sweptAt.Cells[i]) / step))
			curve = append(curve, make([]float64, max(0, at+1-len(curve)))...)
			curve[at] += cellShare
		}
	}
	for i := 1; i < len(curve); i++ {
		curve[i] += curve[i-1]
	}
	return curve
}

// Mapped returns the share of the coverable floor that a map shows as free.
func (r Score) Mapped(m grid.Occupancy) float64 {
	return share(grid.FreeCells(m).Resample(r.Coverable.Layout, false), r.Coverable)
}

// cropToFloor crops a plan to its floor and one solid cell more, since maps often have wide margins.
func cropToFloor(solid grid.Mask) grid.Layout {
	low, high := solid.Bounds(false)
	margin := geom.Point{X: 1.5, Y: 1.5}.Scale(solid.Resolution)
	return grid.Covering(low.Sub(margin), high.Add(margin), solid.Resolution)
}

// coverable returns the floor that the cleaning head can reach from start while the body keeps a gap to obstacles.
// It inflates the obstacles, flood-fills the free space, and dilates that by the head's radius.
func coverable(solid grid.Mask, start geom.Point, p sim.Params, gap float64) grid.Mask {
	tooClose := grid.Grow(solid, p.Radius+gap+solid.Resolution/2)
	var seeds []int
	for i := range solid.Disc(start, p.Radius) {
		seeds = append(seeds, i)
	}
	room := grid.Convert(tooClose, func(blocked bool) bool { return !blocked })
	return grid.Grow(grid.Flood(room, seeds...), p.CleaningWidth/2)
}

// share returns the fraction of the cells of whole that are also in part.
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

// Distance returns the metres that were driven, without those that the robot was carried.
func Distance(trace []sim.State) (metres float64) {
	for i := 1; i < len(trace); i++ {
		if !trace[i].Teleported(trace[i-1]) {
			metres += trace[i].Pose.Dist(trace[i-1].Pose.Point)
		}
	}
	return metres
}
