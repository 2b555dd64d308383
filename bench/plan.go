package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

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
