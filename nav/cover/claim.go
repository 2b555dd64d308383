package cover

// This file decides which floor belongs to a room that is cleaned while it is still coming into view.

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
)

const (
	// claimGrowth is how far, in metres, a room grows into floor that was not another's when it was chosen.
	claimGrowth = 0.6
	// A nook is a dead end of less than maxNookArea, in m², and up to maxNookDepth metres long. It would not be worth a trip of its own.
	maxNookArea  = 4.0
	maxNookDepth = 4.0
)

// claim is a room as it was when it was chosen.
type claim struct {
	room Area      // with the floor that was assumed behind frontiers
	seen grid.Mask // its free cells
}

func newClaim(room Area, m grid.Occupancy) *claim {
	seen := grid.FreeCells(m.Resample(room.own.Layout, grid.Unknown))
	grid.Keep(seen, room.own, true)
	return &claim{room, seen}
}

// area returns the room on the latest map: with the floor near it that has come into view, and with its nooks.
func (c *claim) area(m grid.Occupancy, finished grid.Mask) Area {
	layout := m.Crop(geom.Path{c.seen.Origin, c.seen.Corner()}, maxNookDepth)
	around := m.Resample(layout, grid.Unknown)
	unfinished := grid.FreeCells(around)
	grid.Keep(unfinished, finished, false)
	unclaimed := unfinished.Clone()
	grid.Keep(unclaimed, c.room.otherRooms, false)
	own := c.seen.Resample(layout, false)
	grid.Keep(own, unclaimed, true)
	spread(own, unclaimed, claimGrowth)
	addNooks(own, unfinished, around)
	low, high := own.Bounds(true)
	if low.X > high.X {
		return Area{Name: c.room.Name}
	}
	return Area{Name: c.room.Name, own: own.Resample(m.Crop(geom.Path{low, high}, areaMargin), false)}
}

// spread grows a room by a distance, in metres along the grid's axes, over some floor. So it does not grow through walls.
func spread(room, floor grid.Mask, distance float64) {
	var next []int
	wave := rim(room)
	for range int(distance / room.Resolution) {
		for _, cell := range wave {
			for neighbour := range room.Neighbours(cell, grid.BySides) {
				if floor.Cells[neighbour] && !room.Cells[neighbour] {
					room.Cells[neighbour] = true
					next = append(next, neighbour)
				}
			}
		}
		wave, next = next, wave[:0]
	}
}

// rim returns the cells of a mask that have a side on one that is not in it.
func rim(m grid.Mask) (cells []int) {
	for from, to := range runs.Of(m.Cells, true) {
		for cell := from; cell < to; cell++ {
			below, above := max(cell-m.Width, 0), min(cell+m.Width, len(m.Cells)-1)
			if cell == from || cell == to-1 || !m.Cells[below] || !m.Cells[above] {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// addNooks adds to a room the small patches of other floor that adjoin it, unless they open wide into the unknown.
func addNooks(room, floor grid.Mask, m grid.Occupancy) {
	rest := floor.Clone()
	grid.Keep(rest, room, false)
	for patch := range grid.Patches(rest, grid.BySides) {
		if rest.Area(len(patch)) >= maxNookArea {
			continue
		}
		adjoinsRoom, opening := false, 0.0
		for _, cell := range patch {
			for neighbour := range room.Neighbours(cell, grid.BySides) {
				adjoinsRoom = adjoinsRoom || room.Cells[neighbour]
				if m.Cells[neighbour] == grid.Unknown {
					opening += m.Resolution
				}
			}
		}
		if adjoinsRoom && opening < 2*minFrontierLength {
			room.Fill(slices.Values(patch), true)
		}
	}
}
