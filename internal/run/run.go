// Package run puts the nodes together for one simulated mission in lockstep,
// and reports on it.
package run

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/base"
	"github.com/wend-robotics/wend/nodes/battery"
	"github.com/wend-robotics/wend/nodes/coverage"
	"github.com/wend-robotics/wend/nodes/docking"
	"github.com/wend-robotics/wend/nodes/explorer"
	"github.com/wend-robotics/wend/nodes/mapper"
	"github.com/wend-robotics/wend/nodes/mission"
	"github.com/wend-robotics/wend/nodes/navigator"
	"github.com/wend-robotics/wend/nodes/simulator"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

// Outcomes that only the simulation can see. The mission names the others.
const (
	interrupted  = "interrupted"
	batteryEmpty = "battery_empty"
	stalled      = "stalled"
)

const (
	slice = time.Second
	// stallAfter is how long a mission may show no progress, away from the dock.
	stallAfter = 2 * time.Hour
)

// Config says what to simulate.
type Config struct {
	World      string
	Resolution float64
	Dock       *geom.Pose
	Seed       uint64
	Parameters *ros.Overrides
	Logger     *slog.Logger
}

// Run is a robot in a world, with all its nodes started.
type Run struct {
	World *world.World
	Truth *sim.Simulation
	Graph *ros.Lockstep
	Nodes []*ros.Node
	// Operator is a further node, from which the mission is ordered and watched.
	Operator *ros.Node

	seed   uint64
	floor  grid.Occupancy
	status wend_msgs.MissionStatus
}

// New starts the nodes. Every error is one of the input.
func New(c Config) (*Run, error) {
	r := &Run{Graph: ros.NewLockstep(c.Seed), seed: c.Seed}
	if err := r.start(c); err != nil {
		r.Graph.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) start(c Config) (err error) {
	simulate := func(n *ros.Node) (err error) {
		r.Truth, err = simulator.Start(n, func(radius float64) (_ *world.World, err error) {
			r.World, err = world.Load(c.World, world.Options{Radius: radius, Resolution: c.Resolution, Dock: c.Dock})
			return r.World, err
		})
		return err
	}
	for _, node := range []struct {
		name  string
		start func(*ros.Node) error
	}{
		{"simulator", simulate}, {"base", base.Start}, {"mapper", mapper.Start}, {"navigator", navigator.Start},
		{"explorer", explorer.Start}, {"coverage", coverage.Start}, {"battery", battery.Start},
		{"docking", docking.Start}, {"mission", mission.Start},
	} {
		n, err := r.Graph.NewNode(node.name, ros.NodeOptions{Parameters: c.Parameters, Logger: c.Logger})
		if err == nil {
			err = node.start(n)
		}
		if err != nil {
			return err
		}
		r.Nodes = append(r.Nodes, n)
	}
	if r.Operator, err = r.Graph.NewNode("operator", ros.NodeOptions{}); err != nil {
		return err
	}
	ros.Subscribe(r.Operator, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) { r.status = *m })
	ros.Subscribe(r.Operator, "map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { r.floor, _ = convert.Grid(m) })
	return c.Parameters.CheckUsed(r.Nodes)
}

// Execute runs a job of RunMission to its end, or until ctx is done, and
// closes the nodes. It calls progress, if not nil, each simulated second.
func (r *Run) Execute(ctx context.Context, job string, progress func(wend_msgs.MissionStatus)) *Result {
	defer r.Graph.Close()
	began := time.Now()
	var end *wend_msgs.RunMissionResult
	missions := ros.NewActionClient(r.Operator, "run_mission", wend_msgs.RunMission)
	r.Operator.Spawn(func(t *ros.Task) {
		// The result names every failure of the mission.
		if result, err := missions.Call(t, &wend_msgs.RunMissionGoal{Job: job}, nil); !errors.Is(err, ros.ErrCanceled) {
			end = result
		}
	})
	var lastDone float32
	var lastProgress time.Duration
	for end == nil {
		r.Graph.Run(slice)
		if progress != nil {
			progress(r.status)
		}
		state := r.Truth.State()
		if done := r.status.MappedM2 + r.status.CleanedM2; done != lastDone || state.Power > 0 {
			lastDone, lastProgress = done, r.Graph.Now()
		}
		switch {
		case end != nil:
		case ctx.Err() != nil:
			end = r.cutShort(interrupted, "stopped before the end")
		case state.Battery <= 0 && !state.Docked:
			end = r.cutShort(batteryEmpty, "the battery ran flat away from a live dock")
		case r.Graph.Now()-lastProgress > stallAfter:
			end = r.cutShort(stalled, "no progress for "+stallAfter.String())
		}
	}
	return r.judge(job, end, time.Since(began))
}

func (r *Run) cutShort(outcome, message string) *wend_msgs.RunMissionResult {
	return &wend_msgs.RunMissionResult{Outcome: outcome, Message: message, Recharges: r.status.Recharges}
}
