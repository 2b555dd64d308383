package site

import (
	"fmt"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	formatVersion = 1

	maxFloors = 100
	maxLifts  = 30
	maxRooms  = 5000
	maxDoors  = 2000
	maxDocks  = 100
	maxPeople = 50          // on each floor
	maxCells  = 100_000_000 // of all floors together
)

// file is a building file, as docs/buildings.md describes it.
type file struct {
	Version int      `yaml:"version" need:""`
	Cell    float64  `yaml:"cell"`
	Floors  []floor  `yaml:"floors" need:""`
	Lifts   []lift   `yaml:"lifts"`
	Absent  []string `yaml:"absent"`
	Faults  []fault  `yaml:"faults"`
}

type fault struct {
	Time float64 `yaml:"time" need:""`
	Lift string  `yaml:"lift"`
	Door string  `yaml:"door"`
	Kind string  `yaml:"kind" need:""`
}

type door struct {
	Name string     `yaml:"name" need:""`
	From [2]float64 `yaml:"from" need:""`
	To   [2]float64 `yaml:"to" need:""`
	Kind string     `yaml:"kind"`
}

type floor struct {
	Name       string       `yaml:"name" need:""`
	Plan       string       `yaml:"plan" need:""`
	Map        string       `yaml:"map"`
	Resolution float64      `yaml:"resolution"`
	Dock       *[3]float64  `yaml:"dock"`
	OtherDocks [][3]float64 `yaml:"other_docks"`
	Doors      []door       `yaml:"doors"`
	Prefix     string       `yaml:"room_prefix"`
	Rooms      []struct {
		Name string     `yaml:"name" need:""`
		At   [3]float64 `yaml:"at" need:""`
	} `yaml:"rooms"`
	People []struct {
		From [2]float64 `yaml:"from" need:""`
		To   [2]float64 `yaml:"to" need:""`
	} `yaml:"people"`
	Walkers []world.Walker `yaml:"walkers"`
}

type lift struct {
	Name      string     `yaml:"name" need:""`
	Floors    []string   `yaml:"floors" need:""`
	Door      [3]float64 `yaml:"door" need:""`
	DoorWidth float64    `yaml:"door_width"`
	Cabin     [2]float64 `yaml:"cabin" need:""`
	Elsewhere []struct {
		Floor string     `yaml:"floor" need:""`
		Door  [3]float64 `yaml:"door" need:""`
	} `yaml:"elsewhere"`
	Adapter *Adapter `yaml:"adapter"`
}

func point(p [2]float64) geom.Point { return geom.Point{X: p[0], Y: p[1]} }

func pose(p [3]float64) geom.Pose { return geom.NewPose(p[0], p[1], geom.Wrap(p[2])) }

func readFile(name string) (file, error) {
	f := file{Cell: 1}
	data, err := read(name)
	if err != nil {
		return f, err
	}
	root, err := input.ParseYAML(name, data)
	if err != nil {
		return f, err
	}
	if !input.Has(root, "floors") {
		return f, fmt.Errorf("%s: floors: missing; give a building file, which names each floor's plan", name)
	}
	if err := input.CheckVersion(name, root, "building", formatVersion); err != nil {
		return f, err
	}
	if err := (input.Decoder{Path: name}).Decode(root, &f); err != nil {
		return f, err
	}
	switch {
	case len(f.Floors) > maxFloors || len(f.Lifts) > maxLifts:
		return f, fmt.Errorf("%s: over the limit of %d floors and %d lifts; describe only where the robot goes", name, maxFloors, maxLifts)
	case f.Cell < 0.2 || f.Cell > 10:
		return f, fmt.Errorf("%s: cell: %g is out of range; give metres, from 0.2 to 10", name, f.Cell)
	}
	return f, nil
}
