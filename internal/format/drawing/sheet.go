package drawing

import (
	"image"
	"image/draw"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	maxScanSide   = 3000      // pixels; a larger picture is shrunk
	maxSheetCells = 2_500_000 // This bounds the time that a reading takes.
	finestCell    = 0.0125    // m
	maxSkew       = 12 * degree
	degree        = math.Pi / 180
)

// scan is a picture's lightness, with dark ink on light paper. Its coordinates are the picture's pixels, with y negated.
type scan struct {
	shades
	size  geom.Point // of the picture, in pixels
	paper uint8
	skew  float64 // rad by which the drawing is turned
}

func newScan(picture image.Image) *scan {
	size := picture.Bounds().Size()
	s := &scan{shades: lightness(picture), size: geom.Point{X: float64(size.X), Y: float64(size.Y)}}
	var middle []uint8
	for i := 0; i < len(s.Cells); i += 37 {
		if s.inMiddle(s.Point(i), 0.2) {
			middle = append(middle, s.Cells[i])
		}
	}
	s.paper = quantile(middle, 0.9)
	// A blueprint has light lines on a dark ground.
	if ground := quantile(middle, 0.5); ground < 100 && quantile(middle, 0.995)-ground > ground-quantile(middle, 0.005) {
		s.shades = invert(s.shades)
		s.paper = ^quantile(middle, 0.1)
	}
	s.skew = skewOf(edges(s.roughInk(), 12_000), s.Resolution)
	return s
}

// lightness lays a picture on white paper. A strong colour counts as darker than its luminance, so that yellow walls show.
func lightness(picture image.Image) shades {
	b := picture.Bounds()
	shrink := min((max(b.Dx(), b.Dy())-1)/maxScanSide+1, b.Dx(), b.Dy())
	l := grid.Layout{Resolution: float64(shrink), Width: b.Dx() / shrink, Height: b.Dy() / shrink}
	l.Origin.Y = -float64(l.Height * shrink)
	g := grid.New[uint8](l)
	strip := image.NewRGBA(image.Rect(0, 0, l.Width*shrink, shrink))
	sums := make([]int, l.Width)
	for y := range l.Height {
		draw.Draw(strip, strip.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(strip, strip.Rect, picture, b.Min.Add(image.Pt(0, y*shrink)), draw.Over)
		clear(sums)
		for i := 0; i < len(strip.Pix); i += 4 {
			red, green, blue := int(strip.Pix[i]), int(strip.Pix[i+1]), int(strip.Pix[i+2])
			sums[i%strip.Stride/4/shrink] += (5*red + 9*green + 2*blue + 8*min(red, green, blue)) / 24
		}
		for x, sum := range sums {
			g.Cells[(l.Height-1-y)*l.Width+x] = uint8(sum / (shrink * shrink))
		}
	}
	return g
}

// inMiddle reports whether a point is further from the picture's edges than a share of its size.
func (s *scan) inMiddle(p geom.Point, share float64) bool {
	return math.Abs(p.X/s.size.X-0.5) < 0.5-share && math.Abs(-p.Y/s.size.Y-0.5) < 0.5-share
}

// roughInk returns the ink as far as it can be told without a scale.
func (s *scan) roughInk() shades {
	return above(contrast(s.shades, max(s.size.X, s.size.Y)/20), lineTone)
}

// alignment says how well points line up along a direction: it is the sum of the squared counts on each line.
// It also returns the highest count.
func alignment(points geom.Path, angle, spacing float64) (score float64, most int) {
	low, high := points.Bounds()
	reach := low.Dist(high)
	counts := make([]int, int(2*reach/spacing)+2)
	along := geom.Polar(1/spacing, angle)
	for _, p := range points {
		counts[int(along.Cross(p.Sub(low))+reach/spacing+0.5)]++
	}
	for _, n := range counts {
		score += float64(n * n)
		most = max(most, n)
	}
	return score, most
}

// skewOf returns the small angle at which the points line up best along both axes.
func skewOf(points geom.Path, spacing float64) (skew float64) {
	if len(points) == 0 {
		return 0
	}
	score := func(angle float64) float64 {
		rows, _ := alignment(points, angle, spacing)
		columns, _ := alignment(points, angle+math.Pi/2, spacing)
		return rows + columns
	}
	best := score(0)
	for _, search := range []struct{ reach, step float64 }{{maxSkew, 0.3 * degree}, {0.3 * degree, 0.03 * degree}} {
		around := skew
		for angle := around - search.reach; angle <= around+search.reach; angle += search.step {
			if s := score(angle); s > best {
				best, skew = s, angle
			}
		}
	}
	return skew
}

// sheet is a scan that is turned straight and scaled to metres, with a blank margin.
type sheet struct {
	shades
	scan      *scan
	pixelSize float64 // m, of a pixel of the picture
}

func (s *scan) sheet(pixelSize float64) *sheet {
	out := &sheet{scan: s, pixelSize: pixelSize}
	corners := geom.Path(geom.Rectangle(geom.Point{}, s.size))
	for i, corner := range corners {
		corners[i] = out.fromPicture(corner)
	}
	var extent box
	extent.low, extent.high = corners.Bounds()
	// Cells of half a pixel tell a line of two pixels from a wall of three.
	cell := max(finestCell, out.grain()/2, math.Sqrt(extent.size().X*extent.size().Y/maxSheetCells))
	extent = extent.grow(max(0.3, 8*cell))
	out.shades = grid.New[uint8](grid.Covering(extent.low, extent.high, cell))

	samples := int(cell/out.grain() + 0.999)
	turn := geom.Polar(1/pixelSize, s.skew)
	right := turn.Scale(cell / float64(samples) / s.Resolution)
	up := geom.Point{X: -right.Y, Y: right.X}
	first := s.Scaled(out.Origin.Turn(turn)).Add(right.Add(up).Scale(0.5))
	sums := make([]float64, out.Width)
	for y := range out.Height {
		clear(sums)
		for row := range samples {
			p := first.Add(up.Scale(float64(y*samples + row)))
			for x := range sums {
				for range samples {
					sums[x] += s.interpolate(p)
					p = p.Add(right)
				}
			}
		}
		for x, sum := range sums {
			out.Cells[y*out.Width+x] = uint8(sum/float64(samples*samples) + 0.5)
		}
	}
	return out
}

// interpolate returns the lightness at a point in continuous grid coordinates.
func (s *scan) interpolate(p geom.Point) float64 {
	if p.X < 0 || p.Y < 0 || p.X > float64(s.Width) || p.Y > float64(s.Height) {
		return float64(s.paper)
	}
	x, y := int(p.X-0.5), int(p.Y-0.5)
	right, up := p.X-0.5-float64(x), p.Y-0.5-float64(y)
	along := func(row int) float64 {
		a, b := float64(s.Cells[row*s.Width+x]), float64(s.Cells[row*s.Width+min(x+1, s.Width-1)])
		return a + (b-a)*math.Abs(right)
	}
	low := along(y)
	return low + (along(min(y+1, s.Height-1))-low)*math.Abs(up)
}

// grain returns the size, in metres, of the finest detail that the scan holds.
func (s *sheet) grain() float64 { return s.pixelSize * s.scan.Resolution }

func (s *sheet) fromPicture(pixel geom.Point) geom.Point {
	return geom.Point{X: pixel.X, Y: -pixel.Y}.Scale(s.pixelSize).Rotate(-s.scan.skew)
}

func (s *sheet) toScan(p geom.Point) geom.Point { return p.Rotate(s.scan.skew).Scale(1 / s.pixelSize) }

// paint returns the cells that the strokes leave painted as wall, and those that they leave erased.
func (s *sheet) paint(strokes []Stroke) (painted, erased shades) {
	const wall, rubbed = set, 1
	canvas := grid.New[uint8](s.Layout)
	for _, stroke := range strokes {
		value := uint8(rubbed)
		if stroke.Wall {
			value = wall
		}
		radius := max(stroke.Radius*s.pixelSize, 1.5*s.Resolution)
		var path geom.Path
		for _, p := range stroke.Points {
			path = append(path, s.fromPicture(p))
		}
		for _, p := range path.Densify(radius / 3) {
			canvas.FillDisc(p, radius, value)
		}
	}
	// The margin stays blank, since the search for the outside begins there.
	inner := box{s.Origin, s.Corner()}.grow(-4 * s.Resolution)
	for i, value := range canvas.Cells {
		if value != 0 && !inner.holds(s.Point(i)) {
			canvas.Cells[i] = 0
		}
	}
	painted = above(canvas, rubbed)
	return painted, without(above(canvas, 0), painted)
}
