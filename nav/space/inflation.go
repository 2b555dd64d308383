package space

import (
	"math"
	"math/bits"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/search"
)

// Inflation gives each node its distance to the nearest obstacle, and a cost that depends on that. It uses an exact
// Euclidean distance transform, capped just beyond the inflation radius. The cap keeps a change local, so only the
// tiles around it are computed again. The cost falls linearly with distance, where that of Nav2's inflation layer
// falls exponentially.

const (
	tileSide = 16 // nodes
	// maxInflationCost is added to the cost of a node at which the padded footprint just fits. It doubles the cost of a step.
	maxInflationCost = 8
	maxCost          = search.Plain + maxInflationCost
)

// tileRows has a bit for each row of a tile.
type tileRows uint16

func newTiles(cells grid.Layout) grid.Grid[tileRows] {
	return grid.New[tileRows](grid.Layout{Width: cells.Width/tileSide + 1, Height: cells.Height/tileSide + 1})
}

// invalidateAround marks as stale the rows of each tile in which a cell may affect the clearance.
func (s *Space) invalidateAround(c grid.Cell) {
	s.isStale = true
	left := max(0, c.X+1-s.reach) / tileSide
	right := min(s.solid.Width, c.X+s.reach) / tileSide
	bottom, end := max(0, c.Y+1-s.reach), min(s.solid.Height, c.Y+s.reach+1)
	for y := bottom / tileSide; y*tileSide < end; y++ {
		rows := tileRows(1<<min(end-y*tileSide, tileSide) - 1<<max(bottom-y*tileSide, 0))
		for x := left; x <= right; x++ {
			s.stale.Cells[y*s.stale.Width+x] |= rows
		}
	}
}

// inflate brings the stale tiles up to date.
func (s *Space) inflate() {
	if !s.isStale {
		return
	}
	s.isStale = false
	rows := make([][tileSide]int, tileSide+2*s.reach)
	for tile, stale := range s.stale.Cells {
		if stale != 0 {
			s.inflateTile(s.stale.Cell(tile), stale, rows)
			s.stale.Cells[tile] = 0
			s.version++
		}
	}
}

// inflateTile computes the distance transform of a tile's stale rows, first along them and then along the columns. Rows is a buffer.
func (s *Space) inflateTile(tile grid.Cell, stale tileRows, rows [][tileSide]int) {
	width, height := s.solid.Width, s.solid.Height
	left, bottom := tile.X*tileSide, tile.Y*tileSide+bits.TrailingZeros16(uint16(stale))
	count := tile.Y*tileSide + bits.Len16(uint16(stale)) - bottom
	for r := range count + 2*s.reach - 1 {
		y := bottom - s.reach + r
		rows[r] = [tileSide]int{}
		if y >= 0 && y < height {
			rows[r] = rowDistances(s.solid.Cells[y*width:(y+1)*width], left, s.reach)
		}
	}
	for y := range count {
		squared := squaredDistances(rows[y:][:2*s.reach])
		for x := range min(tileSide, width-left) {
			node, l := (bottom+y)*width+left+x, s.levels[squared[x]]
			if s.clearance.Cells[node] != l.clearance {
				s.setLevel(node, l)
			}
		}
	}
}

// squaredDistances returns those of a row of nodes, from the distances along the rows that are within reach below and above it.
func squaredDistances(rows [][tileSide]int) (squared [tileSide]int) {
	reach := len(rows) / 2
	for x := range squared {
		squared[x] = reach * reach
	}
	furthest := reach * reach
	for dy := 0; dy*dy < furthest; dy++ {
		above, below := &rows[reach+dy], &rows[reach-1-dy]
		furthest = 0
		for x := range tileSide {
			dx := min(above[x], below[x])
			squared[x] = min(squared[x], dx*dx+dy*dy)
			furthest = max(furthest, squared[x])
		}
	}
	return squared
}

// rowDistances returns, for each column of a tile, the number of cells between its node and the nearest solid cell of a row.
// The cells beyond the ends of the row count as solid.
func rowDistances(solid []bool, left, reach int) (distances [tileSide]int) {
	if end := left + tileSide + reach; left >= reach && end <= len(solid) && runs.Find(solid[:end], left-reach, true) == end {
		for x := range distances {
			distances[x] = reach
		}
		return distances
	}
	isSolid := func(x int) bool { return uint(left+x) >= uint(len(solid)) || solid[left+x] }
	distance := 0
	for distance < reach && !isSolid(-distance-1) {
		distance++
	}
	for x := range tileSide {
		distances[x] = distance
		distance = min(distance+1, reach)
		if isSolid(x) {
			distance = 0
		}
	}
	distance = 0
	for distance < reach && !isSolid(tileSide+distance) {
		distance++
	}
	for x := tileSide - 1; x >= 0; x-- {
		distance = min(distance+1, reach)
		if isSolid(x) {
			distance = 0
		}
		distances[x] = min(distances[x], distance)
	}
	return distances
}

// level is what a node has at some distance from the nearest obstacle.
type level struct {
	clearance float32
	cost      uint8
}

// newLevels returns one for each squared distance, in cells, up to the cap.
func (s *Space) newLevels() []level {
	levels := make([]level, s.reach*s.reach+1)
	for squared := range levels {
		clearance := math.Sqrt(float64(squared)) * s.solid.Resolution
		levels[squared] = level{float32(clearance), s.inflationCost(clearance)}
	}
	return levels
}

func (s *Space) setLevel(node int, l level) {
	if l.cost != s.costs.Cells[node] && s.passable != nil {
		s.passable.Set(s.costs.Cell(node), l.cost != search.Blocked)
		s.uninflated.Set(s.costs.Cell(node), l.cost == search.Plain)
	}
	s.clearance.Cells[node] = l.clearance
	s.costs.Cells[node] = l.cost
}

func (s *Space) inflationCost(clearance float64) uint8 {
	switch {
	case clearance >= s.preferred:
		return search.Plain
	case clearance >= s.least:
		return search.Plain + uint8(math.Ceil(maxInflationCost*(s.preferred-clearance)/(s.preferred-s.least)))
	}
	return search.Blocked
}
