package grid

import "github.com/wend-robotics/wend/nav/internal/runs"

// Occupancy is an occupancy grid with the values of ROS's OccupancyGrid message: the probability, in percent, that a
// cell is occupied, or [Unknown].
type Occupancy = Grid[int8]

// These are the values of a trinary occupancy grid.
const (
	Unknown  int8 = -1
	Free     int8 = 0
	Occupied int8 = 100
)

// freeThreshold is map_server's usual free_thresh, in percent.
const freeThreshold = 25

// IsFree reports whether a cell with the given occupancy value is safe to drive on. In a map that is not trinary, a cell
// is free below map_server's usual threshold of 25 %.
func IsFree(value int8) bool { return value >= 0 && value < freeThreshold }

// FreeCells returns the cells of a map for which [IsFree] holds.
func FreeCells(m Occupancy) Mask { return Mask{m.Layout, runs.Between(m.Cells, 0, freeThreshold)} }

// AsMap returns the occupancy grid in which the cells of a mask are occupied, and all others are free.
func AsMap(solid Mask) Occupancy {
	m := New[int8](solid.Layout) // The zero value is Free.
	for from, to := range runs.Of(solid.Cells, true) {
		runs.Fill(m.Cells[from:to], Occupied)
	}
	return m
}
