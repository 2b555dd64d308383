package grid

import (
	"iter"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// Grid holds a value for each cell.
type Grid[T comparable] struct {
	Layout
	Cells []T
}

// New returns a grid of zero values.
func New[T comparable](l Layout) Grid[T] { return Grid[T]{l, make([]T, l.Size())} }

// Get returns a cell's value, or outside if the grid has no such cell.
func (g Grid[T]) Get(c Cell, outside T) T {
	if !g.Contains(c) {
		return outside
	}
	return g.Cells[g.Index(c)]
}

// At is [Grid.Get] for the cell around a point.
func (g Grid[T]) At(p geom.Point, outside T) T { return g.Get(g.CellAt(p), outside) }

// Clone returns a copy that shares nothing with g.
func (g Grid[T]) Clone() Grid[T] { return Grid[T]{g.Layout, slices.Clone(g.Cells)} }

// Count returns the number of cells with a value.
func (g Grid[T]) Count(value T) (n int) {
	for _, v := range g.Cells {
		if v == value {
			n++
		}
	}
	return n
}

// Bounds returns the corners of the box around the middles of the cells with a
// value. If there are none, low is above high.
func (g Grid[T]) Bounds(value T) (low, high geom.Point) {
	first, last := Cell{g.Width, g.Height}, Cell{-1, -1}
	for y := range g.Height {
		for x, v := range g.Cells[y*g.Width : (y+1)*g.Width] {
			if v == value {
				first, last = Cell{min(first.X, x), min(first.Y, y)}, Cell{max(last.X, x), y}
			}
		}
	}
	return g.Centre(first), g.Centre(last)
}

// FillDisc sets the cells whose middles lie within radius of centre.
func (g Grid[T]) FillDisc(centre geom.Point, radius float64, value T) {
	for from, to := range g.DiscRows(centre, radius) {
		for i := from; i < to; i++ {
			g.Cells[i] = value
		}
	}
}

// Fill sets the cells at some indices.
func (g Grid[T]) Fill(indices iter.Seq[int], value T) {
	for i := range indices {
		g.Cells[i] = value
	}
}

// Resample returns a grid on another layout, where each cell has the value
// that g has at its middle.
func (g Grid[T]) Resample(l Layout, outside T) Grid[T] {
	out := New[T](l)
	if g.Size() == 0 {
		g = Grid[T]{Layout: Layout{Resolution: 1}}
	}
	columns := make([]int, l.Width)
	for x := range columns {
		columns[x] = g.CellAt(l.Centre(Cell{X: x})).X
	}
	// Most often, the new grid is a part of the old one.
	shifted := l.Width > 0 && columns[0] >= 0 && columns[0]+l.Width <= g.Width
	for x, column := range columns {
		shifted = shifted && column == columns[0]+x
	}
	for y := range l.Height {
		var from []T
		if row := g.CellAt(l.Centre(Cell{Y: y})).Y; uint(row) < uint(g.Height) {
			from = g.Cells[row*g.Width : (row+1)*g.Width]
		}
		to := out.Cells[y*l.Width:][:l.Width]
		if from != nil && shifted {
			copy(to, from[columns[0]:])
			continue
		}
		for x, column := range columns {
			if uint(column) < uint(len(from)) {
				to[x] = from[column]
			} else {
				to[x] = outside
			}
		}
	}
	return out
}

// Bend returns the grid as it lies after the map under it was bent.
func (g Grid[T]) Bend(w geom.Warp) Grid[T] {
	const tile = 16 // cells that move as one
	back, bent := w.Inverse(), New[T](g.Layout)
	var outside T
	var motion geom.Pose
	var heading geom.Point
	for y := range g.Height {
		for x := range g.Width {
			p := g.Centre(Cell{X: x, Y: y})
			if x%tile == 0 {
				motion = back.At(p)
				heading = geom.Polar(1, motion.Yaw)
			}
			bent.Cells[y*g.Width+x] = g.At(p.Turn(heading).Add(motion.Point), outside)
		}
	}
	return bent
}

// Convert returns the grid of f's value for each cell of g.
func Convert[T, U comparable](g Grid[T], f func(T) U) Grid[U] {
	out := New[U](g.Layout)
	for i, v := range g.Cells {
		out.Cells[i] = f(v)
	}
	return out
}

// Occupancy is a map as ROS has it: the chance, in percent, that a cell is
// occupied, or [Unknown].
type Occupancy = Grid[int8]

// The values of a map without shades.
const (
	Unknown  int8 = -1
	Free     int8 = 0
	Occupied int8 = 100
)

// IsFree reports whether a map's value is safe to drive on. Mappers that
// publish shades count as free below map_server's usual threshold.
func IsFree(value int8) bool { return value >= 0 && value < 25 }

// AsMap returns the map on which the cells of a mask are occupied, and the others free.
func AsMap(solid Mask) Occupancy {
	m := New[int8](solid.Layout) // all free
	for i, is := range solid.Cells {
		if is {
			m.Cells[i] = Occupied
		}
	}
	return m
}
