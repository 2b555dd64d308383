package space

import (
	"slices"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/search"
)

const (
	// nearby is the distance, in metres, within which A* has little to search.
	nearby = 3
	// A way that keeps the preferred gap is taken unless it is longer than the shortest by this share and these metres.
	detourShare, detourMetres = 0.03, 0.3
)

// Passable returns the nodes at which the robot fits. It is the space's own; do not change it.
func (s *Space) Passable() *search.Uniform {
	if s.passable == nil {
		s.passable = search.NewUniform(s.costs)
		s.roomy = search.NewUniform(grid.Convert(s.costs, func(cost uint8) uint8 {
			if cost > search.Plain {
				return search.Blocked
			}
			return cost
		}))
	}
	return s.passable
}

// search jumps across the open floor, where costs are uniform. A* is left with the
// ends of a route, and with those routes on which squeezing through somewhere may pay.
func (s *Space) search(start, goal int, limit float64) ([]int, bool) {
	if s.costs.Point(start).Dist(s.costs.Point(goal)) > nearby {
		shortest, ok := s.searcher.Across(s.Passable(), start, goal, limit)
		if !ok {
			return nil, false
		}
		if nodes, ok := s.inTheOpen(start, goal, min(limit, shortest.Cost*(1+detourShare)+detourMetres/s.costs.Resolution)); ok {
			return nodes, true
		}
	}
	found, ok := s.searcher.Between(s.costs, start, goal, limit)
	return found.Path, ok
}

func (s *Space) inTheOpen(start, goal int, limit float64) ([]int, bool) {
	isPlain := func(node int) bool { return s.costs.Cells[node] == search.Plain }
	first, firstOK := s.searcher.Nearest(s.costs, start, isPlain)
	last, lastOK := s.searcher.Nearest(s.costs, goal, isPlain)
	if !firstOK || !lastOK {
		return nil, false
	}
	slices.Reverse(last.Path)
	middle, ok := s.searcher.Across(s.roomy, first.Path[len(first.Path)-1], last.Path[0], limit-float64(len(first.Path)+len(last.Path)-2))
	return slices.Compact(slices.Concat(first.Path, middle.Path, last.Path)), ok
}
