package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
)

// swaps lists the launch arguments that put another project's program in place of a node of the same name.
var swaps = [...]struct{ node, program string }{{"mapper", "slam_toolbox"}, {"localizer", "amcl"}, {"navigator", "nav2"}}

// checkSwaps checks the arguments that swap.launch.xml reads.
func (a launchArguments) checkSwaps() error {
	_, inBuilding := a["robot"]
	for _, swap := range swaps {
		choice := a[swap.node]
		switch {
		case choice == "wend":
		case choice != swap.program:
			return fmt.Errorf("%s:=%s: use wend or %s", swap.node, choice, swap.program)
		case inBuilding:
			return fmt.Errorf("%s:=%s: delivery needs Wend's own nodes, to change floors and board lifts", swap.node, choice)
		case !a.hasLidar():
			return fmt.Errorf("%s:=%s: the body %s has no lidar", swap.node, choice, a["body"])
		}
	}
	switch usesAMCL := a["localizer"] == "amcl"; {
	case usesAMCL && a["map"] == "":
		return errors.New("localizer:=amcl: give it a map, with map:=FILE.yaml")
	case a["mapper"] != "wend" && a["map"] != "":
		return errors.New("mapper:=slam_toolbox: it makes a map of its own; leave out map:=")
	case a["mapper"] != "wend" && a["state"] != "":
		return errors.New("mapper:=slam_toolbox: it starts a new map, on which stored zones would be misplaced; leave out state:=")
	case !usesAMCL && a["initial_pose"] != "":
		return errors.New("initial_pose: only localizer:=amcl takes this; Wend's localizer finds the robot by itself")
	}
	_, err := a.initialPose()
	if err != nil {
		return err
	}
	_, err = os.Stat(a["swap_params"])
	if err != nil {
		return fmt.Errorf("swap_params: %w", err)
	}
	return nil
}

// initialPose returns the argument initial_pose as the YAML that AMCL takes.
func (a launchArguments) initialPose() (string, error) {
	var pose *geom.Pose
	err := poseFlag{&pose}.Set(a["initial_pose"])
	switch {
	case err != nil:
		return "", fmt.Errorf("initial_pose:=%s: %w", a["initial_pose"], err)
	case pose == nil:
		return "{}", nil
	}
	return fmt.Sprintf("{x: %f, y: %f, yaw: %f}", pose.X, pose.Y, pose.Yaw), nil
}

// newLaunchValue returns the command with which swap.launch.xml tells other projects' programs about the robot.
func newLaunchValue() *cobra.Command {
	return &cobra.Command{
		Use:    "launch-value NAME",
		Short:  "Print a parameter or topic of the navigator, for the launch arguments in " + launchVariable,
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			value, err := parseLaunchArguments(os.Getenv(launchVariable)).value(c.Context(), args[0])
			fmt.Print(value)
			return err
		},
	}
}

// value returns, as YAML, what Wend's navigator would have for a parameter or a topic.
func (a launchArguments) value(ctx context.Context, name string) (string, error) {
	switch name {
	case "initial_pose":
		return a.initialPose()
	case "map":
		return input.ExpandHome(a["map"]), nil
	}
	navigator, err := checkCommandLine(ctx, a.commandLine("navigator"))
	if err != nil {
		return "", err
	}
	for _, p := range navigator.Parameters() {
		if p.Name != name {
			continue
		}
		// ROS 2 refuses a whole number for a floating-point parameter.
		if number, isFloat := p.Value().(float64); isFloat {
			return fmt.Sprintf("%f", number), nil
		}
		return cmp.Or(strings.TrimSpace(fmt.Sprint(p.Value())), "[]"), nil // Nav2 spells no footprint as an empty list.
	}
	return navigator.Resolve(name), nil
}
