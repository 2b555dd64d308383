// Package space is the costmap of a robot with a circular footprint, and the global planner that searches it.
//
// A [Space] combines a static map with marked obstacles, and inflates them. Unknown cells count as obstacles.
// The costmap's nodes are the corners of the map's cells. The point of an occupied square that is nearest to a corner
// is itself a corner, so the clearance at each node is exact. That lets the robot pass within a centimetre or two of
// a wall on a map of 5 cm cells.
package space

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/search"
)

// Margins are the gaps between the footprint and obstacles. In Nav2's terms, Least is the footprint padding,
// and the robot's radius plus Preferred is the inflation radius.
type Margins struct {
	Least     float64 `param:"least_gap" range:"0.005 0.3" doc:"m of footprint padding: a path always keeps this gap to obstacles"`
	Preferred float64 `param:"preferred_gap" range:"0.005 0.5" doc:"m of inflation beyond the footprint: a path keeps this gap where it can"`
}

// DefaultMargins returns margins that let the reference vacuum through a gap of 40 cm.
func DefaultMargins() Margins { return Margins{Least: 0.015, Preferred: 0.12} }

// Space is an inflated costmap, with a node at the lower left corner of each cell of a map.
// It is not safe for concurrent use.
type Space struct {
	// least is the radius of the padded footprint, and preferred is the inflation radius. Both are in metres.
	least, preferred float64
	cellsPerMetre    float64

	source grid.Occupancy
	marked []int     // the cells that are obstacles whatever the map says, sorted
	solid  grid.Mask // the cells that are occupied, unknown or marked

	clearance grid.Grid[float32]
	costs     search.Costs
	stale     grid.Grid[tileRows] // what must be inflated again
	isStale   bool                // whether there is one
	reach     int                 // the distance, in cells, at which clearance is capped
	levels    []level
	version   int

	// passable holds the nodes that are not blocked, and uninflated those of the lowest cost.
	// Both are nil until jump point search needs them.
	passable, uninflated *search.Uniform
}

// New returns a costmap for a robot of some radius. The robot fits nowhere until the first [Space.Update].
func New(radius float64, m Margins) *Space {
	s := &Space{least: radius + m.Least, preferred: radius + max(m.Preferred, m.Least)}
	s.reset(grid.Layout{Resolution: 1})
	return s
}

// On returns a costmap for the same robot on another map.
func (s *Space) On(m grid.Occupancy) *Space {
	other := &Space{least: s.least, preferred: s.preferred}
	other.reset(grid.Layout{Resolution: 1})
	other.Update(m, nil)
	return other
}

// Update takes the static map, which must not change afterwards, and points that are obstacles whatever the map says.
// It inflates only the parts that have changed.
func (s *Space) Update(m grid.Occupancy, marks []geom.Point) {
	if m.Size() == 0 {
		return
	}
	s.setMap(m)
	s.setMarks(marks)
	s.inflate()
}

func (s *Space) setMap(m grid.Occupancy) {
	switch {
	case m.Layout == s.source.Layout:
	case hasGrown(s.source.Layout, m.Layout):
		s.grow(m.Layout)
	default:
		s.source = m
		s.reset(m.Layout)
		s.clearFreeCells()
	}
	for i := range grid.Changes(s.source, m) {
		s.setSolid(i, !grid.IsFree(m.Cells[i]) || s.solid.Cells[i] && isAmong(s.marked, i))
	}
	s.source = m
}

// hasGrown reports whether a layout has all the cells of an earlier one.
func hasGrown(before, after grid.Layout) bool {
	const tolerance = 1e-3 // cells, since a message has its resolution in single precision
	offset := after.Scaled(before.Origin)
	x, y := math.Round(offset.X), math.Round(offset.Y)
	isAligned := before.Resolution == after.Resolution && offset.Dist(geom.Point{X: x, Y: y}) < tolerance
	return isAligned && x >= 0 && y >= 0 && int(x)+before.Width <= after.Width && int(y)+before.Height <= after.Height
}

// grow adds unknown cells, and drops the marks. The inflation stays valid, since all beyond the map has counted as solid.
func (s *Space) grow(cells grid.Layout) {
	s.setMarks(nil)
	s.inflate()
	s.source = s.source.Resample(cells, grid.Unknown)
	s.solid = s.solid.Resample(cells, true)
	s.clearance = s.clearance.Resample(nodesOf(cells), 0)
	s.costs = s.costs.Resample(nodesOf(cells), search.Blocked)
	s.stale = newTiles(cells)
	s.passable, s.uninflated = nil, nil
	s.version++
}

// clearFreeCells takes the whole map after a reset. A node has clearance only if its own cell is free, so no other goes stale.
func (s *Space) clearFreeCells() {
	s.isStale = true
	free := grid.FreeCells(s.source)
	for y := range s.solid.Height {
		stale := s.stale.Cells[y/tileSide*s.stale.Width:]
		for from, to := range runs.Of(free.Cells[y*free.Width:][:free.Width], true) {
			clear(s.solid.Cells[y*free.Width:][from:to])
			for x := from / tileSide; x*tileSide < to; x++ {
				stale[x] |= 1 << (y % tileSide)
			}
		}
	}
}

// setMarks replaces the marks. A cell that is no longer marked takes its value from the map again.
func (s *Space) setMarks(points []geom.Point) {
	var cells []int
	for _, p := range points {
		c := s.solid.CellAt(p)
		if s.solid.Contains(c) {
			cells = append(cells, s.solid.Index(c))
			s.setSolid(s.solid.Index(c), true)
		}
	}
	slices.Sort(cells)
	for _, i := range s.marked {
		if !isAmong(cells, i) {
			s.setSolid(i, !grid.IsFree(s.source.Cells[i]))
		}
	}
	s.marked = slices.Compact(cells)
}

func isAmong(sorted []int, i int) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}

func (s *Space) setSolid(i int, solid bool) {
	if s.solid.Cells[i] != solid {
		s.solid.Cells[i] = solid
		s.invalidateAround(s.solid.Cell(i))
	}
}

// reset takes a new layout and makes every cell solid. All clearances are then zero, so no tile is stale.
func (s *Space) reset(cells grid.Layout) {
	s.marked, s.cellsPerMetre = nil, 1/cells.Resolution
	s.solid = grid.Mask{Layout: cells, Cells: slices.Repeat([]bool{true}, cells.Size())}
	s.clearance = grid.New[float32](nodesOf(cells))
	s.costs = grid.New[uint8](nodesOf(cells))
	s.stale = newTiles(cells)
	s.reach = int(math.Ceil(s.preferred/cells.Resolution)) + 1
	s.levels = s.newLevels()
	s.passable, s.uninflated = nil, nil
}

// nodesOf returns a layout whose cells are centred on the lower left corners of a map's.
func nodesOf(cells grid.Layout) grid.Layout {
	cells.Origin = cells.Origin.Sub(geom.Point{X: cells.Resolution / 2, Y: cells.Resolution / 2})
	return cells
}

// Map returns the static map of the last update.
func (s *Space) Map() grid.Occupancy { return s.source }

// Nodes returns the clearance of each node, in a grid whose cells are centred on the nodes. The caller must not modify it.
func (s *Space) Nodes() grid.Grid[float32] { return s.clearance }

// Version returns a number that changes whenever an update has changed the obstacles.
func (s *Space) Version() int { return s.version }

// Costmap returns the cost of each node, from 0 beyond the inflation radius to 100 where the robot does not fit.
func (s *Space) Costmap() grid.Occupancy {
	return grid.Convert(s.costs, func(cost uint8) int8 {
		if cost == search.Blocked {
			return grid.Occupied
		}
		return int8(cost-search.Plain) * 10
	})
}
