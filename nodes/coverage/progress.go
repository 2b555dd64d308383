package coverage

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// estimateWork updates the areas that feedback is based on.
func (c *coverage) estimateWork() {
	const (
		sweepable       = 0.93 // the fraction of the free floor that the head reaches
		unexploredDepth = 2.0  // m² of floor that a metre of frontier is expected to hide
	)
	c.mappedArea = c.floor.FreeArea()
	c.workArea = sweepable * c.mappedArea
	if c.areas != nil {
		c.workArea = 0
		for _, area := range c.areas {
			floor := area.On(c.floor.Occupancy)
			c.workArea += sweepable * floor.Area(floor.Count(true))
		}
	}
	// The unexplored floor is taken to be no larger than the mapped.
	frontierLength := float64(len(c.round.Frontier())) * c.floor.Resolution
	c.workArea += min(c.workArea, unexploredDepth*frontierLength)
	if c.head.mode.Mop {
		c.workArea *= 2
	}
}

// progress returns the action's feedback. Its Progress stays below 1, since the work is only an estimate.
func (c *coverage) progress() *wend_msgs.CoverFeedback {
	dry, wet := c.head.records[cover.Dry], c.head.records[cover.Wet]
	return &wend_msgs.CoverFeedback{
		MappedM2:    float32(c.mappedArea),
		CleanedM2:   float32(c.head.reported().Cleaned()),
		RemainingM2: float32(max(dry.Remaining(), wet.Remaining())),
		Progress:    float32(min(0.99, c.head.sweptArea()/max(c.workArea, 1e-3))),
	}
}

// result returns the action's result as far as the progress gives it. If err is not nil, it has interrupted the round.
func (c *coverage) result(err error) *wend_msgs.CoverResult {
	f := c.progress()
	result := &wend_msgs.CoverResult{CleanedM2: f.CleanedM2, RemainingM2: f.RemainingM2, Progress: f.Progress}
	if err != nil {
		result.ErrorMsg = err.Error()
	}
	return result
}

// conclude publishes the floor that a finished round has left, and returns the action's result.
func (c *coverage) conclude(robot geom.Point) *wend_msgs.CoverResult {
	left := c.uncleanedFloor(robot)
	c.publishUncleaned(left)
	result := c.result(nil)
	result.Progress = 1
	result.Complete = left.Count(true) == 0
	if !result.Complete {
		result.RemainingM2 = float32(areaOf(left))
		result.ErrorMsg = c.describe(left, robot)
	}
	return result
}

// publishUncleaned publishes a mask on the map's layout, so that an empty one is a valid grid too.
func (c *coverage) publishUncleaned(left grid.Mask) {
	c.uncleaned.Publish(convert.MaskMsg(c.node, left.Resample(c.floor.Layout, false)))
}

// sensedFloor returns the floor whose surface is known, which the robot has therefore driven on.
func (c *coverage) sensedFloor() grid.Mask {
	return grid.Convert(c.surfaces, func(v int8) bool { return v != grid.Unknown })
}
