// Package lab is a node for the dashboard features that need a whole simulated robot: loading another
// floor plan, and comparing coverage strategies. "wend up" starts it together with the simulator.
package lab

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wend-robotics/wend/internal/app/compare"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// Plan is a picture of a floor plan or a world file, on which the simulation restarts.
type Plan struct {
	File       string
	Resolution float64
}

// Lab is the node's configuration. It describes the robot that is running.
type Lab struct {
	Config stack.Config
	Radius float64
	Seed   uint64
	// Folder stores uploaded plans. Restart is called for each plan that the robot fits into.
	// If Restart is nil, the node serves neither load_plan nor import_plan.
	Folder  string
	Restart func(Plan)
}

// Start runs the node, which must be on the wall clock.
func (l Lab) Start(n *ros.Node) error {
	ros.ServeAction(n, "~/compare", wend_msgs.Compare,
		func(t *ros.Task, goal *wend_msgs.CompareGoal, feedback func(*wend_msgs.CompareFeedback)) (*wend_msgs.CompareResult, error) {
			result, err := l.compare(n, t, goal.World, feedback)
			if err != nil {
				return &wend_msgs.CompareResult{ErrorMsg: err.Error()}, err
			}
			return result, nil
		})
	if l.Restart != nil {
		l.servePlans(n)
	}
	return nil
}

// trialConfig returns the running robot's configuration with all its nodes, but no dashboard, state folder, stop or logs.
// If name is not empty, that built-in world replaces the current one.
func (l Lab) trialConfig(name string) (stack.Config, error) {
	c := l.Config
	if name != "" {
		if !slices.Contains(world.BuiltIn(), name) {
			return c, fmt.Errorf("there is no built-in world %.40q; %s", name, input.Suggest(name, world.BuiltIn()))
		}
		c.World = name
		c.Resolution = 0
		c.Dock = nil
		c.Map = ""
	}
	c.Nodes = slices.DeleteFunc(slices.Clone(c.Nodes), func(node string) bool { return node == stack.Dashboard || node == stack.Markers })
	c.State = ""
	c.Without = nil
	c.Options.Console = nil
	c.Options.Parameters = new(ros.Overrides).Over(c.Options.Parameters)
	c.Options.Parameters.Set("/**", "state_folder", "")
	c.Options.Parameters.Set("/**", "start_stopped", false)
	return c, nil
}

// compare runs each strategy once, in lockstep on a background goroutine.
func (l Lab) compare(n *ros.Node, t *ros.Task, name string, feedback func(*wend_msgs.CompareFeedback)) (*wend_msgs.CompareResult, error) {
	c, err := l.trialConfig(name)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var done atomic.Int32
	reports := n.Every(time.Second/2, func() {
		feedback(&wend_msgs.CompareFeedback{Progress: float32(done.Load()) / float32(len(compare.Strategies))})
		if t.Err() != nil {
			cancel()
		}
	})
	defer reports.Stop()
	n.OnClose(cancel)
	result := &wend_msgs.CompareResult{}
	var failure error
	err = t.Compute(func() {
		// One run at a time leaves a core to the robot.
		runs := compare.Runs{Config: c, FirstSeed: l.Seed, Seeds: 1, Cores: 1, Progress: func(int, int) { done.Add(1) }}
		var all compare.Comparison
		all, failure = runs.Compare(ctx)
		for _, strategy := range all.Strategies {
			r := strategy[0]
			result.Trials = append(result.Trials, wend_msgs.Trial{
				Strategy: r.Factors["strategy"], Outcome: r.Outcome, TimeS: float32(r.Metrics["sim_time_s"]),
				EnergyWh: float32(r.Metrics["energy_wh"]), Coverage: float32(r.Metrics["coverage"]), RepeatedM2: float32(r.Metrics["repeated_m2"]),
			})
		}
		if failure == nil {
			result.Tracks = all.Tracks
			result.Curves, failure = all.Chart()
		}
	})
	if err != nil {
		return nil, err
	}
	return result, failure
}
