package space

import (
	"slices"
	"sync/atomic"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/search"
)

const (
	// A* alone plans between points up to aStarRange metres apart, where it has little to search.
	aStarRange = 3
	// A path that avoids all inflation is accepted unless it exceeds the shortest by both of these together.
	excessShare  = 0.03
	excessMetres = 0.3
)

// spareSearcher is shared, since one is larger than a costmap, and a robot has many costmaps that it seldom searches at once.
// A sync.Pool would keep one for each processor, and lose them to every other collection.
var spareSearcher atomic.Pointer[search.Searcher]

// borrowSearcher returns one to store in spareSearcher after use.
func borrowSearcher() *search.Searcher {
	if spare := spareSearcher.Swap(nil); spare != nil {
		return spare
	}
	return new(search.Searcher)
}

// Passable returns the nodes at which the robot fits, packed for jump point search. The caller must not modify it.
func (s *Space) Passable() *search.Uniform {
	if s.passable == nil {
		s.passable = search.NewUniform(s.costs)
		s.uninflated = search.NewUniform(grid.Convert(s.costs, func(cost uint8) uint8 {
			if cost > search.Plain {
				return search.Blocked
			}
			return cost
		}))
	}
	return s.passable
}

// search returns the nodes of a path that costs no more than limit, in cells. It uses jump point search across the
// open floor, where costs are uniform. A* plans short paths, and those on which a narrow passage may save distance.
func (s *Space) search(start, goal int, limit float64) ([]int, bool) {
	searcher := borrowSearcher()
	defer spareSearcher.Store(searcher)
	if s.costs.Point(start).Dist(s.costs.Point(goal)) > aStarRange {
		shortest, ok := searcher.Across(s.Passable(), start, goal, limit)
		if !ok {
			return nil, false
		}
		acceptable := shortest.Cost*(1+excessShare) + excessMetres/s.costs.Resolution
		if nodes, ok := s.searchUninflated(searcher, start, goal, min(limit, acceptable)); ok {
			return nodes, true
		}
	}
	found, ok := searcher.Between(s.costs, start, goal, limit)
	return found.Path, ok
}

// searchUninflated returns a path that is outside the inflation radius, apart from the stretches that join it to its ends.
func (s *Space) searchUninflated(searcher *search.Searcher, start, goal int, limit float64) ([]int, bool) {
	isUninflated := func(node int) bool { return s.costs.Cells[node] == search.Plain }
	head, headOK := searcher.Nearest(s.costs, start, isUninflated)
	tail, tailOK := searcher.Nearest(s.costs, goal, isUninflated)
	if !headOK || !tailOK {
		return nil, false
	}
	slices.Reverse(tail.Path)
	endSteps := len(head.Path) + len(tail.Path) - 2
	middle, ok := searcher.Across(s.uninflated, head.Path[len(head.Path)-1], tail.Path[0], limit-float64(endSteps))
	return slices.Compact(slices.Concat(head.Path, middle.Path, tail.Path)), ok
}
