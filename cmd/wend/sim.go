package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/stack"
)

// simFlags are shared by the commands that can run the simulator.
type simFlags struct {
	stack.Config
	recordFlag
	seed        uint64
	params, out string
	floor       string
	assignments []string // the values of -p
	sensors     *choice
	gui         bool
}

func (f *simFlags) add(c *cobra.Command, out string) {
	flags := c.Flags()
	flags.SortFlags = false
	defaultBody := stack.Vacuum
	if f.lists(stack.Delivery) {
		defaultBody = stack.Courier
		flags.StringVar(&f.World, "world", "hotel", "hotel, grand_hotel, or a building `file`")
	} else {
		flags.StringVar(&f.World, "world", cmp.Or(f.World, "flat"), "flat, empty, hazards, hall, clutter, or a `file`")
		addResolution(c, &f.Resolution)
		flags.IntVar(&f.Day, "day", 1, "the `number` of the day, in a world file that has changes")
		flags.StringVar(&f.Map, "map", "", "a map_server `file` to localize on, in place of SLAM and exploration")
	}
	if !f.lists(stack.Delivery) && c.Name() != run.Navigate {
		addDock(c, &f.Dock)
		flags.StringVar(&f.State, "state", "", "a `folder` in which the robot keeps its map and all else that it learns, for the next run")
	}
	if flags.Lookup("state") != nil && c.Name() != "compare" {
		f.addFloors(c)
	}
	addBody(c, &f.Body, defaultBody)
	f.sensors = newChoice(sim.Ideal, sim.Realistic, sim.Harsh)
	flags.Var(f.sensors, "sensors", "ideal are exact; realistic have odometry drift and need SLAM; harsh add the flaws of cheap hardware")
	flags.BoolVar(&f.gui, "gui", false, "open Gazebo's window")
	flags.Uint64Var(&f.seed, "seed", 1, "random seed of all noise, a `number`")
	f.addParameters(c)
	flags.StringVar(&f.out, "out", out, "`folder` for the results")
}

// addFloors adds the flags for a robot that is carried between floors.
func (f *simFlags) addFloors(c *cobra.Command) {
	c.Flags().StringVar(&f.floor, "floor", "", "the `name` of the floor that the robot is on, or new, for when it cannot tell")
	c.Flags().Var(poseFlag{&f.Start}, "put-down", "where a simulated robot starts, in m and rad, on a floor without a dock")
	checkOthers := c.PreRunE
	c.PreRunE = func(c *cobra.Command, args []string) error {
		switch {
		case f.floor != "" && f.Map != "":
			return errors.New("--floor: a robot on a saved map knows only that floor; leave out --floor or --map")
		case f.Start != nil && f.Dock != nil:
			return errors.New("--put-down: such a floor has no dock; leave out --put-down or --dock")
		}
		return checkOthers(c, args)
	}
}

func (f *simFlags) addParameters(c *cobra.Command) {
	c.Flags().StringVar(&f.params, "params", "", "a ROS 2 parameter `file`; config/vacuum.yaml lists them all")
	c.Flags().StringArrayVarP(&f.assignments, "param", "p", nil,
		"set a parameter, as `NAME:=VALUE` or NODE:NAME:=VALUE; can be repeated")
}

// lists reports whether the flags ask for a node. Unlike [stack.Config.Has], it does not depend on the body.
func (f *simFlags) lists(node string) bool { return slices.Contains(f.Nodes, node) }

func (f *simFlags) replaceNode(old, replacement string) {
	if i := slices.Index(f.Nodes, old); i >= 0 {
		f.Nodes[i] = replacement
	}
}

func addBody(c *cobra.Command, body *string, defaultBody string) {
	usage := fmt.Sprintf("the robot: %s, or a `file` (default %s)", strings.Join(stack.Bodies(), ", "), defaultBody)
	c.Flags().StringVar(body, "body", "", usage)
}

// parameterArgs returns --params, -p and --floor as ROS 2 arguments. The later ones take precedence.
func (f *simFlags) parameterArgs() (args []string) {
	if f.params != "" {
		args = []string{"--params-file", f.params}
	}
	for _, assignment := range f.assignments {
		args = append(args, "-p", assignment)
	}
	if f.floor != "" {
		args = append(args, "-p", stack.Mapper+":floor:="+strconv.Quote(f.floor))
	}
	return args
}

func addPlanFlags(c *cobra.Command, resolution *float64, dock **geom.Pose) {
	addResolution(c, resolution)
	addDock(c, dock)
}

func addDock(c *cobra.Command, dock **geom.Pose) {
	c.Flags().Var(poseFlag{dock}, "dock", "where the robot stands when docked, in m and rad (default: the world's, or at a wall)")
}

func addResolution(c *cobra.Command, resolution *float64) {
	flags := c.Flags()
	flags.Float64Var(resolution, "resolution", 0, "`metres` a pixel, for a picture (default 0.05)")
	c.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("resolution") && *resolution == 0 {
			return errors.New("--resolution: cannot be 0; give the side of a pixel in metres")
		}
		return nil
	}
}

// applySensors lets --sensors, if it was given, override the parameters.
func (f *simFlags) applySensors() {
	if f.sensors.given {
		f.Options.Parameters.Set("/**/simulator", "sensors", f.sensors.chosen)
	}
}

var errGUINeedsGazebo = errors.New("--gui: only Gazebo has a window; add --robot gazebo")

// useGazebo applies --robot gazebo and the flags that go with it.
func (f *simFlags) useGazebo(ctx context.Context) error {
	switch {
	case f.sensors.given && f.sensors.chosen == sim.Ideal:
		return errors.New("--sensors ideal: Gazebo has sensors of its own, whose odometry drifts; leave this flag out")
	case f.sensors.chosen == sim.Harsh:
		return errors.New("--sensors harsh: Gazebo has sensors of its own; leave this flag out")
	case sdf.IsFile(f.World) && f.out != "":
		return fmt.Errorf("%s: an SDF world has no plan to score a run against; use wend up --robot gazebo, without --out", f.World)
	}
	f.replaceNode(stack.Simulator, stack.Gazebo)
	if f.gui {
		f.Options.Parameters.Set("/**/"+stack.Gazebo, "gui", true)
	}
	_, err := gz.Find(ctx)
	return err
}
