package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/recording"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const missionHelp = `
The world is a built-in name, a world file, a map_server YAML, or a picture of
a floor plan in which white is floor and anything darker than 250 is solid.

The output folder gets report.json, trace.csv, run.png, run.log, the true
plan.png, and the robot's map.yaml and map.pgm. Ctrl-C stops the run and still
writes them. In Wend's own simulator, one seed gives one trace.`

// byBody leaves the choice of a planner or a controller to the parameters, which go by the body.
const byBody = "default"

var debugLevels = map[string]slog.Level{"": slog.LevelDebug}

func newClean() *cobra.Command {
	c, f := newMission(wend_msgs.RunMissionGoalClean)
	c.Short = "Explore a floor, clean it and dock"
	c.Long = "A simulated robot that knows nothing of the floor leaves its dock, explores,\n" +
		"cleans all that it can reach, recharges when it must, and docks again.\n" + missionHelp
	c.Example = `  wend clean
  wend clean --world plan.png --resolution 0.02 --dock 1.2,0.4,-1.57
  wend clean --world map.yaml --params config/vacuum.yaml --seed 7
  wend clean --mode both --keep-out 2.5,1,4.5,3
  wend clean --state home --rooms kitchen,3
  wend clean --sensors realistic --map out/map.yaml
  wend clean --robot gazebo --gui`
	addOrderFlags(c, &f.mission.Order)
	return c
}

func newExplore() *cobra.Command {
	c, _ := newMission(wend_msgs.RunMissionGoalExplore)
	c.Short = "Map a floor by frontier exploration, and dock"
	c.Long = "A simulated robot leaves its dock, maps all that it can reach, and docks again.\n" + missionHelp
	c.Example = "  wend explore --world plan.png --out my-map"
	return c
}

type missionFlags struct {
	simFlags
	robot   *choice
	verbose bool
	mission run.Mission

	planner, controller, explorer string
}

func newMission(job string) (*cobra.Command, *missionFlags) {
	var f missionFlags
	f.Nodes = stack.CleaningNodes(stack.Simulator)
	c := &cobra.Command{Use: job, Args: noArguments, RunE: func(c *cobra.Command, _ []string) error {
		return f.execute(ros.UntilSignal(c.Context()), job)
	}}
	f.addMission(c)
	addMethod(c, &f.explorer, "explorer", "what chooses where to explore", "frontier")
	addZoneFlags(c, &f.mission.Zones)
	return c, &f
}

func (f *missionFlags) addMission(c *cobra.Command) {
	f.add(c, "out")
	f.robot = newChoice("sim", "gazebo")
	c.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "print the nodes' logs in place of the progress bar")
	c.Flags().Var(f.robot, "robot", "what to drive")
	f.addRecord(c)
	addChoice(c, &f.planner, "planner", "the navigator's planner", byBody, "grid", "hybrid")
	addMethod(c, &f.controller, "controller", "the navigator's controller", byBody, "pure_pursuit", "mppi")
}

func (f *missionFlags) readParameters() error {
	// Above this real-time factor, the robot travels too far whenever the nodes are briefly starved of CPU.
	const topSpeed = stack.Gazebo + ":top_speed:=10.0"
	given, err := ros.ParseArgs(append([]string{"-p", topSpeed}, f.parameterArgs()...))
	if err != nil {
		return err
	}
	f.Options.Parameters = given.Parameters
	f.applySensors()
	for name, id := range map[string]string{"planner_id": f.planner, "controller_id": f.controller} {
		if id != "" && id != byBody {
			f.Options.Parameters.Set("/**/navigator", name, id)
		}
	}
	if f.verbose {
		f.Options.Console = os.Stderr
		f.Options.LogLevels = debugLevels
	}
	return nil
}

func (f *missionFlags) execute(ctx context.Context, job string) error {
	if err := f.readParameters(); err != nil {
		return err
	}
	if job == run.Navigate {
		if err := f.mission.Goal.Configure(&f.Config); err != nil {
			return err
		}
	}
	if f.Map != "" {
		if job == wend_msgs.RunMissionGoalExplore {
			return errors.New("--map: a robot that has a map does not explore; leave it out")
		}
		m, err := mapfile.Read(f.Map)
		if err != nil {
			return err
		}
		warn(m.Warning)
	}
	return f.simulate(ctx, job, func(s *stack.Stack) (run.Orders, error) {
		if job == run.Navigate {
			return run.Orders{}, f.mission.Goal.Check(s.World)
		}
		return run.Orders{}, nil
	})
}

// simulate runs a job to its end. It first calls check with the started stack, to check the job against the world
// and to get the orders of a delivery.
func (f *missionFlags) simulate(ctx context.Context, job string, check func(*stack.Stack) (run.Orders, error)) error {
	if f.robot.chosen == "gazebo" {
		if err := f.useGazebo(ctx); err != nil {
			return err
		}
	} else if f.gui {
		return errGUINeedsGazebo
	}
	classes, err := f.startPython(ctx)
	if err != nil {
		return err
	}
	defer classes.Close()
	r, err := run.New(f.Config, f.seed, classes.Nodes...) // With Gazebo, this run only validates the input.
	if err != nil {
		return err
	}
	defer func() { r.Graph.Close() }()
	orders, err := check(r.Stack)
	if err != nil {
		return err
	}
	if err := cmp.Or(f.checkRecord(true), r.Prepare(f.out)); err != nil {
		return err
	}
	warn(r.Warning())
	if !f.verbose {
		warnOfFormerNames(r.Nodes)
	}
	if err := f.survey(ctx, f.verbose); err != nil {
		return err
	}
	if len(f.FloorMaps) > 0 {
		r.Graph.Close() // This run only validated the input, on the true floor plans.
		surveyed, err := run.New(f.Config, f.seed, classes.Nodes...)
		if err != nil {
			return failure{fmt.Errorf("on the surveyed maps: %w", err)}
		}
		r = surveyed
	}
	f.mission.Job = job
	result, err := f.runMission(ctx, r, orders)
	if err != nil {
		return err
	}
	return errors.Join(f.finish(result), f.recordingError())
}

// startPython puts the methods that are Python classes into the configuration.
func (f *missionFlags) startPython(ctx context.Context) (*python.Session, error) {
	classes := python.Methods{Strategy: f.mission.Order.Strategy, Controller: f.controller, Explorer: f.explorer}
	if classes.Any() && f.lists(stack.Gazebo) {
		return nil, errors.New("--robot gazebo: a Python class runs only in lockstep, in Wend's own simulator")
	}
	return python.Start(ctx, classes, &f.Config, f.seed, os.Stderr)
}

// runMission executes the mission on r, or closes r and executes it in Gazebo.
func (f *missionFlags) runMission(ctx context.Context, r *run.Run, orders run.Orders) (*run.Result, error) {
	progress := newProgress(f.verbose)
	defer progress.clear()
	notes := recording.NotesOn(r.Stack, f.seed)
	record := func(runtime ros.Runtime, opts ros.NodeOptions) error { return f.startRecording(runtime, opts, notes) }
	if f.lists(stack.Gazebo) {
		r.Graph.Close() // Release the state folder.
		if !f.verbose {
			f.Options.Console = oneLogger(stack.Gazebo)
		}
		return run.InGazebo(ctx, f.Config, f.seed, f.mission, orders, record, progress.showMission)
	}
	if err := record(r.Graph, r.Config.Options); err != nil {
		return nil, err
	}
	r.Place(r.Operator, orders)
	r.BeforeScoring = debug.FreeOSMemory // Scoring then adds nothing to the peak.
	return r.ExecuteMission(ctx, f.mission, progress.showMission), nil
}

// finish reports a result, and returns the error that selects the exit status.
func (f *missionFlags) finish(result *run.Result) error {
	if result.Outcome == wend_msgs.RunMissionResultBadOrder {
		return errors.New(result.Message)
	}
	err := f.report(result)
	if err != nil || result.Done() {
		return err
	}
	return failure{fmt.Errorf("%s: %s", result.Outcome, result.Message)}
}
