package python

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/motion"
)

// maxCoordinate, in metres, is beyond any world. Sampling a stroke to a point further off would exhaust the memory.
const maxCoordinate = 1e4

// Array returns the memory of a slice of numbers, for NumPy. JSON carries it as Base64.
func Array(numbers any) []byte {
	data, _ := binary.Append([]byte{}, binary.LittleEndian, numbers) // Only a type without a fixed size fails.
	return data
}

func gridOf[T comparable](g grid.Grid[T]) map[string]any {
	return map[string]any{"origin": pointOf(g.Origin), "resolution": g.Resolution, "shape": [2]int{g.Height, g.Width}, "cells": Array(g.Cells)}
}

func pointOf(p geom.Point) [2]float64 { return [2]float64{p.X, p.Y} }

func poseOf(p geom.Pose) [3]float64 { return [3]float64{p.X, p.Y, p.Yaw} }

func pointsOf(points []geom.Point) []byte {
	numbers := make([]float64, 0, 2*len(points))
	for _, p := range points {
		numbers = append(numbers, p.X, p.Y)
	}
	return Array(numbers)
}

func posesOf(path motion.Path) []byte {
	numbers := make([]float64, 0, 3*len(path))
	for _, p := range path {
		numbers = append(numbers, p.X, p.Y, p.Yaw)
	}
	return Array(numbers)
}

func pathsOf(paths []geom.Path) [][]byte {
	arrays := [][]byte{}
	for _, path := range paths {
		arrays = append(arrays, pointsOf(path))
	}
	return arrays
}

// strokes are lines as Python sends them.
type strokes [][][2]float64

func (s strokes) paths() (paths []geom.Path, err error) {
	for _, line := range s {
		var path geom.Path
		for _, xy := range line {
			p := geom.Point{X: xy[0], Y: xy[1]}
			if p.Len() > maxCoordinate {
				return nil, fmt.Errorf("a stroke passes (%g, %g); give metres in the map's frame", p.X, p.Y)
			}
			path = append(path, p)
		}
		if path == nil {
			return nil, errors.New("a stroke has no points")
		}
		paths = append(paths, path)
	}
	return paths, nil
}
