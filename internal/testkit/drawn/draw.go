package drawn

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"github.com/wend-robotics/wend/nav/geom"
)

// artist draws a house in metres.
type artist struct {
	*house
	*gg.Context
	scale float64 // pixels a metre
	pen   float64 // pixels
	ink   color.Color
}

func (h *house) draw(style Style) Plan {
	a := &artist{house: h, scale: h.between(45, 100), ink: color.Gray{Y: uint8(h.IntN(70))}}
	a.pen = max(1, a.scale*h.between(0.01, 0.025))
	p := Plan{Style: style, Scanned: h.chance(0.35), Width: h.size.X + h.outer, PixelSize: 1 / a.scale}
	corner := geom.Point{X: h.between(1.4, 3), Y: h.between(2, 2.6)}
	page := h.size.Add(corner).Add(geom.Point{X: h.between(2, 4), Y: 2.4}).Scale(a.scale)
	a.Context = gg.NewContext(int(page.X), int(page.Y))
	if transparent := !p.Scanned && h.chance(0.2); !transparent {
		a.SetColor(color.White)
		a.Clear()
	}
	if p.Scanned {
		a.RotateAbout(h.between(-0.05, 0.05), page.X/2, page.Y/2)
	}
	if h.chance(0.3) {
		a.DrawRectangle(12, 12, page.X-24, page.Y-24)
		a.line(h.between(1, 5))
	}
	a.Scale(a.scale, a.scale)
	a.Translate(corner.X, corner.Y)
	a.SetLineCapButt()
	a.drawRooms()
	a.drawWalls(style)
	a.drawOpenings()
	a.drawMargins()
	for _, room := range h.rooms {
		p.Rooms = append(p.Rooms, Room{a.pixel(room.low.Lerp(room.high, 0.45)), h.area(room)})
	}
	for _, door := range h.doors {
		p.Doors = append(p.Doors, a.pixel(door.from.Lerp(door.to, 0.5)))
	}
	p.Picture = a.Image()
	if p.Scanned {
		p.Picture = h.scan(a.Image().(*image.RGBA))
	}
	return p
}

func (a *artist) pixel(p geom.Point) (pixel geom.Point) {
	pixel.X, pixel.Y = a.TransformPoint(p.X, p.Y)
	return pixel
}

// line strokes the path in ink.
func (a *artist) line(pixels float64) {
	a.SetColor(a.ink)
	a.SetLineWidth(pixels)
	a.Stroke()
}

func (a *artist) path(c *gg.Context, points ...geom.Point) {
	c.NewSubPath()
	for _, p := range points {
		if c != a.Context {
			p = a.pixel(p)
		}
		c.LineTo(p.X, p.Y)
	}
}

func (a *artist) text(words string, at geom.Point, height float64, ttf []byte) {
	font, _ := opentype.Parse(ttf) // The fonts are built in.
	face, _ := opentype.NewFace(font, &opentype.FaceOptions{Size: height * a.scale, DPI: 72})
	at = a.pixel(at)
	a.Push()
	defer a.Pop()
	a.Identity()
	a.SetFontFace(face)
	a.SetColor(a.ink)
	a.DrawStringAnchored(words, at.X, at.Y, 0.5, 0.5)
}

func (a *artist) drawRooms() {
	names := []string{"LIVING ROOM", "Kitchen", "BEDROOM", "Bath", "HALL", "Study"}
	tinted, furnished, font := a.chance(0.5), a.chance(0.7), [][]byte{goregular.TTF, gobold.TTF}[a.IntN(2)]
	a.path(a.Context, a.outline...)
	a.Clip()
	for _, room := range a.rooms {
		if tinted {
			a.path(a.Context, geom.Rectangle(room.low, room.high)...)
			a.SetRGB(a.between(0.75, 1), a.between(0.78, 0.97), a.between(0.7, 1))
			a.Fill()
		}
	}
	a.ResetClip()
	for i, room := range a.rooms {
		if furnished {
			a.drawFurniture(room)
		}
		a.text(names[i%len(names)], room.middle(), 0.22, font)
		a.text(fmt.Sprintf("%.2f x %.2f m", room.size().X, room.size().Y), room.middle().Add(geom.Point{Y: 0.32}), 0.17, goregular.TTF)
	}
}

func (a *artist) drawFurniture(room rectangle) {
	piece := func(x, y, width, depth float64) {
		a.DrawRoundedRectangle(room.low.X+a.outer/2+x, room.low.Y+a.outer/2+y, width, depth, 0.04)
		a.SetColor(color.Gray{Y: uint8(225 + 30*a.IntN(2))})
		a.FillPreserve()
		a.line(a.pen)
	}
	// Nobody puts furniture in a doorway.
	for _, door := range append([]segment{a.entrance}, a.doors...) {
		if door.from.Lerp(door.to, 0.5).Dist(room.low.Add(geom.Point{X: 0.9, Y: 0.8})) < 1.9 {
			return
		}
	}
	switch a.IntN(3) {
	case 0: // a bed with pillows
		piece(0.3, 0, 1.4, 1.7)
		piece(0.4, 0.1, 0.5, 0.3)
		piece(1.1, 0.1, 0.5, 0.3)
	case 1: // a worktop with a sink
		piece(0, 0, 1.7, 0.6)
		piece(0.5, 0.1, 0.5, 0.4)
	default: // a table with chairs
		piece(0.6, 0.3, 0.4, 0.4)
		piece(1.1, 0.3, 0.4, 0.4)
		piece(0.4, 0.6, 1.3, 0.7)
	}
}

// wallMask returns the walls without their openings, with each face moved inward by some pixels.
func (a *artist) wallMask(inset float64, withInner bool) *image.Alpha {
	c := gg.NewContext(a.Width(), a.Height())
	c.SetLineCapSquare()
	c.SetColor(color.White)
	a.path(c, a.outline...)
	c.Clip()
	for _, room := range a.rooms {
		if withInner {
			a.path(c, geom.Rectangle(room.low, room.high).Outline()...)
		}
	}
	c.SetLineWidth(a.inner*a.scale - 2*inset)
	c.Stroke()
	c.ResetClip()
	c.SetFillRuleEvenOdd()
	a.path(c, a.offset(a.outer/2-inset/a.scale)...)
	a.path(c, a.offset(inset/a.scale-a.outer/2)...)
	c.Fill()
	c.SetColor(color.Black)
	for i, gap := range append(append([]segment{a.entrance}, a.windows...), a.doors...) {
		thickness := a.outer
		if i > len(a.windows) {
			thickness = a.inner
		}
		a.path(c, band(gap.stretch(-inset/a.scale, gap.length()+2*inset/a.scale), thickness+3/a.scale)...)
		c.Fill()
	}
	mask := image.NewAlpha(c.Image().Bounds())
	for i := range mask.Pix {
		mask.Pix[i] = c.Image().(*image.RGBA).Pix[4*i]
	}
	return mask
}

// normal returns the unit vector to the right of a segment on the page, which for the outline is inward.
func (s segment) normal() geom.Point { return s.to.Sub(s.from).Unit().Rotate(math.Pi / 2) }

func band(s segment, thickness float64) geom.Path {
	side := s.normal().Scale(thickness / 2)
	return geom.Path{s.from.Add(side), s.to.Add(side), s.to.Sub(side), s.from.Sub(side), s.from.Add(side)}
}

// offset returns the outline, moved inward by a distance.
func (h *house) offset(distance float64) (moved geom.Path) {
	n := len(h.outline)
	for i, p := range h.outline {
		before, after := segment{h.outline[(i+n-1)%n], p}.normal(), segment{p, h.outline[(i+1)%n]}.normal()
		moved = append(moved, p.Add(before.Add(after).Scale(distance/(1+before.Dot(after)))))
	}
	return moved
}

func (a *artist) drawWalls(style Style) {
	page := a.Image().(*image.RGBA)
	paint := func(fill image.Image, mask *image.Alpha) {
		draw.DrawMask(page, page.Rect, fill, image.Point{}, mask, image.Point{}, draw.Over)
	}
	all := a.wallMask(0, true)
	grey := image.NewUniform(color.Gray{Y: uint8(120 + a.IntN(60))})
	switch style {
	case Black:
		paint(image.Black, all)
	case Coloured:
		colours := []color.RGBA{{20, 50, 110, 255}, {150, 60, 40, 255}, {110, 110, 100, 255}, {40, 130, 130, 255}, {230, 140, 30, 255}}
		paint(image.NewUniform(colours[a.IntN(len(colours))]), all)
	case PaleInside:
		paint(grey, all)
		paint(image.Black, a.wallMask(0, false))
	default:
		paint(image.NewUniform(a.ink), all)
		paint(map[Style]image.Image{GreyOutlined: grey, Hollow: image.White, Hatched: a.hatching()}[style], a.wallMask(a.pen, true))
	}
}

func (a *artist) hatching() image.Image {
	img := image.NewGray(image.Rect(0, 0, a.Width(), a.Height()))
	spacing := int(a.scale * a.between(0.1, 0.16))
	for i := range img.Pix {
		if (i%img.Stride+i/img.Stride)%spacing > 1 {
			img.Pix[i] = math.MaxUint8
		}
	}
	return img
}

func (a *artist) drawOpenings() {
	panes := a.IntN(3)
	for _, window := range a.windows {
		a.path(a.Context, band(window, a.outer-a.pen/a.scale)...)
		a.SetColor(color.White)
		a.FillPreserve()
		if panes == 2 {
			a.ClearPath()
		}
		a.path(a.Context, band(window, float64(panes)*0.03)...)
		a.line(a.pen)
	}
	for _, door := range append([]segment{a.entrance}, a.doors...) {
		swing := math.Pi / 2 * float64(1-2*a.IntN(2))
		shut := door.to.Sub(door.from).Angle()
		a.NewSubPath()
		a.DrawArc(door.from.X, door.from.Y, door.length(), shut, shut+swing)
		a.LineTo(door.from.X, door.from.Y)
		a.line(a.pen)
	}
}

// drawMargins adds a title, and by chance dimension lines, a scale bar and a compass.
func (a *artist) drawMargins() {
	a.text("GROUND FLOOR", geom.Point{X: a.size.X / 2, Y: -a.between(1, 1.4)}, a.between(0.3, 0.75), gobold.TTF)
	if a.chance(0.6) {
		y := a.size.Y + a.between(0.6, 1)
		for _, x := range []float64{-a.outer / 2, a.size.X + a.outer/2} {
			a.DrawLine(x, a.size.Y+a.outer/2, x, y+0.1)
		}
		a.DrawLine(-a.outer/2, y, a.size.X+a.outer/2, y)
		a.DrawLine(-0.8, 0, -0.8, a.size.Y)
		a.line(a.pen)
		a.text(fmt.Sprintf("%.2f m", a.size.X+a.outer), geom.Point{X: a.size.X / 2, Y: y + 0.2}, 0.22, goregular.TTF)
	}
	if a.chance(0.5) {
		a.DrawRectangle(0, a.size.Y+1.5, 3, 0.12)
		a.line(a.pen)
		a.DrawRectangle(0, a.size.Y+1.5, 1, 0.12)
		a.DrawRectangle(2, a.size.Y+1.5, 1, 0.12)
		a.Fill()
	}
	if a.chance(0.5) {
		a.DrawCircle(a.size.X+1.2, 1, 0.4)
		a.line(2 * a.pen)
		a.DrawRegularPolygon(3, a.size.X+1.2, 1, 0.35, 0)
		a.Fill()
		a.text("N", geom.Point{X: a.size.X + 1.2, Y: 0.3}, 0.35, gobold.TTF)
	}
}

// scan adds uneven light, noise and a JPEG's artefacts.
func (h *house) scan(page *image.RGBA) image.Image {
	light, fall := h.between(0.8, 1), h.between(0, 0.3)
	for i, value := range page.Pix {
		if i%4 < 3 {
			lit := float64(value)*(light-fall*float64(i%page.Stride)/float64(page.Stride)) + h.between(-8, 8)
			page.Pix[i] = uint8(min(max(lit, 0), math.MaxUint8))
		}
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, page, &jpeg.Options{Quality: 55 + h.IntN(35)}) // A buffer takes anything.
	img, _ := jpeg.Decode(&file)
	return img
}
