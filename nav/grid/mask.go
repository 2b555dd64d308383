package grid

import "iter"

// Mask is a set of cells.
type Mask = Grid[bool]

// Connectivity says which cells are neighbours.
type Connectivity int

// Cells may touch along a side, or also at a corner.
const (
	BySides   Connectivity = 4
	ByCorners Connectivity = 8
)

var steps = [ByCorners]Cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

// Neighbours yields the indices of the cells next to the one at index.
func (l Layout) Neighbours(index int, by Connectivity) iter.Seq[int] {
	return func(yield func(int) bool) {
		c := l.Cell(index)
		for _, step := range steps[:by] {
			if next := (Cell{c.X + step.X, c.Y + step.Y}); l.Contains(next) && !yield(l.Index(next)) {
				return
			}
		}
	}
}

// Grow returns m with every cell whose middle is within radius of the middle
// of one of its cells.
func Grow(m Mask, radius float64) Mask {
	grown := m.Clone()
	for y := range m.Height {
		for x := range m.Width {
			i := y*m.Width + x
			if !m.Cells[i] {
				continue
			}
			inner := x > 0 && y > 0 && x < m.Width-1 && y < m.Height-1 &&
				m.Cells[i-1] && m.Cells[i+1] && m.Cells[i-m.Width] && m.Cells[i+m.Width]
			if !inner {
				grown.FillDisc(m.Centre(Cell{x, y}), radius, true)
			}
		}
	}
	return grown
}

// Keep takes the cells off m whose middles do not have a value in another mask.
func Keep(m, other Mask, value bool) {
	if other.Layout != m.Layout {
		other = other.Resample(m.Layout, false)
	}
	for i, v := range other.Cells {
		m.Cells[i] = m.Cells[i] && v == value
	}
}

// Flood returns the part of m that is joined by sides to one of the seeds.
func Flood(m Mask, seeds ...int) Mask {
	reached := New[bool](m.Layout)
	spread(m, reached, BySides, seeds, func(int) {})
	return reached
}

// Patches yields the connected parts of m, each as a new list of indices.
func Patches(m Mask, by Connectivity) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		seen := New[bool](m.Layout)
		for seed, in := range m.Cells {
			if !in || seen.Cells[seed] {
				continue
			}
			var patch []int
			spread(m, seen, by, []int{seed}, func(i int) { patch = append(patch, i) })
			if !yield(patch) {
				return
			}
		}
	}
}

// LargestPatch returns the largest part of m that is joined by sides.
func LargestPatch(m Mask) (largest []int) {
	for patch := range Patches(m, BySides) {
		if len(patch) > len(largest) {
			largest = patch
		}
	}
	return largest
}

// spread goes breadth first, which keeps its lists as short as a wave front.
func spread(m, seen Mask, by Connectivity, seeds []int, visit func(int)) {
	var wave, next []int
	reach := func(i int) {
		if m.Cells[i] && !seen.Cells[i] {
			seen.Cells[i] = true
			visit(i)
			next = append(next, i)
		}
	}
	for _, i := range seeds {
		reach(i)
	}
	for len(next) > 0 {
		wave, next = next, wave[:0]
		for _, i := range wave {
			for n := range m.Neighbours(i, by) {
				reach(n)
			}
		}
	}
}
