package drawing

import (
	"fmt"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Kind is what a place on a plan was taken for.
type Kind uint8

// These are the kinds of places.
const (
	Outside Kind = iota
	Wall
	Closure // a window, or a door to the outside
	Doorway // the floor between the jambs of an inner door
	Floor
)

// Reading is what was understood of a picture.
type Reading struct {
	// Kinds just holds the building, and has its origin at the lower left corner.
	Kinds     grid.Grid[Kind]
	Size      geom.Point // m, over the outer walls
	PixelSize float64    // m
	Measure   Measure    // how the given width was taken
	Skew      float64    // rad by which the drawing was turned anticlockwise
	Doubts    []string   // what may be wrong, and what to do about it

	corner geom.Point // the origin of Kinds, on the sheet at the final scale
}

// reading stretches the building by a factor, and samples it on the cells of a world.
func (b *building) reading(factor float64) *Reading {
	const fineCell, coarseCell, largestFine = 0.025, 0.05, 400 // m, m, m²
	extent := bounds(union(b.walls, b.closures))
	r := &Reading{Size: extent.size().Scale(factor), PixelSize: b.pixelSize * factor, Skew: b.scan.skew}
	cell := fineCell
	if r.Size.X*r.Size.Y > largestFine {
		cell = coarseCell
	}
	r.corner = extent.low.Scale(factor)
	r.Kinds = grid.New[Kind](grid.Covering(geom.Point{}, r.Size, cell))
	layers := [...]shades{Wall: b.walls, Closure: b.closures, Doorway: b.doorways, Floor: b.floor}
	for i := range r.Kinds.Cells {
		p := r.Kinds.Point(i).Add(r.corner).Scale(1 / factor)
		for kind := Wall; kind <= Floor; kind++ {
			if layers[kind].At(p, 0) != 0 {
				r.Kinds.Cells[i] = kind
				break
			}
		}
	}
	r.Doubts = b.doubts(factor)
	return r
}

func (b *building) doubts(factor float64) (all []string) {
	doubt := func(holds bool, format string, args ...any) {
		if holds {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	doubt(b.others > 0, "the picture has %d plans, and only the largest was read; crop it to read another", b.others+1)
	doubt(b.strayShare > 0.05, "some walls enclose no floor, and were left out; if a room is missing, close the gap in its outer wall")
	doubt(b.widestBlank*factor > 2*widestDoor,
		"a gap of %.1f m in the outer wall has no window drawn in it, and was closed; check that it is not a yard", b.widestBlank*factor)
	doubt(b.style == outlinedWalls, "walls are hollow, hatched or pale, so stairs and furniture that touch them may have been taken for walls")
	doubt(b.style == lineWalls, "walls are as thin as the other lines, so each straight line longer than a door was taken for one")
	doubt(b.pen()*factor > 0.1,
		"a pixel is %.0f cm, so walls thinner than %.0f cm cannot be told from lines; use a larger picture if any is missing",
		100*b.grain()*factor, 100*b.pen()*factor)
	doubt(b.thickness*factor > 0.8, "the outer walls come out %.1f m thick; check that the scale is in metres", b.thickness*factor)
	return all
}

// Solid returns the cells that are no floor.
func (r *Reading) Solid() grid.Mask {
	return grid.Convert(r.Kinds, func(k Kind) bool { return k < Doorway })
}

// FromPicture returns the place of a point that is given in pixels from the picture's upper left corner.
func (r *Reading) FromPicture(pixel geom.Point) geom.Point {
	return geom.Point{X: pixel.X, Y: -pixel.Y}.Turn(geom.Polar(r.PixelSize, -r.Skew)).Sub(r.corner)
}

// ToPicture is the inverse of [Reading.FromPicture].
func (r *Reading) ToPicture(p geom.Point) geom.Point {
	p = p.Add(r.corner).Turn(geom.Polar(1/r.PixelSize, r.Skew))
	return geom.Point{X: p.X, Y: -p.Y}
}

// IsSkewed reports whether the drawing was turned by enough to mention.
func (r *Reading) IsSkewed() bool { return math.Abs(r.Skew) > 0.2*degree }
