// Package tour orders lines so that the driving between them is short, which is a travelling salesman problem.
//
// It builds a nearest-neighbour tour, and improves that by the Lin-Kernighan heuristic (Lin and Kernighan, 1973).
// It then repeatedly perturbs the tour and improves it again (iterated local search).
// The result is good but not optimal, and is always the same for the same lines.
package tour

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// maxCandidates is the number of nearby stops that are considered for a link from each stop.
const maxCandidates = 12

// noWay is the length, in metres, of a link that the roadmap lacks, as from a line that ends in a tight place.
// If it were infinite, swapping one such link for another would count as a gain, for ever.
const noWay = 1e5

// A stop is one end of a line: line k has the stops 2k+2 and 2k+3, so stop^1 is the other end.
// The stops finish and start form a virtual line that closes the tour into a ring.
const (
	finish = 0
	start  = 1
)

// ring is a closed tour. The two ends of a line are always adjacent in it.
// A link is the drive between two lines. It leads from an odd position to the next even one.
type ring struct {
	*roadmap
	stops      []int    // in the order of the tour
	position   []int    // of each stop in stops
	candidates [][]edge // the nearest other stops of each stop, the nearest first
	lastLink   []edge   // the one that was last measured from each stop, which is most often asked for again
	trials     []trial  // the moves of the chain under way
	openEnded  bool     // whether the tour may end anywhere, which makes every link to finish free
}

// Order returns the lines that can be reached from a point, in driving order and each in its driving direction.
// If to is not nil, the tour ends there.
func Order(s *space.Space, reachable grid.Mask, from geom.Point, to *geom.Point, lines []geom.Path) []geom.Path {
	ends := []geom.Point{finish: {X: math.Inf(1)}, start: from}
	if to != nil {
		ends[finish] = *to
	}
	for _, line := range lines {
		ends = append(ends, line[0], line.End())
	}
	r := ring{
		roadmap:    newRoadmap(s, reachable, ends),
		position:   make([]int, len(ends)),
		candidates: make([][]edge, len(ends)),
		lastLink:   slices.Repeat([]edge{{to: -1}}, len(ends)),
	}
	r.openEnded = to == nil || math.IsInf(r.distance(start, finish, math.Inf(1)), 1)
	inTour := r.buildNearestNeighbour()
	r.findCandidates(inTour)
	r.improve(slices.Clone(r.stops))
	r.iterate()

	var ordered []geom.Path
	for stop := r.linked(start); stop != finish; stop = r.linked(stop ^ 1) {
		line := lines[stop/2-1]
		if stop%2 == 1 {
			line = slices.Clone(line)
			slices.Reverse(line)
		}
		ordered = append(ordered, line)
	}
	return ordered
}

// buildNearestNeighbour makes the first tour. The result tells, at stop/2, whether a stop's line was reached.
func (r *ring) buildNearestNeighbour() (inTour []bool) {
	inTour = make([]bool, len(r.points)/2)
	next := finish
	for next >= 0 {
		entry, exit := next, next^1
		inTour[entry/2] = true
		r.position[entry] = len(r.stops)
		r.position[exit] = len(r.stops) + 1
		r.stops = append(r.stops, entry, exit)
		next = -1
		takeIfNew := func(stop int, _ float64) bool {
			if !inTour[stop/2] {
				next = stop
			}
			return next < 0
		}
		r.search(exit, noHeuristic, takeIfNew)
		if next < 0 && entry != finish {
			r.search(entry, noHeuristic, takeIfNew) // The line may be a dead end.
		}
	}
	return inTour
}

func (r *ring) findCandidates(inTour []bool) {
	for _, stop := range r.stops {
		var nearest []edge
		r.search(stop, noHeuristic, func(other int, _ float64) bool {
			if other/2 != stop/2 && inTour[other/2] {
				nearest = append(nearest, edge{to: other})
			}
			return len(nearest) < maxCandidates
		})
		for i := range nearest {
			nearest[i].length = r.linkLength(stop, nearest[i].to)
		}
		slices.SortStableFunc(nearest, func(a, b edge) int { return cmp.Compare(a.length, b.length) })
		r.candidates[stop] = nearest
	}
}

// linked returns the stop at the other end of a stop's link.
func (r *ring) linked(stop int) int {
	if r.position[stop]%2 == 1 {
		return r.stops[r.afterLink(stop)]
	}
	return r.stops[r.wrap(r.position[stop]-1)]
}

// afterLink returns the position at which a stop's link ends, which is even.
func (r *ring) afterLink(stop int) int { return r.evenAfter(r.position[stop]) }

func (r *ring) evenAfter(position int) int {
	position += position & 1
	if position == len(r.stops) {
		return 0
	}
	return position
}

func (r *ring) linkLength(a, b int) float64 {
	if r.lastLink[a].to != b {
		r.lastLink[a] = edge{b, r.linkLengthWithin(a, b, math.Inf(1))}
	}
	return r.lastLink[a].length
}

// linkLengthWithin is exact up to limit, as [roadmap.distance] is.
func (r *ring) linkLengthWithin(a, b int, limit float64) float64 {
	if r.openEnded && (a == finish || b == finish) {
		return 0
	}
	return min(r.distance(a, b, limit), noWay)
}

// length returns the total length of the links.
func (r *ring) length() (sum float64) {
	for i := 1; i < len(r.stops); i += 2 {
		sum += r.linkLength(r.stops[i], r.linked(r.stops[i]))
	}
	return sum
}

// setOrder replaces the stops from a position on.
func (r *ring) setOrder(from int, stops []int) {
	copy(r.stops[from:], stops)
	for i, stop := range stops {
		r.position[stop] = from + i
	}
}
