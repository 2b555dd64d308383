package bench

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// trial is all that defines one run. Its paths are as the experiment has them, so that it is the same on any computer.
type trial struct {
	Job string
	scenario
	Seed   uint64
	Robots int `json:",omitempty"`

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
	Day        string `json:",omitempty"`
}

func digest(v any) string {
	text, _ := json.Marshal(v) // Numbers that are not finite have been refused.
	return fmt.Sprintf("%.6x", sha256.Sum256(text))
}

// folder is where the relative paths of an experiment start.
type folder string

func (f folder) file(path string) string {
	path = input.ExpandHome(path)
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
