// Package rooms does room segmentation on an occupancy grid, and lets the owner edit the result.
//
// It removes free-standing furniture from the map, and runs a watershed on the distance transform: regions grow
// from the widest places of the floor toward the walls. Two regions stay apart if they meet in an opening that is
// clearly narrower than both. That finds doors and arches, but not the boundary of an open kitchen.
package rooms

import (
	"math"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

// Labels holds the ID of each cell's room, or 0 for a cell that is in no room.
type Labels = grid.Grid[uint16]

const (
	// maxFurnitureSize is the longest diagonal, in metres, of a free-standing obstacle that counts as furniture.
	maxFurnitureSize = 1.2

	// Any opening separates two rooms if its width is at most maxArchRatio times the narrower room's.
	maxArchRatio = 0.55
	// An opening with a jamb may be wider: up to maxDoorRatio times the narrower room, and maxDoorWidth metres.
	maxDoorRatio = 0.9
	maxDoorWidth = 2.2
	// Side doors make a corridor seem wider, so a door must also be at most maxCorridorRatio times the wider room.
	maxCorridorRatio = 0.75

	// A region below minRoomArea (m²) or minRoomWidth (m) is merged into a neighbouring room.
	minRoomArea  = 2
	minRoomWidth = 1
	// minClosetArea is the least area, in m², of a room that has no neighbour to merge with.
	minClosetArea = 0.5
)

// Segment labels the rooms of a map. It numbers them from 1, starting at the lower left.
func Segment(m grid.Occupancy) Labels {
	floor := grid.FreeCells(m)
	removeFurniture(floor)
	closeBorder(floor)
	w := newWatershed(floor)
	w.flood()
	w.mergeSmallBasins()
	return w.labels()
}

// removeFurniture turns small free-standing obstacles into floor.
func removeFurniture(floor grid.Mask) {
	walls, rest := splitObstacles(floor)
	for patch := range grid.Patches(rest, grid.ByCorners) {
		if isFurniture(walls, patch) {
			for _, i := range patch {
				floor.Cells[i] = true
			}
		}
	}
}

// closeBorder makes the outermost cells solid, so that every cell of the floor has four neighbours.
func closeBorder(floor grid.Mask) {
	for y := range floor.Height {
		row := floor.Cells[y*floor.Width : (y+1)*floor.Width]
		row[0], row[len(row)-1] = false, false
		if y == 0 || y == floor.Height-1 {
			clear(row)
		}
	}
}

// splitObstacles divides the cells that are not floor into horizontal runs that are too long for furniture,
// and the rest. That saves searching all the space outside the building for connected components.
func splitObstacles(floor grid.Mask) (long, rest grid.Mask) {
	long, rest = grid.New[bool](floor.Layout), grid.New[bool](floor.Layout)
	for row := 0; row < floor.Size(); row += floor.Width {
		for from, to := range runs.Of(floor.Cells[row:][:floor.Width], false) {
			cells := rest.Cells
			if float64(to-from)*floor.Resolution > maxFurnitureSize {
				cells = long.Cells
			}
			runs.Fill(cells[row+from:row+to], true)
		}
	}
	return long, rest
}

// isFurniture reports whether a connected patch of obstacle cells is small, and touches no wall.
func isFurniture(walls grid.Mask, patch []int) bool {
	l := walls.Layout
	low, high := l.Cell(patch[0]), l.Cell(patch[0])
	for _, i := range patch {
		for n := range l.Neighbours(i, grid.ByCorners) {
			if walls.Cells[n] {
				return false
			}
		}
		c := l.Cell(i)
		low = grid.Cell{X: min(low.X, c.X), Y: min(low.Y, c.Y)}
		high = grid.Cell{X: max(high.X, c.X), Y: max(high.Y, c.Y)}
		diagonal := math.Hypot(float64(high.X-low.X+1), float64(high.Y-low.Y+1)) * l.Resolution
		if diagonal > maxFurnitureSize {
			return false
		}
	}
	return true
}
