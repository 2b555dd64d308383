package cover

// This file holds the cell decomposition of the strategy Cells.
//
// Boustrophedon cell decomposition splits the floor at every critical point of one sweep direction. Here a
// cell is split in two, recursively, only where that lowers the cost of driving it, and each cell gets the cheaper
// of two lane directions. The search is greedy and tries few splits, so it is fast but not optimal.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	// minSplitGain is the cost, in metres, that splitting a cell must save.
	minSplitGain = 0.5
	// maxSplitCandidates is the number of splits that are evaluated along each axis of a cell.
	maxSplitCandidates = 4
	// maxSplitDepth limits the recursion.
	maxSplitDepth = 5
	// laneTrim is how far, in metres, a lane may end short of its dirt. The head reaches further than that.
	laneTrim = 0.05
)

// lanes decomposes the raster into cells, and returns straight lanes that cover the dirt in each.
func (r *raster) lanes() (lanes []geom.Path) {
	for _, cell := range r.decompose(box{high: r.size}, 0) {
		_, axis := r.cellCost(cell)
		rows := r.rows(cell, axis)
		_, heights := r.placeStrips(rows)
		left := cell.low[axis] / 64 * 64
		for y := 0; y < len(rows); y += max(1, heights[y]) {
			strip := rows[y : y+heights[y]]
			lanes = append(lanes, r.stripLanes(strip, axis, left, cell.low[1-axis]+y)...)
		}
	}
	return lanes
}

// decompose splits a cell in two, recursively, as long as the parts cost less than the whole.
func (r *raster) decompose(cell box, depth int) []box {
	if depth >= maxSplitDepth {
		return []box{cell}
	}
	wholeCost, _ := r.cellCost(cell)
	bestCost := wholeCost - minSplitGain
	var parts []box
	for axis := range 2 {
		for _, position := range r.splitCandidates(cell, axis) {
			first, second := cell, cell
			first.high[axis], second.low[axis] = position, position
			firstCost, _ := r.cellCost(first)
			secondCost, _ := r.cellCost(second)
			if firstCost+secondCost < bestCost {
				bestCost = firstCost + secondCost
				parts = []box{first, second}
			}
		}
	}
	if parts == nil {
		return []box{cell}
	}
	return append(r.decompose(parts[0], depth+1), r.decompose(parts[1], depth+1)...)
}

// splitCandidates returns the positions along an axis at which the cross-section of the dirt changes most.
func (r *raster) splitCandidates(cell box, axis int) (positions []int) {
	const window = 3 // rows on each side over which a change is measured
	rows := r.rows(cell, 1-axis)
	changes := make([]int, len(rows))
	for i := laneRows; i < len(rows)-laneRows; i++ {
		for k := range rows[i] {
			acrossWindow := bits.OnesCount64(rows[i+window-1][k] ^ rows[i-window][k])
			atRow := bits.OnesCount64(rows[i][k] ^ rows[i-1][k])
			changes[i] += acrossWindow + atRow
		}
	}
	for range maxSplitCandidates {
		best := 0
		for i, change := range changes {
			if change > max(changes[best], 2*laneRows) {
				best = i
			}
		}
		if best == 0 {
			break
		}
		positions = append(positions, cell.low[axis]+best)
		clear(changes[best-laneRows : best+laneRows])
	}
	return positions
}

// cellCost returns the cost, in metres, of covering a cell with lanes along the cheaper axis, and that axis.
func (r *raster) cellCost(cell box) (cost float64, axis int) {
	costs, known := r.costs[cell]
	if !known {
		costs[0], _ = r.placeStrips(r.rows(cell, 0))
		costs[1], _ = r.placeStrips(r.rows(cell, 1))
		r.costs[cell] = costs
	}
	if costs[1] < costs[0] {
		return costs[1], 1
	}
	return costs[0], 0
}

// placeStrips groups rows into strips that one lane can cover, by dynamic programming. The cost, in metres,
// counts the lanes' length, their turns, and the dirt in skipped rows.
// heights[y] is the number of rows of the best strip that begins at row y, or 0 if that row is best skipped.
func (r *raster) placeStrips(rows [][]uint64) (cost float64, heights []int) {
	if len(rows) == 0 {
		return 0, nil
	}
	heights = make([]int, len(rows))
	costFrom := make([]float64, len(rows)+1) // costFrom[y] is the least cost of rows[y:]
	union := make([]uint64, len(rows[0]))
	var repeats uint // bit h is set if row y+h is the same as the one before it
	for y := len(rows) - 1; y >= 0; y-- {
		repeats <<= 1
		if y+1 < len(rows) && slices.Equal(rows[y], rows[y+1]) {
			repeats |= 1 << 1
		}
		dirt := countOnes(rows[y])
		costFrom[y] = costFrom[y+1] + r.dirtValue(dirt)
		if dirt == 0 {
			continue
		}
		clear(union)
		var length, runs int
		for h := 1; h <= laneRows && y+h <= len(rows); h++ {
			if repeats>>(h-1)&1 == 0 {
				length, runs = mergeRow(union, rows[y+h-1])
			}
			withStrip := costFrom[y+h] + float64(length)*r.pixelSize + float64(runs)*turnCost
			if withStrip <= costFrom[y] {
				costFrom[y] = withStrip
				heights[y] = h
			}
		}
	}
	return costFrom[0], heights
}

// mergeRow adds the bits of row to union. It returns the number of ones in the result, and of runs of ones.
func mergeRow(union, row []uint64) (ones, runs int) {
	var carry uint64 // the last bit of the previous word
	for k, word := range row {
		word |= union[k]
		if word == 0 {
			carry = 0
			continue
		}
		union[k] = word
		runStarts := word &^ (word<<1 | carry)
		ones += bits.OnesCount64(word)
		runs += bits.OnesCount64(runStarts)
		carry = word >> 63
	}
	return ones, runs
}

// dirtValue returns how many metres it is worth driving to clean a number of pixels.
func (r *raster) dirtValue(pixels int) float64 {
	return r.detour * float64(pixels) * r.pixelSize * r.pixelSize
}

// stripLanes returns a lane through the middle of each run of dirty columns in a strip, if the run is worth driving.
// The strip's first bit has the pixel coordinates left and bottom.
func (r *raster) stripLanes(strip [][]uint64, axis, left, bottom int) (lanes []geom.Path) {
	if len(strip) == 0 {
		return nil
	}
	var runStart, dirt int
	var dirtyRows uint // one bit for each row that has dirt in this run
	for x := range 64 * len(strip[0]) {
		var column uint
		for y, row := range strip {
			column |= uint(row[x/64]>>(x%64)&1) << y
		}
		if column != 0 {
			dirtyRows |= column
			dirt += bits.OnesCount(column)
			continue
		}
		length := float64(x-runStart) * r.pixelSize
		if r.dirtValue(dirt) > length+turnCost {
			middle := float64(bottom) + float64(bits.TrailingZeros(dirtyRows)+bits.Len(dirtyRows))/2
			trim := math.Min(laneTrim/r.pixelSize, float64(x-runStart)/2)
			from := r.point(axis, float64(left+runStart)+trim, middle)
			to := r.point(axis, float64(left+x)-trim, middle)
			lanes = append(lanes, geom.Path{from, to})
		}
		runStart = x + 1
		dirt, dirtyRows = 0, 0
	}
	return lanes
}
