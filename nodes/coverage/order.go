package coverage

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
)

// accept begins a round. If the goal's order is invalid, it returns the reason and changes nothing.
func (c *coverage) accept(goal *wend_msgs.CoverGoal, robot geom.Point) error {
	order, err := ordered.Parse(goal.Order, c.strategies)
	if err != nil {
		return err
	}
	areas, err := order.Areas(c.floor.Occupancy, c.rooms, c.Spots)
	if err != nil {
		return err
	}

	c.areas, c.strategy = areas, order.Strategy
	c.round = cover.NewRound(c.Params, cover.Order{Strategy: order.Strategy, Areas: areas, Wet: order.Mode.Mop, Explore: goal.Explore})
	c.head.begin(order.Mode, c.floor.Layout, goal.Resume)
	c.publishNotOrdered()
	if !order.Mode.Vacuum {
		// The dry pass then only finds the carpets, and need not go where the surface is known.
		c.head.records[cover.Dry].Add(c.sensedFloor())
	}
	c.storedMap = goal.Remembered
	c.expectedRooms = nil
	if c.storedMap && areas == nil {
		c.expectRooms(robot)
	}
	c.beginRevisits(robot, goal.Explore)
	c.estimateWork()
	return nil
}

// publishNotOrdered publishes the floor that this round will skip: what was not ordered, or was cleaned before a restart.
// Floor that was vacuumed then, and is still to be mopped, is half occupied.
func (c *coverage) publishNotOrdered() {
	lastPass := cover.Dry
	if c.head.mode.Mop {
		lastPass = cover.Wet
	}
	skipped := c.head.records[lastPass].Swept().Clone()
	if c.areas != nil {
		outside := grid.Mask{}.Resample(skipped.Layout, true)
		for _, area := range c.areas {
			grid.Keep(outside, area.On(c.floor.Occupancy), false)
		}
		for i, out := range outside.Cells {
			skipped.Cells[i] = skipped.Cells[i] || out
		}
	}
	m := convert.MaskMsg(c.node, skipped)
	for i, vacuumed := range c.head.records[cover.Dry].Swept().Cells {
		if vacuumed && c.head.mode.Vacuum && !skipped.Cells[i] {
			m.Data[i] = grid.Occupied / 2
		}
	}
	c.notOrdered.Publish(m)
}
