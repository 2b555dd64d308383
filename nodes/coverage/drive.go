package coverage

import (
	"errors"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/ros"
)

const (
	// mapLag is how long the map takes to show that an obstacle has gone.
	mapLag = 4 * time.Second
	// spotDwell is how long the head stays on a stroke that is a single point.
	spotDwell = 500 * time.Millisecond
	// replanCheckPeriod is how often a running leg is checked against the latest map.
	replanCheckPeriod = time.Second
)

var errOutdated = errors.New("more of the area has come into view")

// drive carries out one leg, and returns to the job what it leaves undone.
// It is no error if the navigator aborts: the job tries again, or drops the stroke.
func (c *coverage) drive(t *ros.Task, leg cover.Leg) error {
	if leg.Peek != nil {
		c.head.switchOff()
		return c.scout.Visit(t, *leg.Peek, c.round.Blacklist)
	}
	c.missed.Publish(&std_msgs.Bool{Data: leg.Missed})
	job, pass := c.round.Job()
	began := c.node.Now()
	err := c.driveStroke(t, leg, pass)
	if err == nil || errors.Is(err, errOutdated) {
		return nil
	}
	aborted := errors.Is(err, ros.ErrAborted)
	strokeFailed := aborted && !errors.Is(err, ros.ErrLost)
	if strokeFailed {
		c.stall.add(c.node.Now()-began, c.head.sweptArea())
	}
	c.space.Update(c.floor.Occupancy, nil)
	job.PutBack(c.space, c.head.records[pass], strokeFailed)
	if aborted {
		return nil
	}
	return err
}

// driveStroke takes the robot to a leg's stroke, and cleans along it.
func (c *coverage) driveStroke(t *ros.Task, leg cover.Leg, pass cover.Pass) error {
	c.scout.Halt(t)
	if leg.Blind {
		c.head.switchOn(pass)
		return c.blind.driveToObstacle(t, leg.Stroke.End().Sub(leg.Stroke[0]).Angle())
	}
	path := slices.Concat(leg.Approach, leg.Stroke)
	if leg.Travel {
		c.head.switchOff()
		path = leg.Stroke
		start := convert.MapPoseMsg(c.node, knownfloor.Start(path))
		travel := c.driver.Navigate.Send(c.driver.Goals.Navigate(start), nil)
		if err := await(t, c, travel); err != nil {
			return err
		}
	}
	c.head.switchOn(pass)
	for _, goal := range c.driver.Goals.Follow(c.node, slices.Compact(path)) {
		following := c.driver.Follow.Send(goal, nil)
		if err := await(t, c, following); err != nil {
			return err
		}
	}
	switch {
	case leg.Look:
		return t.Sleep(mapLag)
	case len(leg.Stroke) == 1:
		return t.Sleep(spotDwell)
	}
	return nil
}

// await waits for a goal of the navigator. If the stage becomes outdated meanwhile, it cancels the goal
// and returns errOutdated.
func await[R msgs.Message](t *ros.Task, c *coverage, goal *ros.Goal[R]) error {
	job, _ := c.round.Job()
	outdated := false
	watch := c.node.Every(replanCheckPeriod, func() {
		c.space.Update(c.floor.Occupancy, nil)
		if outdated {
			return
		}
		if c.head.hasLeftDirt() {
			job.Revise()
		}
		outdated = job.Outdated(c.space)
		if outdated {
			goal.Cancel()
		}
	})
	defer watch.Stop()
	_, err := goal.Wait(t)
	if outdated && t.Err() == nil {
		return errOutdated
	}
	return err
}
