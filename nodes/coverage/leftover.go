package coverage

// This file has the robot go for the floor that a finished round has left: nooks, and gaps where its strokes have failed.

import (
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/narrows"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	// minNookArea is the least floor, in m², for which the robot tries a gap that the map shows as too narrow.
	minNookArea = 0.18
	// maxNookStrokes is for one nook.
	maxNookStrokes = 3
	// A robot that has got no further than hemmedInWithin metres in a whole round is hemmed in.
	hemmedInWithin = 0.5
)

// finish runs the round to its end, and goes back for what that leaves.
func (c *coverage) finish(t *ros.Task) error {
	if err := c.runRound(t); err != nil || c.MissedRounds == 0 || cover.CapabilitiesOf(c.strategy).Mapless {
		return err
	}
	var lastFrom *geom.Point // where the last repeat began
	for {
		if err := c.revisit(t); err != nil {
			return err
		}
		if err := c.cleanNooks(t); err != nil {
			return err
		}
		robot, err := c.refresh(t)
		if err != nil {
			return err
		}
		c.excuseTightSpots(c.outOfPocket(robot.Point))
		if !c.isWorthRepeating(robot.Point, lastFrom) {
			return nil
		}
		lastFrom = &robot.Point
		if err := c.repeatRound(t, robot.Point); err != nil {
			return err
		}
	}
}

// gaps returns the cells of the floor that was within easy reach, and that a pass has left.
func (c *coverage) gaps() grid.Mask {
	gaps := grid.New[bool](c.head.records[cover.Dry].Swept().Layout)
	for _, record := range c.head.records {
		for _, p := range slices.Concat(record.Gaps(c.LargestGap)...) {
			gaps.Cells[gaps.Index(gaps.CellAt(p))] = true
		}
	}
	return gaps
}

// excuseTightSpots drops the small gaps that only a few centimetres keep the robot from. They seemed to be within easy reach
// before all of a chair's legs were on the map.
func (c *coverage) excuseTightSpots(robot geom.Point) {
	gaps := c.gaps()
	if gaps.Count(true) == 0 {
		return
	}
	tight := c.sweepable(narrows.Costmap(c.floor.Occupancy, c.floor.Raw, c.Radius, c.Margins), robot)
	grid.Keep(tight, c.sweepable(c.space, robot), false)
	for patch := range grid.Patches(gaps, grid.BySides) {
		gap := cropped(gaps.Layout, patch, 0)
		if areaOf(gap) < minMissedPart && 2*areaOf(intersection(gap, tight)) > areaOf(gap) {
			for _, record := range c.head.records {
				record.ClearPending(gap.Layout)
			}
		}
	}
}

// isWorthRepeating gives a gap that the map shows a way to one more round. While the patience lasts, there are more
// for a gap that something covers, and for a robot that is hemmed in.
func (c *coverage) isWorthRepeating(robot geom.Point, lastFrom *geom.Point) bool {
	gaps := c.gaps()
	if gaps.Count(true) == 0 || c.Patience == 0 {
		return false
	}
	isPatient := c.node.Now() < c.revisits.began+ros.Seconds(c.Patience*min(1, areaOf(gaps)/patientArea))
	if areaOf(intersection(gaps, c.sweepable(c.space, c.outOfPocket(robot)))) < c.LargestGap/2 {
		return isPatient
	}
	return lastFrom == nil || isPatient && robot.Dist(*lastFrom) < hemmedInWithin
}

// sweepable returns the floor that the head can get to, on the records' layout.
func (c *coverage) sweepable(s *space.Space, robot geom.Point) grid.Mask {
	return floorAround(s.Reachable(robot), c.head.records[cover.Dry].Swept().Layout, c.Width)
}

// repeatRound first gives a pet time to move, since one that keeps beside the robot makes its strokes fail.
func (c *coverage) repeatRound(t *ros.Task, robot geom.Point) error {
	const beside = 1.0 // m
	c.node.Log().Debug("floor is left; trying again")
	c.head.switchOff()
	if err := t.Sleep(lookPeriod); err != nil {
		return err
	}
	c.forget(lookout.LowObstaclesNear(c.floor.Hazards, beside, robot))
	return c.runRoundAnew(t)
}

// cleanNooks drives into each nook that only the map's cells keep the robot out of.
func (c *coverage) cleanNooks(t *ros.Task) error {
	// With a precise lidar the map is so near the truth that most such gaps, as under chairs, are too narrow indeed.
	for c.driver.Goals.Offered() && float64(c.locator.Calibration.EdgeGap) > c.EdgeGap {
		robot, err := c.refresh(t)
		if err != nil {
			return err
		}
		from := c.outOfPocket(robot.Point)
		floor, wanted, gaps := *c.floor, c.wantedFloor(), c.gaps()
		var way geom.Path
		if err := t.Compute(func() { way = c.wayIntoNook(&floor, from, wanted, gaps) }); err != nil || way == nil {
			return err
		}
		c.revisits.nookEnds = append(c.revisits.nookEnds, way.End())
		if err := c.driveIntoNook(t, way); err != nil {
			return err
		}
	}
	return nil
}

// wayIntoNook returns a stroke from where the robot still fits to the far end of a nook, or nil if none is left to try.
func (c *coverage) wayIntoNook(m *sense.Map, robot geom.Point, wanted, gaps grid.Mask) geom.Path {
	thin := narrows.Costmap(m.Occupancy, m.Raw, c.Radius, c.Margins)
	nodes, reachable := thin.Reachable(robot), c.space.Reachable(robot)
	// The strip along every wall is no nook.
	beyond := nodes.Clone()
	grid.Keep(beyond, grid.Grow(reachable, 1.5*m.Resolution), false)
	var nearest geom.Path
	for patch := range grid.Patches(beyond, grid.ByCorners) {
		var places geom.Path
		for _, node := range patch {
			places = append(places, nodes.Point(node))
		}
		if slices.ContainsFunc(places, func(p geom.Point) bool { return m.Hazards.Near(wend_msgs.HazardCliff, 3*c.Radius, p) }) {
			continue // Beside a drop, the robot needs room to back off.
		}
		floor := floorAround(cropped(nodes.Layout, patch, c.Width), wanted.Crop(places, c.Width), c.Width)
		area := areaOf(intersection(floor, wanted))
		pays := area >= minNookArea && places[0].Dist(robot) < c.Detour*area
		if !pays && areaOf(intersection(floor, gaps)) < c.LargestGap/2 {
			continue
		}
		places = c.untried(places, wanted)
		if len(places) > 0 && (nearest == nil || places[0].Dist(robot) < nearest[0].Dist(robot)) {
			nearest = places
		}
	}
	return longestWay(thin, reachable, robot, nearest)
}

// untried returns the places of a nook that are unswept and away from the ends of earlier strokes, unless it has had all its strokes.
func (c *coverage) untried(places geom.Path, wanted grid.Mask) geom.Path {
	strokes := 0
	for _, end := range c.revisits.nookEnds {
		if nearestTo(end, places).Dist(end) < c.Width/2 {
			strokes++
		}
	}
	return slices.DeleteFunc(places, func(p geom.Point) bool {
		isTried := slices.ContainsFunc(c.revisits.nookEnds, func(end geom.Point) bool { return end.Dist(p) < c.Width })
		return strokes >= maxNookStrokes || isTried || !wanted.At(p, false)
	})
}

// longestWay returns the way to the place that is furthest from the nook's mouth.
func longestWay(thin *space.Space, reachable grid.Mask, robot geom.Point, places geom.Path) geom.Path {
	if len(places) == 0 {
		return nil
	}
	toAny := narrows.Way(thin, reachable, robot, places[0])
	if toAny == nil {
		return nil
	}
	furthest := places[0]
	for _, p := range places {
		if p.Dist(toAny[0]) > furthest.Dist(toAny[0]) {
			furthest = p
		}
	}
	return narrows.Way(thin, reachable, robot, furthest)
}

// driveIntoNook comes out again along the part of the way that it has driven.
func (c *coverage) driveIntoNook(t *ros.Task, way geom.Path) error {
	c.node.Log().Debug("trying a nook", "x", float32(way.End().X), "y", float32(way.End().Y))
	c.head.switchOff()
	arrived, err := c.driver.GoTo(t, narrows.Start(way))
	if !arrived {
		return err
	}
	c.head.switchOn(cover.Dry)
	defer c.head.switchOff()
	if err := c.driver.Along(t, way); err != nil {
		return err
	}
	robot, err := c.locator.Await(t)
	if err != nil {
		return err
	}
	return c.driver.BackOut(t, way, robot.Point)
}
