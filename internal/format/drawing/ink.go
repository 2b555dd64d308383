package drawing

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// lineTone is the least contrast of ink, out of 255.
	lineTone = 42

	// These are in metres.
	thinnestWall = 0.045
	thickestPen  = 0.07
	thickestWall = 0.62
	widestCavity = 0.42 // between the two lines of a hollow wall
	shortestWall = 1.0  // A shorter stroke may be a letter.
)

// contrast returns how much darker each cell is than its ground, out of 255. Whatever a square of the given side fits in
// is ground, so tints and shadows have no contrast. This is the black top-hat transform, as a ratio.
func contrast(lightness shades, side float64) shades {
	const darkestGround = 60 // Below this, a ratio would be noise.
	tone := invert(thick(invert(lightness), side))
	for i, ground := range tone.Cells {
		tone.Cells[i] = uint8(int(ground-lightness.Cells[i]) * set / max(int(ground), darkestGround))
	}
	return tone
}

// ink is what is drawn on a sheet.
type ink struct {
	*sheet
	tone    shades
	lines   shades // all the ink
	bands   shades // the ink, with the narrow spaces that it encloses: windows, and hollow or hatched walls
	painted shades
	erased  shades
}

func newInk(s *sheet, strokes []Stroke) *ink {
	k := &ink{sheet: s}
	// The walls of a large building are often drawn thicker than they are.
	k.tone = contrast(s.shades, max(thickestWall, s.scan.size.X*s.pixelSize/30))
	k.painted, k.erased = s.paint(strokes)
	k.lines = without(above(k.tone, lineTone), k.erased)
	k.bands = k.filled(widestCavity)
	return k
}

// filled returns the ink, with the spaces that it encloses which are nowhere as wide as a cavity.
func (k *ink) filled(cavity float64) shades {
	paper := invert(k.lines)
	return without(invert(touching(paper, thick(paper, cavity))), k.erased)
}

// A style is a way to draw walls.
type style int

const (
	solidWalls    style = iota // filled with one tone
	outlinedWalls              // hollow, hatched, or paler than the outer walls
	lineWalls                  // no thicker than the other lines
)

// pen returns the thickness up to which a stroke is a line.
func (k *ink) pen() float64 { return max(thinnestWall, 2.3*k.grain()) }

// solid returns the strokes that are as dark as the walls, and thicker than a pen.
func (k *ink) solid() shades {
	broad := thick(k.tone, k.pen())
	long := keep(k.withoutSurround(above(broad, lineTone)), k.isLong)
	tone := toneOf(broad, long, 0.8)
	var dark shades
	if tone > 0.6*set {
		// An edge lies at half the tone. A chimney is so broad that it passed for ground.
		dark = union(above(k.tone, uint8(0.52*tone)), above(contrast(k.shades, 3*thickestWall), uint8(0.9*tone)))
	} else {
		// Pale walls stand out less between tints than on paper, so they are compared with the paper.
		onPaper := contrast(k.shades, 10*thickestWall)
		level := 0.75 * toneOf(onPaper, both(long, above(broad, uint8(0.8*tone))), 0.5)
		dark = both(above(onPaper, uint8(max(level, lineTone))), above(k.tone, lineTone/2))
	}
	walls := thick(dark, k.pen())
	// Where even the thin walls are thick, a bold door or fitting can be told from them too.
	bold := min(thickestPen, 0.6*quantile(thicknesses(keep(walls, k.isLong)), 0.25))
	return thick(walls, max(bold, k.pen()))
}

// toneOf returns a quantile of the tones within a mask.
func toneOf(tone, mask shades, share float64) float64 {
	var sample []uint8
	for i := 0; i < len(mask.Cells); i += 13 {
		if mask.Cells[i] != 0 {
			sample = append(sample, tone.Cells[i])
		}
	}
	return float64(quantile(sample, share))
}

func (k *ink) isLong(p part) bool {
	return float64(len(p))*k.Resolution >= shortestWall && p.bounds(k.Layout).size().Len() >= shortestWall
}

// strokes returns what may be walls in a style, given the solid strokes.
func (k *ink) strokes(s style, solid shades) shades {
	walls := solid
	switch s {
	case outlinedWalls:
		// A space that is wider than the outer walls lies between a wall and furniture.
		thinnest := max(thickestPen, 3.5*k.grain())
		outer := quantile(thicknesses(keep(thick(k.bands, thinnest), k.isLong)), 0.85)
		walls = union(solid, thick(k.filled(min(outer, widestCavity)), thinnest))
	case lineWalls:
		const longerThanADoor = 1.15 // m
		lines := dilate(k.lines, k.Resolution)
		walls = union(solid, opening(lines, longerThanADoor, 0), opening(lines, 0, longerThanADoor))
	}
	return union(without(k.withoutSurround(walls), k.erased), k.painted)
}

// withoutSurround drops what lies only along the picture's edges and clear of the plan: a frame, a banner, or the table under the page.
func (k *ink) withoutSurround(strokes shades) shades {
	page := k.scan.size.Scale(k.pixelSize)
	spanning := keep(strokes, func(p part) bool {
		size := p.bounds(k.Layout).size()
		return size.X > 0.85*page.X || size.Y > 0.85*page.Y
	})
	if !slices.Contains(spanning.Cells, set) {
		return strokes
	}
	plan := k.core(strokes)
	if plan.size().X < page.X/4 && quantile(thicknesses(spanning), 0.5) < 2*thickestPen {
		plan = k.core(k.lines)
	}
	if plan.size().X < page.X/4 {
		return strokes
	}
	plan = plan.grow(0.15)
	return without(strokes, keep(spanning, func(p part) bool {
		return !slices.ContainsFunc(p, func(i int) bool { return plan.holds(k.Point(i)) })
	}))
}

// core returns the box around the long strokes that reach into the middle of the picture.
func (k *ink) core(strokes shades) box {
	const margin = 0.14 // of the picture's size
	return bounds(keep(strokes, func(p part) bool {
		return k.isLong(p) && slices.ContainsFunc(p, func(i int) bool { return k.scan.inMiddle(k.toScan(k.Point(i)), margin) })
	}))
}

// directions returns the two axes, and the directions of any slanted walls.
func directions(walls shades) []geom.Point {
	const step, apart, most = 0.25 * degree, 16, 8
	all := []geom.Point{{X: 1}, {Y: 1}}
	straight := union(opening(walls, 2*shortestWall, 0), opening(walls, 0, 2*shortestWall))
	var points geom.Path
	for _, p := range edges(walls, 1<<20) {
		if straight.At(p, 0) == 0 {
			points = append(points, p)
		}
	}
	if len(points) == 0 || len(points) > 30_000 {
		return all
	}
	scores, counts := make([]float64, 720), make([]int, 720)
	for i := range scores {
		scores[i], counts[i] = alignment(points, float64(i)*step, 1.5*walls.Resolution)
	}
	usual := quantile(slices.Clone(scores), 0.5)
	for i := apart; i < len(scores)-apart && len(all) < most; i++ {
		isPeak := scores[i] == slices.Max(scores[i-apart:i+apart]) && scores[i] > 1.15*usual
		if isPeak && max(i-360, 360-i) > apart && counts[i] >= cellsIn(walls.Layout, 0.6*shortestWall) {
			all = append(all, geom.Polar(1, float64(i)*step))
		}
	}
	return all
}

// isColumn reports whether a stroke is a filled square or so, of a column's size.
func isColumn(l grid.Layout, p part) bool {
	size := p.bounds(l).size()
	return min(size.X, size.Y) >= 0.2 && max(size.X, size.Y) <= 0.8 && l.Area(len(p)) >= 0.95*size.X*size.Y
}
