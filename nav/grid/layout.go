// Package grid provides two-dimensional grids of square cells, such as occupancy grids and binary masks. It has the
// basic algorithms on them: ray casting, the distance transform, dilation, flood fill and connected components.
package grid

import (
	"iter"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// Cell is a column and a row. Row 0 is at the bottom.
type Cell struct{ X, Y int }

// Layout is the position, resolution and size of an axis-aligned grid. It owns every conversion between world
// coordinates, cells and indices. Cells are stored row by row.
type Layout struct {
	Origin        geom.Point // the lower left corner
	Resolution    float64    // m, the side of a cell
	Width, Height int
}

// Covering returns the smallest layout that has its origin at low and reaches high.
func Covering(low, high geom.Point, resolution float64) Layout {
	cells := high.Sub(low).Scale(1 / resolution)
	return Layout{low, resolution, int(math.Ceil(cells.X - 1e-6)), int(math.Ceil(cells.Y - 1e-6))}
}

// Size returns the number of cells.
func (l Layout) Size() int { return l.Width * l.Height }

// Area returns the area of a number of cells, in square metres.
func (l Layout) Area(cells int) float64 { return float64(cells) * l.Resolution * l.Resolution }

// Corner returns the upper right corner.
func (l Layout) Corner() geom.Point {
	return l.Origin.Add(geom.Point{X: float64(l.Width), Y: float64(l.Height)}.Scale(l.Resolution))
}

// Scaled returns p in continuous grid coordinates: relative to the origin, and in units of cells.
func (l Layout) Scaled(p geom.Point) geom.Point { return p.Sub(l.Origin).Scale(1 / l.Resolution) }

// CellAt returns the cell that contains p. The cell may lie outside the grid.
func (l Layout) CellAt(p geom.Point) Cell {
	scale := 1 / l.Resolution
	return Cell{int(math.Floor((p.X - l.Origin.X) * scale)), int(math.Floor((p.Y - l.Origin.Y) * scale))}
}

// Centre returns the centre of a cell.
func (l Layout) Centre(c Cell) geom.Point {
	return l.Origin.Add(geom.Point{X: float64(c.X) + 0.5, Y: float64(c.Y) + 0.5}.Scale(l.Resolution))
}

// Contains reports whether c is part of the grid.
func (l Layout) Contains(c Cell) bool { return uint(c.X) < uint(l.Width) && uint(c.Y) < uint(l.Height) }

// Index returns the position of a cell in [Grid.Cells]. The cell must be part of the grid.
func (l Layout) Index(c Cell) int { return c.Y*l.Width + c.X }

// Cell is the inverse of [Layout.Index].
func (l Layout) Cell(index int) Cell { return Cell{index % l.Width, index / l.Width} }

// Point returns the centre of the cell at an index.
func (l Layout) Point(index int) geom.Point {
	x, y := float64(index%l.Width)+0.5, float64(index/l.Width)+0.5
	return geom.Point{X: l.Origin.X + x*l.Resolution, Y: l.Origin.Y + y*l.Resolution}
}

// Refine returns a layout of the same area in which each cell is split evenly, into cells with sides of at most
// resolution.
func (l Layout) Refine(resolution float64) Layout {
	k := math.Ceil(l.Resolution/resolution - 1e-6)
	return Layout{l.Origin, l.Resolution / k, l.Width * int(k), l.Height * int(k)}
}

// DiscRows yields, row by row, the index range [from, to) of the cells whose
// centres lie within radius of centre.
func (l Layout) DiscRows(centre geom.Point, radius float64) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		c := l.Scaled(centre)
		r := radius/l.Resolution + 1e-7
		firstRow := max(0, int(math.Ceil(c.Y-r-0.5)))
		for y := firstRow; y < l.Height && float64(y)+0.5 <= c.Y+r; y++ {
			dy := float64(y) + 0.5 - c.Y
			halfChord := math.Sqrt(max(0, r*r-dy*dy))
			from := max(0, int(math.Ceil(c.X-halfChord-0.5)))
			to := min(l.Width, int(math.Floor(c.X+halfChord+0.5)))
			if from < to && !yield(y*l.Width+from, y*l.Width+to) {
				return
			}
		}
	}
}

// Disc yields the indices of the cells whose centres lie within radius of centre.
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

// Around yields the indices of the cells whose centres lie inside a polygon, or within a margin of it.
func (l Layout) Around(area geom.Polygon, margin float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		box := l.Crop(geom.Path(area), margin)
		for i := range box.Size() {
			p := box.Point(i)
			if area.Distance(p) <= margin && !yield(l.Index(l.CellAt(p))) {
				return
			}
		}
	}
}

// Crop returns the part of the layout that holds the bounding box of the points and a margin around it.
func (l Layout) Crop(points geom.Path, margin float64) Layout {
	low, high := points.Bounds()
	padding := geom.Point{X: margin, Y: margin}
	first, last := l.CellAt(low.Sub(padding)), l.CellAt(high.Add(padding))
	first = Cell{max(first.X, 0), max(first.Y, 0)}
	return Layout{
		Origin:     l.Origin.Add(geom.Point{X: float64(first.X), Y: float64(first.Y)}.Scale(l.Resolution)),
		Resolution: l.Resolution,
		Width:      max(0, min(last.X+1, l.Width)-first.X),
		Height:     max(0, min(last.Y+1, l.Height)-first.Y),
	}
}
