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
	// The scan between the two may show half of each place.
	earlier := t.ranges[1]
	t.noteRanges(scan)
	// Asking the map costs far more than comparing ranges. Those of a lidar with a limited view change by the turn alone.
	if !rangesDiffer(earlier, t.ranges[0]) || !seesAllAround(t.Surfels) {
		return false
	}
	trial := *t
	trial.Predict(scan)
	return trial.matchesNowhereNear(scan, s, true)
}

// noteRanges keeps those of a scan's hits. Unlike its surfels, they do not suffer from an error in the lidar's timing.
func (t *Tracker) noteRanges(scan lidar.Scan) {
	ranges := make([]float32, 0, len(scan.Beams))
	for _, b := range scan.Beams {
		if b.Hit {
			ranges = append(ranges, float32(b.Range))
		}
	}
	t.ranges = [2][]float32{ranges, t.ranges[0]}
}

// rangesDiffer reports whether two scans have their surfaces at other distances. That does not depend on the heading.
func rangesDiffer(a, b []float32) bool {
	const quantiles, maxChange = 8, 0.1
	if min(len(a), len(b)) < MinSurfels {
		return false
	}
	before, after := slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	change := 0.0
	for k := 1; k < 2*quantiles; k += 2 {
		change += math.Abs(math.Log(float64(before[k*len(a)/(2*quantiles)] / after[k*len(b)/(2*quantiles)])))
	}
	return change > maxChange*quantiles
}
