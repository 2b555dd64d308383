package geom

import "math"

// Polygon is the corners of an area, in either direction.
type Polygon []Point

// Rectangle returns the box along the axes that has two opposite corners.
func Rectangle(a, b Point) Polygon { return Polygon{a, {b.X, a.Y}, b, {a.X, b.Y}} }

// Circle returns a polygon that stands for a disc.
func Circle(centre Point, radius float64) (corners Polygon) {
	const sides = 48
	for k := range sides {
		corners = append(corners, centre.Add(Polar(radius, 2*math.Pi*float64(k)/sides)))
	}
	return corners
}

// Outline returns the closed line around the area.
func (g Polygon) Outline() Path { return append(Path(g[:len(g):len(g)]), g[0]) }

// Distance returns how far p is from the area: 0 if it is inside.
func (g Polygon) Distance(p Point) float64 {
	nearest, inside := math.Inf(1), false
	for i, a := range g {
		b := g[(i+1)%len(g)]
		nearest = min(nearest, p.Dist(a.Lerp(b, p.Project(a, b))))
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.Lerp(b, (p.Y-a.Y)/(b.Y-a.Y)).X {
			inside = !inside
		}
	}
	if inside {
		return 0
	}
	return nearest
}
