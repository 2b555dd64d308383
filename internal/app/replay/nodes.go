package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// NodeNames lists the nodes that can run on a recording. The others need hardware, a building or a viewer.
func NodeNames() []string {
	return slices.DeleteFunc(stack.Names(), func(name string) bool {
		return !slices.Contains(stack.CleaningNodes(stack.Localizer, stack.Bouncer), name)
	})
}

// Rerun is some of Wend's nodes, started on a recording.
type Rerun struct {
	Graph *ros.Lockstep
	Stack *stack.Stack

	player   *Player
	missions *ros.ActionClient[*wend_msgs.RunMissionGoal, *wend_msgs.RunMissionResult, *wend_msgs.RunMissionFeedback]
	working  bool // whether the recorded robot had a job

	latest, recorded *nav_msgs.OccupancyGrid
	result           Result
}

// Start starts the nodes of a configuration. Its parameters go over the recorded ones, for which a body stands in.
func (p *Player) Start(c stack.Config) (*Rerun, error) {
	recorded := p.frameParameters()
	if c.Body == "" {
		recorded = p.Notes.Overrides().Over(recorded)
	}
	recorded.Set("/**/mission", "autostart", "none") // The job starts when the recorded one did.
	given := c.Options.Parameters
	c.Options.Parameters = given.Over(recorded)
	r := &Rerun{Graph: p.NewGraph(), player: p}
	var err error
	r.Stack, err = stack.Start(r.Graph, c)
	if err == nil {
		// The recorded parameters may be another release's, so only the user's are checked.
		check := *r.Stack
		check.Config.Options.Parameters = given
		err = check.CheckParameters()
	}
	if err == nil {
		_, err = r.Graph.Start("observer", ros.NodeOptions{}, r.observe)
	}
	if err != nil {
		r.Graph.Close()
		return nil, err
	}
	return r, nil
}

func (r *Rerun) observe(n *ros.Node) error {
	r.missions = ros.NewActionClient(n, "run_mission", wend_msgs.RunMission)
	if c := r.Stack.Config; !c.Has(stack.Mapper) && !c.Has(stack.Localizer) {
		return nil // The map and the poses are then only the recorded ones.
	}
	ros.Subscribe(n, "map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { r.latest = m })
	ros.Subscribe(n, "amcl_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseWithCovarianceStamped) {
		r.result.Poses = append(r.result.Poses, r.player.Notes.Frame().Compose(convert.Pose(m.Pose.Pose)))
		r.result.stamps = append(r.result.stamps, formatStamp(ros.StampTime(m.Header.Stamp)))
	})
	return nil
}

// onWithheld takes what the recorded robot published, and the nodes now publish themselves.
func (r *Rerun) onWithheld(name string, m msgs.Message) {
	switch m := m.(type) {
	case *nav_msgs.OccupancyGrid:
		if name == "map" {
			r.recorded = m
		}
	case *wend_msgs.MissionStatus:
		// A bag has no goals of actions, but the status names the job and the order.
		working := m.Job != "" && m.Outcome == ""
		if working && !r.working {
			r.missions.Send(&wend_msgs.RunMissionGoal{Job: m.Job, Order: m.Order}, nil)
		}
		r.working = working
	}
}

// Run plays the recording until it ends or ctx is done, and closes the nodes.
// The result is in the world's frame if the robot was simulated. It has no floor or no poses if nothing published them.
func (r *Rerun) Run(ctx context.Context, progress func(scans int)) (*Result, error) {
	defer r.Graph.Close()
	scans := 0
	err := r.player.Play(ctx, r.Graph, r.onWithheld, func(played int) {
		scans = played
		progress(played)
	})
	if r.latest != nil {
		floor, _ := convert.Grid(r.latest)
		r.result.Floor = reframe.Map(floor, r.player.Notes.Frame())
	}
	r.result.Duration = r.Graph.Now().Seconds()
	r.result.Headline = fmt.Sprintf("%d scans over %.0f s", scans, r.result.Duration)
	if r.latest != nil {
		r.result.Headline += fmt.Sprintf(", %.0f m² mapped", r.result.mapped())
	}
	return &r.result, err
}

// MapDifference says how the last map compares with the recording's. It is empty unless there are both.
func (r *Rerun) MapDifference() string {
	if r.latest == nil || r.recorded == nil {
		return ""
	}
	ours, _ := convert.Grid(r.latest)
	theirs, _ := convert.Grid(r.recorded)
	if ours.Layout == theirs.Layout && slices.Equal(ours.Cells, theirs.Cells) {
		return "the same as the recorded one"
	}
	changed := 0
	for i, cell := range theirs.Resample(ours.Layout, grid.Unknown).Cells {
		if cell != ours.Cells[i] {
			changed++
		}
	}
	return fmt.Sprintf("%.2f m² differ from the recorded one", ours.Area(changed))
}
