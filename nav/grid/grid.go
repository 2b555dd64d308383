package grid

import (
	"iter"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

// Grid holds a value for each cell of a layout. Copies of a Grid share their cells.
type Grid[T comparable] struct {
	Layout
	Cells []T
}

// New returns a grid of zero values.
func New[T comparable](l Layout) Grid[T] { return Grid[T]{l, make([]T, l.Size())} }

// Get returns a cell's value, or outside if the grid has no such cell.
func (g Grid[T]) Get(c Cell, outside T) T {
	if uint(c.X) >= uint(g.Width) || uint(c.Y) >= uint(g.Height) {
		return outside
	}
	return g.Cells[c.Y*g.Width+c.X]
}

// At is like [Grid.Get], for the cell that contains a point.
func (g Grid[T]) At(p geom.Point, outside T) T {
	// This is written out, since each call of a method would copy the grid's header.
	scale := 1 / g.Resolution
	x, y := (p.X-g.Origin.X)*scale, (p.Y-g.Origin.Y)*scale
	if x >= 0 && y >= 0 && x < float64(g.Width) && y < float64(g.Height) {
		return g.Cells[int(y)*g.Width+int(x)]
	}
	return outside
}

// Clone returns a copy that shares nothing with g.
func (g Grid[T]) Clone() Grid[T] { return Grid[T]{g.Layout, slices.Clone(g.Cells)} }

// Count returns the number of cells that have the given value.
func (g Grid[T]) Count(value T) (n int) {
	switch cells := any(g.Cells).(type) {
	case []bool:
		return runs.Count(cells, any(value).(bool))
	case []int8:
		return runs.Count(cells, any(value).(int8))
	}
	for _, v := range g.Cells {
		if v == value {
			n++
		}
	}
	return n
}

// Bounds returns the corners of the bounding box of the centres of the cells that have the given value.
// If there are no such cells, low is above high.
func (g Grid[T]) Bounds(value T) (low, high geom.Point) {
	first, last := Cell{g.Width, g.Height}, Cell{-1, -1}
	for y := range g.Height {
		row := g.Cells[y*g.Width : (y+1)*g.Width]
		left := slices.Index(row, value)
		if left < 0 {
			continue
		}
		right := len(row) - 1
		for right > last.X && row[right] != value {
			right--
		}
		first = Cell{min(first.X, left), min(first.Y, y)}
		last = Cell{right, y}
	}
	return g.Centre(first), g.Centre(last)
}

// FillDisc sets the cells whose centres lie within radius of centre.
func (g Grid[T]) FillDisc(centre geom.Point, radius float64, value T) {
	for from, to := range g.DiscRows(centre, radius) {
		for i := from; i < to; i++ {
			g.Cells[i] = value
		}
	}
}

// Fill sets the cells at the given indices.
func (g Grid[T]) Fill(indices iter.Seq[int], value T) {
	for i := range indices {
		g.Cells[i] = value
	}
}

// Resample returns a grid with another layout, by nearest-neighbour sampling: each cell gets the value that g has at the
// cell's centre, or outside if g does not reach there.
func (g Grid[T]) Resample(l Layout, outside T) Grid[T] {
	out := New[T](l)
	if g.Size() == 0 {
		// An empty grid may have no resolution to divide by.
		g = Grid[T]{Layout: Layout{Resolution: 1}}
	}
	columns := make([]int, l.Width)
	for x := range columns {
		columns[x] = g.CellAt(l.Centre(Cell{X: x})).X
	}
	// The columns rise, so those from begin to end are the ones that g reaches.
	begin, _ := slices.BinarySearch(columns, 0)
	end, _ := slices.BinarySearch(columns, g.Width)
	// Most often they are a contiguous range of the old ones, so whole rows can be copied.
	contiguous := begin < end
	for x := begin; x < end; x++ {
		contiguous = contiguous && columns[x] == columns[begin]+x-begin
	}
	if outside != *new(T) {
		runs.Fill(out.Cells, outside)
	}
	lastRow := -1
	for y := range l.Height {
		row := g.CellAt(l.Centre(Cell{Y: y})).Y
		if uint(row) >= uint(g.Height) {
			continue
		}
		from, to := g.Cells[row*g.Width:][:g.Width], out.Cells[y*l.Width:][begin:end]
		switch {
		case row == lastRow:
			copy(to, out.Cells[(y-1)*l.Width+begin:])
		case contiguous:
			copy(to, from[columns[begin]:])
		default:
			for x, column := range columns[begin:end] {
				to[x] = from[column]
			}
		}
		lastRow = row
	}
	return out
}

// Bend returns a copy of the grid whose contents have moved with the map in a loop closure. The layout stays the same.
// A cell whose contents would come from outside the grid gets the zero value.
func (g Grid[T]) Bend(w geom.Warp) Grid[T] {
	const runLength = 16 // this many cells of a row share one rigid transform
	inverse := w.Inverse()
	warped := New[T](g.Layout)
	var outside T
	var source, step geom.Point
	for y := range g.Height {
		for x := range g.Width {
			if x%runLength == 0 {
				p := g.Centre(Cell{X: x, Y: y})
				transform := inverse.At(p)
				source, step = transform.Global(p), geom.Polar(g.Resolution, transform.Yaw)
			}
			warped.Cells[y*g.Width+x] = g.At(source, outside)
			source = source.Add(step)
		}
	}
	return warped
}

// Convert returns a new grid that holds the result of f for each cell of g.
func Convert[T, U comparable](g Grid[T], f func(T) U) Grid[U] {
	out := New[U](g.Layout)
	for i, v := range g.Cells {
		out.Cells[i] = f(v)
	}
	return out
}
