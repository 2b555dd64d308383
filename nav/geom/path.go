package geom

import "math"

// Path is a line through points.
type Path []Point

// Length returns the length of the line.
func (p Path) Length() (length float64) {
	for i := 1; i < len(p); i++ {
		length += p[i].Dist(p[i-1])
	}
	return length
}

// End returns the last point.
func (p Path) End() Point { return p[len(p)-1] }

// Densify returns the same line with points no more than step apart, and
// without repeated points.
func (p Path) Densify(step float64) Path {
	if len(p) == 0 {
		return nil
	}
	dense := Path{p[0]}
	for _, to := range p[1:] {
		from := dense.End()
		parts := math.Ceil(from.Dist(to)/step - 1e-6)
		for k := 1.0; k <= parts; k++ {
			dense = append(dense, from.Lerp(to, k/parts))
		}
	}
	return dense
}

// Simplify drops points, and keeps the line within tolerance of all of them
// (Douglas and Peucker, 1973).
func (p Path) Simplify(tolerance float64) Path {
	if len(p) < 3 {
		return append(Path(nil), p...)
	}
	worst, split := tolerance, 0
	for i, q := range p[:len(p)-1] {
		if d := q.Dist(p[0].Lerp(p.End(), q.Project(p[0], p.End()))); d > worst {
			worst, split = d, i
		}
	}
	if split == 0 {
		return Path{p[0], p.End()}
	}
	return append(p[:split+1].Simplify(tolerance), p[split:].Simplify(tolerance)[1:]...)
}

// Bounds returns the lower left and upper right corners of the box around the points.
func (p Path) Bounds() (low, high Point) {
	low, high = p[0], p[0]
	for _, q := range p {
		low, high = Point{min(low.X, q.X), min(low.Y, q.Y)}, Point{max(high.X, q.X), max(high.Y, q.Y)}
	}
	return low, high
}
