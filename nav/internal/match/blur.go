package match

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/lidar"
)

// CarriedWhileTurning takes a scan that is too blurred by rotation for [Tracker.Predict], and reports whether the robot has been
// carried elsewhere. A turn can last seconds, for which the robot would otherwise go on with a wrong pose.
func (t *Tracker) CarriedWhileTurning(scan lidar.Scan, s *Surface) bool {
	if t.latest == nil {
		return false
	}
	trial := *t
	trial.Predict(scan)
	if t.blurred[0] == nil {
		t.blurred[0] = t.Surfels
	}
	// The scan between the two may show half of each place.
	earlier := t.blurred[1]
	if earlier == nil {
		earlier = t.history[0]
	}
	t.blurred = [2][]Surfel{trial.Surfels, t.blurred[0]}
	// Asking the map costs far more than comparing ranges. Those of a lidar with a limited view change by the turn alone.
	return rangesDiffer(earlier, trial.Surfels) && seesAllAround(earlier) && trial.matchesNowhereNear(scan, s, true)
}

// rangesDiffer reports whether two scans have their surfaces at other distances. That does not depend on the heading.
func rangesDiffer(a, b []Surfel) bool {
	const quantiles, maxChange = 8, 0.08
	if min(len(a), len(b)) < MinSurfels {
		return false
	}
	before, after := sortedRanges(a), sortedRanges(b)
	change := 0.0
	for k := 1; k < 2*quantiles; k += 2 {
		change += math.Abs(math.Log(before[k*len(a)/(2*quantiles)] / after[k*len(b)/(2*quantiles)]))
	}
	return change > maxChange*quantiles
}

func sortedRanges(scan []Surfel) []float64 {
	ranges := make([]float64, len(scan))
	for i, f := range scan {
		ranges[i] = f.Len()
	}
	slices.Sort(ranges)
	return ranges
}
