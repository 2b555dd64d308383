package markers

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

// fan splits a convex polygon into triangles.
func fan(corners ...geom.Point) (triangles []geom.Point) {
	for i := 2; i < len(corners); i++ {
		triangles = append(triangles, corners[0], corners[i-1], corners[i])
	}
	return triangles
}

func disc(centre geom.Point, radius float64) []geom.Point {
	corners := make([]geom.Point, 20)
	for i := range corners {
		corners[i] = centre.Add(geom.Polar(radius, 2*math.Pi*float64(i)/float64(len(corners))))
	}
	return fan(corners...)
}

// band returns the triangles of a straight stroke.
func band(from, to geom.Point, width float64) []geom.Point {
	side := geom.Polar(width/2, to.Sub(from).Angle()+math.Pi/2)
	return fan(from.Sub(side), to.Sub(side), to.Add(side), from.Add(side))
}

// triangulate splits any polygon into triangles, by cutting it into trapezoids at the height of each corner.
func triangulate(area geom.Polygon) (triangles []geom.Point) {
	var heights []float64
	for _, corner := range area {
		heights = append(heights, corner.Y)
	}
	slices.Sort(heights)
	heights = slices.Compact(heights)
	for i := 1; i < len(heights); i++ {
		sides := sidesBetween(area, heights[i-1], heights[i])
		for k := 1; k < len(sides); k += 2 {
			left, right := sides[k-1], sides[k]
			triangles = append(triangles, fan(left.low, right.low, right.high, left.high)...)
		}
	}
	return triangles
}

type side struct{ low, high geom.Point }

// sidesBetween returns the parts of a polygon's edges that lie between two heights, from left to right.
func sidesBetween(area geom.Polygon, low, high float64) (sides []side) {
	for i, a := range area {
		b := area[(i+1)%len(area)]
		if min(a.Y, b.Y) <= low && high <= max(a.Y, b.Y) {
			sides = append(sides, side{a.Lerp(b, (low-a.Y)/(b.Y-a.Y)), a.Lerp(b, (high-a.Y)/(b.Y-a.Y))})
		}
	}
	slices.SortFunc(sides, func(a, b side) int { return cmp.Compare(a.low.X+a.high.X, b.low.X+b.high.X) })
	return sides
}

// occupiedCells covers the occupied cells of a grid with triangles. A malformed grid has none.
// Each rectangle grows along its row and then upward, so that a room takes hundreds of triangles, and not two for each cell.
func occupiedCells(m *nav_msgs.OccupancyGrid) (triangles []geom.Point) {
	g, err := sense.ReadMask(m)
	if err != nil {
		return nil
	}
	left := grid.Convert(g, func(value int8) bool { return value >= grid.Occupied })
	row := func(y, from, to int) []bool { return left.Cells[y*g.Width+from : y*g.Width+to] }
	for i := range left.Cells {
		if !left.Cells[i] {
			continue
		}
		low := g.Cell(i)
		high := low
		for left.Get(high, false) {
			high.X++
		}
		for ; high.Y < g.Height && !slices.Contains(row(high.Y, low.X, high.X), false); high.Y++ {
			clear(row(high.Y, low.X, high.X))
		}
		triangles = append(triangles, fan(geom.Rectangle(lowerLeft(g.Layout, low), lowerLeft(g.Layout, high))...)...)
	}
	return triangles
}

func lowerLeft(l grid.Layout, c grid.Cell) geom.Point {
	return l.Origin.Add(geom.Point{X: float64(c.X), Y: float64(c.Y)}.Scale(l.Resolution))
}
