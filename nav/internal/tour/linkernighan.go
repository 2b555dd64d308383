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
	// maxTrialReversal is the largest number of stops that a tentative move reverses deep in a chain.
	maxTrialReversal = 200

	// A kick is a perturbation that swaps two adjacent sections of the tour, each of up to maxKickSpan lines.
	maxKickSpan  = 12
	kicksPerLine = 4
	// kickBudget caps the number of kicks times the number of lines, since a kick takes longer in a longer tour.
	kickBudget = 60_000
)

// breadth is the number of moves that are tried at each depth of a chain.
var breadth = []int{6, 4, 2, 1, 1, 1, 1, 1}

// improve tries a chain of moves from each stop in the queue, and again from each stop whose link that changes.
func (r *ring) improve(queue []int) {
	for len(queue) > 0 {
		stop := queue[0]
		changed := r.chain(stop, r.linkLength(stop, r.linked(stop)), 0)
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
		r.setOrder(slices.Concat(r.stops[:from], r.stops[middle:to], r.stops[from:middle], r.stops[to:]))
		for _, stop := range changed {
			changed = append(changed, r.linked(stop))
		}
		r.improve(changed)
		length := r.length()
		if length < bestLength {
			best, bestLength = slices.Clone(r.stops), length
		}
		r.setOrder(best)
	}
}

// chain is one Lin-Kernighan step. It replaces the link at base by a 2-opt move, and recurses on the new link
// at base, as long as the removed links are longer than the added ones. gain is that difference so far.
// If the tour gets shorter, chain returns the stops whose links have changed. Otherwise it restores the tour.
func (r *ring) chain(base int, gain float64, depth int) []int {
	loose := r.linked(base)
	tried := 0
	for _, candidate := range r.candidates[loose] {
		next := candidate.to
		newGain := gain - candidate.length
		if newGain < minGain || tried == breadth[depth] {
			break
		}
		if r.position[next]%2 != r.position[loose]%2 || next == base {
			continue // this link would split the ring in two
		}
		tried++
		freed := r.linked(next)
		newGain += r.linkLength(next, freed)
		maxClosing := newGain - minGain
		if r.linkLengthWithin(base, freed, maxClosing) <= maxClosing {
			r.reverse(base, freed)
			return []int{base, loose, next, freed}
		}
		apart := max(r.position[base]-r.position[freed], r.position[freed]-r.position[base])
		reversed := min(apart, len(r.stops)-apart)
		if depth+1 == len(breadth) || depth > 1 && reversed > maxTrialReversal {
			continue
		}
		from, to := r.reverse(base, freed)
		changed := r.chain(base, newGain, depth+1)
		if changed != nil {
			return append(changed, loose, next)
		}
		r.flip(from, to)
	}
	return nil
}

// reverse makes a 2-opt move: it reverses the part of the ring between the links at two stops. Flipping that part again undoes it.
func (r *ring) reverse(a, b int) (from, to int) {
	afterA, afterB := r.afterLink(a), r.afterLink(b)
	from, to = min(afterA, afterB), max(afterA, afterB)
	// Reversing the rest of the ring gives the same tour, so the shorter part is reversed.
	if 2*(to-from) > len(r.stops) {
		from, to = to-len(r.stops), from
	}
	r.flip(from, to)
	return from, to
}

func (r *ring) flip(from, to int) {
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
