// Package run simulates one mission, in lockstep or in Gazebo, and scores it against the ground truth.
// It writes the report, the trace and the pictures of a run.
package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Only the simulation can detect these outcomes. The mission node reports all others.
const (
	outcomeInterrupted  = "interrupted"
	outcomeBatteryEmpty = "battery_empty"
	outcomeStalled      = "stalled"
	outcomeFell         = "fell"
)

// OutcomeCrashed means that a method of the user's own has failed.
const OutcomeCrashed = "crashed"

const (
	// checkPeriod is the simulated time between two checks for the end of a run.
	checkPeriod = time.Second
	// stallTimeout is how long a mission may make no progress while the robot is neither charging nor held.
	stallTimeout = 2 * time.Hour
)

// Run is a robot in a world, with all its nodes started.
type Run struct {
	*Recorder
	Graph *ros.Lockstep
	// Operator is an extra node that sends the mission and records it.
	Operator *ros.Node
	// Fleet is nil for one robot. The recorder and the operator are those of its first.
	Fleet *stack.Fleet
	// BeforeScoring, if set, is called when a mission has ended and its nodes are garbage.
	BeforeScoring func()
}

// Node is a node that is not one of Wend's. Crash ends the run that it is part of.
type Node struct {
	Name  string
	Start func(n *ros.Node, crash func(error)) error
}

// New starts the stack's nodes, and then the others. Any error is caused by bad input.
// A courier with harsh sensors needs [stack.Config.Survey] first.
func New(c stack.Config, seed uint64, others ...Node) (*Run, error) {
	r := &Run{Graph: ros.NewLockstep(seed)}
	if err := r.start(c, seed, others); err != nil {
		r.Graph.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) start(c stack.Config, seed uint64, others []Node) error {
	c.Options.Parameters = cmp.Or(c.Options.Parameters, &ros.Overrides{})
	c.Options.Parameters.Set("/**/mission", "autostart", "none") // The operator sends the goal.
	if c.Robots > 1 {
		return r.startFleet(c, seed, others)
	}
	s, err := stack.Start(r.Graph, c)
	if err != nil {
		return err
	}
	r.Operator, err = r.Graph.NewNode("operator", ros.NodeOptions{Namespace: c.Options.Namespace, Remap: c.Options.Remap})
	if err != nil {
		return err
	}
	r.Recorder = NewRecorder(s, seed)
	r.Listen(r.Operator)
	for _, other := range others {
		n, err := r.Graph.Start(other.Name, s.Config.Options, func(n *ros.Node) error { return other.Start(n, r.crash) })
		if err != nil {
			return err
		}
		s.Nodes = append(s.Nodes, n)
	}
	return s.CheckParameters()
}

// Execute runs a RunMission job, or the delivery round of [Recorder.Place], until it ends or ctx is done.
// It then closes the nodes. If progress is not nil, it is called once per simulated second.
func (r *Run) Execute(ctx context.Context, job string, progress func(wend_msgs.MissionStatus)) *Result {
	return r.ExecuteMission(ctx, Mission{RunMissionGoal: wend_msgs.RunMissionGoal{Job: job}}, progress)
}

// ExecuteMission is like [Run.Execute], for a job with an order and zones.
func (r *Run) ExecuteMission(ctx context.Context, m Mission, progress func(wend_msgs.MissionStatus)) *Result {
	began := time.Now()
	r.spin(ctx, m, progress)
	wall := time.Since(began)
	r.Nodes = nil // Scoring can then use the memory that the nodes had.
	if r.BeforeScoring != nil {
		r.BeforeScoring()
	}
	return r.Result(wall)
}

func (r *Run) spin(ctx context.Context, m Mission, progress func(wend_msgs.MissionStatus)) {
	defer r.Graph.Close()
	if m.Job != Deliver {
		r.status.Outcome = "" // Discard the outcome of an earlier mission.
		r.Send(r.Operator, m)
	}
	for {
		r.Graph.Run(checkPeriod)
		if progress != nil {
			progress(r.status)
		}
		if r.ended() || r.failed() || ctx.Err() != nil {
			return
		}
		r.detectFailure()
		if r.failed() {
			return
		}
	}
}

// detectFailure sets the outcome if the mission will never end by itself.
func (r *Recorder) detectFailure() {
	state := r.Truth.State()
	progress := r.status.MappedM2 + r.status.CleanedM2 + r.status.Progress
	charging := state.Power > 0
	if progress != r.progress || charging || r.control.Paused || r.awaitsOrders() {
		r.progress, r.progressTime = progress, state.Time
	}
	isFlat := func(each *Recorder) bool { return each.Truth.State().Battery <= 0 && !each.Truth.State().Docked }
	switch {
	case r.Truth.Totals().Falls > 0:
		r.outcome, r.message = outcomeFell, "the robot fell down the stairs"
	case slices.ContainsFunc(r.everyone(), isFlat):
		r.outcome, r.message = outcomeBatteryEmpty, "the battery ran flat away from a live dock"
	case state.Time-r.progressTime > stallTimeout.Seconds():
		r.outcome, r.message = outcomeStalled, "no progress for "+stallTimeout.String()
	}
}

// crash ends the run within a simulated second. The first cause stands.
func (r *Recorder) crash(cause error) {
	if !r.failed() {
		r.outcome, r.message = OutcomeCrashed, cause.Error()
	}
}

// failed reports whether the recorder has set an outcome in place of the mission's.
func (r *Recorder) failed() bool { return r.outcome != "" }

// ended reports whether the mission or the delivery round has ended.
func (r *Recorder) ended() bool {
	return r.status.Outcome != "" && len(r.round.Orders) >= r.ordersSent
}
