package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

type navigateFlags struct {
	missionFlags
	timeLimit float64 // s
}

func newNavigate() *cobra.Command {
	var f navigateFlags
	c := &cobra.Command{
		Use:   run.Navigate + " --to X,Y[,YAW]",
		Short: "Drive to a goal, through space that the robot has not seen",
		Long: `A simulated robot that knows nothing of the floor drives to one goal, and maps as it
goes. It needs no dock. Positions are in the world's frame, in metres and radians.
` + missionHelp,
		Example: `  wend navigate --world clutter --body jackal --from 1,3,0 --to 11,3
  wend navigate --world hall --body courier --from 1,5,0 --to 19,5 --sensors realistic
  wend navigate --world map.yaml --from -2,0.5,1.57 --to 4,-1,0 --within 0.1`,
		Args: noArguments,
		RunE: func(c *cobra.Command, _ []string) error {
			if err := f.check(c); err != nil {
				return err
			}
			f.mission.Goal.TimeLimit = ros.Seconds(f.timeLimit)
			return f.execute(ros.UntilSignal(c.Context()), run.Navigate)
		},
	}
	flags := c.Flags()
	flags.Var(funcFlag{"X,Y[,YAW]", f.setGoal}, "to", "the goal; without YAW, any heading will do")
	flags.Var(poseFlag{&f.Start}, "from", "where the robot starts (default: where the world's dock is)")
	flags.Float64Var(&f.mission.Goal.Within, "within", run.DefaultWithin, "`metres` from the goal within which the robot must end")
	flags.Float64Var(&f.timeLimit, "time-limit", run.DefaultTimeLimit, "simulated `seconds` after which the run ends")
	f.Nodes = stack.NavigationNodes(stack.Simulator)
	f.addMission(c)
	return c
}

func (f *navigateFlags) setGoal(text string) error {
	numbers, ok := parseNumbers(text)
	if !ok || len(numbers) < 2 || len(numbers) > 3 {
		return errors.New("write X,Y or X,Y,YAW, in metres and radians")
	}
	goal := &f.mission.Goal
	goal.Point, goal.Yaw = geom.Point{X: numbers[0], Y: numbers[1]}, nil
	if len(numbers) == 3 {
		goal.Yaw = &numbers[2]
	}
	return nil
}

func (f *navigateFlags) check(c *cobra.Command) error {
	if !c.Flags().Changed("to") {
		return errors.New("--to: missing; give the goal, as in --to 4,2.5")
	}
	return run.CheckLimits("--within", f.mission.Goal.Within, "--time-limit", f.timeLimit)
}
