package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/app/run"
)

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
