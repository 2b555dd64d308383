package cover

import (
	"math/bits"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// laneRows is the number of raster rows that one lane covers.
const laneRows = 12

// raster is a bitmap of one patch of dirt, in a frame that is aligned with the walls.
// Lanes along axis a run in the rows of bits[a], so bits[1] is the transpose of bits[0].
type raster struct {
	frame     geom.Pose
	pixelSize float64 // m
	detour    float64 // see [Params.Detour]
	size      [2]int  // pixels along each axis
	bits      [2][][]uint64
	costs     map[box][2]float64 // of lanes along each axis, as far as they are known

	// These hold the last result of [raster.rows].
	rowBuffer  [][]uint64
	wordBuffer []uint64
}

// box is a rectangle of a raster. Along each axis, it includes low and excludes high.
type box struct{ low, high [2]int }

// newRaster samples a patch in a frame at an angle. The mask dirty must hold the cells of the patch and no others.
func newRaster(f *Floor, patch []int, angle float64, dirty grid.Mask) *raster {
	low, high := patchBounds(patch, angle, dirty)
	r := &raster{
		frame:     geom.Pose{Point: low.Rotate(angle), Yaw: angle},
		pixelSize: f.CellSpacing * f.Width / laneRows,
		detour:    f.Detour,
		costs:     map[box][2]float64{},
	}
	r.size = [2]int{int((high.X-low.X)/r.pixelSize) + 1, int((high.Y-low.Y)/r.pixelSize) + 1}
	for axis := range 2 {
		words := r.size[axis]/64 + 1
		r.bits[axis] = slices.Collect(slices.Chunk(make([]uint64, words*r.size[1-axis]), words))
	}
	step := geom.Polar(r.pixelSize/dirty.Resolution, angle)
	for y := range r.size[1] {
		p := dirty.Scaled(r.point(0, 0.5, float64(y)+0.5)) // in cells of dirty
		for x := range r.size[0] {
			onGrid := p.X >= 0 && p.Y >= 0 && int(p.X) < dirty.Width && int(p.Y) < dirty.Height
			if onGrid && dirty.Cells[int(p.Y)*dirty.Width+int(p.X)] {
				r.bits[0][y][x/64] |= 1 << (x % 64)
				r.bits[1][x][y/64] |= 1 << (y % 64)
			}
			p = p.Add(step)
		}
	}
	return r
}

// patchBounds returns the bounding box of a patch in a frame that is rotated by an angle.
func patchBounds(patch []int, angle float64, dirty grid.Mask) (low, high geom.Point) {
	intoFrame := geom.Polar(1, -angle)
	low = dirty.Point(patch[0]).Turn(intoFrame)
	high = low
	for _, i := range patch {
		// Only a cell at the end of a horizontal run can extend the box.
		x := i % dirty.Width
		endsRun := x == 0 || x == dirty.Width-1 || !dirty.Cells[i-1] || !dirty.Cells[i+1]
		if endsRun {
			low, high = geom.Path{low, high, dirty.Point(i).Turn(intoFrame)}.Bounds()
		}
	}
	halfCell := geom.Point{X: fineCell / 2, Y: fineCell / 2}
	return low.Sub(halfCell), high.Add(halfCell)
}

// point converts pixel coordinates, along an axis and across it, to the map frame.
func (r *raster) point(axis int, along, across float64) geom.Point {
	if axis == 1 {
		along, across = across, along
	}
	return r.frame.Global(geom.Point{X: along, Y: across}.Scale(r.pixelSize))
}

// rows returns a copy of a box's rows along an axis, with the bits outside the box cleared.
// Each row starts at the word that holds the box's first bit. The copy is valid until the next call.
func (r *raster) rows(b box, axis int) [][]uint64 {
	from, to := b.low[axis], b.high[axis]
	words := to/64 - from/64 + 1
	count := b.high[1-axis] - b.low[1-axis]
	r.rowBuffer, r.wordBuffer = slices.Grow(r.rowBuffer[:0], count), slices.Grow(r.wordBuffer[:0], words*count)
	rows, backing := r.rowBuffer[:count], r.wordBuffer[:words*count]
	for i := range rows {
		rows[i] = backing[i*words : (i+1)*words]
		copy(rows[i], r.bits[axis][b.low[1-axis]+i][from/64:])
		rows[i][0] &^= 1<<(from%64) - 1
		rows[i][words-1] &= 1<<(to%64) - 1
	}
	return rows
}

func countOnes(row []uint64) (count int) {
	for _, word := range row {
		count += bits.OnesCount64(word)
	}
	return count
}
