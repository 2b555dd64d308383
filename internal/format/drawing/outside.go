package drawing

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// outside returns the cells around the buildings.
//
// No straight bridge closes a bay window, or one that goes round a corner. So a space that lines enclose is indoors too, if walls
// are around most of it, or a wide and blank gap leads to it. That is not so for a terrace, or within a dimension line.
func (b *building) outside(strokes, bridges shades) shades {
	barrier := union(strokes, bridges)
	open := invert(strokes)
	barrier = union(barrier, behindNecks(beyond(barrier), open))
	outside := beyond(barrier)
	lines := dilate(b.lines, b.Resolution)
	enclosed := without(without(outside, lines), beyond(union(barrier, lines)))
	besideBlank := dilate(without(bridges, dilate(b.bands, 2*b.thickness/3)), b.Resolution)
	indoors := keep(enclosed, func(p part) bool {
		return float64(p.count(besideBlank))*b.Resolution > widestDoor && b.Area(len(p)) < 6 || enclosure(open, p) > 0.66
	})
	const largerThanASwing = 1.6 // m²
	indoors = keep(thick(dilate(indoors, 2*b.pen()), narrowestRoom), func(p part) bool { return b.Area(len(p)) > largerThanASwing })
	windows := both(b.bands, dilate(indoors, b.thickness))
	return beyond(union(barrier, indoors, windows))
}

// behindNecks returns the rooms that the outside leaks into through a gap of a door's width, as in a curved wall.
func behindNecks(outside, open shades) shades {
	const halfNeck = 0.55 // m
	cores := invert(dilate(invert(outside), halfNeck))
	behind := keep(cores, func(p part) bool { return p[0] > cores.Width && enclosure(open, p) > 0.8 })
	if !slices.Contains(behind.Cells, set) {
		return behind
	}
	outdoors := without(cores, behind)
	for i := range outdoors.Cells {
		if i%cores.Width == 0 || i < cores.Width || i >= len(cores.Cells)-cores.Width {
			outdoors.Cells[i] = set
		}
	}
	return touching(without(outside, dilate(outdoors, halfNeck)), behind)
}

// enclosure returns the share of the directions in which a wall is seen from a space.
func enclosure(open shades, space part) float64 {
	const rays, points, sight = 16, 12, 15
	if open.Area(len(space)) < 0.1 {
		return 0
	}
	hits := 0
	for i := range points * rays {
		from, direction := open.Point(space[i*len(space)/(points*rays)]), geom.Polar(1, 2*math.Pi*(float64(i%rays)+0.3)/rays)
		free := chord(open, from, direction, sight)
		if free < sight && open.Contains(open.CellAt(from.Add(direction.Scale(free+open.Resolution)))) {
			hits++
		}
	}
	return float64(hits) / (points * rays)
}

// close finds the closures: the bridges that have the outside on one side, and whatever else parts it from the floor.
func (b *building) close(outside shades, bridges []shades, strokes shades) {
	beside := dilate(outside, 2*b.Resolution)
	inWall := dilate(outside, 1.2*b.thickness+b.Resolution)
	panes := thick(both(without(b.bands, strokes), dilate(outside, b.thickness)), b.pen())
	b.closures = union(dilate(outside, thinnestClosure), touching(panes, beside))
	for _, mask := range bridges {
		facingOut := keep(both(mask, inWall), func(p part) bool {
			return float64(p.count(beside))*b.Resolution > 0.6*p.bounds(b.Layout).size().Len()
		})
		// The blurred face of a wall is a bridge too, but a thin one.
		behindPanes := keep(thick(mask, b.pen()), func(p part) bool { return 10*p.count(inWall) > 9*len(p) })
		b.closures = union(b.closures, facingOut, behindPanes)
	}
	b.closures = without(without(b.closures, outside), strokes)
}
