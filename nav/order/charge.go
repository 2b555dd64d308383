package order

import (
	"math"
	"slices"
)

// Leg is the way from one stop to the next: directly, or to a dock and on from there.
type Leg struct{ Direct, ToDock, FromDock float64 }

// Charges returns the legs on which to visit the dock, so that the robot never
// goes further than its battery lasts and the detours cost least. The battery
// lasts for left now, and for full after a visit, which costs docking. The
// first leg's dock always counts as within reach, since there is nothing better.
func Charges(legs []Leg, left, full, docking float64) (visits []int, possible bool) {
	// Index i is a visit on leg i, and the last is the end.
	cost, previous := slices.Repeat([]float64{math.Inf(1)}, len(legs)+1), make([]int, len(legs)+1)
	spread := func(from int, spent, reach float64) {
		for i := from + 1; i <= len(legs); i++ {
			need, detour := 0.0, 0.0
			if i < len(legs) {
				need, detour = legs[i].ToDock, legs[i].ToDock+docking+legs[i].FromDock-legs[i].Direct
			}
			if (need <= reach || i == 0) && spent+detour <= cost[i] {
				cost[i], previous[i] = spent+detour, from
			}
			if i < len(legs) {
				reach -= legs[i].Direct
			}
		}
	}
	spread(-1, 0, left)
	for i, leg := range legs {
		spread(i, cost[i], full-leg.FromDock)
	}
	if math.IsInf(cost[len(legs)], 1) {
		return nil, false
	}
	for i := previous[len(legs)]; i >= 0; i = previous[i] {
		visits = slices.Insert(visits, 0, i)
	}
	return visits, true
}
