package cover

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/space"
)

// wavefront is a breadth-first search from the robot, along the grid's axes. It spreads only as far as it is asked to.
type wavefront struct {
	reachable grid.Mask        // the nodes that it can come to
	steps     grid.Grid[int32] // the wave that has come to each node, from 1; or 0 for none yet
	waves     int32
	wave      []int // the nodes of the last wave
	spare     []int
}

func newWavefront(s *space.Space, from geom.Point) *wavefront {
	w := &wavefront{reachable: s.Reachable(from), steps: grid.New[int32](s.Nodes().Layout), waves: 1}
	start, ok := s.Snap(from, 2*s.Least())
	if ok {
		w.steps.Cells[start], w.wave = w.waves, []int{start}
	}
	return w
}

// distanceTo returns the metres to a point, or 0 if the wavefront has not come there.
func (w *wavefront) distanceTo(p geom.Point) float64 {
	return float64(max(0, w.steps.At(p, 0)-1)) * w.steps.Resolution
}

func (w *wavefront) spread() {
	w.waves++
	later, width := w.spare[:0], w.steps.Width
	reachable, steps := w.reachable.Cells, w.steps.Cells
	for _, node := range w.wave {
		// Nodes on the grid's border have no clearance, so no index here is negative or wraps around.
		for _, next := range [...]int{node - 1, node + 1, node - width, node + width} {
			if next < len(steps) && reachable[next] && steps[next] == 0 {
				steps[next] = w.waves
				later = append(later, next)
			}
		}
	}
	w.wave, w.spare = later, w.wave
}

// markNear spreads a new wavefront over the nodes that are less than a distance away, and adds those to a mask.
func (w *wavefront) markNear(nodes grid.Mask, distance float64) {
	for float64(w.waves-1)*w.steps.Resolution < distance {
		for _, node := range w.wave {
			nodes.Cells[node] = true
		}
		w.spread()
	}
}

// cover spreads the wavefront until it has come to all of some reachable nodes.
func (w *wavefront) cover(nodes grid.Mask) {
	for from, to := range runs.Of(nodes.Cells, true) {
		for node := from; node < to; node++ {
			for w.steps.Cells[node] == 0 && len(w.wave) > 0 {
				w.spread()
			}
		}
	}
}
