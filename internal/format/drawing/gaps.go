package drawing

import (
	"iter"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// These are in metres.
const (
	widestDoor = 1.3
	widestGap  = 6.0 // that is bridged with nothing drawn in it
)

// scanlines yields the cells of parallel lines in a direction, which cover the layout. The slice is valid until the next.
func scanlines(l grid.Layout, direction geom.Point) iter.Seq[part] {
	along, across, alongStep, acrossStep := l.Width, l.Height, 1, l.Width
	slope := direction.Y / direction.X
	if math.Abs(direction.Y) > math.Abs(direction.X) {
		along, across, alongStep, acrossStep = l.Height, l.Width, l.Width, 1
		slope = direction.X / direction.Y
	}
	offsets := make([]int, along)
	for i := range offsets {
		offsets[i] = int(math.Round(slope * float64(i)))
	}
	return func(yield func(part) bool) {
		var line part
		for start := -max(0, offsets[along-1]); start < across-min(0, offsets[along-1]); start++ {
			line = line[:0]
			for i, offset := range offsets {
				if at := start + offset; at >= 0 && at < across {
					line = append(line, i*alongStep+at*acrossStep)
				}
			}
			more := yield(line)
			if !more {
				return
			}
		}
	}
}

// run is a stretch of a scanline.
type run struct{ from, to int }

func runs(mask shades, line part) (all []run) {
	for i := 0; i < len(line); i++ {
		from := i
		for i < len(line) && mask.Cells[line[i]] != 0 {
			i++
		}
		if i > from {
			all = append(all, run{from, i})
		}
	}
	return all
}

// stride returns the distance between the cells of a scanline.
func stride(l grid.Layout, direction geom.Point) float64 {
	return l.Resolution / max(math.Abs(direction.X), math.Abs(direction.Y))
}

// straight returns the strokes that have a straight stretch as long as a wall.
func straight(strokes shades, directions []geom.Point) shades {
	stretches := grid.New[uint8](strokes.Layout)
	for _, d := range directions {
		for line := range scanlines(strokes.Layout, d) {
			for _, r := range runs(strokes, line) {
				if float64(r.to-r.from)*stride(strokes.Layout, d) >= shortestWall {
					stretches.Cells[line[r.from]] = set
				}
			}
		}
	}
	return touching(strokes, stretches)
}

// bridger closes the gaps that doors and windows leave in walls.
type bridger struct {
	strokes   shades
	walls     shades  // the strokes that are surely no letters
	drawn     shades  // ink, and the inside of windows
	nearLines shades  // the cells near ink that is no stroke
	thickness float64 // of the outer walls
}

// bridges returns the gaps that lie in line with the walls of one direction, and those of them that are doors or windows.
func (b bridger) bridges(direction geom.Point) (all, sure shades) {
	l := b.strokes.Layout
	all, sure = grid.New[uint8](l), grid.New[uint8](l)
	step := stride(l, direction)
	for line := range scanlines(l, direction) {
		found := runs(b.strokes, line)
		for i := 1; i < len(found); i++ {
			before, after := slices.Clone(line[found[i-1].from:found[i-1].to]), line[found[i].from:found[i].to]
			slices.Reverse(before)
			gap := line[found[i-1].to:found[i].from]
			width := float64(len(gap)) * step
			isWindow := float64(gap.count(b.drawn)) >= 0.9*float64(len(gap))
			switch {
			case isWindow:
				gap.mark(all)
				if b.isWall(before) && b.isWall(after) {
					gap.mark(sure)
				}
			case width <= widestDoor && (b.isJamb(before, after, gap, direction) || b.isJamb(after, before, gap, direction)):
				gap.mark(sure)
				gap.mark(all)
			case width <= widestGap && b.inLine(before, after, direction):
				gap.mark(all)
				if width <= 1.5*widestDoor {
					gap.mark(sure)
				}
			}
		}
	}
	// What is much broader than a wall is the space between two things.
	broad := dilate(thick(all, 1.5*b.thickness+0.1), l.Resolution)
	return without(all, broad), without(sure, broad)
}

func (b bridger) isWall(flank part) bool { return b.walls.Cells[flank[0]] != 0 }

func isAxis(direction geom.Point) bool { return direction.X*direction.Y == 0 }

// inLine reports whether a wide gap continues a wall. A slight slant can be mistaken, so it must show on both sides.
func (b bridger) inLine(before, after part, direction geom.Point) bool {
	if isAxis(direction) {
		return b.isWall(after) && b.ends(before, direction) || b.isWall(before) && b.ends(after, direction)
	}
	return b.ends(before, direction) && b.ends(after, direction)
}

// isJamb reports whether a narrow gap is a door. At a corner, that takes a wall on the other side, and a door's swing:
// a letter or a second plan may stand there.
func (b bridger) isJamb(flank, opposite, gap part, direction geom.Point) bool {
	atCorner := isAxis(direction) && b.isWall(opposite) && b.leadsUp(flank, b.strokes.Resolution)
	return atCorner && gap.count(b.nearLines) > 0 || b.ends(flank, direction)
}

// leadsUp reports whether the flank of a gap runs along a wall, and not across one.
func (b bridger) leadsUp(flank part, step float64) bool {
	return b.isWall(flank) && float64(len(flank))*step >= max(0.5, 2.5*b.thickness)
}

// ends reports whether the flank of a gap, which begins at the gap, is the free end of a wall that points into it.
func (b bridger) ends(flank part, direction geom.Point) bool {
	l := b.strokes.Layout
	near := cellsIn(l, 0.03) + 1
	far := near + cellsIn(l, 0.06) + 1
	if !b.isWall(flank) || len(flank) <= far {
		return false
	}
	limit := 1.5*b.thickness + 0.05
	across, middle := 0.0, l.Point(flank[near])
	for _, side := range []geom.Point{{X: -direction.Y, Y: direction.X}, {X: direction.Y, Y: -direction.X}} {
		atEnd, behind := chord(b.strokes, l.Point(flank[near]), side, limit), chord(b.strokes, l.Point(flank[far]), side, limit)
		if math.Abs(atEnd-behind) > 1.5*l.Resolution {
			return false
		}
		across += atEnd
		middle = middle.Add(side.Scale(atEnd / 2))
	}
	// A scanline that only slips out of a wall's side leaves the middle of the wall going on.
	forward := direction.Scale(math.Copysign(1, direction.Dot(l.Point(flank[0]).Sub(l.Point(flank[far])))))
	goesOn := chord(b.strokes, middle, forward, limit) > float64(near+3)*l.Resolution
	return !goesOn && across < limit && float64(len(flank))*stride(l, direction) > across+0.1
}
