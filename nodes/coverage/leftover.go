package coverage

// This file has the robot go for the floor that a finished round has left.

import (
	"slices"

	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/narrows"
	"github.com/wend-robotics/wend/ros"
)

// A robot that has got no further than hemmedInWithin metres in a whole round is hemmed in.
const hemmedInWithin = 0.5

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
		c.oweOpenFloor(c.outOfPocket(robot.Point))
		if c.isCutOff(robot.Point) {
			c.oweOpenFloor(c.beforeDock())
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

// isCutOff reports whether the map shows no way to the dock, as when the drops that the robot has found close the way that it came.
func (c *coverage) isCutOff(robot geom.Point) bool {
	return c.dock != nil && !grid.Grow(c.space.Reachable(robot), c.Radius).At(c.beforeDock(), true)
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

// oweOpenFloor makes the unswept patches pending that the latest map shows within easy reach.
// Each change of the hazards has cleared what was pending, and a pet may have caused one since the last stage was planned.
func (c *coverage) oweOpenFloor(robot geom.Point) {
	dry := c.head.records[cover.Dry]
	gap := max(easyGap, float64(c.locator.Calibration.EdgeGap))
	easy := withClearance(c.space, c.space.Reachable(robot), c.Radius+gap)
	open := intersection(floorAround(easy, dry.Swept().Layout, c.Width), c.wantedFloor())
	grid.Keep(open, dry.Swept(), false)
	dry.AddPending(lookout.LargePatches(open, minMissedPart))
}

// excuseTightSpots drops the small gaps that only a few centimetres keep the robot from. They seemed to be within easy reach
// before all of a chair's legs were on the map.
func (c *coverage) excuseTightSpots(robot geom.Point) {
	gaps := c.gaps()
	if gaps.Count(true) == 0 {
		return
	}
	tight := c.sweepable(narrows.Costmap(c.floor.Occupancy, c.floor.Outlined(), c.Radius, c.Margins), robot)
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
	if c.isCutOff(robot) {
		// The navigator may still get out along its trail.
		if _, err := c.driver.GoTo(t, geom.Pose{Point: c.beforeDock(), Yaw: c.dock.Yaw}); err != nil {
			return err
		}
	}
	return c.runRoundAnew(t)
}
