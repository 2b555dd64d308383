package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/recording"
	"github.com/wend-robotics/wend/ros"
)

// recordFlag is --record, and the recording once that has begun.
type recordFlag struct {
	record    string
	recording *recording.Recording
}

func (f *recordFlag) addRecord(c *cobra.Command) {
	c.Flags().StringVar(&f.record, "record", "", "write the sensors, the pose and the commands to a bag, as `FILE.mcap`")
}

// checkRecord lets only a run that can be repeated replace an earlier recording.
func (f *recordFlag) checkRecord(repeatable bool) error {
	if f.record == "" {
		return nil
	}
	return recording.CheckName(f.record, repeatable)
}

func (f *recordFlag) startRecording(runtime ros.Runtime, opts ros.NodeOptions, notes recording.Notes) (err error) {
	if f.record != "" {
		f.recording, err = recording.Start(runtime, opts, f.record, notes)
	}
	return err
}

// recordingError must wait until the nodes have closed.
func (f *recordFlag) recordingError() error {
	if err := f.recording.Err(); err != nil {
		return failure{err}
	}
	return nil
}

func newRecord(rosArgs []string) *cobra.Command {
	var f liveFlags
	c := &cobra.Command{
		Use:   "record FILE.mcap [--ros-args …]",
		Short: "Record a robot that is running",
		Long: `Does what --record does, from a process of its own: for a robot that was launched,
or that runs on another computer. Ctrl-C ends the recording.
` + rosArgsHelp,
		Example: "  wend record fault.mcap\n  wend record sim.mcap --namespace one --ros-args -p use_sim_time:=true",
		Args:    oneArgument("name the file, as in: wend record run.mcap"),
		RunE: func(c *cobra.Command, args []string) error {
			f.record = args[0]
			return f.recordLive(c, rosArgs)
		},
	}
	f.sensors = &choice{}
	addNamespace(c, &f.namespace)
	addBody(c, &f.Body, "none")
	c.Flags().StringVar(&f.params, "params", "", "the robot's parameter `file`")
	return c
}

func (f *liveFlags) recordLive(c *cobra.Command, rosArgs []string) error {
	ctx := ros.UntilSignal(c.Context())
	if err := f.parse(rosArgs); err != nil {
		return err
	}
	// The navigator's parameters name any further sensors.
	f.Nodes = []string{"navigator"}
	s, err := dryRun(f.Config)
	if err != nil {
		return err
	}
	if err := f.checkRecord(false); err != nil {
		return err
	}
	live, err := ros.Open()
	if err != nil {
		return err
	}
	s.Config.Options.Console = f.Options.Console
	err = f.startRecording(live, s.Config.Options, recording.NotesOn(s, 0))
	if err == nil {
		fmt.Printf("recording to %s; Ctrl-C ends it\n", f.record)
		<-ctx.Done()
	}
	if err := errors.Join(err, live.Close(), f.recordingError()); err != nil {
		return failure{err}
	}
	return nil
}
