package trafficeditor

import (
	"errors"
	"fmt"
	"math/cmplx"
	"strconv"

	"github.com/wend-robotics/wend/nav/geom"
)

// frame takes the points of a level into the building's frame, in metres. As complex numbers, that is factor·p + offset.
type frame struct {
	factor, offset complex128
	// isPicture is true for pixels, whose rows count downwards.
	isPicture bool
}

func (f frame) complexOf(p geom.Point) complex128 {
	if f.isPicture {
		return complex(p.X, -p.Y)
	}
	return complex(p.X, p.Y)
}

func (f frame) apply(p geom.Point) geom.Point {
	z := f.factor*f.complexOf(p) + f.offset
	return geom.Point{X: real(z), Y: imag(z)}
}

// frames returns that of each level, by its name.
func (f file) frames(levels []level) (map[string]frame, error) {
	frames := map[string]frame{}
	switch f.CoordinateSystem {
	case "cartesian_meters":
		for _, l := range levels {
			frames[l.name] = frame{factor: 1}
		}
		return frames, nil
	case "", "reference_image":
	default:
		return nil, fmt.Errorf("coordinate_system: %.40s cannot be read; use reference_image or cartesian_meters", f.CoordinateSystem)
	}

	reference := levels[0]
	for _, l := range levels {
		if l.name == f.ReferenceLevel {
			reference = l
		}
	}
	base, err := reference.measuredFrame()
	if err != nil {
		return nil, fmt.Errorf("level %s: %w", reference.name, err)
	}
	for _, l := range levels {
		aligned, ok := l.alignWith(reference, base)
		if !ok && l.name != reference.name {
			return nil, fmt.Errorf("level %s: shares fewer than two fiducials with %s; add them in traffic-editor", l.name, reference.name)
		}
		frames[l.name] = aligned
	}
	frames[reference.name] = base
	return frames, nil
}

// measuredFrame takes the mean scale of a level's measurements.
func (l level) measuredFrame() (frame, error) {
	var sum, count float64
	for _, m := range l.Measurements {
		metres, err := strconv.ParseFloat(m.parameters.text("distance"), 64)
		pixels := l.Vertices[m.from].Dist(l.Vertices[m.to].Point)
		if err == nil && metres > 0 && pixels > 0 {
			sum += metres / pixels
			count++
		}
	}
	if count == 0 {
		return frame{}, errors.New("has no measurement, and so no scale; add one in traffic-editor")
	}
	return frame{factor: complex(sum/count, 0), isPicture: true}, nil
}

// alignWith fits a level's fiducials onto those of the same names on another, by least squares.
func (l level) alignWith(reference level, base frame) (aligned frame, ok bool) {
	known := map[string]complex128{}
	for _, f := range reference.Fiducials {
		known[f.name] = base.factor * base.complexOf(f.Point)
	}
	var n, sumFrom, sumTo, products, squares complex128
	for _, f := range l.Fiducials {
		to, shared := known[f.name]
		if !shared {
			continue
		}
		from := base.complexOf(f.Point)
		n++
		sumFrom += from
		sumTo += to
		products += to * cmplx.Conj(from)
		squares += from * cmplx.Conj(from)
	}
	spread := n*squares - sumFrom*cmplx.Conj(sumFrom)
	if real(spread) < 1 {
		return frame{}, false
	}
	factor := (n*products - sumTo*cmplx.Conj(sumFrom)) / spread
	return frame{factor: factor, offset: (sumTo - factor*sumFrom) / n, isPicture: true}, true
}
