package sim

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

// routine is where a walker is in its round of walking and resting.
type routine struct {
	resting bool
	// lyingFlat is true while it rests below the lidar's scan plane.
	lyingFlat bool
	left      float64 // s until it does the other
}

// beginRoutine puts the walker at a random point of its round. It draws no random numbers for one that never rests.
func (w *walker) beginRoutine() {
	if w.Rests == (world.Span{}) {
		return
	}
	w.setResting(w.random.Float64()*(w.Rests.At(0.5)+w.Walks.At(0.5)) < w.Rests.At(0.5))
	w.left *= w.random.Float64()
}

func (w *walker) setResting(resting bool) {
	w.routine = routine{resting: resting, left: w.Walks.At(w.random.Float64())}
	if resting {
		w.left = w.Rests.At(w.random.Float64())
		w.lyingFlat = w.random.Float64() < w.LiesFlat
		w.velocity = geom.Point{}
	}
}

// followRoutine makes the walker rest and walk in turn. Nobody settles down on a robot, and a bump wakes nobody.
// One on whom a door has shut, or something has been put, gets up.
func (w *walker) followRoutine(f *floor) {
	if w.Rests == (world.Span{}) {
		return
	}
	w.left -= dt
	hasRoom := len(f.placed) == 0 || w.Fits(f.collision, w.position)
	switch {
	case w.resting && (w.left <= 0 || !hasRoom):
		w.setResting(false)
	case !w.resting && w.left <= 0 && hasRoom && f.gapToRobots(w.position, w.Radius()) > partingGap:
		w.setResting(true)
	}
}
