package coverage

// This file takes the robot into the nooks that only the map's cells close.

import (
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/narrows"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	// minNookArea is the least floor, in m², for which the robot tries a gap that the map shows as too narrow.
	minNookArea = 0.18
	// maxNookFailures is the number of strokes into one nook that may fall short of their ends.
	maxNookFailures = 3
)

// cleanNooks drives into each nook that only the map's cells keep the robot out of.
func (c *coverage) cleanNooks(t *ros.Task) error {
	// With a precise lidar the map is so near the truth that only the zones close a gap that the robot would pass.
	isPrecise := float64(c.locator.Calibration.EdgeGap) <= c.EdgeGap
	for c.driver.Goals.Offered() && (!isPrecise || c.floor.HasKeepOut()) {
		robot, err := c.refresh(t)
		if err != nil {
			return err
		}
		from := c.outOfPocket(robot.Point)
		floor, wanted, gaps := *c.floor, c.wantedFloor(), c.gaps()
		var way, toChamber geom.Path
		find := func() {
			way = c.wayIntoNook(&floor, from, wanted, gaps, isPrecise)
			toChamber = c.wayIntoChamber(way, wanted)
		}
		if err := t.Compute(find); err != nil || way == nil {
			return err
		}
		c.revisits.nookEnds = append(c.revisits.nookEnds, way.End())
		if toChamber != nil {
			way = toChamber
		}
		if err := c.driveIntoNook(t, way, toChamber != nil); err != nil {
			return err
		}
	}
	return nil
}

// wayIntoNook returns a stroke from where the robot still fits to the far end of a nook, or nil if none is left to try.
func (c *coverage) wayIntoNook(m *sense.Map, robot geom.Point, wanted, gaps grid.Mask, isPrecise bool) geom.Path {
	outlined := m.Outlined
	if isPrecise {
		outlined = m.DrawnZones
	}
	thin := narrows.Costmap(m.Occupancy, outlined(), c.Radius, c.Margins)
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

// untried returns the places of a nook that are unswept and away from the ends of earlier strokes, unless too many have failed.
func (c *coverage) untried(places geom.Path, wanted grid.Mask) geom.Path {
	failures := 0
	for _, end := range c.revisits.nookEnds {
		if nearestTo(end, places).Dist(end) < c.Width/2 && wanted.At(end, true) {
			failures++
		}
	}
	return slices.DeleteFunc(places, func(p geom.Point) bool {
		isTried := slices.ContainsFunc(c.revisits.nookEnds, func(end geom.Point) bool { return end.Dist(p) < c.Width })
		return failures >= maxNookFailures || isTried || !wanted.At(p, false)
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
func (c *coverage) driveIntoNook(t *ros.Task, way geom.Path, endsInChamber bool) error {
	c.node.Log().Debug("trying a nook", "x", float32(way.End().X), "y", float32(way.End().Y))
	c.head.switchOff()
	arrived, err := c.driver.GoTo(t, knownfloor.Start(way))
	if !arrived {
		return err
	}
	c.head.switchOn(cover.Dry)
	defer c.head.switchOff()
	if err := c.driver.Along(t, way); err != nil {
		return err
	}
	if endsInChamber {
		if err := c.cleanChamber(t, way); err != nil {
			return err
		}
	}
	robot, err := c.locator.Await(t)
	if err != nil {
		return err
	}
	return c.driver.BackOut(t, way, robot.Point)
}
