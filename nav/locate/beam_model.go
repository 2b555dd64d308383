package locate

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	// A beam has passed through an obstacle only if it continues for passThroughMargin metres beyond it.
	passThroughMargin = 0.3
	// A mapped wall that is at most maxGlassThickness metres thick along the beam may be glass.
	maxGlassThickness = 0.5
	// scoredBeams is roughly how many beams of a scan are ray cast.
	scoredBeams = 90

	// These are the scores of a single beam.
	bestScore  = 1.0
	glassScore = 0.6
	worstScore = -1.0
)

// scoringMode says whether the pose that is being scored is already trusted.
type scoringMode bool

const (
	whileSearching scoringMode = false
	whileTracking  scoringMode = true
)

// score is the beam sensor model. It returns how well the map explains a scan from a pose, from -1 to 1, as the mean
// over a sample of the beams:
//
//   - A beam that ends on a mapped obstacle counts for the pose.
//   - A beam that ends short of the map's obstacles scores 0, because it may have hit something new.
//   - A beam without a return that crosses no obstacle is left out.
//   - A beam that passes through an obstacle counts against the pose, unless the obstacle may be glass.
//
// A thin wall is taken for glass if the beam ends on a mapped obstacle behind it. While tracking, a beam that passes
// a thin wall and ends in unknown space is not penalized either.
func (m *Map) score(scan lidar.Scan, robot geom.Pose, mode scoringMode) float64 {
	origin := robot.Global(scan.Origin)
	if !m.occupied.Contains(m.occupied.CellAt(origin)) {
		return worstScore
	}
	heading := geom.Polar(1, robot.Yaw)
	stride := 1 + len(scan.Beams)/(scoredBeams+1)
	var sum, count float64
	for i := 0; i < len(scan.Beams); i += stride {
		b := scan.Beams[i]
		direction := b.Direction.Turn(heading)
		_, thickness := crossing(m.occupied, origin, direction, b.Range-passThroughMargin)
		if thickness == 0 && !b.Hit {
			continue
		}
		sum += m.scoreBeam(origin.Add(direction.Scale(b.Range)), b.Hit, thickness, mode)
		count++
	}
	return sum / max(count, 1)
}

// scoreBeam scores a beam that has crossed some thickness of mapped obstacles on the way to its end.
func (m *Map) scoreBeam(end geom.Point, hit bool, thickness float64, mode scoringMode) float64 {
	endsOnObstacle := hit && m.nearOccupied.At(end, false)
	switch {
	case thickness == 0 && endsOnObstacle:
		return bestScore
	case thickness == 0:
		return 0
	case thickness > maxGlassThickness:
		return worstScore
	case endsOnObstacle:
		return glassScore
	case mode == whileTracking && !grid.IsFree(m.occupancy.At(end, grid.Unknown)):
		return 0
	default:
		return worstScore
	}
}

// crossing casts a ray over a distance. It returns how far the first occupied cell on it is, and the length from that to the
// last. The length is 0 if there is none. The ray stops early once the length exceeds maxGlassThickness.
func crossing(occupied grid.Mask, from, direction geom.Point, distance float64) (first, thickness float64) {
	// The ray must end before the map's border.
	low, high := occupied.Origin.Sub(from), occupied.Corner().Sub(from)
	toBorderX := math.Abs(max(low.X/direction.X, high.X/direction.X))
	toBorderY := math.Abs(max(low.Y/direction.Y, high.Y/direction.Y))
	distance = min(distance, toBorderX-1e-6, toBorderY-1e-6)

	first = math.Inf(1)
	for i, entered := range occupied.Ray(from, direction) {
		if !(entered < distance) || thickness > maxGlassThickness {
			break
		}
		if occupied.Cells[i] {
			first = min(first, entered)
			thickness = entered - first + occupied.Resolution
		}
	}
	return first, thickness
}
