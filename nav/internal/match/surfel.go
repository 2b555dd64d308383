package match

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	surfelSpacing = 0.08 // m between neighbouring surfels
	normalRadius  = 0.16 // m around a surfel, within which hits are used to fit its normal
	maxHitRange   = 25   // m; hits beyond this range are too sparse to use
)

// Surfel is a short piece of surface. Its field names are part of the stored format of a SLAM graph.
type Surfel struct {
	geom.Point
	Normal geom.Point // a unit vector toward the side from which the surface was seen
	Weight float64    // the number of lidar returns that were averaged into the surfel; a glancing one counts for less
}

// Transform returns a copy of the surfels, converted from the frame at the given pose to that frame's parent.
func Transform(surfels []Surfel, frame geom.Pose) []Surfel {
	heading := geom.Polar(1, frame.Yaw)
	moved := make([]Surfel, len(surfels))
	for i, s := range surfels {
		moved[i] = Surfel{Point: s.Turn(heading).Add(frame.Point), Normal: s.Normal.Turn(heading), Weight: s.Weight}
	}
	return moved
}

// Extract returns the surfels of a scan, in the robot's frame. Corners, thin legs and stray returns yield none.
func Extract(scan lidar.Scan) []Surfel {
	// A surface that is seen at a flatter angle than this cosine cannot be told from the jump in range at an edge.
	const minIncidence = 0.1

	const usualBeams = 512 // Buffers of this size stay on the stack.
	hits := appendHits(make([]geom.Point, 0, usualBeams), scan)
	surfels := make([]Surfel, 0, usualBeams/2)
	for from, to := 0, 0; from < len(hits); from = to {
		for to < len(hits) && within(hits[to], hits[from], surfelSpacing) {
			to++
		}
		centre := centroid(hits[from:to])
		toLidar := scan.Origin.Sub(centre)
		distance := toLidar.Len()
		normal, flat := fitNormal(hits, from, to, centre, distance)
		incidence := normal.Dot(toLidar) / distance
		if flat && math.Abs(incidence) > minIncidence {
			normal = normal.Scale(math.Copysign(1, incidence))
			surfels = append(surfels, Surfel{Point: centre, Normal: normal, Weight: float64(to-from) * incidence * incidence})
		}
	}
	return append(make([]Surfel, 0, len(surfels)), surfels...)
}

func appendHits(hits []geom.Point, scan lidar.Scan) []geom.Point {
	for _, b := range scan.Beams {
		if b.Hit && b.Range < maxHitRange {
			hits = append(hits, scan.End(b))
		}
	}
	return hits
}

// fitNormal returns the surface normal, of either sign, at the cluster hits[from:to], and whether the surface is flat
// there. The cluster has the given centre and distance from the lidar.
func fitNormal(hits []geom.Point, from, to int, centre geom.Point, distance float64) (normal geom.Point, flat bool) {
	low, high := from, to
	for low > 0 && within(hits[low-1], centre, normalRadius) {
		low--
	}
	for high < len(hits) && within(hits[high], centre, normalRadius) {
		high++
	}
	switch {
	case high-low >= 3:
		return lineNormal(hits[low:high])
	case from == 0 || to == len(hits):
		return geom.Point{}, false
	default:
		return chordNormal(hits[from-1], centre, hits[to], distance)
	}
}

// lineNormal fits a line to the points by principal component analysis. They are flat if their spread is long and thin.
func lineNormal(points []geom.Point) (normal geom.Point, flat bool) {
	const (
		maxThickness = 0.3  // the standard deviation across the line, as a share of that along it
		minLength    = 0.03 // m, the standard deviation along the line
	)
	var xx, xy, yy float64
	mean, weight := centroid(points), 1/float64(len(points))
	for _, p := range points {
		d := p.Sub(mean)
		xx, xy, yy = xx+d.X*d.X, xy+d.X*d.Y, yy+d.Y*d.Y
	}
	covariance := scatterMatrix{weight * xx, weight * xy, weight * yy}
	normal, across, along := covariance.eigen()
	return normal, across < maxThickness*maxThickness*along && along > minLength*minLength
}

// chordNormal is for sparse returns. It takes the normal of the chord between the two hits next to a point. The surface
// is flat if all three line up, and the chord is short for its distance from the lidar.
func chordNormal(previous, point, next geom.Point, distance float64) (normal geom.Point, flat bool) {
	const maxOffset = 0.03 // m between the point and the chord
	before, after := point.Sub(previous), next.Sub(point)
	chord := before.Add(after)
	along := chord.Unit()

	between := before.Dot(after) > 0
	short := chord.Len() < 0.3+0.3*distance
	straight := math.Abs(along.Cross(before)) < maxOffset
	return geom.Point{X: -along.Y, Y: along.X}, between && short && straight
}

func within(a, b geom.Point, distance float64) bool {
	d := a.Sub(b)
	return d.Dot(d) < distance*distance
}

func centroid(points []geom.Point) geom.Point {
	var sum geom.Point
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Scale(1 / float64(len(points)))
}

// scatterMatrix is a symmetric 2 by 2 matrix: the weighted second moments of some vectors.
type scatterMatrix struct{ xx, xy, yy float64 }

func (s *scatterMatrix) add(v geom.Point, weight float64) {
	s.xx += weight * v.X * v.X
	s.xy += weight * v.X * v.Y
	s.yy += weight * v.Y * v.Y
}

// eigen returns the unit eigenvector of the smaller eigenvalue, and both eigenvalues.
func (s scatterMatrix) eigen() (minorAxis geom.Point, smaller, larger float64) {
	mean := (s.xx + s.yy) / 2
	radius := geom.Point{X: (s.xx - s.yy) / 2, Y: s.xy}.Len()
	smaller, larger = mean-radius, mean+radius
	switch {
	case radius == 0:
		minorAxis = geom.Point{X: 1}
	case s.xx > s.yy:
		minorAxis = geom.Point{X: s.xy, Y: smaller - s.xx}.Unit()
	default:
		minorAxis = geom.Point{X: smaller - s.yy, Y: s.xy}.Unit()
	}
	return minorAxis, smaller, larger
}
