package drawing

import (
	"math"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/geom"
)

// Measure says between which sides of the outer walls a width is taken.
type Measure int

// A width is that over the outer walls, unless a dimension line says otherwise.
const (
	Outsides Measure = iota
	Middles
	Insides
)

func (m Measure) String() string { return [...]string{"outsides", "middles", "insides"}[m] }

// Width returns the [Options.Width] that goes with a size of a pixel, for the picture in a file.
func Width(path string, pixelSize float64) (float64, error) {
	file, err := input.Read(path, mapfile.PictureLimitMB)
	if err != nil {
		return 0, err
	}
	picture, err := mapfile.Upright(file)
	if err != nil {
		return 0, err
	}
	if err := (Options{PixelSize: pixelSize}).check(picture.Bounds().Size()); err != nil {
		return 0, err
	}
	b := findBuilding(newScan(picture).sheet(pixelSize), nil)
	if b == nil {
		return 0, errNoBuilding
	}
	width, _ := b.width()
	return width, nil
}

// readByWidth guesses the scale, finds the building, and does so again if the building's width shows that the guess was far off.
func readByWidth(s *scan, o Options) (*Reading, error) {
	guess := o.Width / s.planWidth()
	b := findBuilding(s.sheet(guess), o.Strokes)
	if b == nil {
		// The plan may be one of several on the page.
		b = findBuilding(s.sheet(2.2*guess), o.Strokes)
	}
	for tries := 1; b != nil; tries++ {
		width, measure := b.width()
		factor := o.Width / width
		if math.Abs(math.Log(factor)) < 0.15 {
			r := b.reading(factor)
			r.Measure = measure
			return r, nil
		}
		if tries == 3 {
			break
		}
		b = findBuilding(s.sheet(b.pixelSize*factor), o.Strokes)
	}
	return nil, errNoBuilding
}

// planWidth guesses the building's width in pixels, from the ink that is larger than letters and smaller than a frame.
func (s *scan) planWidth() float64 {
	width := bounds(keep(s.roughInk(), func(p part) bool {
		size := p.bounds(s.Layout).size()
		return min(size.X, size.Y) > min(s.size.X, s.size.Y)/8 && size.X < 0.93*s.size.X
	})).size().X
	if width < s.size.X/5 {
		return 0.9 * s.size.X
	}
	return width
}

// width returns the building's width on its sheet. If a dimension line spans the building, the width that a user gives
// is the one written there, so it is measured as that line is.
func (b *building) width() (width float64, measure Measure) {
	outer, inner := bounds(union(b.walls, b.closures)), bounds(b.floor)
	widths := [...]float64{outer.size().X, (outer.size().X + inner.size().X) / 2, inner.size().X}
	drawn := b.dimensionLine(outer, widths[Outsides]-widths[Insides])
	for m, w := range widths {
		if drawn > 0 && math.Abs(w-drawn) < math.Abs(widths[measure]-drawn) {
			measure = Measure(m)
		}
	}
	return widths[measure], measure
}

// dimensionLine returns the length of the longest line above or below a building whose ends are near its sides, or 0.
// The line may be broken for its figure.
func (b *building) dimensionLine(outer box, tolerance float64) (length float64) {
	around := outer.grow(3 * b.Resolution)
	lines := b.lines.Clone()
	spread(lines.Cells, 2, lines.Width)
	lines = opening(lines, outer.size().X/8, 0)
	for row := range scanlines(b.Layout, geom.Point{X: 1}) {
		found := runs(lines, row)
		y := b.Point(row[0]).Y
		if len(found) == 0 || y > around.low.Y && y < around.high.Y {
			continue
		}
		left, right := b.Point(row[found[0].from]).X, b.Point(row[found[len(found)-1].to-1]).X
		spans := math.Abs(left-outer.low.X) < tolerance && math.Abs(right-outer.high.X) < tolerance
		if spans && float64(row.count(lines))*b.Resolution > 0.7*(right-left) {
			length = max(length, right-left)
		}
	}
	return length
}
