// Package drawing finds the walls and the floor in a drawn floor plan, such as an estate agent's.
//
// The picture is laid straight on a sheet in metres (sheet.go). Its ink is told from paper and tints, and the walls from the other
// ink (ink.go). The gaps in the walls are bridged (gaps.go), which parts the building from the outside (outside.go).
// Each of those steps needs the scale, and a width gives that only once the building is found (scale.go). So they may run again.
package drawing

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	minWidth, maxWidth = 2, 300 // m
	minPixels          = 60     // on a side
	maxStrokePoints    = 20_000
	maxCoats           = 10
)

// Options give the scale, as either Width or PixelSize, and a user's corrections.
type Options struct {
	Width     float64 // m, of the building from left to right
	PixelSize float64 // m
	Strokes   []Stroke
}

// Stroke is a stroke of a brush, in pixels from the picture's upper left corner.
type Stroke struct {
	Points geom.Path
	Radius float64
	Wall   bool // If it is false, the stroke erases.
}

var errNoBuilding = errors.New("found no walls that enclose a floor; it needs a plan seen from above, " +
	"whose outer walls are darker than its floor, and the right scale")

// Read returns what it understands of a picture.
func Read(picture image.Image, o Options) (*Reading, error) {
	if err := o.check(picture.Bounds().Size()); err != nil {
		return nil, err
	}
	s := newScan(picture)
	if o.PixelSize == 0 {
		return readByWidth(s, o)
	}
	b := findBuilding(s.sheet(o.PixelSize), o.Strokes)
	if b == nil {
		return nil, errNoBuilding
	}
	return b.reading(1), nil
}

// CheckWidth returns an error for a width that no building has.
func CheckWidth(width float64) error {
	if !(width >= minWidth && width <= maxWidth) {
		return fmt.Errorf("%g is out of range; give the building's width in metres, from %d to %d", width, minWidth, maxWidth)
	}
	return nil
}

func (o Options) check(size image.Point) error {
	if min(size.X, size.Y) < minPixels {
		return fmt.Errorf("size: %d × %d pixels is too small to read; it needs at least %d a side", size.X, size.Y, minPixels)
	}
	side := float64(max(size.X, size.Y))
	if o.Width != 0 {
		if err := CheckWidth(o.Width); err != nil {
			return fmt.Errorf("width: %w", err)
		}
	} else if metres := side * o.PixelSize; !(metres >= minWidth && metres <= maxWidth) {
		return fmt.Errorf("scale: it makes the picture %.4g m long, and the limits are %d and %d m; check the length", metres, minWidth, maxWidth)
	}
	points, swept := 0, 0.0
	for _, s := range o.Strokes {
		points += len(s.Points)
		if !(s.Radius > 0 && s.Radius <= side/4) {
			return fmt.Errorf("strokes: a radius of %g is out of range; give pixels, above 0 and up to %g", s.Radius, side/4)
		}
		for _, p := range s.Points {
			if !(math.Abs(p.X) <= 2*side && math.Abs(p.Y) <= 2*side) {
				return fmt.Errorf("strokes: (%g, %g) is far outside the picture; give pixels", p.X, p.Y)
			}
		}
		swept += 2 * max(s.Radius, side/500) * (s.Points.Length() + s.Radius*float64(len(s.Points)))
	}
	if points > maxStrokePoints || swept > maxCoats*side*side {
		const format = "strokes: the limits are %d points, and paint for %d coats of the picture; correct the picture itself"
		return fmt.Errorf(format, maxStrokePoints, maxCoats)
	}
	return nil
}
