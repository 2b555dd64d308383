package drawing

import (
	"slices"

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
	// A pier between two windows is short, but as thick as a wall, and joined to one by ink.
	walls = union(walls, touching(both(strokes, touching(union(k.lines, strokes), walls)), thick(strokes, 0.7*b.thickness)))
	var bridges []shades
	sure := grid.New[uint8](k.Layout)
	gaps := bridger{strokes: strokes, walls: walls, drawn: k.bands, thickness: b.thickness}
	gaps.nearLines = dilate(without(k.lines, dilate(strokes, k.pen())), b.thickness)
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
	b.closeInnerWindows(sure)
	b.keepLargest(outside)
	floor := b.floor.Count(set)
	if k.Area(floor) < smallestFloor || b.walls.Count(set) > floor {
		return nil
	}
	return b
}

// closeInnerWindows closes the windows onto a balcony or a porch. A door's threshold may be drawn just like one,
// so an opening stays if it is the only way to some floor.
func (b *building) closeInnerWindows(gaps shades) {
	const narrowestWay, most = 0.35, 12 // m, windows
	connected := func(floor shades) (largest float64) {
		for p := range parts(thick(floor, narrowestWay)) {
			largest = max(largest, b.Area(len(p)))
		}
		return largest
	}
	tried := 0
	for p := range parts(thick(both(both(gaps, b.bands), b.floor), max(0.15, 0.7*b.thickness))) {
		length := p.bounds(b.Layout).size().Len()
		if length < narrowestRoom || b.Area(len(p)) > 1.2*b.thickness*length || tried == most {
			continue
		}
		tried++
		window := grid.New[uint8](b.Layout)
		p.mark(window)
		rest := without(b.floor, window)
		// A cupboard has floor on one side only.
		facingFloor := float64(both(dilate(window, b.Resolution), rest).Count(set)) * b.Resolution
		if facingFloor > 1.6*length && connected(rest) > connected(b.floor)-b.Area(len(p))-0.5 {
			b.floor, b.closures = rest, union(b.closures, window)
		}
	}
}

// isSlim reports whether a stroke is on average no thicker than a wall, and much longer than that.
func (b *building) isSlim(p part) bool {
	size := p.bounds(b.Layout).size()
	length := size.X + size.Y
	return b.Area(len(p))/length <= min(1.2*b.thickness, length/7)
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
	largest.mark(body)
	b.floor = touching(b.floor, body)
	body = both(dilate(body, b.thickness), dilate(b.floor, max(thickestWall, 2*b.thickness)))
	joined := touching(union(b.walls, b.closures), dilate(b.floor, b.Resolution))
	b.strayShare = float64(without(joined, dilate(body, thickestWall)).Count(set)) / float64(max(1, joined.Count(set)))
	b.walls, b.closures = both(both(b.walls, joined), body), both(b.closures, dilate(b.floor, b.thickness+b.Resolution))
	for p := range parts(without(b.closures, dilate(b.lines, b.thickness))) {
		b.widestBlank = max(b.widestBlank, p.bounds(b.Layout).size().Len()+2*b.thickness)
	}
}
