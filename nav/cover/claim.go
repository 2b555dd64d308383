package cover

// This file decides which floor belongs to a room that is cleaned while it is still coming into view.

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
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
	name  string
	own   grid.Mask // the free cells
	reach grid.Mask // the cells in and near the room that were in no other
}

func newClaim(room Area, m grid.Occupancy) *claim {
	low, high := room.own.Bounds(true)
	margin := geom.Point{X: claimGrowth, Y: claimGrowth}
	layout := grid.Covering(low.Sub(margin), high.Add(margin), m.Resolution)
	own := room.own.Resample(layout, false)
	reach := grid.Grow(own, claimGrowth)
	grid.Keep(reach, room.otherRooms, false)
	grid.Keep(own, grid.Convert(m.Resample(layout, grid.Unknown), grid.IsFree), true)
	return &claim{name: room.Name, own: own, reach: reach}
}

// area returns the room on the latest map: with the floor within reach that has come into view, and with its nooks.
func (c *claim) area(m grid.Occupancy, finished grid.Mask) Area {
	layout := m.Crop(geom.Path{c.reach.Origin, c.reach.Corner()}, maxNookDepth)
	around := m.Resample(layout, grid.Unknown)
	unfinished := grid.Convert(around, grid.IsFree)
	grid.Keep(unfinished, finished, false)
	near := unfinished.Clone()
	grid.Keep(near, c.reach, true)
	own := grid.Flood(near, cellsOf(c.own.Resample(layout, false))...)
	addNooks(own, unfinished, around)
	low, high := own.Bounds(true)
	if low.X > high.X {
		return Area{Name: c.name}
	}
	return Area{Name: c.name, own: own.Resample(m.Crop(geom.Path{low, high}, areaMargin), false)}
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
