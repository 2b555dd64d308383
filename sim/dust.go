package sim

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	dustResolution   = 0.05 // m
	referenceSuction = 25   // W, at which DustParams.Rate applies
	// nozzleShare is the share of the cleaning width that is vacuumed without the side brushes.
	nozzleShare = 0.7
)

// surface holds a floor's rugs and dirt. Dirt decays exponentially while a cleaning head is over it.
type surface struct {
	baseDensity, stainDensity float64 // g/m²
	rugShapes                 []world.Shape
	rugs, stains              grid.Mask
	// These hold the share that is left of each cell's dust, and of the film that only a mop removes. The film is empty until one does.
	dust, film grid.Grid[float32]
}

func newSurface(w *world.World, p DustParams) surface {
	layout := grid.Covering(w.Solid.Origin, w.Solid.Corner(), dustResolution)
	return surface{
		baseDensity:  p.Density,
		stainDensity: p.Stain,
		rugShapes:    w.Rugs,
		rugs:         world.Paint(layout, w.Rugs),
		stains:       world.Paint(layout, w.Stains),
		dust:         untouched(layout),
	}
}

func untouched(l grid.Layout) grid.Grid[float32] {
	return grid.Grid[float32]{Layout: l, Cells: slices.Repeat([]float32{1}, l.Size())}
}

// initialDensity returns the g/m² of dirt that a cell had at the start.
func (s *surface) initialDensity(cell int) float64 {
	if s.stains.Cells[cell] {
		return s.baseDensity + s.stainDensity
	}
	return s.baseDensity
}

// mass returns the grams of one kind of dirt in a region, at the start and now.
func (s *surface) mass(remaining grid.Grid[float32], region grid.Mask) (before, now float64) {
	for i, inside := range region.Cells {
		if !inside {
			continue
		}
		cell := s.dust.CellAt(region.Point(i))
		if !s.dust.Contains(cell) {
			continue
		}
		grams := s.initialDensity(s.dust.Index(cell)) * region.Area(1)
		before += grams
		now += grams * float64(remaining.Get(cell, 1))
	}
	return before, now
}

func (r *Robot) onRug() bool { return r.floor.surface.rugs.At(r.state.Pose.Point, false) }

// stepVacuum removes dust under the cleaning head for one step.
func (r *Robot) stepVacuum(c Command) {
	r.state.Vacuum = c.Suction > 0
	if !r.state.Vacuum {
		return
	}
	radius := r.params.CleaningWidth / 2
	if !c.Brushes {
		radius *= nozzleShare
	}
	decay := r.params.Dust.Rate * c.Suction * r.params.Suction / referenceSuction * dt
	leftOnHardFloor := float32(math.Exp(-decay))
	leftOnRug := float32(math.Exp(-decay * r.params.Dust.OnRug))

	s := &r.floor.surface
	removed := 0.0 // g/m², summed over the cells
	for i := range s.dust.Disc(r.state.Pose.Point, radius) {
		before := s.dust.Cells[i]
		if s.rugs.Cells[i] {
			s.dust.Cells[i] = before * leftOnRug
		} else {
			s.dust.Cells[i] = before * leftOnHardFloor
		}
		removed += float64(before-s.dust.Cells[i]) * s.initialDensity(i)
	}
	r.dustCollected += removed * s.dust.Area(1)
}

// PickedUp returns the grams of dust that this robot has collected.
func (r *Robot) PickedUp() float64 { return r.dustCollected }

// Dust returns the grams of dust that lay in a region of the robot's floor at the start, and the grams that lie there now.
func (r *Robot) Dust(where grid.Mask) (before, now float64) {
	return r.floor.surface.mass(r.floor.surface.dust, where)
}

// Film is [Robot.Dust] for the dirt that only a mop removes.
func (r *Robot) Film(where grid.Mask) (before, now float64) {
	return r.floor.surface.mass(r.floor.surface.film, where)
}

// DustMap returns the dust on the robot's floor for display, from 0 to 100 in steps of 10.
// The scale saturates, with untouched floor at 50, so that ordinary dust stays visible beside stains.
func (r *Robot) DustMap() grid.Occupancy {
	const levels = 10
	s := &r.floor.surface
	shown := grid.New[int8](s.dust.Layout)
	solid := r.floor.solid
	if solid.Layout != shown.Layout {
		solid = solid.Resample(shown.Layout, true)
	}
	for i, remaining := range s.dust.Cells {
		density := s.initialDensity(i) * float64(remaining)
		if !solid.Cells[i] && density > 0 {
			level := int8(levels*density/(density+s.baseDensity) + 0.5)
			shown.Cells[i] = 100 / levels * level
		}
	}
	return shown
}
