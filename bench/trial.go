package bench

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// trial is all that defines one run. Its paths are as the experiment has them, so that it is the same on any computer.
type trial struct {
	Job string
	scenario
	Seed uint64

	Body, Sensors                                        string
	Strategy, Explorer, Planner, Controller, Order, Node string
	Parameters                                           []string // as NAME:=VALUE

	Params, Mode, Map string
	Zones             []Zone
	Dock              *[3]float64
}

// scenario is a world, and what is to be done in it.
type scenario struct {
	World      string
	Resolution float64 // of a picture
	Generated  *generate.Options
	Trip       *Trip
	Rooms      []string
}

func digest(v any) string {
	text, _ := json.Marshal(v) // Numbers that are not finite have been refused.
	return fmt.Sprintf("%.6x", sha256.Sum256(text))
}

// folder is where the relative paths of an experiment start.
type folder string

func (f folder) file(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(string(f), path)
}

func isBuiltInWorld(name string) bool { return slices.Contains(world.BuiltIn(), strings.ToLower(name)) }

func (f folder) world(name string) string {
	if isBuiltInWorld(name) || slices.Contains(builtInBuildings, strings.ToLower(name)) {
		return name
	}
	return f.file(name)
}

var builtInBuildings = []string{"hotel", "grand_hotel"}

func (f folder) body(name string) string {
	if slices.Contains(stack.Bodies(), strings.ToLower(name)) {
		return name
	}
	return f.file(name)
}

func (f folder) method(name string) string {
	if python.Is(name) {
		return f.file(name)
	}
	return name
}

// generatedFile returns the file of a generated world that a job takes.
func generatedFile(job string) string {
	if job == run.Deliver {
		return "building.yaml"
	}
	return "world.yaml"
}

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
