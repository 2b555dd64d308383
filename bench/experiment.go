// Package bench runs experiments in Wend's simulator, and writes their tables and figures.
// An [Experiment] crosses worlds, robots, methods, parameters and seeds, and [Methods] adds those of your own.
// [Main] makes a program of the two; [Run] is the same as a function. docs/bench.md is the manual.
package bench

import (
	"fmt"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/file/input"
)

const experimentVersion = 1

// Experiment says what to run. Each run takes one entry of every list, and there is a run for every combination.
// An empty list stands for Wend's default.
type Experiment struct {
	// Job is clean, explore, navigate or deliver.
	Job string `yaml:"job" need:""`

	// Worlds are built-in names, files, or patterns of files. For deliver they are buildings.
	Worlds    []string    `yaml:"worlds"`
	Generated []Generated `yaml:"generated"`
	// Trips are for navigate. In a world without one, the robot goes from the dock to the furthest place that it can reach.
	Trips []Trip `yaml:"trips"`
	// Rounds are lists of rooms, for deliver. Without any, each seed draws Stops rooms, by default 4.
	Rounds [][]string `yaml:"rounds"`
	Stops  int        `yaml:"stops"`
	// Days are CSV files of orders, in place of rounds. Robots are the sizes of the fleets to try.
	Days   []string `yaml:"days"`
	Robots []int    `yaml:"robots"`

	// Bodies are built-in names or files. Sensors are ideal, realistic or harsh.
	Bodies  []string `yaml:"bodies"`
	Sensors []string `yaml:"sensors"`

	// These are the methods. The first of each list is the one that the others are compared with.
	// A strategy, a controller or an explorer may be a Python class, as FILE.py:CLASS.
	Strategies  []string `yaml:"strategies"`
	Explorers   []string `yaml:"explorers"`
	Planners    []string `yaml:"planners"`
	Controllers []string `yaml:"controllers"`
	Orders      []string `yaml:"orders"`
	// Nodes names entries of [Methods.Nodes]; "wend" adds none.
	Nodes []string `yaml:"nodes"`

	// Sweep has the values to try of some parameters, as NAME or NODE:NAME. Parameters are the same in every run.
	// Both go over the parameter file Params.
	Sweep      map[string][]any `yaml:"sweep"`
	Parameters map[string]any   `yaml:"parameters"`
	Params     string           `yaml:"params"`

	// Seeds is how many there are, by default 1. They count up from FirstSeed, or from 1 if that is nil.
	Seeds     int  `yaml:"seeds"`
	FirstSeed *int `yaml:"first_seed"`

	// These are as the flags of "wend clean". Resolution is for those worlds that are pictures.
	Mode       string      `yaml:"mode"`
	Zones      []Zone      `yaml:"zones"`
	Map        string      `yaml:"map"`
	Resolution float64     `yaml:"resolution"`
	Dock       *[3]float64 `yaml:"dock"`

	// Metrics are the columns of the tables, by their names in report.json. Each job has a default.
	Metrics []string `yaml:"metrics"`
	// Timeout is the seconds of wall time after which a run is ended, by default an hour.
	Timeout float64 `yaml:"timeout"`

	// Folder is where relative paths start. If it is empty, that is the working directory.
	Folder string
}

// Generated is a series of worlds from "wend world generate".
type Generated struct {
	// Kind is home, office or hotel. Only a hotel is a building to deliver in.
	Kind string `yaml:"kind" need:""`
	// Count is by default 1. The worlds' seeds count up from FirstSeed, by default 1.
	Count     int     `yaml:"count"`
	FirstSeed int     `yaml:"first_seed"`
	Area      float64 `yaml:"area"`
	Faults    bool    `yaml:"faults"`
}

// Trip has the flags of "wend navigate". Zero values stand for their defaults.
type Trip struct {
	// World, if set, limits the trip to that one.
	World     string      `yaml:"world"`
	From      *[3]float64 `yaml:"from"`
	To        []float64   `yaml:"to" need:""`
	Within    float64     `yaml:"within"`
	TimeLimit float64     `yaml:"time_limit"`
}

// Zone is a polygon in the world's frame. Its Kind is keep_out, no_mop or dark_floor.
type Zone struct {
	Kind    string       `yaml:"kind" need:""`
	Corners [][2]float64 `yaml:"corners" need:""`
}

// Read reads an experiment file. The paths in it start at its folder.
func Read(path string) (Experiment, error) {
	var file struct {
		Version int `yaml:"version"`
		Experiment
	}
	var root *yaml.Node
	text, err := input.Read(path, input.YAMLLimitMB)
	if err == nil {
		root, err = input.ParseYAML(path, text)
	}
	if err == nil {
		err = input.CheckVersion(path, root, "experiment", experimentVersion)
	}
	if err == nil {
		err = input.Decoder{Path: path, ScalarsAsLists: true}.Decode(root, &file)
	}
	if err == nil && file.Seeds == 0 && input.Has(root, "seeds") {
		err = fmt.Errorf("%s: seeds: give how many there are, 1 or more; first_seed says which is the first", path)
	}
	file.Folder = filepath.Dir(path)
	return file.Experiment, err
}
