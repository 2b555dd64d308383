// Package order decides in which order to visit stops, and when to charge.
package order

import (
	"math"
	"math/bits"
	"slices"
)

// The methods.
const (
	Best    = "best"
	Nearest = "nearest"
	Given   = "given"
)

// Methods lists them, the default first.
var Methods = []string{Best, Nearest, Given}

// exactUpTo is the most stops for which Best is the optimum.
const exactUpTo = 15

// Table has the finite cost between any two places, the same both ways. The
// first place is the start, the last is the end, and the others are the stops.
type Table [][]float64

// Order returns all the places, from the start to the end.
func (t Table) Order(method string) []int {
	tour := make([]int, len(t))
	for i := range tour {
		tour[i] = i
	}
	switch {
	case method == Given:
		return tour
	case method == Nearest:
		return t.nearest(tour)
	case len(t)-2 <= exactUpTo:
		return t.exact()
	}
	return t.improve(t.nearest(tour))
}

// Cost returns that of a tour.
func (t Table) Cost(tour []int) (sum float64) {
	for i := range tour[1:] {
		sum += t[tour[i]][tour[i+1]]
	}
	return sum
}

// nearest takes the earliest of equally near stops.
func (t Table) nearest(tour []int) []int {
	for i := 1; i < len(tour)-1; i++ {
		from, best := t[tour[i-1]], i
		for j := i; j < len(tour)-1; j++ {
			if from[tour[j]] < from[tour[best]]-tiny {
				best = j
			}
		}
		tour = slices.Insert(slices.Delete(slices.Clone(tour), best, best+1), i, tour[best])
	}
	return tour
}

// exact is the dynamic program of Held and Karp (1962).
func (t Table) exact() []int {
	stops := len(t) - 2
	// rest[left][i] is the cost from place i, through the stops in the set left, to the end.
	rest := make([][exactUpTo + 1]float64, 1<<stops)
	next := func(left, from int) (best int, cost float64) {
		if left == 0 {
			return stops + 1, t[from][stops+1]
		}
		cost = math.Inf(1)
		for set := left; set != 0; set &= set - 1 {
			bit := bits.TrailingZeros(uint(set))
			if c := t[from][bit+1] + rest[left&^(1<<bit)][bit+1]; c < cost-tiny {
				best, cost = bit+1, c
			}
		}
		return best, cost
	}
	for left := range rest {
		for from := range stops + 1 {
			_, rest[left][from] = next(left, from)
		}
	}
	tour := []int{0}
	for left := len(rest) - 1; len(tour) < len(t); {
		place, _ := next(left, tour[len(tour)-1])
		tour, left = append(tour, place), left&^(1<<(place-1))
	}
	return tour
}
