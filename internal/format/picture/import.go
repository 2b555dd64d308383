package picture

import (
	"fmt"
	"image"
	"image/color"

	"github.com/fogleman/gg"

	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
)

// Import is a drawn plan, and what was understood of it.
type Import struct {
	*drawing.Reading
	Drawing image.Image
	Labels  rooms.Labels
	Rooms   []ImportedRoom
	Dock    geom.Pose
}

// ImportedRoom is a room of an imported plan.
type ImportedRoom struct {
	ID      uint16
	Area    float64 // m²
	Middle  geom.Point
	Reached bool // from the dock
}

const dockHalf = 0.17 // m

var (
	shutColour = color.RGBA{244, 170, 160, 255}
	// No room is red, so that one out of reach stands out.
	reachedColours = []color.RGBA{
		{190, 222, 250, 255}, {200, 236, 190, 255}, {250, 240, 170, 255}, {220, 208, 250, 255}, {176, 234, 228, 255},
	}
)

// colours returns a function that gives the colour of a place. The drawing shows faintly through it.
func (m Import) colours() func(geom.Point) color.RGBA {
	byRoom := map[uint16]color.RGBA{0: background}
	for _, room := range m.Rooms {
		byRoom[room.ID] = shutColour
		if room.Reached {
			byRoom[room.ID] = reachedColours[int(room.ID)%len(reachedColours)]
		}
	}
	return func(p geom.Point) color.RGBA {
		colour := bareColour
		switch m.Kinds.At(p, drawing.Outside) {
		case drawing.Wall:
			return foreground
		case drawing.Closure:
			return travelTrack
		case drawing.Floor, drawing.Doorway:
			colour = byRoom[m.Labels.At(p, 0)]
		}
		pixel := m.ToPicture(p)
		at := image.Pt(int(pixel.X), int(pixel.Y)).Add(m.Drawing.Bounds().Min)
		if !at.In(m.Drawing.Bounds()) {
			return colour
		}
		_, green, _, alpha := m.Drawing.At(at.X, at.Y).RGBA()
		shade := func(value uint8) uint8 { return uint8(float64(value) * (1 - 0.25*float64(alpha-green)/0xffff)) }
		return color.RGBA{shade(colour.R), shade(colour.G), shade(colour.B), 255}
	}
}

// PNG draws the walls, the closed openings, the rooms with their areas, and the dock.
func (m Import) PNG(title, caption string) ([]byte, error) {
	border := geom.Point{X: m.Size.X / 12, Y: m.Size.X / 12}
	view := grid.Covering(border.Scale(-1), m.Size.Add(border), (max(m.Size.X, m.Size.Y)+2*border.X)/usualSide)
	c := newCanvas(view, m.colours())
	x, y := c.pixel(m.Dock.Point)
	c.dock(x, y, max(5, dockHalf/view.Resolution), m.Dock.Yaw)
	if err := c.setFont(14); err != nil {
		return nil, err
	}
	anyShut := false
	for _, room := range m.Rooms {
		x, y := c.pixel(room.Middle)
		c.tag(fmt.Sprintf("%d: %.1f m²", room.ID, room.Area), x, y)
		anyShut = anyShut || !room.Reached
	}
	return c.finish(title, caption, []legendEntry{
		{"wall", true, c.patch(foreground)},
		{"window or outer door, closed", true, c.patch(travelTrack)},
		{"dock", true, c.patch(dockColour)},
		{"out of reach", anyShut, c.patch(shutColour)},
		{"left out", true, c.stroke(color.Gray{Y: 180})},
	})
}

// tag writes a text on a white ground.
func (c canvas) tag(text string, x, y float64) {
	width, height := c.MeasureString(text)
	c.DrawRoundedRectangle(x-width/2-0.3*height, y-0.65*height, width+0.6*height, 1.3*height, 0.4*height)
	c.SetColor(background)
	c.Fill()
	c.SetColor(foreground)
	c.DrawStringAnchored(text, x, y, 0.5, 0.3)
}

// Overlay draws the same without a heading or a legend, so that it covers the drawing exactly when it is stretched over it.
func (m Import) Overlay() ([]byte, error) {
	const longestSide = 1400 // pixels
	size := m.Drawing.Bounds().Size()
	scale := min(2, longestSide/float64(max(size.X, size.Y)))
	img := image.NewRGBA(image.Rect(0, 0, max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale))))
	colourAt := m.colours()
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetRGBA(x, y, colourAt(m.FromPicture(geom.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Scale(1/scale))))
		}
	}
	c := canvas{Context: gg.NewContextForRGBA(img)}
	dock := m.ToPicture(m.Dock.Point).Scale(scale)
	c.dock(dock.X, dock.Y, max(5, dockHalf*scale/m.PixelSize), m.Dock.Yaw+m.Skew)
	if err := c.setFont(min(0.8*scale/m.PixelSize, float64(img.Rect.Dx())/36)); err != nil {
		return nil, err
	}
	for _, room := range m.Rooms {
		middle := m.ToPicture(room.Middle).Scale(scale)
		c.tag(fmt.Sprint(room.ID), middle.X, middle.Y)
	}
	return encode(c.Context)
}
