package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/ros"
)

// Main is a whole program, with the flags of "wend bench". It runs e, or else the experiment file that the command line names.
// It runs this same program again for each run, so nothing that comes before it should take long or have effects.
//
// It returns only after success. The exit status is otherwise 1 for [ErrUnfinished], and 2 for bad input.
func Main(e Experiment, m Methods) {
	c := Command(&e, m)
	c.Use = filepath.Base(os.Args[0]) + " [EXPERIMENT.yaml]"
	c.Example = ""
	c.SilenceErrors, c.SilenceUsage = true, true
	err := c.Execute()
	if err == nil {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", c.Name(), err)
	if errors.Is(err, ErrUnfinished) {
		os.Exit(1)
	}
	os.Exit(2)
}

// flags are those of the command.
type flags struct {
	Options
	shard         string
	merge, isWork bool
	slurm         slurmFlags
}

// Command is what [Main] executes, for a program that has other commands too. If e is nil, it needs an experiment file.
func Command(e *Experiment, m Methods) *cobra.Command {
	f := flags{Options: Options{Methods: m}}
	c := &cobra.Command{
		Use:   "bench EXPERIMENT.yaml",
		Short: "Run an experiment, and write its tables and figures",
		Long: `Runs every combination of an experiment's worlds, robots, methods, parameters and
seeds, on all cores. A run that fails or crashes is a result like any other.
After Ctrl-C, the same command goes on where it stopped.

The output folder gets runs.csv, with the command that repeats each run; the means
and paired differences as tables.md, tables.tex and CSV; figures as SVG and PDF;
and each run's report and log under runs.`,
		Example: `  wend bench experiment.yaml --out results
  wend bench experiment.yaml --out part1 --shard 1/2
  wend bench experiment.yaml --out results --merge part1 part2
  wend bench experiment.yaml --out results --slurm --sbatch=--time=60`,
		Args: cobra.ArbitraryArgs,
		RunE: func(c *cobra.Command, args []string) error { return f.execute(c, e, args) },
	}
	set := c.Flags()
	set.SortFlags = false
	set.StringVar(&f.Out, "out", "out", "`folder` for the results")
	set.IntVar(&f.Cores, "cores", 0, "`number` of runs at once (default: one for each core; with --slurm, 1)")
	set.BoolVar(&f.AllFiles, "all-files", false, "keep the picture, the trace and the map of every run, and not only of the first seed's")
	set.StringVar(&f.shard, "shard", "", "run only the share `I/N`, with I from 1 to N")
	set.BoolVar(&f.merge, "merge", false, "run nothing; make the tables from the runs in --out, and in the folders that are named last")
	set.BoolVar(&f.slurm.submit, "slurm", false, "submit the shards as a job array, and a job that merges them")
	set.IntVar(&f.slurm.jobs, "jobs", 20, "the most shards that --slurm makes, a `number`")
	set.StringArrayVar(&f.slurm.options, "sbatch", nil, "an `option` for sbatch, as in --sbatch=--time=60; can be repeated")
	set.BoolVar(&f.isWork, "worker", false, "")
	_ = set.MarkHidden("worker") // The flag was added above.
	c.MarkFlagsMutuallyExclusive("shard", "merge", "slurm")
	return c
}

func (f *flags) execute(c *cobra.Command, given *Experiment, args []string) error {
	if f.isWork {
		return work(f.Methods)
	}
	subcommand := strings.Fields(c.CommandPath())[1:]
	f.arguments = subcommand
	var e Experiment
	var file string
	switch {
	case len(args) > 0 && (given == nil || !isFolder(args[0])):
		var err error
		file, args = args[0], args[1:]
		e, err = Read(file)
		if err != nil {
			return err
		}
		f.arguments = append(slices.Clip(subcommand), file)
	case given != nil:
		e = *given
	default:
		return errors.New("name an experiment, as in: wend bench experiment.yaml --out results")
	}
	if err := f.check(c, args); err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	f.worker = slices.Concat([]string{program}, subcommand, []string{"--worker"})
	f.Console = os.Stdout

	ctx := ros.UntilSignal(c.Context())
	switch {
	case f.merge:
		_, err = Merge(ctx, e, f.Options, args...)
	case f.slurm.submit:
		err = f.slurm.submitArray(ctx, e, f.Options)
	default:
		_, err = Run(ctx, e, f.Options)
	}
	if err != nil && file != "" && !errors.Is(err, ErrUnfinished) && !strings.HasPrefix(err.Error(), "--") {
		return fmt.Errorf("%s: %w", file, err)
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f *flags) check(c *cobra.Command, folders []string) error {
	switch {
	case len(folders) > 0 && !f.merge:
		return fmt.Errorf("%s: unexpected argument; name one experiment, and folders only with --merge", folders[0])
	case !f.slurm.submit && (c.Flags().Changed("jobs") || c.Flags().Changed("sbatch")):
		return errors.New("--jobs, --sbatch: these are for a cluster; add --slurm")
	case f.slurm.jobs < 1:
		return errors.New("--jobs: give 1 or more")
	case !c.Flags().Changed("shard"):
		return nil
	}
	shard, shards, _ := strings.Cut(f.shard, "/")
	f.Shard, _ = strconv.Atoi(shard) // What is no number becomes 0.
	f.Shards, _ = strconv.Atoi(shards)
	if f.Shard < 1 || f.Shard > f.Shards {
		return fmt.Errorf("--shard %s: write I/N with I from 1 to N, as in 2/8", f.shard)
	}
	return nil
}
