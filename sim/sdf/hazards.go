package sdf

import (
	"fmt"

	"github.com/wend-robotics/wend/sim/world"
)

// stepHeight is how far, in metres, a robot drops at stairs.
const stepHeight = 0.18

// hazardModels returns the glass, the low things and the cables. The stairs are holes in the floor, and dark rugs are part of it.
func hazardModels(w *world.World) (models []model) {
	const cableThickness = 0.006 // m
	for i, s := range w.Glass {
		models = append(models, unscanned(w, s, fmt.Sprint("glass_", i+1), wallHeight, glass))
	}
	for i, s := range w.Low {
		models = append(models, furniture(w, s, fmt.Sprint("low_", plainName(s.Name), "_", i+1)))
	}
	for i, s := range w.Cables {
		models = append(models, model{Name: fmt.Sprint("cable_", i+1), Parts: []part{{Shape: s, Top: cableThickness, Colour: slate}}})
	}
	return models
}

// unscanned returns a model of a shape's cells on the plan, which the body and the sonars meet, and the lidar does not.
func unscanned(w *world.World, s world.Shape, name string, height float64, c colour) model {
	parts := boxes(cellsOf(s, w), height, c)
	for i := range parts {
		parts[i].Scanned, parts[i].Echoes = false, true
	}
	return model{Name: name, Parts: parts}
}
