// Package grid lays square cells over the plane.
package grid

import (
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// Cell is a column and a row. Row 0 is at the bottom.
type Cell struct{ X, Y int }

// Layout places a grid in the plane, along its axes. It owns every conversion
// between metres, cells and indices. Cells are stored row by row.
type Layout struct {
	Origin        geom.Point // the lower left corner
	Resolution    float64    // m, the side of a cell
	Width, Height int
}

// Covering returns the smallest layout from low that reaches high.
func Covering(low, high geom.Point, resolution float64) Layout {
	cells := high.Sub(low).Scale(1 / resolution)
	return Layout{low, resolution, int(math.Ceil(cells.X - 1e-6)), int(math.Ceil(cells.Y - 1e-6))}
}

// Size returns the number of cells.
func (l Layout) Size() int { return l.Width * l.Height }

// Area returns the area of a number of cells.
func (l Layout) Area(cells int) float64 { return float64(cells) * l.Resolution * l.Resolution }

// Corner returns the upper right corner.
func (l Layout) Corner() geom.Point {
	return l.Origin.Add(geom.Point{X: float64(l.Width), Y: float64(l.Height)}.Scale(l.Resolution))
}

// Scaled returns p in cells from the origin.
func (l Layout) Scaled(p geom.Point) geom.Point { return p.Sub(l.Origin).Scale(1 / l.Resolution) }

// CellAt returns the cell around p, which may lie outside the grid.
func (l Layout) CellAt(p geom.Point) Cell {
	p = l.Scaled(p)
	return Cell{int(math.Floor(p.X)), int(math.Floor(p.Y))}
}

// Centre returns the middle of a cell.
func (l Layout) Centre(c Cell) geom.Point {
	return l.Origin.Add(geom.Point{X: float64(c.X) + 0.5, Y: float64(c.Y) + 0.5}.Scale(l.Resolution))
}

// Contains reports whether c is part of the grid.
func (l Layout) Contains(c Cell) bool { return uint(c.X) < uint(l.Width) && uint(c.Y) < uint(l.Height) }

// Index returns where a cell of the grid is stored.
func (l Layout) Index(c Cell) int { return c.Y*l.Width + c.X }

// Cell is the inverse of [Layout.Index].
func (l Layout) Cell(index int) Cell { return Cell{index % l.Width, index / l.Width} }

// Point returns the middle of the cell at an index.
func (l Layout) Point(index int) geom.Point { return l.Centre(l.Cell(index)) }

// Refine returns the layout that splits each cell into equal ones with sides
// of at most resolution.
func (l Layout) Refine(resolution float64) Layout {
	k := math.Ceil(l.Resolution/resolution - 1e-6)
	return Layout{l.Origin, l.Resolution / k, l.Width * int(k), l.Height * int(k)}
}

// DiscRows yields, row by row, the index range [from, to) of the cells whose
// middles lie within radius of centre.
func (l Layout) DiscRows(centre geom.Point, radius float64) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		c, r := l.Scaled(centre), radius/l.Resolution+1e-7
		for y := max(0, int(math.Ceil(c.Y-r-0.5))); y < l.Height && float64(y)+0.5 <= c.Y+r; y++ {
			dy := float64(y) + 0.5 - c.Y
			half := math.Sqrt(max(0, r*r-dy*dy))
			from, to := max(0, int(math.Ceil(c.X-half-0.5))), min(l.Width, int(math.Floor(c.X+half+0.5)))
			if from < to && !yield(y*l.Width+from, y*l.Width+to) {
				return
			}
		}
	}
}

// Disc yields the indices of the cells whose middles lie within radius of centre.
func (l Layout) Disc(centre geom.Point, radius float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from, to := range l.DiscRows(centre, radius) {
			for i := from; i < to; i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
}

// Around yields the indices of the cells whose middles lie within a margin of an area.
func (l Layout) Around(area geom.Polygon, margin float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		box := l.Crop(geom.Path(area), margin)
		for i := range box.Size() {
			if p := box.Point(i); area.Distance(p) <= margin && !yield(l.Index(l.CellAt(p))) {
				return
			}
		}
	}
}

// Crop returns the part of the layout that holds some points and a margin around them.
func (l Layout) Crop(points geom.Path, margin float64) Layout {
	low, high := points.Bounds()
	first, last := l.CellAt(low.Sub(geom.Point{X: margin, Y: margin})), l.CellAt(high.Add(geom.Point{X: margin, Y: margin}))
	first = Cell{max(first.X, 0), max(first.Y, 0)}
	origin := l.Origin.Add(geom.Point{X: float64(first.X), Y: float64(first.Y)}.Scale(l.Resolution))
	return Layout{origin, l.Resolution, max(0, min(last.X+1, l.Width)-first.X), max(0, min(last.Y+1, l.Height)-first.Y)}
}
