// Package calibration does online calibration: it measures a robot's hardware while the robot works.
//
//   - [TimingEstimator] finds the lidar's time offset, jitter and sweep direction, which deskewing needs.
//   - [NoiseEstimator] finds the lidar's range noise.
//   - [BlindSectors] finds where the robot's own body occludes the lidar.
//   - [WheelResponse] finds the command delay and the dead band of the drive.
package calibration

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// Hit is a lidar return that has not been deskewed: it is given in the robot's frame at the time of its own ray.
type Hit struct {
	geom.Point
	Phase float64 // the position in the scan, from -0.5 for the first reading to 0.5 for the last
}

// sigmasPerMAD converts the median absolute deviation of a normal distribution to its standard deviation.
const sigmasPerMAD = 1.4826

func median(values []float64) float64 { return nth(slices.Clone(values), len(values)/2) }

// nth returns the value that sorting would put at an index, by Hoare's quickselect. It reorders the values.
func nth(values []float64, index int) float64 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[index], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < index {
			low = i
		}
		if index < i {
			high = j
		}
	}
	return values[index]
}

// lastN returns the last n values, or all if there are fewer.
func lastN(values []float64, n int) []float64 { return values[max(0, len(values)-n):] }
