package sim

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// rayField is a floor as prepared for ray marching. A ray crosses the largest free square that lies ahead of it in one step,
// and the result is that of a cell-by-cell traversal.
//
// It has a copy of the floor for each quadrant of directions, which is mirrored so that its rays go up and to the right.
// No ray needs a bounds check, since a world's border is solid.
type rayField struct {
	layout grid.Layout
	// squares holds the side, in cells, of the largest free square whose lower left corner is a cell. A solid cell has 0.
	squares []uint8
	low     bool // whether its rays run close to the floor
}

// The bits of a quadrant.
const (
	mirroredX = 1 << iota
	mirroredY
	quadrants
)

func newRayField(solid grid.Mask) *rayField {
	f := &rayField{layout: solid.Layout, squares: make([]uint8, quadrants*solid.Size())}
	width, height := solid.Width, solid.Height
	row := make([]bool, width)
	for quadrant := range quadrants {
		squares := f.squares[quadrant*solid.Size():]
		for y := height - 2; y >= 0; y-- {
			source := y
			if quadrant&mirroredY != 0 {
				source = height - 1 - y
			}
			copy(row, solid.Cells[source*width:])
			if quadrant&mirroredX != 0 {
				slices.Reverse(row)
			}
			for x := width - 2; x >= 0; x-- {
				if i := y*width + x; !row[x] {
					squares[i] = 1 + min(squares[i+1], squares[i+width], squares[i+width+1], math.MaxUint8-1)
				}
			}
		}
	}
	return f
}

// march is a ray on its way through the copy of its quadrant. Lengths are in cells.
type march struct {
	x, y       float64 // where it began
	dx, dy     float64
	perX, perY float64 // the inverses of dx and dy
	travelled  float64
	quadrant   int // the index at which the copy begins
}

func (f *rayField) begin(m *march, from, direction geom.Point, cellsPerMetre float64) {
	const (
		leastSlope = 1e-12
		// offCentre keeps a diagonal ray from slipping between two cells that share only a corner.
		offCentre = 1e-7
	)
	x, y := (from.X-f.layout.Origin.X)*cellsPerMetre, (from.Y-f.layout.Origin.Y)*cellsPerMetre
	quadrant := 0
	if direction.X < 0 {
		x, quadrant = float64(f.layout.Width)-x, mirroredX
	}
	if direction.Y < 0 {
		y, quadrant = float64(f.layout.Height)-y, quadrant|mirroredY
	}
	m.x, m.y = x, y+offCentre
	m.dx, m.dy = math.Abs(direction.X)+leastSlope, math.Abs(direction.Y)+leastSlope
	m.perX, m.perY = 1/m.dx, 1/m.dy
	m.travelled = 0
	m.quadrant = quadrant * f.layout.Width * f.layout.Height
}

// advance takes each of the rays that are under way across a square. It returns those that have neither hit nor passed the limit.
//
// Rays take turns, and the loop has no branch that depends on one. So the processor works on several at a time.
func (f *rayField) advance(marches []march, underWay []int, limit float64) []int {
	const nudge = 1e-9 // into the next cell
	squares, width := f.squares, f.layout.Width
	for k, i := range underWay {
		m := &marches[i]
		column, row := int(m.x+nudge+m.dx*m.travelled), int(m.y+nudge+m.dy*m.travelled)
		side := int(squares[m.quadrant+row*width+column])
		leaves := min((float64(column+side)-m.x)*m.perX, (float64(row+side)-m.y)*m.perY)
		m.travelled = max(m.travelled, leaves)
		ended := (side - 1) >> 63 // all ones for a solid cell, and otherwise zero
		if leaves > limit {
			ended = -1
		}
		underWay[k] = i | ended
	}
	kept := 0
	for _, i := range underWay {
		underWay[kept] = i
		kept += 1 + i>>63
	}
	return underWay[:kept]
}

// distance returns how far a finished ray has come in metres, or +Inf if it has passed the limit.
func (f *rayField) distance(m *march, limit float64) float64 {
	if m.travelled > limit {
		return math.Inf(1)
	}
	return m.travelled * f.layout.Resolution
}

// raycast returns the distance to the first solid cell within maxRange, or +Inf.
func (f *rayField) raycast(from, direction geom.Point, maxRange float64) float64 {
	var one [1]march
	cellsPerMetre := 1 / f.layout.Resolution
	f.begin(&one[0], from, direction, cellsPerMetre)
	for underWay := []int{0}; len(underWay) > 0; {
		underWay = f.advance(one[:], underWay, maxRange*cellsPerMetre)
	}
	return f.distance(&one[0], maxRange*cellsPerMetre)
}

// ray is a half-line. Its direction is a unit vector.
type ray struct{ from, direction geom.Point }

// bundle casts many rays at once. It reuses its memory.
type bundle struct {
	rays []ray

	marches   []march
	underWay  []int
	distances []float64

	// A robot that stands casts the same rays again.
	lastRays  []ray
	lastField *rayField
	lastLimit float64
}

// cast is [rayField.raycast] for each ray.
func (b *bundle) cast(f *rayField, maxRange float64) []float64 {
	count := len(b.rays)
	if len(b.marches) < count {
		b.marches, b.underWay, b.distances = make([]march, count), make([]int, count), make([]float64, count)
	}
	limit := maxRange * (1 / f.layout.Resolution)
	if f != b.lastField || limit != b.lastLimit || !slices.Equal(b.rays, b.lastRays) {
		b.march(f, limit)
	}
	for i := range count {
		b.distances[i] = f.distance(&b.marches[i], limit)
	}
	return b.distances[:count]
}

// march takes each ray to its end.
func (b *bundle) march(f *rayField, limit float64) {
	b.lastField, b.lastLimit, b.lastRays = f, limit, append(b.lastRays[:0], b.rays...)
	cellsPerMetre := 1 / f.layout.Resolution
	for i, r := range b.rays {
		f.begin(&b.marches[i], r.from, r.direction, cellsPerMetre)
		b.underWay[i] = i
	}
	for underWay := b.underWay[:len(b.rays)]; len(underWay) > 0; {
		underWay = f.advance(b.marches, underWay, limit)
	}
}
