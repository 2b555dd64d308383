package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	maxRuns        = 100_000
	defaultTimeout = time.Hour
)

// plan is an experiment that has been checked, and laid out as runs.
type plan struct {
	Experiment
	runner
	factors    []factor
	conditions []condition
	settings   []setting
	metrics    []metric
	// cells has an entry for each setting, seed and condition, in that order of nesting.
	cells []cell
}

// cell is a run's place in the experiment. Cells share a trial if they differ only in a parameter of another method.
type cell struct {
	id                 string
	trial              trial
	setting, condition int
}

func newPlan(ctx context.Context, e Experiment, r runner) (*plan, error) {
	e.Job, e.Mode = strings.ToLower(e.Job), strings.ToLower(e.Mode)
	err := e.check()
	if err != nil {
		return nil, err
	}
	p := &plan{Experiment: e, runner: r}
	p.Seeds = cmp.Or(e.Seeds, 1)
	p.metrics, err = chooseMetrics(e)
	if err != nil {
		return nil, err
	}
	p.factors, err = e.factors(r.methods)
	if err != nil {
		return nil, err
	}
	worlds, err := e.worlds()
	if err != nil {
		return nil, err
	}
	if err := p.checkSize(len(worlds)); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "wend-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // The folder is temporary.
	p.settings, err = e.settings(worlds, scratch)
	if err := cmp.Or(err, p.checkSize(len(p.settings))); err != nil {
		return nil, err
	}
	p.conditions = cross(p.factors)
	templates, err := p.templates(ctx, scratch)
	if err != nil {
		return nil, err
	}
	p.layOut(templates)
	return p, nil
}

func (e Experiment) check() error {
	jobs := []string{clean, explore, run.Navigate, run.Deliver}
	modes := []string{wend_msgs.CleaningOrderVacuum, wend_msgs.CleaningOrderMop, wend_msgs.CleaningOrderBoth}
	onFloor := e.Job == clean || e.Job == explore
	switch {
	case !slices.Contains(jobs, e.Job):
		return fmt.Errorf("job: there is no %.40q; %s", e.Job, input.Suggest(e.Job, jobs))
	case e.Seeds < 0 || e.FirstSeed != nil && *e.FirstSeed < 0:
		return errors.New("seeds, first_seed: cannot be negative; give how many there are, and the first")
	case !(e.Timeout >= 0 && e.Timeout < 1e9):
		return errors.New("timeout: give seconds, or leave it out for an hour")
	case e.Mode != "" && (e.Job != clean || !slices.Contains(modes, e.Mode)):
		return fmt.Errorf("mode: only the job clean has one, of %s", strings.Join(modes, ", "))
	case len(e.Trips) > 0 && e.Job != run.Navigate:
		return errors.New("trips: only the job navigate has them")
	case (len(e.Rounds) > 0 || e.Stops != 0) && e.Job != run.Deliver:
		return errors.New("rounds, stops: only the job deliver has them")
	case len(e.Rounds) > 0 && e.Stops != 0, e.Stops < 0 || e.Stops > maxStops:
		return fmt.Errorf("stops: give from 1 to %d, or else rounds", maxStops)
	case (len(e.Zones) > 0 || e.Dock != nil) && !onFloor:
		return errors.New("zones, dock: only the jobs clean and explore have them")
	case e.Map != "" && (e.Job == explore || e.Job == run.Deliver):
		return fmt.Errorf("map: a robot is given none to %s; leave it out", e.Job)
	}
	for _, trip := range e.Trips {
		if err := trip.check(); err != nil {
			return fmt.Errorf("trips: %w", err)
		}
	}
	kinds := []string{wend_msgs.ZoneKeepOut, wend_msgs.ZoneNoMop, wend_msgs.ZoneDarkFloor}
	for _, z := range e.Zones {
		if !slices.Contains(kinds, z.Kind) || len(z.Corners) < 3 {
			return fmt.Errorf("zones: give each three corners or more, and a kind of %s", strings.Join(kinds, ", "))
		}
	}
	return nil
}

func (t Trip) check() error {
	if len(t.To) < 2 || len(t.To) > 3 || slices.ContainsFunc(t.To, func(v float64) bool { return !(math.Abs(v) < 1e9) }) {
		return errors.New("to: write [X, Y] or [X, Y, YAW], in metres and radians")
	}
	return run.CheckLimits("within", cmp.Or(t.Within, run.DefaultWithin), "time_limit", cmp.Or(t.TimeLimit, run.DefaultTimeLimit))
}

func (p *plan) checkSize(settings int) error {
	runs := float64(settings) * float64(p.Seeds)
	for _, f := range p.factors {
		runs *= float64(len(f.values))
	}
	if runs > maxRuns {
		return fmt.Errorf("this makes %.0f runs, and the limit is %d; split the experiment", runs, maxRuns)
	}
	return nil
}

// templates returns a trial for each condition, without a world or a seed. Each has started once, so that a
// mistake is found before any run. A parameter that belongs to some of the methods is left out for the others.
func (p *plan) templates(ctx context.Context, scratch string) (all []trial, err error) {
	common := trial{Job: p.Job, Params: p.Params, Mode: p.Mode, Map: p.Map, Zones: p.Zones, Dock: p.Dock}
	for _, name := range names(p.Parameters) {
		text, err := parameterText(p.Parameters[name])
		if err != nil {
			return nil, fmt.Errorf("parameters: %s: %w", name, err)
		}
		common.Parameters = append(common.Parameters, name+":="+text)
	}
	declared := map[string]map[string]bool{} // for each choice of methods, whether each parameter is one of a user's method
	ofSomeMethod := map[string]bool{}
	for _, c := range p.conditions {
		t := common
		for i, f := range p.factors {
			f.set(&t, c[i])
		}
		all = append(all, t)
		if declared[t.methods()] != nil {
			continue
		}
		t.Parameters, t.Params = nil, ""
		declared[t.methods()], err = p.tryOut(ctx, t, scratch)
		if err != nil {
			return nil, err
		}
		for name, own := range declared[t.methods()] {
			ofSomeMethod[name] = ofSomeMethod[name] || own
		}
	}
	for i, t := range all {
		all[i].Parameters = slices.DeleteFunc(slices.Clone(t.Parameters), func(assignment string) bool {
			name, _, _ := strings.Cut(assignment, ":=")
			_, known := declared[t.methods()][name]
			return ofSomeMethod[name] && !known
		})
	}
	return all, p.tryOutValues(ctx, all, scratch)
}

func (t trial) methods() string {
	return strings.Join([]string{t.Strategy, t.Explorer, t.Planner, t.Controller, t.Node}, "\n")
}

// tryOutValues starts each method with each value of each other factor. Trying every combination would take too long.
func (p *plan) tryOutValues(ctx context.Context, templates []trial, scratch string) error {
	tried := map[[3]string]bool{}
	for i, t := range templates {
		isNew := false
		for k, f := range p.factors {
			key := [3]string{t.methods(), f.name, p.conditions[i][k]}
			isNew = isNew || !tried[key]
			tried[key] = true
		}
		if !isNew {
			continue
		}
		if _, err := p.tryOut(ctx, t, scratch); err != nil {
			return err
		}
	}
	return nil
}

// tryOut starts a trial in a world that any robot fits. For each parameter, it returns whether a user's method declares it.
func (p *plan) tryOut(ctx context.Context, t trial, scratch string) (own map[string]bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a method panics as it starts: %s", firstLine(fmt.Sprint(cause)))
		}
	}()
	t.World, t.Dock = "empty", &[3]float64{2, 2, 0}
	switch t.Job {
	case run.Navigate:
		t.Trip, t.Dock = &Trip{From: t.Dock, To: []float64{2, 2}}, nil
	case run.Deliver:
		t.scenario, t.Dock = p.settings[0].scenario, nil
	}
	started, err := p.start(ctx, task{Trial: t, Base: folder(p.Folder), Dir: scratch}, io.Discard, false)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "the command line: "))
	}
	defer started.close()
	own = map[string]bool{}
	for i, n := range started.Nodes {
		for _, parameter := range n.Parameters() {
			own[parameter.Name] = own[parameter.Name] || i >= len(started.Nodes)-started.own
		}
	}
	return own, nil
}

func (p *plan) firstSeed() uint64 { return uint64(*cmp.Or(p.FirstSeed, new(1))) }

func (p *plan) layOut(templates []trial) {
	for s, setting := range p.settings {
		for nth := range uint64(p.Seeds) {
			seed := p.firstSeed() + nth
			scenario := setting.withSeed(seed, cmp.Or(p.Stops, defaultStops))
			for c, t := range templates {
				t.scenario, t.Seed = scenario, seed
				p.cells = append(p.cells, cell{id: digest(t), trial: t, setting: s, condition: c})
			}
		}
	}
}

func (p *plan) timeout() time.Duration { return cmp.Or(ros.Seconds(p.Timeout), defaultTimeout) }

// distinct returns the first cell of each trial.
func (p *plan) distinct() (cells []cell) {
	seen := map[string]bool{}
	for _, c := range p.cells {
		if !seen[c.id] {
			seen[c.id] = true
			cells = append(cells, c)
		}
	}
	return cells
}
