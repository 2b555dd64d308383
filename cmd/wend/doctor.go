package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/doctor"
	"github.com/wend-robotics/wend/ros"
)

func newDoctor(rosArgs []string) *cobra.Command {
	var namespace string
	c := &cobra.Command{
		Use:   "doctor",
		Short: "Find what is missing or mismatched in a running robot",
		Long: `Listens to the ROS 2 graph for a few seconds, and names each problem and its fix.
It only listens, and never moves the robot.

Exit status: 0 if all is well, 1 if there is a problem.`,
		Example: "  wend doctor\n  wend doctor --namespace robot1",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			opts, err := ros.ParseArgs(rosArgs)
			if err != nil {
				return err
			}
			opts.Namespace = namespace
			opts.NoRosout = true
			fmt.Printf("transport: %s\nlayouts:   %s\n", ros.Transport(), ros.Layouts())
			fmt.Printf("domain:    %s\n", cmp.Or(os.Getenv("ROS_DOMAIN_ID"), "0"))
			report, err := examine(opts)
			if err != nil {
				return err
			}
			fmt.Print(report)
			if len(report.Problems) > 0 {
				return failure{fmt.Errorf("problems found: %d", len(report.Problems))}
			}
			return nil
		},
	}
	addNamespace(c, &namespace)
	return c
}

func examine(opts ros.NodeOptions) (doctor.Report, error) {
	live, err := ros.Open()
	if err != nil {
		return doctor.Report{}, failure{err}
	}
	done := make(chan doctor.Report, 1)
	_, err = live.Start("wend_doctor", opts, func(n *ros.Node) error {
		n.Spawn(func(t *ros.Task) { done <- doctor.Examine(n, t) })
		return nil
	})
	if err != nil {
		return doctor.Report{}, errors.Join(err, live.Close())
	}
	report := <-done
	return report, live.Close()
}
