package match

import (
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	// A surfel is tested up to seeThroughRange metres. Beams must pass it by seeThroughMargin metres, and seeThroughShare of its range.
	seeThroughRange  = 8
	seeThroughMargin = 0.15
	seeThroughShare  = 0.03
	// Beams may pass along a surface that they meet at a flatter angle than this cosine.
	seeThroughIncidence = 0.4
)

// ClearView holds, for each degree around the lidar, how far a scan shows the way to be clear. It is zero where that is unknown.
type ClearView struct {
	origin geom.Point // in the robot's frame
	ranges [360]float64
}

// NewClearView returns the view of a scan.
func NewClearView(scan lidar.Scan) *ClearView {
	v := &ClearView{origin: scan.Origin}
	for _, b := range scan.Beams {
		// A beam without a return may have met something black or shiny.
		if b.Hit {
			nearest := &v.ranges[degreeOf(b.Direction)]
			if *nearest == 0 || b.Range < *nearest {
				*nearest = b.Range
			}
		}
	}
	return v
}

// degreeOf rounds to the nearest, since many lidars have their beams at whole degrees.
func degreeOf(direction geom.Point) int { return (direction.Sector(2*360) + 1) / 2 % 360 }

// seesThrough reports whether the beams on both sides of a surfel have passed it. It is in the robot's frame.
func (v *ClearView) seesThrough(at, normal geom.Point) bool {
	const spread = 2 // degrees
	ray := at.Sub(v.origin)
	distance := ray.Len()
	if distance > seeThroughRange || math.Abs(ray.Dot(normal)) < seeThroughIncidence*distance {
		return false
	}
	beyond := distance*(1+seeThroughShare) + seeThroughMargin
	middle, passed := degreeOf(ray), 0
	for degree := middle - spread; degree <= middle+spread; degree++ {
		switch r := v.ranges[(degree+360)%360]; {
		case r > beyond:
			passed++
		case r > 0:
			return false
		}
	}
	return passed > spread
}

// SeenThrough yields the indices of the surfels that the beams have passed. The robot's pose is in the surface's frame.
func (v *ClearView) SeenThrough(s Surface, robot geom.Pose) iter.Seq[int] {
	return func(yield func(int) bool) {
		toRobot := geom.Polar(1, -robot.Yaw)
		for i := range s.Surfels {
			f := &s.Surfels[i]
			if v.seesThrough(f.Sub(robot.Point).Turn(toRobot), f.Normal.Turn(toRobot)) && !yield(i) {
				return
			}
		}
	}
}
