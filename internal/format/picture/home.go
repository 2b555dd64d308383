package picture

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
)

// Home is a floor as its owner wants to see it on a card of a dashboard. Any part may be missing.
type Home struct {
	Floor          grid.Occupancy
	Plan           rooms.Plan
	Cleaned        grid.Occupancy // the occupied cells have been cleaned
	KeepOut, NoMop []geom.Polygon
	Dock, Robot    *geom.Pose
}

// homeSide is the longer side of the picture, in pixels.
const homeSide = 800

// PNG draws the floor without a title or a legend. Cleaned floor is darker than the rest of its room.
func (h Home) PNG() ([]byte, error) {
	low, high := grid.Convert(h.Floor, func(cell int8) bool { return cell != grid.Unknown }).Bounds(true)
	if low.X > high.X {
		low, high = geom.Point{}, geom.Point{X: 4, Y: 3}
	}
	border := geom.Point{X: 0.3, Y: 0.3}
	view := grid.Covering(low.Sub(border), high.Add(border), (max(high.X-low.X, high.Y-low.Y)+2*border.X)/homeSide)
	img := image.NewRGBA(image.Rect(0, 0, view.Width, view.Height))
	for i := range view.Size() {
		cell := view.Cell(i)
		img.SetRGBA(cell.X, view.Height-1-cell.Y, h.colourAt(view.Centre(cell)))
	}
	c := canvas{gg.NewContextForRGBA(img), view, img.Rect}
	for _, zone := range h.KeepOut {
		c.outline(zone, missColour)
	}
	for _, zone := range h.NoMop {
		c.outline(zone, cleanTrack)
	}
	if err := h.nameRooms(c); err != nil {
		return nil, err
	}
	size := max(8, 0.17/view.Resolution)
	if h.Dock != nil {
		x, y := c.pixel(h.Dock.Point)
		c.dock(x, y, 1.3*size, h.Dock.Yaw)
	}
	if h.Robot != nil {
		x, y := c.pixel(h.Robot.Point)
		c.robot(x, y, size, h.Robot.Yaw)
	}
	return encode(c.Context)
}

func (h Home) colourAt(p geom.Point) color.RGBA {
	cell := h.Floor.At(p, grid.Unknown)
	switch {
	case cell == grid.Unknown:
		return background
	case !grid.IsFree(cell):
		return solidColour
	}
	colour := blend(bareColour, solidColour, 0.15)
	if h.Plan.Labels.Size() > 0 && h.Plan.Labels.At(p, 0) != 0 {
		colour = roomColour(h.Plan.Labels.At(p, 0))
	}
	if h.Cleaned.Size() > 0 && h.Cleaned.At(p, grid.Free) == grid.Occupied {
		return blend(colour, cleanTrack, 0.3)
	}
	return blend(colour, background, 0.4)
}

// blend moves a colour toward another, by a share from 0 to 1.
func blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-share) + float64(b)*share) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

func (c canvas) outline(zone geom.Polygon, colour color.RGBA) {
	for _, corner := range zone {
		c.LineTo(c.pixel(corner))
	}
	c.ClosePath()
	c.SetColor(color.NRGBA{colour.R, colour.G, colour.B, 60})
	c.FillPreserve()
	c.SetColor(colour)
	c.SetLineWidth(2)
	c.Stroke()
}

// nameRooms writes a room's number in place of a name whose letters the font lacks.
func (h Home) nameRooms(c canvas) error {
	font, err := sfnt.Parse(goregular.TTF)
	if err == nil {
		err = c.setFont(20)
	}
	if err != nil {
		return err
	}
	lacks := func(r rune) bool {
		glyph, _ := font.GlyphIndex(nil, r)
		return glyph == 0
	}
	c.SetColor(foreground)
	for _, room := range h.Plan.Rooms {
		name := room.Name
		if strings.ContainsFunc(name, lacks) {
			name = fmt.Sprint("room ", room.ID)
		}
		if area, middle := h.Plan.Measure(room.ID); area > 0 {
			x, y := c.pixel(middle)
			width, _ := c.MeasureString(name)
			c.DrawStringAnchored(name, max(width/2, min(x, float64(c.Width())-width/2)), y, 0.5, 0.4)
		}
	}
	return nil
}
