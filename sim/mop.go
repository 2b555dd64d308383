package sim

import (
	"math"

	"github.com/wend-robotics/wend/sim/world"
)

const (
	refillRate    = 10 // mL/s on the dock
	padDryingTime = 10 // s after the last drop of water
)

// mop is the state of the water tank and the pad.
type mop struct {
	tank     float64 // mL
	wetUntil float64 // s
}

// Tank returns the millilitres of water in the robot's tank.
func (r *Robot) Tank() float64 { return r.mop.tank }

// stepMop feeds water to the pad, and wipes the floor with the pad if that is wet and lowered.
// Water reaches the floor even while the pad is lifted.
func (r *Robot) stepMop(c Command) {
	s := &r.floor.surface
	head, radius := r.state.Pose.Point, r.params.CleaningWidth/2
	if r.state.Docked {
		r.mop.tank = min(r.mop.tank+refillRate*dt, r.params.Water.Tank)
	}
	water := min(r.params.Water.Flow*dt, r.mop.tank)
	if c.Water && water > 0 {
		r.mop.tank -= water
		r.mop.wetUntil = r.state.Time + padDryingTime
		r.totals.Water += water
		if world.Near(s.rugShapes, radius, head) {
			r.totals.WaterOnRugs += water
		}
	}
	r.state.Mop = c.Mop && r.state.Time < r.mop.wetUntil
	if r.state.Mop {
		if s.film.Size() == 0 {
			s.film = untouched(s.dust.Layout)
		}
		left := float32(math.Exp(-r.params.Dust.Rate * dt))
		for i := range s.film.Disc(head, radius) {
			s.film.Cells[i] *= left
		}
	}
}
