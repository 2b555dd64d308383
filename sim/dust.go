package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	dustCell         = 0.05 // m
	referenceSuction = 25   // W
)

// floor is the surface and the dust on it.
type floor struct {
	params       DustParams
	rugs, stains grid.Mask
	left         grid.Grid[float32] // share of each cell's dust
}

func newFloor(w *world.World, p DustParams) floor {
	l := grid.Covering(w.Solid.Origin, w.Solid.Corner(), dustCell)
	f := floor{p, world.Paint(l, w.Rugs), world.Paint(l, w.Stains), grid.New[float32](l)}
	for i := range f.left.Cells {
		f.left.Cells[i] = 1
	}
	return f
}

func (f *floor) vacuum(head geom.Point, radius, watts, seconds float64) {
	if watts <= 0 {
		return
	}
	decay := f.params.Rate * watts / referenceSuction * seconds
	onHard, onRug := float32(math.Exp(-decay)), float32(math.Exp(-decay*f.params.OnRug))
	for i := range f.left.Disc(head, radius) {
		if f.rugs.Cells[i] {
			f.left.Cells[i] *= onRug
		} else {
			f.left.Cells[i] *= onHard
		}
	}
}

// Dust returns the grams of dust that lay on a part of the floor at the start,
// and the grams that lie there now.
func (s *Simulation) Dust(where grid.Mask) (before, now float64) {
	f := s.floor
	for i, in := range where.Cells {
		c := f.left.CellAt(where.Point(i))
		if !in || !f.left.Contains(c) {
			continue
		}
		density := f.params.Density
		if f.stains.Get(c, false) {
			density += f.params.Stain
		}
		before += density * where.Area(1)
		now += density * where.Area(1) * float64(f.left.Get(c, 0))
	}
	return before, now
}
