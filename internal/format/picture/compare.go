package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/fogleman/gg"
	"golang.org/x/image/draw"
)

// SideBySide draws the pictures of runs a little smaller, two in a row.
func SideBySide(runs []image.Image) ([]byte, error) {
	const shrink = 0.7
	columns := min(2, len(runs))
	rows := (len(runs) + 1) / 2
	var sheet *gg.Context
	for i, r := range runs {
		if sheet == nil {
			sheet = gg.NewContext(int(shrink*float64(r.Bounds().Dx()))*columns, int(shrink*float64(r.Bounds().Dy()))*rows)
			sheet.SetColor(background)
			sheet.Clear()
		}
		width, height := sheet.Width()/columns, sheet.Height()/rows
		place := image.Rect(0, 0, width, height).Add(image.Pt(i%2*width, i/2*height))
		draw.CatmullRom.Scale(sheet.Image().(draw.Image), place, r, r.Bounds(), draw.Src, nil)
	}
	return encode(sheet)
}

func encode(c *gg.Context) ([]byte, error) {
	var out bytes.Buffer
	err := c.EncodePNG(&out)
	return out.Bytes(), err
}

// Curve is a strategy's coverage, from 0 to 1, at even steps of time.
type Curve struct {
	Name     string
	Coverage []float64
}

// The lines differ in their dashes too.
var curveStyles = []struct {
	colour color.Color
	dashes []float64
}{{cleanTrack, nil}, {travelTrack, []float64{10, 5}}, {dockColour, []float64{2, 5}}, {addedColour, []float64{12, 5, 2, 5}}}

// These give the size of a chart and the edges of its plot area, in pixels.
const (
	chartWidth, chartHeight = 1000, 620
	plotLeft, plotRight     = 80.0, 970.0
	plotTop, plotBottom     = 100.0, 510.0
)

// chart is a canvas with axes for time and coverage.
type chart struct {
	canvas
	minutes float64 // the length of the time axis
	tick    float64 // minutes between its grid lines
}

// Curves draws coverage against time. Step is in seconds.
func Curves(title, caption string, step float64, curves []Curve) ([]byte, error) {
	c := chart{canvas: canvas{Context: gg.NewContext(chartWidth, chartHeight)}}
	c.minutes, c.tick = timeAxis(step, curves)
	c.SetColor(background)
	c.Clear()
	if err := c.heading(title, caption); err != nil {
		return nil, err
	}
	c.drawAxes()
	var entries []legendEntry
	for i, curve := range curves {
		style := curveStyles[i%len(curveStyles)]
		for k, share := range curve.Coverage {
			c.LineTo(c.at(float64(k)*step/60, share))
		}
		c.SetDash(style.dashes...)
		c.SetColor(style.colour)
		c.SetLineWidth(2.5)
		c.Stroke()
		entries = append(entries, legendEntry{curve.Name, true, c.stroke(style.colour, style.dashes...)})
	}
	c.legend(entries, chartHeight-40)
	return encode(c.Context)
}

// timeAxis returns a round length that holds every curve, and a tick that divides it into about twelve parts or fewer.
func timeAxis(step float64, curves []Curve) (minutes, tick float64) {
	for _, curve := range curves {
		minutes = max(minutes, float64(len(curve.Coverage))*step/60)
	}
	tick = 1
	for _, round := range []float64{2, 5, 10, 20, 30, 60, 120, 240, 600, 1200} {
		if minutes/tick > 12 {
			tick = round
		}
	}
	return tick * math.Ceil(minutes/tick), tick
}

func (c chart) at(minute, share float64) (x, y float64) {
	return plotLeft + (plotRight-plotLeft)*minute/c.minutes, plotBottom - (plotBottom-plotTop)*share
}

func (c chart) drawAxes() {
	gridLine := func(label string, x1, y1, x2, y2, anchorX, anchorY float64) {
		c.SetColor(bareColour)
		c.DrawLine(x1, y1, x2, y2)
		c.Stroke()
		c.SetColor(foreground)
		c.DrawStringAnchored(label, x1, y1, anchorX, anchorY)
	}
	c.SetLineWidth(2)
	for percent := 0.0; percent <= 100; percent += 20 {
		_, y := c.at(0, percent/100)
		gridLine(fmt.Sprintf("%g %%  ", percent), plotLeft, y, plotRight, y, 1, 0.3)
	}
	for minute := 0.0; minute <= c.minutes; minute += c.tick {
		x, _ := c.at(minute, 0)
		gridLine(fmt.Sprint(minute), x, plotBottom, x, plotTop, 0.5, 1.4)
	}
	c.DrawStringAnchored("minutes", plotRight, plotBottom+44, 1, 0)
}
