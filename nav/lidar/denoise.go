package lidar

import (
	"math"

	"github.com/wend-robotics/wend/nav/logodds"
)

// Ray is a beam in the lidar's frame, with the index of the reading that it came from.
type Ray struct {
	logodds.Beam
	Index int
}

// HarmlessNoise is the most range noise, in metres, with which a single scan shows a smooth wall. [Denoise] leaves it as it is.
const HarmlessNoise = 0.0125

const (
	// Noise that is not harmless is averaged down toward targetNoise.
	targetNoise = 0.008 // m

	// The averaging window reaches at least minWindow and at most maxWindow to each side of a hit.
	minWindow = 0.025 // m
	maxWindow = 0.12  // m

	// Two hits lie on different objects if their ranges differ by more than maxSlope times their lateral distance.
	maxSlope = 5

	// A ray within minRayAngle of the last one that was kept is dropped, unless their ranges differ by minRangeJump.
	minRayAngle  = 0.0125 // rad
	minRangeJump = 0.15   // m
)

// Denoise downsamples a dense scan and applies an edge-preserving filter to it: each range is averaged with those of the
// neighbouring hits on the same surface. It appends the resulting rays to buffer, and returns the extended buffer.
//
// The angle is that between consecutive readings. The noise is the standard deviation of a near return, in metres.
func Denoise(buffer, rays []Ray, angle, noise float64) []Ray {
	angle = math.Abs(angle)
	if angle >= minRayAngle && noise <= HarmlessNoise {
		return append(buffer, rays...)
	}
	// Missing and duplicated readings have no ray, so on average the rays are further apart than the readings.
	rayAngle := angle
	if len(rays) > 1 {
		readings := rays[len(rays)-1].Index - rays[0].Index
		rayAngle *= float64(readings) / float64(len(rays)-1)
	}
	lastKept := -1
	for i, r := range rays {
		if lastKept >= 0 && redundant(r, rays[lastKept], angle) {
			continue
		}
		lastKept = i
		if r.Hit && noise > HarmlessNoise {
			r.Range = filteredRange(rays, i, rayAngle, noise)
		}
		buffer = append(buffer, r)
	}
	return buffer
}

// redundant reports whether a ray is so close to an earlier one, in both angle and range, that it adds little.
func redundant(r, earlier Ray, readingAngle float64) bool {
	return float64(r.Index-earlier.Index)*readingAngle < minRayAngle && math.Abs(r.Range-earlier.Range) < minRangeJump
}

// filteredRange returns the mean range of ray i and its neighbours on the same surface.
//
// It adds the neighbours in symmetric pairs, so that a slanted surface does not shift. At an edge or on a thin leg,
// where no pair fits, it uses only the nearest neighbours on one side.
func filteredRange(rays []Ray, i int, rayAngle, noise float64) float64 {
	const constantNoiseRange = 3 // m; beyond this, the noise grows in proportion to the range
	mean := rays[i].Range
	count := 1.0
	noise *= max(1, mean/constantNoiseRange)
	include := func(r float64) {
		count++
		mean += (r - mean) / count
	}
	for k := 1; k < len(rays); k++ {
		lateral := float64(k) * rayAngle * mean
		windowFull := lateral > maxWindow && k > 1
		quietEnough := lateral > minWindow && count*targetNoise*targetNoise > noise*noise
		if windowFull || quietEnough {
			break
		}

		before, after := hitRange(rays, i-k), hitRange(rays, i+k)
		// The tolerance is three standard deviations of the difference between one reading and the mean.
		tolerance := 3 * noise * math.Sqrt(1+1/count)
		sameSurface := math.Abs(after-before) < 2*lateral*maxSlope+2*tolerance
		collinear := math.Abs((before+after)/2-mean) < 0.8*tolerance
		switch {
		case sameSurface && collinear:
			include(before)
			include(after)
		case lateral > 2*minWindow:
			return mean
		case math.Abs(before-mean) < min(tolerance, math.Abs(after-mean)):
			include(before)
		case math.Abs(after-mean) < tolerance:
			include(after)
		default:
			return mean
		}
	}
	return mean
}

// hitRange returns the range of ray i, or infinity if that ray does not exist or has no hit.
func hitRange(rays []Ray, i int) float64 {
	if i < 0 || i >= len(rays) || !rays[i].Hit {
		return math.Inf(1)
	}
	return rays[i].Range
}
