package drawing

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
)

const (
	narrowestRoom   = 0.5  // m
	smallestFloor   = 2    // m²
	thinnestClosure = 0.06 // m
)

// building is the largest building on a sheet.
type building struct {
	*ink
	style     style
	walls     shades
	closures  shades // the windows and doors to the outside
	doorways  shades // the floor in the inner doors
	floor     shades
	thickness float64 // m, of the outer walls

	others      int     // further buildings on the sheet
	strayShare  float64 // of the walls that are joined to it, those that bound no floor
	widestBlank float64 // m, of the closures in which nothing is drawn
}

// findBuilding tries the styles of walls in turn, for as long as the result may lack walls. It returns nil if none encloses a floor.
func findBuilding(s *sheet, strokes []Stroke) (best *building) {
	k := newInk(s, strokes)
	solid := k.solid()
	var was division
	for _, style := range []style{solidWalls, outlinedWalls, lineWalls} {
		b := enclose(k, style, k.strokes(style, solid))
		if b != nil {
			now := b.division()
			if best == nil || now.isBetterThan(was, style) {
				best, was = b, now
			}
		}
		// Lines that are no walls divide a floor too, so they are the last resort.
		mayLackWalls := was.largestRoom > 0.6*was.area || style == solidWalls && was.largestRoom > 0.4*was.area
		if best != nil && !mayLackWalls {
			break
		}
	}
	return best
}

// division says how walls divide a floor, in m².
type division struct{ area, largestRoom, largestConnected float64 }

func (b *building) division() (d division) {
	extent := bounds(b.floor).grow(0.2)
	l := grid.Covering(extent.low, extent.high, max(0.05, b.Resolution))
	solid := grid.Convert(dilate(invert(b.floor), l.Resolution/2).Resample(l, set), func(v uint8) bool { return v != 0 })
	sizes := map[uint16]int{}
	for _, id := range rooms.Segment(grid.AsMap(solid)).Cells {
		if id != 0 {
			sizes[id]++
			d.area += l.Area(1)
			d.largestRoom = max(d.largestRoom, l.Area(sizes[id]))
		}
	}
	d.largestConnected = l.Area(len(grid.LargestPatch(grid.Convert(solid, func(is bool) bool { return !is }))))
	return d
}

// isBetterThan reports whether a style finds much more of the building, or parts its largest room and leaves doors.
func (d division) isBetterThan(old division, s style) bool {
	if d.area > 1.6*old.area {
		return s == outlinedWalls || d.area > 4*old.area
	}
	return d.area > 0.8*old.area && d.largestRoom < 0.8*old.largestRoom && d.largestConnected > 0.8*old.largestConnected
}

// enclose returns the largest building that strokes make, or nil.
func enclose(k *ink, s style, strokes shades) *building {
	ways := directions(keep(strokes, k.isLong))
	walls := union(straight(strokes, ways), k.painted)
	if !slices.Contains(walls.Cells, set) {
		return nil
	}
	b := &building{ink: k, style: s, thickness: quantile(thicknesses(walls), 0.85)}
	var bridges []shades
	sure := grid.New[uint8](k.Layout)
	gaps := bridger{strokes: strokes, walls: walls, drawn: k.bands, thickness: b.thickness}
	for _, direction := range ways {
		all, doors := gaps.bridges(direction)
		bridges = append(bridges, all)
		sure = union(sure, doors)
	}
	outside := b.outside(strokes, union(bridges[0], bridges[1:]...))
	b.close(outside, bridges, strokes)

	// A stroke is a wall if doors and windows join it to the outer walls.
	joined := touching(union(strokes, sure, b.closures), dilate(outside, k.Resolution))
	fat, outer := thick(strokes, 0.33), dilate(outside, b.thickness)
	b.walls = keep(strokes, func(p part) bool {
		isFurniture := 2*p.count(fat) > len(p) && p.count(outer) == 0
		isScreen := s == solidWalls && p.count(walls) > 0 && b.isSlim(p)
		return p.count(joined) > 0 && !isFurniture || p.count(k.painted) > 0 || isScreen || s == solidWalls && isColumn(k.Layout, p)
	})
	b.closures = without(b.closures, b.walls)
	free := invert(union(outside, b.walls, b.closures))
	b.floor = touching(free, thick(free, narrowestRoom))
	b.doorways = without(both(sure, b.floor), k.bands)
	b.walls = union(b.walls, without(free, b.floor))
	b.keepLargest(outside)
	floor := b.floor.Count(set)
	if k.Area(floor) < smallestFloor || b.walls.Count(set) > floor {
		return nil
	}
	return b
}

// isSlim reports whether a stroke is on average no thicker than a wall, and much longer than that.
func (b *building) isSlim(p part) bool {
	size := p.bounds(b.Layout).size()
	length := size.X + size.Y
	return b.Area(len(p))/length <= min(1.2*b.thickness, length/7)
}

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
	indoors = thick(dilate(indoors, 2*b.pen()), narrowestRoom)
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
	b.closures = union(dilate(outside, thinnestClosure), thick(both(b.bands, dilate(outside, b.thickness)), b.pen()))
	for _, mask := range bridges {
		facingOut := keep(both(mask, inWall), func(p part) bool {
			return float64(p.count(beside))*b.Resolution > 0.6*p.bounds(b.Layout).size().Len()
		})
		behindPanes := keep(mask, func(p part) bool { return 10*p.count(inWall) > 9*len(p) })
		b.closures = union(b.closures, facingOut, behindPanes)
	}
	b.closures = without(without(b.closures, outside), strokes)
}

// keepLargest drops all but the building with the most floor, and what sticks out of that.
func (b *building) keepLargest(outside shades) {
	var largest part
	var floors []int
	for p := range parts(thick(invert(outside), narrowestRoom)) {
		floor := p.count(b.floor)
		if len(floors) == 0 || floor > slices.Max(floors) {
			largest = slices.Clone(p)
		}
		floors = append(floors, floor)
	}
	for _, floor := range floors {
		if floor > slices.Max(floors)/8 && b.Area(floor) > smallestFloor {
			b.others++
		}
	}
	b.others = max(0, b.others-1)
	body := grid.New[uint8](b.Layout)
	largest.fill(body, set)
	b.floor = touching(b.floor, body)
	body = both(dilate(body, b.thickness), dilate(b.floor, max(thickestWall, 2*b.thickness)))
	joined := touching(union(b.walls, b.closures), body)
	b.strayShare = float64(without(joined, dilate(body, thickestWall)).Count(set)) / float64(max(1, joined.Count(set)))
	b.walls, b.closures = both(b.walls, body), both(b.closures, dilate(b.floor, b.thickness+b.Resolution))
	for p := range parts(without(b.closures, dilate(b.lines, b.thickness))) {
		b.widestBlank = max(b.widestBlank, p.bounds(b.Layout).size().Len()+2*b.thickness)
	}
}
