package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/gym"
)

// newGym is for the Python package alone.
func newGym() *cobra.Command {
	var f missionFlags
	c := &cobra.Command{Use: "gym", Hidden: true, Args: noArguments, RunE: func(*cobra.Command, []string) error {
		if err := f.readParameters(); err != nil {
			return err
		}
		env, err := gym.New(f.Config)
		if err != nil {
			return err
		}
		return env.Serve(os.Stdin, os.Stdout)
	}}
	f.add(c, "")
	return c
}
