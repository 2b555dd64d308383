// Wend is a ROS 2 navigation stack for indoor service robots: SLAM, frontier exploration,
// coverage path planning, docking and multi-floor delivery, with a simulator.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const (
	exitFailed   = 1
	exitBadInput = 2
)

// failure marks an error that bad input did not cause. It gives exit status 1; any other error gives 2.
type failure struct{ error }

var errInterrupted = failure{errors.New("interrupted: stopped before the end")}

func main() {
	tuneCollector()
	err := execute(os.Args)
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "wend:", strings.Join(strings.Fields(err.Error()), " "))
	if _, failed := errors.AsType[failure](err); failed || errors.Is(err, bench.ErrUnfinished) {
		os.Exit(exitFailed)
	}
	os.Exit(exitBadInput)
}

func execute(commandLine []string) error {
	args := commandLine[1:]
	// "ros2 run wend base" runs this program through a symbolic link that is named after the node.
	if name := filepath.Base(commandLine[0]); slices.Contains(stack.Names(), name) {
		args = append([]string{"node", name}, args...)
	}
	var rosArgs []string
	if len(args) > 0 && slices.Contains([]string{"node", "up", "doctor", "rviz", "record"}, args[0]) {
		args, rosArgs = ros.SplitArgs(args)
	}
	root := newRoot(rosArgs)
	root.SetArgs(args)
	return root.Execute()
}

func newRoot(rosArgs []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "wend",
		Short: "A navigation stack for indoor service robots",
		Long: `Wend maps, explores and cleans a floor: in its simulator as fast as it can, or
live as ROS 2 nodes.

Exit status: 0 done, 1 the mission failed, 2 bad input.`,
		Example:       "  wend clean\n  wend clean --world my-plan.png --out results\n  wend up --mission clean",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, c.CommandPath())
	})
	root.AddCommand(
		newClean(), newExplore(), newCompare(), bench.Command(nil, bench.Methods{}), newRooms(), newState(), newDeliver(), newNavigate(),
		newUp(rosArgs), newNode(rosArgs), newDoctor(rosArgs), newRViz(rosArgs), newCheckLaunch(), newLaunchValue(),
		newCalibrate(), newSlam(), newReplay(), newRecord(rosArgs), newGym(), newWorld(), newPlan(), newVersion(),
	)
	return root
}
