package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/compare"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
)

const maxSeeds = 10_000

type compareFlags struct {
	missionFlags
	seeds int
}

func newCompare() *cobra.Command {
	var f compareFlags
	c := &cobra.Command{
		Use:   "compare",
		Short: "Clean the same world with every coverage strategy",
		Long: `Runs cells, lanes, spiral and bounce over several seeds, on all cores, and prints
the means. The output folder gets compare.csv with a row for each run, tracks.png
with the first seed's tracks, and coverage against time as coverage.png and
coverage.csv. "wend bench" does this for any experiment.`,
		Example: "  wend compare --seeds 10\n  wend compare --world flat --sensors realistic",
		Args:    noArguments,
		RunE:    func(c *cobra.Command, _ []string) error { return f.compare(ros.UntilSignal(c.Context())) },
	}
	f.World = "empty"
	f.add(c, "out")
	c.Flags().IntVar(&f.seeds, "seeds", 3, "`number` of runs for each strategy, from --seed on")
	addMode(c, &f.mission.Order)
	addZoneFlags(c, &f.mission.Zones)
	for _, name := range []string{"state", "gui"} {
		_ = c.Flags().MarkHidden(name) // The flag was added above.
	}
	return c
}

func (f *compareFlags) compare(ctx context.Context) error {
	switch {
	case f.seeds < 1 || f.seeds > maxSeeds:
		return fmt.Errorf("--seeds: give 1 to %d", maxSeeds)
	case f.State != "" || f.gui:
		return errors.New("--state, --gui: every run starts afresh, in Wend's own simulator; leave these out")
	}
	if err := f.readParameters(); err != nil {
		return err
	}
	f.Options.Parameters.Set("/**", "state_folder", "")
	first, err := run.New(f.Config, f.seed)
	if err != nil {
		return err
	}
	first.Graph.Close()
	if err := compare.Outputs.Prepare(f.out, first.World.Sources...); err != nil {
		return err
	}
	warn(first.Warning())
	progress := newProgress(false)
	show := func(ended, total int) {
		progress.show("comparing", float64(ended)/float64(total), "%d of %d runs", ended, total)
	}
	show(0, len(compare.Strategies)*f.seeds)
	all, err := compare.Runs{Config: f.Config, Mission: f.mission, FirstSeed: f.seed, Seeds: f.seeds, Progress: show}.Compare(ctx)
	progress.clear()
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	printTable(all.Table())
	if err := all.Write(f.out); err != nil {
		return failure{fmt.Errorf("cannot write the results: %w", err)}
	}
	fmt.Println("pictures:", filepath.Join(f.out, "tracks.png"), filepath.Join(f.out, "coverage.png"))
	return nil
}
