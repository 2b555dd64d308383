package trafficeditor

import (
	"fmt"
	"math"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/nav/geom"
)

type file struct {
	CoordinateSystem string `yaml:"coordinate_system"`
	ReferenceLevel   string `yaml:"reference_level_name"`
	// Levels keeps the file's order, since the first is the reference unless another is named.
	Levels yaml.Node `yaml:"levels"`
	Lifts  yaml.Node `yaml:"lifts"`
}

type level struct {
	name         string
	Elevation    float64
	Vertices     []vertex
	Fiducials    []fiducial
	Measurements []edge
	Walls        []edge
	Doors        []edge
	Lanes        []edge
	Floors       []polygon
	Holes        []polygon
	Models       []struct{}
}

type polygon struct{ Vertices []int }

type lift struct {
	X, Y, Yaw, Width, Depth float64
	ReferenceFloor          string                                   `yaml:"reference_floor_name"`
	LevelDoors              map[string][]string                      `yaml:"level_doors"`
	Doors                   map[string]struct{ X, Y, Width float64 } `yaml:"doors"`
}

// parameters holds, for each name, the code of a type and a value.
type parameters map[string][2]yaml.Node

func (p parameters) text(name string) string { return p[name][1].Value }

func (p parameters) isTrue(name string) bool {
	value, isSet := p[name][1], false
	return value.Decode(&isSet) == nil && isSet
}

// decodeTuple fills some targets from a list. All but the first few may be missing.
func decodeTuple(node *yaml.Node, needed int, targets ...any) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) < needed {
		return fmt.Errorf("line %d: want a list of at least %d values", node.Line, needed)
	}
	for i, target := range targets[:min(len(targets), len(node.Content))] {
		if err := node.Content[i].Decode(target); err != nil {
			return err
		}
		if number, ok := target.(*float64); ok && (math.IsNaN(*number) || math.IsInf(*number, 0)) {
			return fmt.Errorf("line %d: want a finite number", node.Line)
		}
	}
	return nil
}

type vertex struct {
	geom.Point
	name       string
	parameters parameters
}

func (v *vertex) UnmarshalYAML(node *yaml.Node) error {
	var z float64
	return decodeTuple(node, 2, &v.X, &v.Y, &z, &v.name, &v.parameters)
}

type fiducial struct {
	geom.Point
	name string
}

func (f *fiducial) UnmarshalYAML(node *yaml.Node) error {
	return decodeTuple(node, 3, &f.X, &f.Y, &f.name)
}

// edge joins two vertices, by their indices.
type edge struct {
	from, to   int
	parameters parameters
}

func (e *edge) UnmarshalYAML(node *yaml.Node) error {
	return decodeTuple(node, 2, &e.from, &e.to, &e.parameters)
}
