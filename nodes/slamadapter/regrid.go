package slamadapter

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// cellSize is that of the mapper's own map, in metres.
const cellSize = 0.05

// regrid returns slam_toolbox's map on cells that never move. Its own begin at the outermost hit, and so shift with each new one.
//
// slam_toolbox calls a cell occupied if a tenth of the rays end in it, so its walls grow into the room. Where its cells
// are finer, a cell that they fill only half is free, unless that would lose something thin.
func regrid(source grid.Occupancy) grid.Occupancy {
	// slam_toolbox publishes the centre of its first cell as the corner.
	source.Origin = source.Origin.Sub(geom.Point{X: 0.5, Y: 0.5}.Scale(source.Resolution))
	size := max(cellSize, source.Resolution)
	corner := geom.Point{X: math.Floor(source.Origin.X/size) - 1, Y: math.Floor(source.Origin.Y/size) - 1}.Scale(size)
	layout := grid.Covering(corner, source.Corner().Add(geom.Point{X: size, Y: size}), size)

	occupied, free := grid.New[int](layout), grid.New[int](layout)
	for i, value := range source.Cells {
		cell := layout.Index(layout.CellAt(source.Point(i)))
		if grid.IsFree(value) {
			free.Cells[cell]++
		} else if value != grid.Unknown {
			occupied.Cells[cell]++
		}
	}
	isSolid := func(i int) bool { return occupied.Cells[i] > free.Cells[i] }
	standsAlone := func(i int) bool {
		for neighbour := range layout.Neighbours(i, grid.ByCorners) {
			if isSolid(neighbour) {
				return false
			}
		}
		return true
	}
	result := grid.New[int8](layout)
	for i := range result.Cells {
		switch {
		case isSolid(i), occupied.Cells[i] > 0 && standsAlone(i):
			result.Cells[i] = grid.Occupied
		case free.Cells[i] > 0:
			result.Cells[i] = grid.Free
		default:
			result.Cells[i] = grid.Unknown
		}
	}
	return result
}
