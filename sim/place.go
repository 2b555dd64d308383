package sim

import (
	"math/rand/v2"

	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

// Place is where a simulation runs: one of the two is nil.
type Place struct {
	World *world.World
	Site  *site.Site
}

// Start returns a simulation at time zero.
func (p Place) Start(params Params, random *rand.Rand) *Simulation {
	if p.Site != nil {
		return newInBuilding(p.Site, params, random)
	}
	return New(p.World, params, random)
}

// Warning returns what is doubtful about the place's files, if anything.
func (p Place) Warning() string {
	switch {
	case p.Site != nil:
		return p.Site.Warning
	case p.World != nil:
		return p.World.Warning
	}
	return ""
}
