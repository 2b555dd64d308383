// Package coverage is the node that cleans all reachable floor on the map.
package coverage

import (
	"errors"
	"slices"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	cover.Params
	space.Margins
	LongApproach float64 `param:"long_approach,live" range:"0 1000" doc:"m to the next stroke beyond which the robot travels at full speed with the suction off"`
}

const (
	reportPeriod = time.Second
	// mapLag is how long the map takes to show that an obstacle has gone.
	mapLag = 4 * time.Second
	// dwell is how long the head stays on a single spot.
	dwell = 500 * time.Millisecond
	// pathTolerance, in metres, thins out the points of a stroke.
	pathTolerance = 0.001
)

type coverage struct {
	params
	node     *ros.Node
	locator  *sense.Locator
	floor    *sense.Map
	head     *head
	navigate *ros.ActionClient[*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
	follow   *ros.ActionClient[*nav2_msgs.FollowPathGoal, *nav2_msgs.FollowPathResult, *nav2_msgs.FollowPathFeedback]
	lanes    *ros.Publisher[*nav_msgs.Path]

	// Only the task in the slot touches the rest.
	slot  ros.Slot
	space *space.Space
	job   *cover.Job
	// progress is kept apart from the job, which may be busy beside the node.
	progress float32
}

// Start runs the node.
func Start(n *ros.Node) error {
	c := &coverage{node: n, params: params{Params: cover.Defaults(), Margins: space.DefaultMargins(), LongApproach: 3}}
	if err := n.Declare(&c.params); err != nil {
		return err
	}
	c.locator, c.floor, c.space = sense.NewLocator(n), sense.NewMap(n), space.New(c.Radius, c.Margins)
	c.head = newHead(n, c.locator, c.Width)
	c.navigate = ros.NewActionClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose)
	c.follow = ros.NewActionClient(n, "follow_path", nav2_msgs.FollowPath)
	c.lanes = ros.Advertise[*nav_msgs.Path](n, "lanes", ros.LatchedQoS())
	ros.ServeAction(n, "cover", wend_msgs.Cover, c.serve)
	return nil
}

func (c *coverage) serve(t *ros.Task, goal *wend_msgs.CoverGoal, feedback func(*wend_msgs.CoverFeedback)) (*wend_msgs.CoverResult, error) {
	if err := c.slot.Take(t); err != nil {
		return nil, err
	}
	if !goal.Resume || c.job == nil {
		c.job, c.head.record, c.progress = cover.NewJob(c.Params), &cover.Record{}, 0
	}
	record := c.head.record
	reports := c.node.Every(reportPeriod, func() {
		feedback(&wend_msgs.CoverFeedback{CleanedM2: float32(record.Cleaned()), RemainingM2: float32(record.Remaining()), Progress: c.progress})
	})
	defer reports.Stop()

	err := c.clean(t)
	c.head.turn(false)
	c.head.show()
	result := &wend_msgs.CoverResult{CleanedM2: float32(record.Cleaned()), RemainingM2: float32(record.Remaining()), Progress: c.progress}
	if err != nil {
		result.ErrorMsg = err.Error()
		return result, err
	}
	result.Complete = record.Cleaned() > 0 && len(record.Gaps(c.LargestGap)) == 0
	return result, nil
}

func (c *coverage) clean(t *ros.Task) error {
	for more := true; more; {
		robot, err := c.look(t)
		if err != nil {
			return err
		}
		if leg, ok := c.job.Next(c.space, robot, c.head.record); ok {
			err = c.drive(t, leg)
		} else {
			more, err = c.advance(t, robot)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// look brings the space up to date, and returns where the robot is.
func (c *coverage) look(t *ros.Task) (geom.Point, error) {
	m, err := c.floor.Await(t)
	if err != nil {
		return geom.Point{}, err
	}
	c.space.Update(m, nil)
	c.head.record.Fit(m.Layout)
	pose, err := c.locator.Await(t)
	return pose.Point, err
}

func (c *coverage) advance(t *ros.Task, robot geom.Point) (more bool, err error) {
	record := c.head.record
	swept, gaps := record.Swept().Clone(), record.Gaps(c.LargestGap)
	var owed grid.Mask
	err = t.Compute(func() { owed, more = c.job.Advance(c.space, robot, swept, gaps) })
	record.Owe(owed)
	strokes := c.job.Strokes()
	c.lanes.Publish(convert.PathMsg(c.node, slices.Concat(strokes...)))
	if more {
		c.node.Log().Info(c.job.Stage(), "strokes", len(strokes))
	}
	return more, err
}

// drive does one leg. What it leaves undone goes back to the job.
func (c *coverage) drive(t *ros.Task, leg cover.Leg) error {
	err := c.travelAndClean(t, leg)
	if err == nil {
		return nil
	}
	aborted := errors.Is(err, ros.ErrAborted)
	c.space.Update(c.floor.Occupancy, nil)
	c.job.PutBack(c.space, c.head.record, aborted && !errors.Is(err, ros.ErrLost))
	if aborted {
		return nil
	}
	return err
}

func (c *coverage) travelAndClean(t *ros.Task, leg cover.Leg) error {
	path := slices.Concat(leg.Approach, leg.Stroke.Simplify(pathTolerance))
	if leg.Approach.Length() > c.LongApproach || leg.Retry {
		c.head.turn(false)
		path = path[len(leg.Approach):]
		start := convert.PathMsg(c.node, path[:min(2, len(path))]).Poses[0]
		if _, err := c.navigate.Call(t, &nav2_msgs.NavigateToPoseGoal{Pose: start}, nil); err != nil {
			return err
		}
	}
	c.head.turn(true)
	taken, total := c.job.Progress()
	stroke := leg.Stroke.Length()
	track := func(f *nav2_msgs.FollowPathFeedback) {
		c.progress = float32((taken - min(float64(f.DistanceToGoal), stroke)) / max(total, 1e-3))
	}
	if _, err := c.follow.Call(t, &nav2_msgs.FollowPathGoal{Path: *convert.PathMsg(c.node, slices.Compact(path))}, track); err != nil {
		return err
	}
	if leg.Look {
		return t.Sleep(mapLag)
	}
	if len(leg.Stroke) == 1 {
		return t.Sleep(dwell)
	}
	return nil
}
