package tracking

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

const (
	viewSectors = 360
	sectorWidth = 2 * math.Pi / viewSectors
)

// view is how far one scan has seen in each direction.
type view struct {
	time   float64
	origin geom.Point
	ranges [viewSectors]float32 // of the shortest beam in each sector; 0 if there is none
}

func newView(time float64, origin geom.Point, beams []logodds.Beam) *view {
	v := &view{time: time, origin: origin}
	for _, b := range beams {
		shortest := &v.ranges[b.Direction.Sector(viewSectors)]
		if *shortest == 0 || float32(b.Range) < *shortest {
			*shortest = float32(b.Range)
		}
	}
	return v
}

// depthBehind returns how far the shortest beam within an angle of p has reached beyond p. The result is negative if p is
// hidden, and ok is false unless there are beams on both sides of p.
func (v *view) depthBehind(p geom.Point, angle float64) (depth float64, ok bool) {
	offset := p.Sub(v.origin)
	centre := offset.Sector(viewSectors)
	spread := min(int(math.Ceil(angle/sectorWidth)), viewSectors/4)
	shortest := float32(math.Inf(1))
	var left, right bool
	for k := -spread; k <= spread; k++ {
		reach := v.ranges[(centre+k+viewSectors)%viewSectors]
		if reach > 0 {
			if reach < shortest {
				shortest = reach
			}
			left = left || k >= 0
			right = right || k <= 0
		}
	}
	return float64(shortest) - offset.Len(), left && right
}

// showsFree reports whether the scan has passed well clear of p, so that no error of the pose can have put an obstacle there.
func (v *view) showsFree(p geom.Point) bool {
	const (
		margin   = 0.1  // m
		yawError = 0.02 // rad
	)
	depth, ok := v.depthBehind(p, yawError+margin/p.Dist(v.origin))
	return ok && depth > 2*margin
}

// supersedes reports whether the scan says what is at p now, by ending there or by passing it.
func (v *view) supersedes(p geom.Point) bool {
	const (
		sameSurface = 0.15 // m
		// A lidar may miss an obstacle within minRange metres.
		minRange = 0.2
	)
	depth, ok := v.depthBehind(p, 2*sectorWidth)
	return ok && depth > -sameSurface && (p.Dist(v.origin) > minRange || depth < sameSurface)
}
