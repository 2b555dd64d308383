package rooms

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

// basin is a region of the watershed. Merged basins form a union-find tree, whose root holds the totals.
type basin struct {
	parent int32
	cells  int
	width  float64 // m, at the widest place
}

// saddle is a pair of basins that meet in a doorway.
type saddle struct{ a, b int32 }

// unordered returns the same value for both orders of a pair.
func (s saddle) unordered() saddle { return saddle{min(s.a, s.b), max(s.a, s.b)} }

// watershed is the watershed transform of the floor's distance transform.
// It merges basins while it floods, unless they meet in a doorway, which prevents oversegmentation.
type watershed struct {
	widths  grid.Grid[float32] // m; twice the distance to the nearest wall, or 0 off the floor
	basinOf []int32            // for each cell; 0 means none
	basins  []basin
	saddles []saddle        // the widest first
	apart   map[saddle]bool // the unordered saddles
}

func newWatershed(floor grid.Mask) *watershed {
	w := &watershed{
		widths:  grid.Depths(floor),
		basinOf: make([]int32, floor.Size()),
		basins:  make([]basin, 1),
		apart:   map[saddle]bool{},
	}
	for from, to := range runs.Of(floor.Cells, true) {
		for i := from; i < to; i++ {
			w.widths.Cells[i] = 2*w.widths.Cells[i] - float32(floor.Resolution)
		}
	}
	return w
}

// root returns the basin that b has been merged into. It shortens the path there on the way.
func (w *watershed) root(b int32) int32 {
	for w.basins[b].parent != b {
		w.basins[b].parent = w.basins[w.basins[b].parent].parent
		b = w.basins[b].parent
	}
	return b
}

// merge adds the root b to the root a.
func (w *watershed) merge(a, b int32) {
	w.basins[b].parent = a
	w.basins[a].cells += w.basins[b].cells
	w.basins[a].width = max(w.basins[a].width, w.basins[b].width)
}

// level returns the floor's width at a cell, in whole cells.
func (w *watershed) level(cell int32) int {
	return int(float64(w.widths.Cells[cell]) / w.widths.Resolution)
}

// cellsByLevel returns the cells of the floor, grouped by level.
func (w *watershed) cellsByLevel() (levels [][]int32) {
	for i, width := range w.widths.Cells {
		if width == 0 {
			continue
		}
		level := w.level(int32(i))
		for len(levels) <= level {
			levels = append(levels, nil)
		}
		levels[level] = append(levels[level], int32(i))
	}
	return levels
}

// flood assigns cells to basins, from the widest level to the narrowest. Basins grow breadth first,
// so that they share a plateau evenly. A cell that no basin reaches seeds a new one.
func (w *watershed) flood() {
	levels := w.cellsByLevel()
	queues := make([][]int32, len(levels)) // by level: cells that have a basin, but have not been expanded
	for level := len(levels) - 1; level >= 0; level-- {
		w.drain(queues, level)
		for _, cell := range levels[level] {
			if w.basinOf[cell] != 0 {
				continue
			}
			id := int32(len(w.basins))
			w.basins = append(w.basins, basin{parent: id, width: float64(w.widths.Cells[cell])})
			w.basinOf[cell] = id
			queues[level] = append(queues[level], cell)
			w.drain(queues, level)
		}
	}
}

// drain expands the queued cells of one level until none is left.
func (w *watershed) drain(queues [][]int32, level int) {
	row := int32(w.widths.Width)
	for len(queues[level]) > 0 {
		cell := queues[level][0]
		queues[level] = queues[level][1:]
		here := w.root(w.basinOf[cell])
		w.basins[here].cells++
		for _, next := range [...]int32{cell - 1, cell + 1, cell - row, cell + row} {
			there := w.root(w.basinOf[next])
			if w.widths.Cells[next] == 0 || there == here {
				continue
			}
			nextLevel := w.level(next)
			if there == 0 {
				w.basinOf[next] = here
				queues[nextLevel] = append(queues[nextLevel], next)
			} else if nextLevel >= level {
				w.meet(saddle{here, there}, int(cell))
			}
		}
	}
}

// meet merges two basins that touch at a cell, unless a doorway separates them.
func (w *watershed) meet(s saddle, cell int) {
	if w.apart[s.unordered()] {
		return
	}
	if w.isDoorway(s, cell) {
		w.apart[s.unordered()] = true
		w.saddles = append(w.saddles, s)
	} else {
		w.merge(s.a, s.b)
	}
}

// isDoorway reports whether the opening around a cell is an arch or a door between two basins.
func (w *watershed) isDoorway(s saddle, cell int) bool {
	opening := float64(w.widths.Cells[cell])
	narrower := min(w.basins[s.a].width, w.basins[s.b].width)
	wider := max(w.basins[s.a].width, w.basins[s.b].width)
	if narrower < minRoomWidth {
		return false
	}
	if opening <= maxArchRatio*narrower {
		return true
	}
	return opening <= min(maxDoorWidth, maxDoorRatio*narrower, maxCorridorRatio*wider) && w.hasJamb(cell)
}

// hasJamb reports whether a wall ends at the opening around a cell.
func (w *watershed) hasJamb(cell int) bool {
	radius := float64(w.widths.Cells[cell])/2 + 3*w.widths.Resolution
	for i := range w.widths.Disc(w.widths.Point(cell), radius) {
		if w.widths.Cells[i] == 0 && w.isWallEnd(w.widths.Point(i)) {
			return true
		}
	}
	return false
}

// isWallEnd reports whether a small circle around p is free nearly all the way round.
// That holds at the end of a wall, but not at a cupboard or a corner.
func (w *watershed) isWallEnd(p geom.Point) bool {
	const (
		radius     = 0.25 // m
		samples    = 48
		minFreeRun = 38 // consecutive samples
	)
	run := 0
	// Going round twice finds a run that spans the start.
	for k := range 2 * samples {
		sample := p.Add(geom.Polar(radius, 2*math.Pi*float64(k)/samples))
		if w.widths.At(sample, 0) == 0 {
			run = 0
			continue
		}
		run++
		if run >= minFreeRun {
			return true
		}
	}
	return false
}

func (w *watershed) isTooSmall(b int32) bool {
	return w.widths.Area(w.basins[b].cells) < minRoomArea || w.basins[b].width < minRoomWidth
}

// mergeSmallBasins merges each basin that is too small for a room with the neighbour across its widest opening.
func (w *watershed) mergeSmallBasins() {
	for _, s := range w.saddles {
		a, b := w.root(s.a), w.root(s.b)
		if a != b && (w.isTooSmall(a) || w.isTooSmall(b)) {
			w.merge(a, b)
		}
	}
}

// labels numbers the basins from 1 in the order of their first cells. Those below minClosetArea get 0.
func (w *watershed) labels() Labels {
	labels := grid.New[uint16](w.widths.Layout)
	labelOf := make([]uint16, len(w.basins))
	var count uint16
	for i, width := range w.widths.Cells {
		if width == 0 {
			continue
		}
		b := w.root(w.basinOf[i])
		if labelOf[b] == 0 && w.widths.Area(w.basins[b].cells) >= minClosetArea && count < math.MaxUint16 {
			count++
			labelOf[b] = count
		}
		labels.Cells[i] = labelOf[b]
	}
	return labels
}
