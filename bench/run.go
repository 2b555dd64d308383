package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/stack"
)

// CurveStep is the time between two points of a result's curves, in seconds.
const CurveStep = 5

// repeatVariable names the one run to repeat.
const repeatVariable = "WEND_RUN"

// ErrUnfinished is wrapped by each error that is not the experiment's fault, such as an interruption or a full disk.
var ErrUnfinished = errors.New("unfinished")

// Options say how to run an experiment.
type Options struct {
	// Out is the folder for the results. The runs that it has already are not repeated.
	Out     string
	Methods Methods
	// Cores is how many runs go at once; by default, one for each core.
	Cores int
	// Shard, from 1 to Shards, limits the runs to that share. [Merge] then makes the tables.
	Shard, Shards int
	// AllFiles keeps each run's picture, trace and map. Otherwise only the first seed's runs have more than a report and a log.
	AllFiles bool
	// Configure, if not nil, may change each run's configuration. Neither a stored result nor its command knows of that.
	Configure func(*stack.Config)

	// Console, if not nil, gets the progress, the warnings and the main table.
	Console io.Writer
	// Progress, if not nil, is called after each run. The calls do not overlap.
	Progress func(ended, total int)

	// worker is the command that runs one task. If it is nil, tasks run in this process.
	worker []string
	// arguments are those with which this program finds the experiment.
	arguments []string
}

func (o Options) printf(format string, args ...any) {
	if o.Console != nil {
		_, _ = fmt.Fprintf(o.Console, format, args...) // The results are in the folder too.
	}
}

// Result is a row of runs.csv.
type Result struct {
	ID string
	// World has the number of the trip or the round too, if the world has several.
	World string
	// Factors has the run's strategy, body, swept parameters and so on, by their columns' names.
	Factors map[string]string
	Seed    uint64

	// Outcome is that of report.json, or crashed, refused or out_of_time.
	Outcome, Message string
	// Metrics are the numbers of the report, by their names. A run that panicked or was refused has none.
	Metrics map[string]float64
	// Curve is a cleaning run's coverage over time, until it stops growing. OwnCurve is that of the strategy's own strokes.
	Curve, OwnCurve []float64

	// Command repeats the run. Folder has its files.
	Command, Folder string
}

// Done reports whether the job was done in full.
func (r Result) Done() bool { return r.Outcome == wend_msgs.RunMissionResultDone }

// Run runs an experiment on goroutines, writes its tables and figures, and returns its runs.
// A run that fails or panics is a result, and no error. Unlike [Main], it cannot survive a method that exits or hangs.
//
// If the environment variable WEND_RUN has the id of a run, only that is run, into the folder run-ID within Out.
func Run(ctx context.Context, e Experiment, o Options) ([]Result, error) {
	p, err := prepare(ctx, e, o)
	if err != nil {
		return nil, err
	}
	cells := p.distinct()
	if id := os.Getenv(repeatVariable); id != "" {
		return p.repeat(ctx, id, o)
	}
	if o.Shards > 0 {
		var share []cell
		for i := o.Shard - 1; i < len(cells); i += o.Shards {
			share = append(share, cells[i])
		}
		cells = share
	}
	tasks := p.tasks(cells, o)
	if err := p.runAll(ctx, tasks, o); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnfinished, err)
	}
	if o.Shards > 0 {
		o.printf("shard %d of %d has its %d runs in %s; --merge makes the tables once all shards have\n", o.Shard, o.Shards, len(tasks), o.Out)
		return p.results(cells, folders(cells, tasks), o)
	}
	return p.publish(folders(cells, tasks), o)
}

// Merge runs nothing. It makes the tables from the runs that Out and the other folders have, and copies those into Out.
func Merge(ctx context.Context, e Experiment, o Options, from ...string) ([]Result, error) {
	p, err := prepare(ctx, e, o)
	if err != nil {
		return nil, err
	}
	for _, other := range from {
		if err := copyRuns(o.Out, other); err != nil {
			return nil, err
		}
	}
	cells := p.distinct()
	dirs, newest := folders(cells, p.tasks(cells, o)), newestRuns(o.Out)
	foreign, missing := 0, 0
	for id, dir := range dirs {
		_, found := load(dir)
		switch {
		case found:
		case newest[id] != "":
			dirs[id] = newest[id]
			foreign++
		default:
			missing++
		}
	}
	if missing > 0 {
		return nil, fmt.Errorf("%w: %d of the %d runs are missing; run the other shards, or leave out --merge",
			ErrUnfinished, missing, len(cells))
	}
	if foreign > 0 {
		o.printf("warning: %d of the %d runs were made by another build, or from files that have changed since\n", foreign, len(cells))
	}
	return p.publish(dirs, o)
}

func prepare(ctx context.Context, e Experiment, o Options) (*plan, error) {
	switch {
	case o.Out == "":
		return nil, errors.New("--out: missing; give a folder for the results")
	case o.Cores < 0:
		return nil, errors.New("--cores: cannot be negative")
	case (o.Shard != 0 || o.Shards != 0) && (o.Shard < 1 || o.Shard > o.Shards):
		return nil, fmt.Errorf("--shard: there is no shard %d of %d; they count from 1", o.Shard, o.Shards)
	}
	p, err := newPlan(ctx, e, runner{o.Methods, o.Configure})
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%w: interrupted before the first run", ErrUnfinished)
	}
	if err != nil {
		return nil, err
	}
	return p, output.Names{runsFile}.Prepare(o.Out)
}

func folders(cells []cell, tasks []task) map[string]string {
	byID := map[string]string{}
	for i, c := range cells {
		byID[c.id] = tasks[i].Dir
	}
	return byID
}

// runAll runs the tasks that have no result yet.
func (p *plan) runAll(ctx context.Context, tasks []task, o Options) error {
	left := slices.DeleteFunc(slices.Clone(tasks), task.isStored)
	shown := newProgress(o, len(tasks)-len(left), len(tasks))
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(o.Cores, runtime.GOMAXPROCS(0)))
	for i := 0; i < len(left) && working.Err() == nil; i++ {
		group.Go(func() error {
			err := p.runOne(working, left[i], o.worker)
			if r, ended := load(left[i].Dir); ended {
				shown.add(r)
			}
			return err
		})
	}
	err := group.Wait()
	shown.clear()
	switch {
	case err != nil:
		return err
	case shown.ended < len(tasks):
		return fmt.Errorf("interrupted after %d of %d runs; the same command goes on from there", shown.ended, len(tasks))
	}
	return nil
}

func (p *plan) runOne(ctx context.Context, t task, worker []string) error {
	if ctx.Err() != nil {
		return nil
	}
	if err := cmp.Or(os.RemoveAll(t.Dir), os.MkdirAll(t.Dir, 0o755)); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(t.Dir, logFile))
	if err != nil {
		return err
	}
	defer log.Close()
	if worker == nil {
		return p.execute(ctx, t, log)
	}
	return executeInWorker(ctx, worker, t, log)
}

func (p *plan) results(cells []cell, dirs map[string]string, o Options) (all []Result, err error) {
	for _, c := range cells {
		r, found := load(dirs[c.id])
		if !found {
			return nil, fmt.Errorf("%w: %s is damaged, or of a later release", ErrUnfinished, filepath.Join(dirs[c.id], recordFile))
		}
		factors := map[string]string{}
		for i, f := range p.factors {
			factors[f.name] = p.conditions[c.condition][i]
		}
		all = append(all, Result{
			ID: c.id, World: p.settings[c.setting].label, Factors: factors, Seed: c.trial.Seed,
			Outcome: r.Outcome, Message: r.Message, Metrics: r.Metrics, Curve: r.Curve, OwnCurve: r.OwnCurve,
			Command: p.command(c, o), Folder: dirs[c.id],
		})
	}
	return all, nil
}
