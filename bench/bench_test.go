package bench_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nodes/explorer"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func inRoom(t testing.TB, job string) bench.Experiment {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "room.yaml"), []byte("version: 1\nsize: [2.6, 2.2]\n"), 0o600))
	return bench.Experiment{Job: job, Worlds: []string{"room.yaml"}, Folder: dir}
}

type planWith func(*cover.Floor) cover.Stage

func (p planWith) Plan(f *cover.Floor) cover.Stage { return p(f) }

func strategy(plan planWith) func() cover.Strategy { return func() cover.Strategy { return plan } }

func border(f *cover.Floor) cover.Stage {
	return cover.Stage{Name: "border", Strokes: f.Order(f.Edges(f.Outlines()))}
}

var testMethods = bench.Methods{Strategies: map[string]func() cover.Strategy{
	"empty":   strategy(func(*cover.Floor) cover.Stage { return cover.Stage{} }),
	"endless": strategy(border),
	"faulty":  strategy(func(f *cover.Floor) cover.Stage { return []cover.Stage{}[f.Stage] }),
	"exits": strategy(func(*cover.Floor) cover.Stage {
		os.Exit(7)
		return cover.Stage{}
	}),
	"hangs": strategy(func(*cover.Floor) cover.Stage { select {} }),
}}

func TestAStrategyIsScoredForItsOwnStrokes(t *testing.T) {
	e := inRoom(t, "clean")
	e.Strategies = []string{"Lanes", "empty", "endless", "faulty"}
	results, err := bench.Run(t.Context(), e, bench.Options{Out: t.TempDir(), Methods: testMethods})
	must(t, err)
	for i, want := range [][2]float64{{0.98, 1}, {0, 0}, {0.3, 0.6}} {
		r := results[i]
		if own := r.Metrics["own_coverage"]; !r.Done() || r.Metrics["coverage"] < 0.98 || own < want[0] || own > want[1] {
			t.Errorf("%s: %s, with a coverage of %g, and %g of its own", r.Factors["strategy"], r.Outcome, r.Metrics["coverage"], own)
		}
	}
	crashed := results[3]
	log := read(t, crashed.Folder, "run.log")
	if crashed.Outcome != "crashed" || !strings.Contains(crashed.Message, "index out of range") ||
		!strings.Contains(log, "[mission]: cleaning") || !strings.Contains(log, "bench_test.go") {
		t.Errorf("got %s: %s, and the log\n%s", crashed.Outcome, crashed.Message, log)
	}
}

func TestOnlyWhatIsMissingOrOutdatedIsRun(t *testing.T) {
	e := inRoom(t, "explore")
	e.Seeds = 4
	var ran atomic.Int32
	ctx, interrupt := context.WithCancel(t.Context())
	o := bench.Options{Out: t.TempDir(), Cores: 1, Progress: func(ended, _ int) {
		ran.Add(1)
		if ended == 2 {
			interrupt()
		}
	}}
	_, err := bench.Run(ctx, e, o)
	if !errors.Is(err, bench.ErrUnfinished) || !strings.Contains(err.Error(), "after 2 of 4 runs") {
		t.Fatal(err)
	}
	expectRuns := func(why string, want int32) {
		t.Helper()
		ran.Store(0)
		results, err := bench.Run(t.Context(), e, o)
		if err != nil || ran.Load() != want || len(results) != e.Seeds {
			t.Errorf("%s: %d ran, of %d: %v", why, ran.Load(), len(results), err)
		}
	}
	expectRuns("after the interruption", 2)
	e.Seeds = 5
	expectRuns("with one more seed", 1)
	must(t, os.WriteFile(filepath.Join(e.Folder, "room.yaml"), []byte("version: 1\nsize: [2.2, 2.2]\n"), 0o600))
	expectRuns("in a world that has changed", 5)
}

// Results are stored by these ids. A new field of a trial must be left out while it is zero, or they would be lost.
func TestTheIDsOfRunsStayAsTheyAre(t *testing.T) {
	results, err := bench.Run(t.Context(), inRoom(t, "explore"), bench.Options{Out: t.TempDir()})
	if err != nil || results[0].ID != "4738b1c3b91b" {
		t.Errorf("got %v, %+v", err, results)
	}
}

// crawl drives straight ahead.
type crawl struct {
	Speed float64 `param:"crawl_speed" range:"0 1"`
}

func (*crawl) SetPath(motion.Path, motion.State) {}

func (c *crawl) Step(s motion.State) (drive.Twist, error) {
	return drive.Twist{Linear: min(c.Speed, s.SpeedLimit(s.Pose.Point))}, nil
}

func TestAControllersOwnParameterCanBeSwept(t *testing.T) {
	e := inRoom(t, "navigate")
	e.Trips = []bench.Trip{{From: &[3]float64{0.6, 1.1, 0}, To: []float64{1.9, 1.1}}}
	e.Controllers = []string{"pure_pursuit", "crawl"}
	e.Sweep = map[string][]any{"crawl_speed": {0.05, 0.1}}
	o := bench.Options{Out: t.TempDir()}
	o.Methods.Controllers = map[string]func(motion.Robot) motion.Controller{"crawl": func(motion.Robot) motion.Controller { return &crawl{} }}
	r, err := bench.Run(t.Context(), e, o)
	must(t, err)
	if r[0].ID != r[2].ID || strings.Contains(r[0].Command, "crawl") || !strings.HasPrefix(r[1].Command, "WEND_RUN="+r[1].ID+" go run ") {
		t.Errorf("the commands are %q and %q", r[0].Command, r[1].Command)
	}
	for i, speed := range map[int]float64{1: 0.05, 3: 0.1} {
		m := r[i].Metrics
		steady := m["tracking_error_m"] < 0.02 && m["jerk_mps3"] < 0.01 && m["jerk_mps3"] < r[0].Metrics["jerk_mps3"]
		if ratio := m["mean_speed_mps"] / speed; ratio < 0.95 || ratio > 1.05 || !steady || m["mean_clearance_m"] < m["least_clearance_m"] {
			t.Errorf("at %g m/s: %v", speed, m)
		}
	}

	t.Setenv("WEND_RUN", r[3].ID)
	again, err := bench.Run(t.Context(), e, o)
	must(t, err)
	if len(again) != 1 || again[0].Folder == r[3].Folder || read(t, again[0].Folder, "trace.csv") != read(t, r[3].Folder, "trace.csv") {
		t.Error("the run was not repeated")
	}
}

func TestANodeMustReplaceTheOneWhoseActionItServes(t *testing.T) {
	e := inRoom(t, "explore")
	e.Nodes = []string{"wend", "mine"}
	o := bench.Options{Out: t.TempDir(), Methods: bench.Methods{Nodes: map[string]bench.Node{"mine": {Start: explorer.Start}}}}
	_, err := bench.Run(t.Context(), e, o)
	if !strings.Contains(fmt.Sprint(err), "/explorer and /own_node both serve the action /explore") {
		t.Errorf("got %v", err)
	}
	o.Methods.Nodes["mine"] = bench.Node{Start: explorer.Start, Replaces: []string{"explorer"}}
	results, err := bench.Run(t.Context(), e, o)
	if err != nil || !results[1].Done() {
		t.Errorf("got %v, %+v", err, results)
	}
}

func FuzzExperiment(f *testing.F) {
	f.Add("version: 1\njob: clean\nworlds: [flat, '*.png']\nsweep: {cleaning_width: [0.25, 0.3]}\nzones: [{kind: no_mop, corners: [[1, 1]]}]")
	f.Add("version: 1\njob: navigate\ngenerated: [{kind: home}]\ntrips: [{to: [1, 2]}]\nparameters: {a: &x b, c: *x}\nseeds: 10")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "experiment.yaml")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := bench.Read(path); err != nil && !strings.Contains(err.Error(), path) {
			t.Error(err)
		}
	})
}
