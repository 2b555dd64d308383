package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Cells covers the floor by cell decomposition. It follows the walls, splits the remaining floor into cells
// that each get boustrophedon lanes in their own direction, and drives all strokes as one tour with rounded corners.
// A [Round] runs it room by room.
type Cells struct{}

// Capabilities implements [Capable].
func (Cells) Capabilities() Capabilities { return Capabilities{RoomByRoom: true} }

// Plan implements [Strategy].
func (Cells) Plan(f *Floor) Stage {
	if f.Stage > 0 {
		return Stage{}
	}
	dirty := f.Dirty.Clone()
	strokes := f.cellStrokes()
	return Stage{Name: "cells", Strokes: f.tighten(dirty, f.Order(f.worthwhile(dirty, strokes))), Flowing: true}
}

// cellStrokes draws the edges, and then lanes over each patch of dirt that the edges leave.
func (f *Floor) cellStrokes() []geom.Path {
	outlines := f.Outlines()
	if len(outlines) == 0 {
		return nil
	}
	for i, outline := range outlines {
		outlines[i] = f.smooth(outline)
	}
	strokes := f.Edges(outlines)
	angle := wallDirection(outlines)
	patchMask := grid.New[bool](f.Dirty.Layout)
	everywhere := func(geom.Point) bool { return true }
	for patch := range grid.Patches(f.Dirty, grid.BySides) {
		if f.Dirty.Area(len(patch)) < f.SmallestSpot {
			continue
		}
		patchMask.Fill(slices.Values(patch), true)
		r := newRaster(f, patch, angle, patchMask)
		patchMask.Fill(slices.Values(patch), false)
		for _, lane := range r.lanes() {
			for _, part := range clip(lane.Densify(sampleStep), f.Drivable, everywhere) {
				strokes = append(strokes, f.Draw([]geom.Path{endpoints(part)})...)
			}
		}
	}
	return strokes
}

// smooth applies Laplacian smoothing to a closed outline, and keeps its corners in place.
// On the grid, a slanted or ragged wall has steps, and following those would slow the robot.
func (f *Floor) smooth(outline geom.Path) geom.Path {
	const (
		iterations = 12
		maxInward  = 0.003 // m that a point may move toward the wall
		maxOutward = 0.02  // m that a point may move away from the wall
		minCorner  = 0.06  // m from a corner to the middle of the chord across it
	)
	loop := slices.Clone(outline[1:])
	at := func(i int) geom.Point { return loop[(i+4*len(loop))%len(loop)] }
	isCorner := make([]bool, len(loop))
	for i, p := range loop {
		isCorner[i] = p.Dist(at(i-3).Lerp(at(i+3), 0.5)) > minCorner
	}
	clearance := f.edgeClearance()
	for range iterations {
		for i := range loop {
			p := at(i-1).Lerp(at(i+1), 0.5)
			offset := f.Space.Clearance(p) - clearance
			if !isCorner[i] && offset > -maxInward && math.Abs(offset) < maxOutward {
				loop[i] = p
			}
		}
	}
	return append(loop, loop[0])
}
