package bench

// This file has the commands that repeat a run.

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// commandLine is the words of a shell's command.
type commandLine []string

// flag adds a flag, unless its value is empty.
func (c *commandLine) flag(name, value string) {
	if value != "" {
		*c = append(*c, name, value)
	}
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func (c commandLine) String() string {
	words := slices.Clone(c)
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// command returns the line that repeats a trial, if the program wend knows its methods.
func (t trial) command(base folder) string {
	before, worldFile := "", base.world(t.World)
	if g := t.Generated; g != nil {
		c := commandLine{"wend", "world", "generate", "--kind", g.Kind, "--seed", fmt.Sprint(g.Seed), "--out", t.World}
		c.flag("--area", unlessZero(g.Area))
		if g.Faults {
			c = append(c, "--faults")
		}
		before, worldFile = c.String()+" && ", filepath.Join(t.World, generatedFile(t.Job))
	}
	c := commandLine{"wend", t.Job, "--world", worldFile}
	c.flag("--resolution", unlessZero(t.Resolution))
	c.flag("--dock", formatPose(t.Dock))
	c.flag("--map", base.file(t.Map))
	if trip := t.Trip; trip != nil {
		c.flag("--from", formatPose(trip.From))
		c.flag("--to", formatNumbers(trip.To...))
		c.flag("--within", unlessZero(trip.Within))
		c.flag("--time-limit", unlessZero(trip.TimeLimit))
	}
	c.flag("--rooms", strings.Join(t.Rooms, ","))
	c.flag("--orders", base.file(t.Day))
	c.flag("--robots", unlessZero(float64(t.Robots)))
	for _, z := range t.Zones {
		var numbers []float64
		for _, corner := range z.Corners {
			numbers = append(numbers, corner[:]...)
		}
		c.flag("--"+strings.ReplaceAll(z.Kind, "_", "-"), formatNumbers(numbers...))
	}
	c.flag("--mode", t.Mode)
	c.flag("--body", base.body(t.Body))
	c.flag("--sensors", t.Sensors)
	c.flag("--strategy", base.method(t.Strategy))
	c.flag("--explorer", base.method(t.Explorer))
	c.flag("--planner", t.Planner)
	c.flag("--controller", base.method(t.Controller))
	c.flag("--order", t.Order)
	c.flag("--params", base.file(t.Params))
	for _, assignment := range t.Parameters {
		c.flag("-p", assignment)
	}
	c.flag("--seed", fmt.Sprint(t.Seed))
	return before + c.String()
}

func formatNumbers(numbers ...float64) string {
	var texts []string
	for _, number := range numbers {
		texts = append(texts, strconv.FormatFloat(number, 'f', -1, 64))
	}
	return strings.Join(texts, ",")
}

func unlessZero(number float64) string {
	if number == 0 {
		return ""
	}
	return formatNumbers(number)
}

func formatPose(pose *[3]float64) string {
	if pose == nil {
		return ""
	}
	return formatNumbers(pose[:]...)
}

// repeat does nothing for an id that the experiment lacks, since a program may run several.
func (p *plan) repeat(ctx context.Context, id string, o Options) ([]Result, error) {
	i := slices.IndexFunc(p.cells, func(c cell) bool { return c.id == id })
	if i < 0 {
		o.printf("warning: %s: this experiment has no run %.40q\n", repeatVariable, id)
		return nil, nil
	}
	t := p.tasks(p.cells[i:i+1], o)[0]
	t.Dir, t.AllFiles = filepath.Join(o.Out, "run-"+id), true
	// It runs in this process, for a debugger's sake.
	if err := cmp.Or(p.runOne(ctx, t, nil), ctx.Err()); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnfinished, err)
	}
	results, err := p.results(p.cells[i:i+1], map[string]string{id: t.Dir}, o)
	if err == nil {
		o.printf("%s; the files are in %s\n", strings.TrimSuffix(results[0].Outcome+": "+results[0].Message, ": "), t.Dir)
	}
	return results, err
}

// command returns the line that repeats a run. Only this program has the methods that are written in Go.
func (p *plan) command(c cell, o Options) string {
	if !p.methods.usedBy(c.trial) {
		return c.trial.command(folder(p.Folder))
	}
	program := "."
	if build, ok := debug.ReadBuildInfo(); ok && build.Path != "command-line-arguments" {
		program = build.Path
	}
	return append(commandLine{repeatVariable + "=" + c.id, "go", "run", program}, o.arguments...).String()
}
