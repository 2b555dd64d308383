package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/run"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const missionHelp = `
The world is a built-in name, a world file, a map_server YAML, or a picture of
a floor plan in which white is floor and anything darker than 250 is solid.

The output folder gets report.json, trace.csv, run.png, the true plan.png, and
the robot's map.yaml and map.pgm. Ctrl-C stops the run and still writes them.
One seed gives one trace.`

func newClean() *cobra.Command {
	c := newMission(wend_msgs.RunMissionGoalClean)
	c.Short = "Explore a floor, clean it and dock"
	c.Long = "A simulated robot that knows nothing of the floor leaves its dock, explores,\n" +
		"cleans all that it can reach, recharges when it must, and docks again.\n" + missionHelp
	c.Example = `  wend clean
  wend clean --world plan.png --resolution 0.02 --dock 1.2,0.4,-1.57
  wend clean --world map.yaml --params config/vacuum.yaml --seed 7`
	c.Flags().Var(newChoice("lanes"), "strategy", "how to cover the floor")
	c.Flags().Var(newChoice("vacuum"), "mode", "how to clean")
	return c
}

func newExplore() *cobra.Command {
	c := newMission(wend_msgs.RunMissionGoalExplore)
	c.Short = "Map a floor and dock"
	c.Long = "A simulated robot leaves its dock, maps all that it can reach, and docks again.\n" + missionHelp
	c.Example = "  wend explore --world plan.png --out my-map"
	return c
}

type missionFlags struct {
	run.Config
	params, out string
	verbose     bool
}

func newMission(job string) *cobra.Command {
	var f missionFlags
	c := &cobra.Command{
		Use: job,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("%s: unexpected argument; to name a world, write --world %[1]s", args[0])
			}
			return nil
		},
		RunE: func(c *cobra.Command, _ []string) error {
			if c.Flags().Changed("resolution") && f.Resolution == 0 {
				return errors.New("--resolution: cannot be 0; give the side of a pixel in metres")
			}
			return f.execute(c.Context(), job)
		},
	}
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.World, "world", "flat", "flat, empty, or a `file`")
	flags.Float64Var(&f.Resolution, "resolution", 0, "`metres` a pixel, for a picture (default 0.05)")
	flags.Var(poseFlag{&f.Dock}, "dock", "where the robot stands when docked, in m and rad (default: the world's, or at a wall)")
	flags.Uint64Var(&f.Seed, "seed", 1, "`number` from which all noise follows")
	flags.StringVar(&f.params, "params", "", "a ROS 2 parameter `file`; config/vacuum.yaml lists them all")
	flags.StringVar(&f.out, "out", "out", "`folder` for the results")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print the nodes' logs in place of the progress bar")
	flags.Var(newChoice("sim"), "robot", "what to drive")
	flags.Var(newChoice("vacuum"), "body", "the robot's build")
	flags.Var(newChoice("ideal"), "sensors", "ideal has exact odometry")
	return c
}

func (f missionFlags) execute(ctx context.Context, job string) (err error) {
	// Held until the end, so that a second Ctrl-C cannot cut the outputs short.
	ctx, release := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer release()
	if f.params != "" {
		if f.Parameters, err = ros.ReadOverrides(f.params); err != nil {
			return err
		}
	}
	if f.verbose {
		f.Logger = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: tidyLog}))
	}
	r, err := run.New(f.Config)
	if err != nil {
		return err
	}
	if err := r.Prepare(f.out); err != nil {
		return err
	}
	progress := newProgress(f.verbose)
	result := r.Execute(ctx, job, progress.show)
	progress.clear()
	fmt.Print(result.Summary())
	if err := result.Write(f.out); err != nil {
		return failure{fmt.Errorf("cannot write the results: %w", err)}
	}
	fmt.Printf("  %-9s %s\n", "picture", filepath.Join(f.out, "run.png"))
	if !result.Done() {
		return failure{fmt.Errorf("%s: %s", result.Outcome, result.Message)}
	}
	return nil
}
