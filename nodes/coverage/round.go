package coverage

import (
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/ros"
)

// runRound drives the round's legs, and plans a stage whenever they run out, until the round is over.
func (c *coverage) runRound(t *ros.Task) error {
	if err := c.scout.MapBlindSectors(t, c.locator); err != nil {
		return err
	}
	c.stall = stall{}
	more := true
	for more && c.stall.wasted < maxStall {
		robot, err := c.refresh(t)
		if err != nil {
			return err
		}
		leg, ok := c.round.Next(c.space, robot.Point, c.head.records)
		if ok {
			err = c.drive(t, leg)
		} else {
			more, err = c.planStage(t, robot)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runRoundAnew runs a round over the ordered floor that is still unswept.
func (c *coverage) runRoundAnew(t *ros.Task) error {
	c.round = cover.NewRound(c.Params, cover.Order{Areas: c.areas, Wet: c.head.mode.Mop})
	return c.runRound(t)
}

// refresh brings the space and the records up to date with the map, and returns the robot's pose.
func (c *coverage) refresh(t *ros.Task) (geom.Pose, error) {
	m, err := c.floor.Await(t)
	if err != nil {
		return geom.Pose{}, err
	}
	margins := c.driver.Goals.Margins(c.Margins)
	if margins != c.spaceMargins {
		c.space, c.spaceMargins = space.New(c.Radius, margins), margins
	}
	c.space.Update(m, nil)
	c.head.fit(m.Layout)
	if c.barriers != c.floor.Revision {
		c.barriers = c.floor.Revision
		// Floor that was within reach may now lie behind a hazard or a keep-out zone.
		for _, record := range c.head.records {
			record.ClearPending(m.Layout)
		}
	}
	return c.locator.Await(t)
}

// outOfPocket returns the point from which to judge what is within reach. That is the robot's own, unless the gap through which it has
// come under a chair has closed on the map, or a pet lies beside it. It can still get out of there.
func (c *coverage) outOfPocket(robot geom.Point) geom.Point {
	nodes := c.space.Nodes()
	_, err := c.space.Nearest(robot, func(node int) bool { return nodes.Point(node).Dist(robot) > 3*c.Radius })
	if c.dock == nil || err == nil {
		return robot
	}
	return c.beforeDock()
}

// beforeDock returns the point at which the approach to the dock begins. The dock must be known.
func (c *coverage) beforeDock() geom.Point { return c.dock.Ahead(-3 * c.Radius) }

// planStage plans the round's next stage on a background goroutine. It returns false if the round is over.
func (c *coverage) planStage(t *ros.Task, robot geom.Pose) (more bool, err error) {
	_, previousPass := c.round.Job()
	c.head.markDirtySpots()
	robot.Point = c.outOfPocket(robot.Point)
	snapshot := c.snapshot(robot)
	var pending grid.Mask
	var pendingPass cover.Pass
	err = t.Compute(func() { pending, pendingPass, more = c.round.Advance(snapshot) })
	c.head.takeBack()
	record := c.head.records[pendingPass]
	// On a stored map, floor that has gone is under furniture that was moved, so only the latest view counts.
	if c.storedMap && pending.Size() > 0 {
		record.ClearPending(pending.Layout)
	}
	record.AddPending(pending)
	c.estimateWork()
	c.scout.PublishFrontier(c.round.Frontier())

	job, pass := c.round.Job()
	if job == nil {
		return more, err
	}
	strokes := job.Strokes()
	if len(strokes) > 0 {
		c.lanes.Publish(convert.PathMsg(c.node, slices.Concat(strokes...)))
		c.node.Log().Debug(job.Stage(), "in", c.round.Area(), "wet", pass == cover.Wet, "strokes", len(strokes))
	}
	if err == nil && pass == cover.Wet && previousPass == cover.Dry {
		err = c.head.prepareMop(t)
	}
	return more, err
}

// snapshot returns the planner's input. It borrows the head's records.
func (c *coverage) snapshot(robot geom.Pose) cover.Knowledge {
	return cover.Knowledge{
		View: cover.View{
			Space:    c.space,
			Robot:    robot,
			Driven:   c.head.driven,
			Standoff: float64(c.locator.Calibration.EdgeGap),
			Random:   rand.New(rand.NewPCG(c.node.Rand().Uint64(), 0)),
		},
		Records:  c.head.lend(),
		Surfaces: c.surfaces,
		Rooms:    c.rooms,
	}
}
