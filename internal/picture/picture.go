// Package picture draws a run.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"math"

	"github.com/fogleman/gg"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// The colours differ in lightness too, for those who cannot tell the hues apart.
var (
	paper       = color.RGBA{255, 255, 255, 255}
	ink         = color.RGBA{43, 50, 64, 255}
	solidColour = color.RGBA{74, 82, 98, 255}
	addedColour = color.RGBA{150, 110, 170, 255}
	bareColour  = color.RGBA{240, 240, 236, 255}
	doneColour  = color.RGBA{196, 226, 244, 255}
	missColour  = color.RGBA{222, 60, 44, 255}
	cleanTrack  = color.RGBA{28, 104, 176, 255}
	travelTrack = color.RGBA{228, 150, 40, 255}
	rugColour   = color.RGBA{120, 96, 72, 255}
	dockColour  = color.RGBA{20, 140, 80, 255}
)

// Sizes in pixels.
const (
	margin     = 28
	header     = 84
	footer     = 104
	leastWidth = 900
	usualSide  = 1100
	mostSide   = 4000
	leastScale = 40 // for each metre; lanes blur below it
)

// Run is what a picture shows.
type Run struct {
	Title, Caption string
	Plan, Solid    grid.Mask // at the start and at the end
	Wanted, Done   grid.Mask // what is wanted and not done was missed
	DoneLabel      string
	Rugs           []geom.Path
	Track          []Stretch
	Dock, Robot    geom.Pose
	Radius         float64
}

// Stretch is a part of the track.
type Stretch struct {
	Path     geom.Path
	Cleaning bool
}

// canvas draws in metres.
type canvas struct {
	*gg.Context
	view  grid.Layout // a cell for each pixel of the plan
	frame image.Rectangle
}

// PNG draws the run.
func (r Run) PNG() ([]byte, error) {
	view := r.view()
	width := max(leastWidth, view.Width+2*margin)
	img := image.NewRGBA(image.Rect(0, 0, width, header+view.Height+footer))
	c := canvas{gg.NewContextForRGBA(img), view, image.Rect(0, 0, view.Width, view.Height).Add(image.Pt((width-view.Width)/2, header))}
	c.SetColor(paper)
	c.Clear()
	for i := range view.Size() {
		cell := view.Cell(i)
		img.SetRGBA(c.frame.Min.X+cell.X, c.frame.Max.Y-1-cell.Y, r.colourAt(view.Centre(cell)))
	}
	r.drawOver(c)
	if err := r.label(c); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := c.EncodePNG(&out)
	return out.Bytes(), err
}

// view frames the floor that matters, since plans often have wide empty margins.
func (r Run) view() grid.Layout {
	const border = 0.9 // m
	low, high := r.Wanted.Bounds(true)
	for _, s := range r.Track {
		low, high = append(geom.Path{low, high}, s.Path...).Bounds()
	}
	origin, corner := r.Plan.Origin, r.Plan.Corner()
	low = geom.Point{X: max(low.X-border, origin.X), Y: max(low.Y-border, origin.Y)}
	high = geom.Point{X: min(high.X+border, corner.X), Y: min(high.Y+border, corner.Y)}
	side := max(high.X-low.X, high.Y-low.Y)
	return grid.Covering(low, high, 1/min(max(usualSide/side, leastScale), mostSide/side))
}

func (r Run) colourAt(p geom.Point) color.RGBA {
	switch {
	case r.Plan.At(p, true):
		return solidColour
	case r.Solid.At(p, true):
		return addedColour
	case r.Done.At(p, false):
		return doneColour
	case r.Wanted.At(p, false):
		return missColour
	}
	return bareColour
}

func (r Run) drawOver(c canvas) {
	thickness := max(1, 0.014/c.view.Resolution)
	c.SetDash(6, 5)
	for _, rug := range r.Rugs {
		c.line(append(rug, rug[0]), rugColour, 1.5)
	}
	c.SetDash()
	for _, s := range r.Track {
		if !s.Cleaning {
			c.line(s.Path, travelTrack, thickness)
		}
	}
	for _, s := range r.Track {
		if s.Cleaning {
			c.line(s.Path, cleanTrack, thickness)
		}
	}
	size := max(7, r.Radius/c.view.Resolution)
	x, y := c.pixel(r.Dock.Point)
	c.dock(x, y, 1.3*size, r.Dock.Yaw)
	x, y = c.pixel(r.Robot.Point)
	c.robot(x, y, size, r.Robot.Yaw)
}

func (c canvas) pixel(p geom.Point) (x, y float64) {
	p = c.view.Scaled(p)
	return float64(c.frame.Min.X) + p.X, float64(c.frame.Max.Y) - p.Y
}

func (c canvas) line(path geom.Path, colour color.Color, thickness float64) {
	for _, p := range path.Simplify(c.view.Resolution / 4) {
		c.LineTo(c.pixel(p))
	}
	c.SetColor(colour)
	c.SetLineWidth(thickness)
	c.Stroke()
}

func (c canvas) dock(x, y, half, yaw float64) {
	c.Push()
	defer c.Pop()
	c.RotateAbout(-yaw, x, y)
	c.DrawRoundedRectangle(x-half, y-half, 2*half, 2*half, half/3)
	c.SetColor(dockColour)
	c.Fill()
}

func (c canvas) robot(x, y, radius, yaw float64) {
	c.DrawCircle(x, y, radius)
	c.SetColor(paper)
	c.FillPreserve()
	c.MoveTo(x, y)
	c.LineTo(x+radius*math.Cos(yaw), y-radius*math.Sin(yaw))
	c.SetColor(ink)
	c.SetLineWidth(2)
	c.Stroke()
}
