package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/recording"
	"github.com/wend-robotics/wend/internal/app/replay"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

type replayFlags struct {
	simFlags
	bagFlags
	verbose bool
	log     bytes.Buffer
}

func newReplay() *cobra.Command {
	var f replayFlags
	c := &cobra.Command{
		Use:   "replay BAG",
		Short: "Run nodes on a recording, in lockstep",
		Long: `Plays a bag to some of Wend's nodes, as fast as they can take it, and with the same
result each time. What they publish replaces what was recorded. The robot in the
bag does not obey them. A bag of Wend's own also has their parameters.

The output folder gets run.log and, if a node maps or localizes, the files of
"wend slam". --record keeps all that the nodes publish.`,
		Example: `  wend replay run.mcap
  wend replay run.mcap --nodes calibrator,mapper -p no_return_range:=3.0
  wend replay rosbag2_2026_01_31 --nodes base --body turtlebot4 --record again.mcap -v`,
		Args: oneArgument("name one bag, as in: wend replay run.mcap"),
		RunE: func(c *cobra.Command, args []string) error { return f.replay(ros.UntilSignal(c.Context()), args[0]) },
	}
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.Nodes, "nodes", nil, "the `names` of the nodes to run (default: the mapper, or with a map the localizer)")
	flags.StringVar(&f.Map, "map", "", "a map_server `file` to localize on")
	flags.StringVar(&f.State, "state", "", "the robot's state `folder` as it was at the start; it stays unchanged")
	addBody(c, &f.Body, "the recorded parameters")
	f.addParameters(c)
	f.addTopics(c)
	f.addRecord(c)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print the nodes' logs in place of the progress bar")
	flags.StringVar(&f.out, "out", "out", "`folder` for the results")
	return c
}

func (f *replayFlags) replay(ctx context.Context, path string) error {
	began := time.Now()
	for i, name := range f.Nodes {
		f.Nodes[i] = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(replay.NodeNames(), f.Nodes[i]) {
			return fmt.Errorf("--nodes: %.40q cannot run on a recording; %s", name, input.Suggest(name, replay.NodeNames()))
		}
	}
	player, err := f.openBag(ctx, path, false)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "wend-replay")
	if err != nil {
		return failure{err}
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // The folder is temporary.
	rerun, err := f.start(player, scratch)
	if err != nil {
		return err
	}
	defer rerun.Graph.Close()
	if err := f.prepare(player, rerun); err != nil {
		return err
	}
	progress := newProgress(f.verbose)
	result, err := rerun.Run(ctx, func(scans int) {
		progress.show("replaying", float64(scans)/float64(player.Scans()), "scan %d of %d", scans, player.Scans())
	})
	progress.clear()
	warnOfBag(player)
	if err := cmp.Or(err, f.write(result, filepath.Base(path))); err != nil {
		return failure{err}
	}
	printReplayed(result, began)
	if difference := rerun.MapDifference(); difference != "" {
		fmt.Println("  map      ", difference)
	}
	fmt.Println("  log      ", filepath.Join(f.out, "run.log"))
	if ctx.Err() != nil {
		return errInterrupted
	}
	return f.recordingError()
}

// start starts the nodes, on a copy of any state folder.
func (f *replayFlags) start(player *replay.Player, scratch string) (*replay.Rerun, error) {
	given, err := ros.ParseArgs(f.parameterArgs())
	if err != nil {
		return nil, err
	}
	given.Parameters.Set("/**", "state_folder", "")
	f.Options = ros.NodeOptions{Parameters: given.Parameters, Console: &f.log}
	if f.verbose {
		f.Options.Console, f.Options.LogLevels = io.MultiWriter(&f.log, os.Stderr), debugLevels
	}
	if len(f.Nodes) == 0 {
		f.Nodes = []string{stack.Mapper}
		if player.Notes.Parameters[stack.Localizer] != nil {
			f.Nodes = []string{stack.Localizer}
		}
		if !player.Has("calibration") {
			f.Nodes = append(f.Nodes, "calibrator")
		}
	}
	if player.Has("delivery_status") && slices.Contains(f.Nodes, stack.Localizer) && f.Map == "" {
		return nil, errors.New("--map: missing; a courier's localizer gets its maps by a service, which a bag lacks, so give one floor's")
	}
	if f.State != "" {
		if err := os.CopyFS(scratch, os.DirFS(f.State)); err != nil {
			return nil, fmt.Errorf("--state %s: %w", f.State, err)
		}
		f.State = scratch
	} else if player.Notes.Remembered {
		warn("the robot had a state folder; if that held a map at the start, give it as --state")
	}
	return player.Start(f.Config)
}

// prepare checks the outputs, and starts any recording.
func (f *replayFlags) prepare(player *replay.Player, rerun *replay.Rerun) error {
	if slices.ContainsFunc(player.Bag.Files, func(file string) bool { return output.Same(file, f.record) }) {
		return errors.New("--record: this is the bag itself; choose another name")
	}
	inputs := player.Bag.Files
	if m, err := mapfile.Read(f.Map); err == nil {
		inputs = append(slices.Clip(inputs), f.Map, m.Picture)
	}
	if err := cmp.Or(f.checkRecord(true), replay.Outputs.Prepare(f.out, inputs...)); err != nil {
		return err
	}
	notes := recording.NotesOn(rerun.Stack, player.Notes.Seed)
	notes.MapOrigin = player.Notes.MapOrigin
	return f.startRecording(rerun.Graph, rerun.Stack.Config.Options, notes)
}

func (f *replayFlags) write(result *replay.Result, title string) (err error) {
	names, files := output.Names{"run.log"}, map[string][]byte{}
	if result.Floor.Size() > 0 && len(result.Poses) > 0 {
		names = append(names, replay.Outputs...)
		files, err = result.Files(title)
	}
	files["run.log"] = f.log.Bytes()
	return cmp.Or(err, names.Write(f.out, files))
}
