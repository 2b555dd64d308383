package bench

// This file has the look that all figures share.

import (
	"bytes"
	"image/color"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A figure is as wide as one column of a paper. Its height grows by a line for each row or entry of the legend.
const (
	figureWidth  = 3.5 * vg.Inch
	chartHeight  = 2.2 * vg.Inch
	lineHeight   = 11 // points
	fontSize     = 8
	maxLabelSize = 34 // characters
)

// palette is Okabe and Ito's, which colour-blind readers can tell apart. Dashes and shapes differ too, for print.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

var shapes = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{},
}

func lineStyle(series int) draw.LineStyle {
	return draw.LineStyle{Color: palette[series%len(palette)], Width: 1, Dashes: plotutil.Dashes(series)}
}

func glyphStyle(series int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: palette[series%len(palette)], Radius: 2.2, Shape: shapes[series%len(shapes)]}
}

// figure is a chart, with its legend below it, where it hides nothing.
type figure struct {
	*plot.Plot
	height  vg.Length
	legend  plot.Legend
	entries int
}

func newFigure(x, y string) *figure {
	f := &figure{Plot: plot.New(), height: chartHeight, legend: plot.NewLegend()}
	f.X.Label.Text, f.Y.Label.Text = x, y
	for _, axis := range []*plot.Axis{&f.X, &f.Y} {
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = fontSize, fontSize
		axis.Tick.Length = 4
	}
	f.legend.TextStyle.Font.Size = fontSize
	f.legend.Left, f.legend.Top, f.legend.Padding = true, true, 2
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	f.Add(grid)
	return f
}

func (f *figure) explain(label string, marks ...plot.Thumbnailer) {
	if label != "" {
		f.legend.Add(label, marks...)
		f.entries++
	}
}

func (f *figure) encode(format string) ([]byte, error) {
	const margin = 6 // points
	below := vg.Length(f.entries * lineHeight)
	page, err := draw.NewFormattedCanvas(figureWidth, f.height+below, format)
	if err != nil {
		return nil, err
	}
	if format == "pdf" {
		page = winAnsiCanvas{page}
	}
	whole := draw.New(page)
	whole.FillPolygon(color.White, []vg.Point{{}, {X: figureWidth}, whole.Max, {Y: whole.Max.Y}})
	f.Draw(draw.Crop(whole, 1, -margin, below+2, -margin/2))
	f.legend.Draw(draw.Crop(whole, 5*margin, 0, 0, -f.height))
	var out bytes.Buffer
	_, err = page.WriteTo(&out)
	if format == "svg" { // Times has the same metrics, and more computers have it.
		return bytes.ReplaceAll(out.Bytes(), []byte("Liberation Serif"), []byte("Liberation Serif,Times New Roman,Times,serif")), err
	}
	return out.Bytes(), err
}

// winAnsiCanvas writes text in the encoding that gonum's PDFs declare. They would otherwise garble a ² or an ü.
type winAnsiCanvas struct{ vg.CanvasWriterTo }

func (c winAnsiCanvas) FillString(face font.Face, at vg.Point, text string) {
	encoded, _ := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text) // Replacing cannot fail.
	c.CanvasWriterTo.FillString(face, at, encoded)
}
