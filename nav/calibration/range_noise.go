package calibration

import (
	"math"
	"slices"
)

// NoiseEstimator estimates a lidar's range noise from single scans. Along a smooth surface, the second difference of
// three neighbouring ranges is nearly all noise. The zero value has seen no scan.
type NoiseEstimator struct {
	// Sigma is the standard deviation of a near return, in metres. It is 0 until there are enough samples.
	Sigma float64
	// Rough is true while Sigma comes from surfaces so far off that their shape may add to it.
	Rough bool

	// These are the latest absolute second differences, of hits that are close together and of those further apart.
	close, apart []float64
	scans        int
}

// Add updates the estimate with the hits of a scan, which must be in order of angle.
func (n *NoiseEstimator) Add(hits []Hit) {
	const (
		// Across more than closeSpan metres, three hits show the shape of a surface too, and across maxSpan mostly that.
		closeSpan, maxSpan = 0.05, 0.12
		maxSamples         = 2000
		// After the first settlingScans scans, the estimate is renewed only with one in every renewEvery.
		settlingScans, renewEvery = 200, 8
	)
	for i := 2; i < len(hits); i++ {
		before, middle, after := hits[i-2].Len(), hits[i-1].Len(), hits[i].Len()
		span := hits[i-2].Unit().Dist(hits[i].Unit()) * middle
		sample := math.Abs(before - 2*middle + after)
		if span < closeSpan {
			n.close = append(n.close, sample)
		} else if span < maxSpan {
			n.apart = append(n.apart, sample)
		}
	}
	n.close, n.apart = lastN(n.close, maxSamples), lastN(n.apart, maxSamples)
	n.scans++
	if n.scans > settlingScans && n.scans%renewEvery != 0 {
		return
	}
	n.Sigma = sigmaOf(n.close)
	// Far from any wall, the only hits that are close together are those at the edges of objects.
	bound := sigmaOf(n.apart)
	n.Rough = bound > 0 && (n.Sigma == 0 || n.Sigma > 2*bound)
	if n.Rough {
		n.Sigma = bound
	}
}

// sigmaOf returns the noise that explains some second differences, or 0 if they are too few.
func sigmaOf(samples []float64) float64 {
	const (
		minSamples = 60
		// A sample of at least outlierFactor times the median comes from the edge of an object.
		outlierFactor = 5
	)
	if len(samples) < minSamples {
		return 0
	}
	samples = slices.Clone(samples)
	limit, inliers := outlierFactor*nth(samples, len(samples)/2), 0
	for _, sample := range samples {
		if sample < limit {
			inliers++
		}
	}
	// A second difference has six times the variance of one range.
	return nth(samples, inliers/2) * sigmasPerMAD / math.Sqrt(6)
}
