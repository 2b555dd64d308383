package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Cells follows the walls, cuts the floor inside them into cells that each get the
// lanes that suit it, and drives all that as one tour. A [Round] takes it room by room.
type Cells struct{}

// Plan implements [Strategy].
func (Cells) Plan(f *Floor) Stage {
	if f.Stage > 0 {
		return Stage{}
	}
	return Stage{Name: "cells", Strokes: f.Order(f.worthwhile(f.Dirty.Clone(), f.cells())), Flowing: true}
}

// cells draws the edges, and lanes over each patch of dirt that they leave.
func (f *Floor) cells() []geom.Path {
	outlines := f.Outlines()
	for i, outline := range outlines {
		outlines[i] = f.smooth(outline)
	}
	strokes := f.Edges(outlines)
	if len(outlines) == 0 {
		return nil
	}
	angle, current := wallDirection(outlines), grid.New[bool](f.Dirty.Layout)
	for patch := range grid.Patches(f.Dirty, grid.BySides) {
		if f.Dirty.Area(len(patch)) < f.SmallestSpot {
			continue
		}
		current.Fill(slices.Values(patch), true)
		r := newRaster(f, patch, angle, current)
		current.Fill(slices.Values(patch), false)
		for _, lane := range r.lanes() {
			for _, s := range cut(lane.Densify(sampleStep), f.Drivable, func(geom.Point) bool { return true }) {
				strokes = append(strokes, f.Draw([]geom.Path{slices.Compact(geom.Path{s[0], s.End()})})...)
			}
		}
	}
	return strokes
}

// smooth pulls an outline taut over the steps that a slanted or ragged wall has on the map, which would slow the robot.
func (f *Floor) smooth(outline geom.Path) geom.Path {
	const (
		rounds       = 12
		nearer, away = 0.003, 0.02 // m that it may move toward the wall, and from it
		corner       = 0.06        // m by which a corner stands out from the line past it
	)
	loop, level := slices.Clone(outline[1:]), f.edgeLevel()
	at := func(i int) geom.Point { return loop[(i+4*len(loop))%len(loop)] }
	fixed := make([]bool, len(loop))
	for i, p := range loop {
		fixed[i] = p.Dist(at(i-3).Lerp(at(i+3), 0.5)) > corner
	}
	for range rounds {
		for i := range loop {
			p := at(i-1).Lerp(at(i+1), 0.5)
			if off := f.Space.Clearance(p) - level; !fixed[i] && off > -nearer && math.Abs(off) < away {
				loop[i] = p
			}
		}
	}
	return append(loop, loop[0])
}
