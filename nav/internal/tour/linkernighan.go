package tour

// This file holds the Lin-Kernighan heuristic. It chains 2-opt moves for as long as the sum of their gains is positive,
// and so finds improvements that no single move gives. Only a few nearby stops are tried at each depth, which keeps it fast.

import (
	"math/rand/v2"
	"slices"
)

const (
	// minGain is the least improvement, in metres, for which a move is made.
	minGain = 0.01

	// A kick is a perturbation that swaps two adjacent sections of the tour, each of up to maxKickSpan lines.
	maxKickSpan  = 12
	kicksPerLine = 6
	// kickBudget caps the number of kicks times the number of lines, since a kick takes longer in a longer tour.
	kickBudget = 90_000
)

// breadth is the number of moves that are tried at each depth of a chain. More kicks gain as much as deeper chains, in less time.
var breadth = []int{5, 3, 1}

// improve tries a chain of moves from each stop in the queue, and again from each stop whose link that changes.
func (r *ring) improve(queue []int) {
	for len(queue) > 0 {
		stop := queue[0]
		changed := r.chain(stop, r.linked(stop), r.linkLength(stop, r.linked(stop)))
		queue = append(queue[1:], changed...)
	}
}

// iterate kicks the tour out of its local optimum, improves it, and keeps the result if that is shorter.
// The kick is a double bridge, which the chains of 2-opt moves do not find.
func (r *ring) iterate() {
	const minLines = 4
	lines := len(r.stops) / 2
	if lines < minLines {
		return
	}
	random := rand.New(rand.NewPCG(1, 1))
	span := min(maxKickSpan, (lines-1)/2)
	best, bestLength := slices.Clone(r.stops), r.length()
	for range min(kicksPerLine*lines, kickBudget/lines) {
		firstLines := 1 + random.IntN(span)
		secondLines := 1 + random.IntN(span)
		from := 2 * random.IntN(lines-firstLines-secondLines+1)
		middle := from + 2*firstLines
		to := middle + 2*secondLines
		changed := []int{r.stops[from], r.stops[middle-1], r.stops[middle], r.stops[to-1]}
		r.setOrder(from, slices.Concat(r.stops[middle:to], r.stops[from:middle]))
		for _, stop := range changed {
			changed = append(changed, r.linked(stop))
		}
		r.improve(changed)
		length := r.length()
		if length < bestLength {
			copy(best, r.stops)
			bestLength = length
		}
		r.setOrder(0, best)
	}
}

// trial is a 2-opt move that is only assumed. It reverses the positions from first to last, and leaves freed linked to the chain's base.
type trial struct{ first, last, freed int }

// trialPosition returns where a stop would be after the trials.
func (r *ring) trialPosition(stop int) int {
	position := r.position[stop]
	for _, t := range r.trials {
		position = t.mirror(position)
	}
	return position
}

// trialLinked is [ring.linked] for the stop that would be at a position after the trials.
func (r *ring) trialLinked(position int) int {
	position += 2*(position&1) - 1
	if position == len(r.stops) {
		position = 0
	}
	position = r.wrap(position)
	for _, t := range slices.Backward(r.trials) {
		position = t.mirror(position)
	}
	return r.stops[position]
}

func (t trial) mirror(position int) int {
	mirrored := t.first + t.last - position
	if uint(position-t.first) > uint(t.last-t.first) {
		mirrored = position
	}
	return mirrored
}

// chain is one Lin-Kernighan step. It replaces the link from base to loose by a 2-opt move, and recurses on the new link
// at base, as long as the removed links are longer than the added ones. gain is that difference so far.
// If the tour gets shorter, chain makes the moves and returns the stops whose links have changed.
func (r *ring) chain(base, loose int, gain float64) []int {
	depth, tried := len(r.trials), 0
	basePosition := r.trialPosition(base)
	for _, candidate := range r.candidates[loose] {
		next := candidate.to
		newGain := gain - candidate.length
		if newGain < minGain || tried == breadth[depth] {
			break
		}
		nextPosition := r.trialPosition(next)
		if nextPosition&1 == basePosition&1 {
			continue // this link would split the ring in two
		}
		tried++
		freed := r.trialLinked(nextPosition)
		newGain += r.linkLength(next, freed)
		maxClosing := newGain - minGain
		if r.linkLengthWithin(base, freed, maxClosing) <= maxClosing {
			for _, t := range r.trials {
				r.reverse(base, t.freed)
			}
			r.reverse(base, freed)
			return []int{base, loose, next, freed}
		}
		if depth+1 == len(breadth) {
			continue
		}
		a, b := r.evenAfter(basePosition), r.evenAfter(nextPosition)
		r.trials = append(r.trials, trial{min(a, b), max(a, b) - 1, freed})
		changed := r.chain(base, freed, newGain)
		r.trials = r.trials[:depth]
		if changed != nil {
			return append(changed, loose, next)
		}
	}
	return nil
}

// reverse makes a 2-opt move: it reverses the part of the ring between the links at two stops.
func (r *ring) reverse(a, b int) {
	afterA, afterB := r.afterLink(a), r.afterLink(b)
	from, to := min(afterA, afterB), max(afterA, afterB)
	// Reversing the rest of the ring gives the same tour, so the shorter part is reversed.
	if 2*(to-from) > len(r.stops) {
		from, to = to-len(r.stops), from
	}
	stops, position := r.stops, r.position
	for low, high := from, to-1; low < high; low, high = low+1, high-1 {
		i, j := r.wrap(low), r.wrap(high)
		first, second := stops[i], stops[j]
		stops[i], stops[j] = second, first
		position[second], position[first] = i, j
	}
}

// wrap maps a negative position to the end of the ring.
func (r *ring) wrap(position int) int {
	if position < 0 {
		return position + len(r.stops)
	}
	return position
}
