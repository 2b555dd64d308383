package drawing

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// shades is a picture in greys. One that holds only 0 and set is a mask, so that the same filters serve both.
type shades = grid.Grid[uint8]

const set = math.MaxUint8

// cellsIn returns a length as a whole number of cells, and at least one.
func cellsIn(l grid.Layout, length float64) int { return max(1, int(math.Round(length/l.Resolution))) }

// combine applies a bitwise operation to each pair of cells.
func combine(a, b shades, operation func(a, b uint64) uint64) shades {
	out := grid.New[uint8](a.Layout)
	words := len(out.Cells) &^ 7
	for i := 0; i < words; i += 8 {
		putWord(out.Cells[i:], operation(word(a.Cells[i:]), word(b.Cells[i:])))
	}
	for i := words; i < len(out.Cells); i++ {
		out.Cells[i] = uint8(operation(uint64(a.Cells[i]), uint64(b.Cells[i])))
	}
	return out
}

func invert(g shades) shades {
	return combine(g, g, func(a, _ uint64) uint64 { return ^a })
}

func above(g shades, level uint8) shades {
	out := grid.New[uint8](g.Layout)
	for i, v := range g.Cells {
		if v > level {
			out.Cells[i] = set
		}
	}
	return out
}

func union(all shades, others ...shades) shades {
	for _, g := range others {
		all = combine(all, g, func(a, b uint64) uint64 { return a | b })
	}
	return all
}

func without(a, b shades) shades { return combine(a, b, func(a, b uint64) uint64 { return a &^ b }) }
func both(a, b shades) shades    { return combine(a, b, func(a, b uint64) uint64 { return a & b }) }

// Most of a reading's time goes into the filters, so they take eight cells at once.
func word(cells []uint8) uint64       { return binary.LittleEndian.Uint64(cells) }
func putWord(cells []uint8, w uint64) { binary.LittleEndian.PutUint64(cells, w) }

func bytewiseMax(a, b uint64) uint64 {
	const top = 0x8080808080808080
	restNotLess := (a | top) - b&^top
	notLess := (a&^b | restNotLess&^(a^b)) & top
	fromA := notLess >> 7 * 0xff
	return a&fromA | b&^fromA
}

// spread raises each cell to the highest value among the n cells that begin at it, and go on in steps of the index.
// The reach doubles with each pass. Rows run into one another, which a sheet's blank margin makes harmless.
func spread(cells []uint8, n, step int) {
	for reach := 1; reach < n; {
		more := min(reach, n-reach)
		shift := min(more*max(step, -step), len(cells))
		low, high := cells[:len(cells)-shift], cells[shift:]
		words := len(low) &^ 7
		if step > 0 {
			for i := 0; i < words; i += 8 {
				putWord(low[i:], bytewiseMax(word(low[i:]), word(high[i:])))
			}
			for i := words; i < len(low); i++ {
				low[i] = max(low[i], high[i])
			}
		} else {
			for i := len(low) - 1; i >= words; i-- {
				high[i] = max(low[i], high[i])
			}
			for i := words - 8; i >= 0; i -= 8 {
				putWord(high[i:], bytewiseMax(word(low[i:]), word(high[i:])))
			}
		}
		reach += more
	}
}

// dilate returns the highest value within a distance of each cell, along both axes.
func dilate(g shades, distance float64) shades {
	out := g.Clone()
	for _, step := range []int{1, -1, g.Width, -g.Width} {
		spread(out.Cells, cellsIn(g.Layout, distance)+1, step)
	}
	return out
}

// opening returns what is left of g where a rectangle fits in.
func opening(g shades, width, height float64) shades {
	columns, rows := cellsIn(g.Layout, width), cellsIn(g.Layout, height)
	out := invert(g)
	spread(out.Cells, columns, 1)
	spread(out.Cells, rows, g.Width)
	out = invert(out)
	spread(out.Cells, columns, -1)
	spread(out.Cells, rows, -g.Width)
	return out
}

// thick returns the parts of g that a square fits in.
func thick(g shades, side float64) shades { return opening(g, side, side) }

// part is the indices of a connected component.
type part []int

// parts yields the 4-connected components of a mask. The slice is valid until the next.
// It is several times as fast as [grid.Patches], on the millions of cells that a sheet has.
func parts(mask shades) iter.Seq[part] {
	return func(yield func(part) bool) {
		left := slices.Clone(mask.Cells)
		var p part
		for seed := range left {
			if left[seed] == 0 {
				continue
			}
			p = take(left, mask.Width, seed, p[:0])
			more := yield(p)
			if !more {
				return
			}
		}
	}
}

// take clears the component that holds seed, and appends it to p.
func take(left []uint8, width, seed int, p part) part {
	left[seed] = 0
	p = append(p, seed)
	for next := 0; next < len(p); next++ {
		i := p[next]
		for _, n := range [...]int{i - 1, i + 1, i - width, i + width} {
			if n >= 0 && n < len(left) && left[n] != 0 {
				left[n] = 0
				p = append(p, n)
			}
		}
	}
	return p
}

// keep returns the components of a mask that pass a test.
func keep(mask shades, test func(part) bool) shades {
	out := grid.New[uint8](mask.Layout)
	for p := range parts(mask) {
		if test(p) {
			p.mark(out)
		}
	}
	return out
}

// touching returns the components of a mask that overlap another.
func touching(mask, other shades) shades {
	return keep(mask, func(p part) bool { return p.count(other) > 0 })
}

// beyond returns the cells that can be reached from the sheet's edge without crossing a barrier.
func beyond(barrier shades) shades {
	left := invert(barrier)
	take(left.Cells, left.Width, 0, make(part, 0, len(left.Cells)))
	return invert(union(left, barrier))
}

func (p part) mark(g shades) {
	for _, i := range p {
		g.Cells[i] = set
	}
}

func (p part) count(mask shades) (n int) {
	for _, i := range p {
		if mask.Cells[i] != 0 {
			n++
		}
	}
	return n
}

// box is a bounding box.
type box struct{ low, high geom.Point }

func (b box) size() geom.Point { return b.high.Sub(b.low) }

func (b box) holds(p geom.Point) bool {
	return p.X >= b.low.X && p.X <= b.high.X && p.Y >= b.low.Y && p.Y <= b.high.Y
}

func (b box) grow(by float64) box {
	return box{b.low.Sub(geom.Point{X: by, Y: by}), b.high.Add(geom.Point{X: by, Y: by})}
}

// bounds returns the box around the cells that are set in a mask.
func bounds(mask shades) box {
	var b box
	b.low, b.high = mask.Bounds(set)
	return b.grow(mask.Resolution / 2)
}

func (p part) bounds(l grid.Layout) box {
	left, right := l.Width, 0
	for _, i := range p {
		left, right = min(left, i%l.Width), max(right, i%l.Width)
	}
	low, high := grid.Cell{X: left, Y: slices.Min(p) / l.Width}, grid.Cell{X: right, Y: slices.Max(p) / l.Width}
	return box{l.Centre(low), l.Centre(high)}.grow(l.Resolution / 2)
}

// quantile returns the value that a share of the values stay below, or zero if there are none. It sorts them.
func quantile[T uint8 | float64](values []T, share float64) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1))]
}

// chord returns how far a mask goes on from a point in a direction, up to a limit.
func chord(mask shades, from, direction geom.Point, limit float64) (length float64) {
	for length < limit && mask.At(from.Add(direction.Scale(length+mask.Resolution)), 0) != 0 {
		length += mask.Resolution
	}
	return length
}

// edges returns the cells of a mask that have a neighbour outside it; of more than limit, an even sample.
func edges(mask shades, limit int) (sample geom.Path) {
	var all part
	c, w := mask.Cells, mask.Width
	for i := w; i < len(c)-w; i++ {
		if c[i] != 0 && c[i-1]&c[i+1]&c[i-w]&c[i+w] == 0 {
			all = append(all, i)
		}
	}
	for some := range slices.Chunk(all, len(all)/limit+1) {
		sample = append(sample, mask.Point(some[len(sample)/2%len(some)]))
	}
	return sample
}

// thicknesses returns the thickness of a mask's strokes, at places evenly along their edges.
func thicknesses(mask shades) (all []float64) {
	const limit = 1.5 // m
	for _, p := range edges(mask, 2000) {
		across := func(d geom.Point) float64 { return chord(mask, p, d, limit) + chord(mask, p, d.Scale(-1), limit) }
		all = append(all, min(across(geom.Point{X: 1}), across(geom.Point{Y: 1}))+mask.Resolution)
	}
	return all
}
