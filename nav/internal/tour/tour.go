// Package tour orders lines so that the driving between them is short. It
// takes the nearest line first, and then improves on that by chains of
// reversals (Lin and Kernighan, 1973), from one disturbed tour after another.
// The result is good but not optimal, and the same for the same lines.
package tour

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	neighbours   = 12     // candidates for the next stop
	leastGain    = 0.01   // m
	kicks        = 4      // disturbances for each line
	kickBudget   = 60_000 // lines times disturbances, since each takes longer in a longer tour
	longestTrial = 200    // stops that are reversed on trial, deep in a chain
	kickSpan     = 12     // lines in each of the two stretches that a disturbance swaps, at most
)

// breadth is how many reversals are tried at each depth of a chain.
var breadth = []int{6, 4, 2, 1, 1, 1, 1, 1}

// Line k has the stops 2k+2 and 2k+3 at its ends. The tour is a ring, closed
// by a line from the finish back to the start. A finish that was not given is near to everything.
const (
	finish = 0
	start  = 1
)

// ring lists the stops. The two ends of a line are always next to each other.
type ring struct {
	*network
	stops []int
	place []int // of each stop in stops
	near  [][]road

	openEnded bool
}

// Order returns the lines that can be reached from a point, in driving order
// and each in its driving direction. If to is not nil, the robot goes there afterwards.
func Order(s *space.Space, reachable grid.Mask, from geom.Point, to *geom.Point, lines []geom.Path) []geom.Path {
	ends := []geom.Point{finish: {X: math.Inf(1)}, start: from}
	if to != nil {
		ends[finish] = *to
	}
	for _, line := range lines {
		ends = append(ends, line[0], line.End())
	}
	r := ring{network: newNetwork(s, reachable, ends), place: make([]int, len(ends)), near: make([][]road, len(ends))}
	r.openEnded = to == nil || math.IsInf(r.distance(start, finish, math.Inf(1)), 1)
	r.nearestFirst()
	r.improve(slices.Clone(r.stops))
	r.disturb()

	var ordered []geom.Path
	for stop := r.mate(start); stop != finish; stop = r.mate(stop ^ 1) {
		line := lines[stop/2-1]
		if stop%2 == 1 {
			line = slices.Clone(line)
			slices.Reverse(line)
		}
		ordered = append(ordered, line)
	}
	return ordered
}

func (r *ring) nearestFirst() {
	taken := make([]bool, len(r.places)/2)
	for next := finish; next >= 0; {
		r.place[next], r.place[next^1], taken[next/2] = len(r.stops), len(r.stops)+1, true
		r.stops, next = append(r.stops, next, next^1), -1
		r.explore(r.stops[len(r.stops)-1], noGuess, func(stop int, _ float64) bool {
			if !taken[stop/2] {
				next = stop
			}
			return next < 0
		})
	}
	for _, stop := range r.stops {
		var near []road
		r.explore(stop, noGuess, func(other int, _ float64) bool {
			if other/2 != stop/2 && taken[other/2] {
				near = append(near, road{to: other})
			}
			return len(near) < neighbours
		})
		for i := range near {
			near[i].length = r.link(stop, near[i].to)
		}
		slices.SortStableFunc(near, func(a, b road) int { return cmp.Compare(a.length, b.length) })
		r.near[stop] = near
	}
}

func (r *ring) after(stop int) int { return r.stops[(r.place[stop]+1)%len(r.stops)] }

// mate returns the stop that the robot drives to, or comes from, between two lines.
func (r *ring) mate(stop int) int {
	if r.place[stop]%2 == 1 {
		return r.after(stop)
	}
	return r.stops[(r.place[stop]+len(r.stops)-1)%len(r.stops)]
}

func (r *ring) link(a, b int) float64 { return r.linkWithin(a, b, math.Inf(1)) }

func (r *ring) linkWithin(a, b int, limit float64) float64 {
	if r.openEnded && (a == finish || b == finish) {
		return 0
	}
	return r.distance(a, b, limit)
}

func (r *ring) improve(work []int) {
	for ; len(work) > 0; work = work[1:] {
		work = append(work, r.chain(work[0], r.link(work[0], r.mate(work[0])), 0)...)
	}
}

func (r *ring) length() (sum float64) {
	for i := 1; i < len(r.stops); i += 2 {
		sum += r.link(r.stops[i], r.after(r.stops[i]))
	}
	return sum
}

// disturb swaps neighbouring stretches of the tour, which no chain of reversals
// does, improves on that, and keeps what turns out shorter.
func (r *ring) disturb() {
	const fewest = 4 // lines
	lines, random := len(r.stops)/2, rand.New(rand.NewPCG(1, 1))
	if lines < fewest {
		return
	}
	best, shortest, span := slices.Clone(r.stops), r.length(), min(kickSpan, (lines-1)/2)
	for range min(kicks*lines, kickBudget/lines) {
		first, second := 1+random.IntN(span), 1+random.IntN(span)
		from := 2 * random.IntN(lines-first-second+1)
		middle, to := from+2*first, from+2*(first+second)
		ends := []int{r.stops[from], r.stops[middle-1], r.stops[middle], r.stops[to-1]}
		r.lay(slices.Concat(r.stops[:from], r.stops[middle:to], r.stops[from:middle], r.stops[to:]))
		for _, stop := range ends {
			ends = append(ends, r.mate(stop))
		}
		r.improve(ends)
		if length := r.length(); length < shortest {
			best, shortest = slices.Clone(r.stops), length
		}
		r.lay(best)
	}
}

func (r *ring) lay(stops []int) {
	copy(r.stops, stops)
	for i, stop := range stops {
		r.place[stop] = i
	}
}

// chain replaces the link at anchor, and goes on with the link that this
// makes, as long as more was removed than added. If the tour ends up shorter,
// it returns the stops whose links have changed; if not, it undoes its work.
func (r *ring) chain(anchor int, gain float64, depth int) []int {
	loose, tried := r.mate(anchor), 0
	for _, near := range r.near[loose] {
		next, left := near.to, gain-near.length
		if left < leastGain || tried == breadth[depth] {
			break
		}
		if r.place[next]%2 != r.place[loose]%2 || next == anchor {
			continue // joining these would split the ring in two
		}
		tried++
		freed := r.mate(next)
		left += r.link(next, freed)
		if r.linkWithin(anchor, freed, left-leastGain) <= left-leastGain {
			r.reverse(anchor, freed)
			return []int{anchor, loose, next, freed}
		}
		apart := max(r.place[anchor]-r.place[freed], r.place[freed]-r.place[anchor])
		if depth+1 == len(breadth) || depth > 1 && min(apart, len(r.stops)-apart) > longestTrial {
			continue
		}
		undo := r.reverse(anchor, freed)
		if changed := r.chain(anchor, left, depth+1); changed != nil {
			return append(changed, loose, next)
		}
		undo()
	}
	return nil
}

// reverse turns round the part of the ring between the links at two stops.
func (r *ring) reverse(a, b int) (undo func()) {
	// A link lies after an odd place.
	gap := func(stop int) int { return (r.place[stop] + r.place[stop]%2) % len(r.stops) }
	from, to := min(gap(a), gap(b)), max(gap(a), gap(b))
	// Turning round the rest of the ring comes to the same, and may be less work.
	if 2*(to-from) > len(r.stops) {
		from, to = to-len(r.stops), from
	}
	flip := func() {
		for i, j := from, to-1; i < j; i, j = i+1, j-1 {
			a, b := r.wrap(i), r.wrap(j)
			r.stops[a], r.stops[b] = r.stops[b], r.stops[a]
			r.place[r.stops[a]], r.place[r.stops[b]] = a, b
		}
	}
	flip()
	return flip
}

func (r *ring) wrap(place int) int {
	if place < 0 {
		return place + len(r.stops)
	}
	return place
}
