// Package drawn makes up floor plans as estate agents draw them, together with the truth about each.
package drawn

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// Style is a way to draw walls.
type Style int

// These are the styles.
const (
	Black Style = iota
	Coloured
	GreyOutlined
	PaleInside // black outer walls, and grey inner ones
	Hollow
	Hatched
	Styles // their number
)

func (s Style) String() string {
	return [...]string{"black", "coloured", "grey outlined", "pale inside", "hollow", "hatched"}[s]
}

// Plan is a drawing, and what it shows.
type Plan struct {
	Picture   image.Image
	Style     Style
	Scanned   bool    // askew, unevenly lit, noisy, and saved as a JPEG
	Width     float64 // m, over the outer walls
	PixelSize float64 // m
	Rooms     []Room
	Doors     geom.Path // the middles of the inner doors, in pixels
}

// Room is a room of a plan.
type Room struct {
	Middle geom.Point // pixels
	Area   float64    // m², between the walls
}

// rectangle lies between the middles of walls.
type rectangle struct{ low, high geom.Point }

func (r rectangle) size() geom.Point   { return r.high.Sub(r.low) }
func (r rectangle) middle() geom.Point { return r.low.Lerp(r.high, 0.5) }

type segment struct{ from, to geom.Point }

func (s segment) length() float64 { return s.from.Dist(s.to) }

// stretch returns the part of a length that begins at a distance from the start.
func (s segment) stretch(at, length float64) segment {
	return segment{s.from.Lerp(s.to, at/s.length()), s.from.Lerp(s.to, (at+length)/s.length())}
}

// house is in metres, with y downward as in a picture.
type house struct {
	*rand.Rand
	size           geom.Point
	outer, inner   float64      // the thicknesses of the walls
	outline        geom.Polygon // clockwise on the page
	rooms          []rectangle
	doors, windows []segment
	entrance       segment
}

func (h *house) between(low, high float64) float64 { return low + (high-low)*h.Float64() }
func (h *house) chance(p float64) bool             { return h.Float64() < p }

// New returns the plan of a seed. Consecutive seeds go through the styles.
func New(seed uint64) Plan {
	h := &house{Rand: rand.New(rand.NewPCG(seed, 0))}
	h.size = geom.Point{X: h.between(7.5, 13), Y: h.between(6, 9)}
	h.outer, h.inner = h.between(0.16, 0.38), h.between(0.07, 0.15)
	style := Style(seed % uint64(Styles))
	if style >= Hollow {
		h.inner = max(h.inner, 0.1)
	}
	h.divide(rectangle{high: h.size})
	h.shape()
	h.addDoors()
	h.addWindows()
	return h.draw(style)
}

// divide cuts a rectangle into rooms.
func (h *house) divide(r rectangle) {
	const narrowest = 2.1
	size := r.size()
	if max(size.X, size.Y) < 2*narrowest || len(h.rooms) > 0 && size.X*size.Y < h.between(12, 30) {
		h.rooms = append(h.rooms, r)
		return
	}
	first, second := r, r
	if size.X > size.Y {
		first.high.X = r.low.X + h.between(narrowest, size.X-narrowest)
		second.low.X = first.high.X
	} else {
		first.high.Y = r.low.Y + h.between(narrowest, size.Y-narrowest)
		second.low.Y = first.high.Y
	}
	h.divide(first)
	h.divide(second)
}

// shape may leave out the room at the upper left, and cut off the corner at the lower right.
func (h *house) shape() {
	h.outline = geom.Polygon{{}}
	notch := h.rooms[0].high
	if notch.X < h.size.X && notch.Y < h.size.Y && h.chance(0.5) {
		h.rooms = h.rooms[1:]
		h.outline = geom.Polygon{{Y: notch.Y}, notch, {X: notch.X}}
	}
	h.outline = append(h.outline, geom.Point{X: h.size.X})
	if last := h.rooms[len(h.rooms)-1].size(); h.chance(0.35) {
		cut := geom.Point{X: last.X * h.between(0.35, 0.6), Y: last.Y * h.between(0.35, 0.6)}
		h.outline = append(h.outline, h.size.Sub(geom.Point{Y: cut.Y}), h.size.Sub(geom.Point{X: cut.X}))
	} else {
		h.outline = append(h.outline, h.size)
	}
	h.outline = append(h.outline, geom.Point{Y: h.size.Y})
}

// addDoors joins all the rooms, through the longest walls that they share.
func (h *house) addDoors() {
	joined := []rectangle{h.rooms[0]}
	for len(joined) < len(h.rooms) {
		var wall segment
		var next rectangle
		for _, b := range h.rooms {
			for _, a := range joined {
				shared := segment{
					geom.Point{X: max(a.low.X, b.low.X), Y: max(a.low.Y, b.low.Y)},
					geom.Point{X: min(a.high.X, b.high.X), Y: min(a.high.Y, b.high.Y)},
				}
				touch := shared.from.X <= shared.to.X && shared.from.Y <= shared.to.Y
				if touch && !slices.Contains(joined, b) && shared.length() > wall.length() {
					wall, next = shared, b
				}
			}
		}
		joined = append(joined, next)
		width := h.between(0.7, 0.9)
		h.doors = append(h.doors, wall.stretch(h.between(0.3, wall.length()-width-0.3), width))
	}
}

// addWindows gives most rooms a window in each outer wall, and one of them the entrance.
func (h *house) addWindows() {
	var places []segment
	for i, from := range h.outline {
		wall := segment{from, h.outline[(i+1)%len(h.outline)]}
		for _, room := range h.rooms {
			var along []float64
			for at := 0.0; at < wall.length(); at += 0.05 {
				if geom.Rectangle(room.low, room.high).Distance(wall.stretch(at, 0).from) < 1e-6 {
					along = append(along, at)
				}
			}
			if len(along) > 36 {
				places = append(places, wall.stretch(along[0]+0.4, along[len(along)-1]-along[0]-0.8))
			}
		}
	}
	h.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	h.entrance = places[0].stretch(h.between(0, places[0].length()-0.9), 0.9)
	for _, place := range places[1:] {
		if width := min(4, h.between(0.7, place.length())); h.chance(0.65) {
			h.windows = append(h.windows, place.stretch(h.between(0, place.length()-width), width))
		}
	}
}

// area returns the floor of a room, by counting points.
func (h *house) area(r rectangle) float64 {
	const step = 0.02
	size := r.size().Sub(geom.Point{X: h.inner, Y: h.inner})
	columns, rows := math.Ceil(size.X/step), math.Ceil(size.Y/step)
	inside := 0.0
	for x := 0.5; x < columns; x++ {
		for y := 0.5; y < rows; y++ {
			p := r.middle().Add(geom.Point{X: size.X * (x/columns - 0.5), Y: size.Y * (y/rows - 0.5)})
			if h.outline.SignedDistance(p) < -h.outer/2 {
				inside++
			}
		}
	}
	return size.X * size.Y * inside / (columns * rows)
}
