package sdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

// colour is red, green and blue, as SDF writes them.
type colour string

const (
	plaster colour = "0.86 0.83 0.77"
	parquet colour = "0.55 0.38 0.22"
	carpet  colour = "0.42 0.11 0.10"
	dirt    colour = "0.22 0.15 0.08"
	oak     colour = "0.66 0.48 0.26"
	walnut  colour = "0.25 0.13 0.07"
	china   colour = "0.92 0.94 0.96"
	steel   colour = "0.45 0.48 0.52"
	fabric  colour = "0.10 0.25 0.38"
	linen   colour = "0.72 0.78 0.88"
	leaves  colour = "0.08 0.36 0.10"
	slate   colour = "0.07 0.08 0.09"
	glass   colour = "0.60 0.80 0.88"
)

// look is how a kind of furniture is drawn above the robot's reach.
type look struct {
	word   string
	height float64 // m
	back   float64 // m, the height of the backrest; 0 if there is none
	colour colour
}

// looks are searched in order for a word that the name of the furniture contains. The last one matches any name.
var looks = []look{
	{"sofa", 0.42, 0.8, fabric}, {"armchair", 0.42, 0.8, fabric}, {"chair", 0.45, 0.9, walnut},
	{"bedside", 0.5, 0, oak}, {"bed", 0.5, 0.9, linen}, {"coffee", 0.4, 0, oak}, {"table", 0.74, 0, oak}, {"desk", 0.74, 0, oak},
	{"book", 1.25, 0, walnut}, {"shel", 1.25, 0, walnut}, {"wardrobe", 1.3, 0, oak}, {"rack", 0.45, 0, walnut},
	{"counter", 0.9, 0, slate}, {"fridge", 1.3, 0, steel}, {"bin", 0.5, 0, steel}, {"lamp", 1.3, 0, china}, {"plant", 0.9, 0, leaves},
	{"bath", 0.55, 0, china}, {"toilet", 0.42, 0.8, china}, {"basin", 0.85, 0, china}, {"box", 0.35, 0, oak}, {"door", wallHeight, 0, oak},
	{"", 0.75, 0, walnut},
}

var notPlain = regexp.MustCompile(`[^a-z0-9]+`)

func plainName(name string) string {
	return cmp.Or(strings.Trim(notPlain.ReplaceAllString(strings.ToLower(name), "_"), "_"), "furniture")
}

func lookOf(s world.Shape) look {
	return looks[slices.IndexFunc(looks, func(l look) bool { return strings.Contains(plainName(s.Name), l.word) })]
}

// furniture returns a model whose base is exactly the shape's cells on the plan. Above the base it has the true shape.
func furniture(w *world.World, s world.Shape, name string) model {
	const plinthHeight, boardThickness = 0.14, 0.04 // m
	l := lookOf(s)
	if s.IsLow() {
		return unscanned(w, s, name, s.Height, l.colour)
	}
	baseHeight := plinthHeight
	if s.Legs > 0 {
		baseHeight = l.height - boardThickness
	}
	parts := boxes(cellsOf(s, w), baseHeight, l.colour)
	parts = append(parts, part{Shape: s, Bottom: baseHeight, Top: l.height, Colour: l.colour})
	if l.back > 0 && s.Radius == 0 {
		parts = append(parts, part{Shape: backrest(w, s), Bottom: l.height, Top: l.back, Colour: l.colour})
	}
	return model{Name: name, Parts: parts}
}

// cellsOf paints a shape on a small grid, whose cells line up with those of the plan.
func cellsOf(s world.Shape, w *world.World) grid.Mask {
	plan := w.Solid.Layout
	reach := geom.Point{X: 1, Y: 1}.Scale(max(s.Radius, math.Hypot(s.Size[0], s.Size[1])/2) + plan.Resolution)
	halfCell := geom.Point{X: 0.5, Y: 0.5}.Scale(plan.Resolution)
	low := plan.Centre(plan.CellAt(s.Pose().Sub(reach))).Sub(halfCell)
	return world.Paint(grid.Covering(low, s.Pose().Add(reach), plan.Resolution), []world.Shape{s})
}

// backrest returns the back of a seat. A seat on legs faces a table that stands near it.
// Any other seat has its back to the nearest wall.
func backrest(w *world.World, s world.Shape) (best world.Shape) {
	const tableRange = 1 // m
	lowestCost := math.Inf(1)
	for side := range 4 {
		outward := geom.Pose{Point: s.Pose().Point, Yaw: s.Yaw + float64(side)*math.Pi/2}
		halfDepth := s.Size[side%2] / 2
		cost := 0.0
		for !w.Walls.At(outward.Ahead(halfDepth+cost), true) {
			cost += w.Walls.Resolution
		}
		for _, other := range w.Furniture {
			isTable := other.Legs > 0 && lookOf(other).back == 0
			offset := outward.Local(other.Pose().Point)
			if s.Legs > 0 && isTable && offset.Len() < tableRange {
				cost = offset.X
			}
		}
		if cost < lowestCost {
			lowestCost = cost
			thickness := min(0.4*halfDepth, 0.18)
			best = rectangle(outward.Ahead(halfDepth-thickness/2), thickness, s.Size[1-side%2])
			best.Yaw = outward.Yaw
		}
	}
	return best
}

// floor returns the model of the floor. Its rugs and stains are only visual, and neither slow nor lift the robot.
func floor(w *world.World, outline world.Shape) model {
	m := model{Name: "floor", Parts: []part{{Shape: outline, Bottom: -0.05, Colour: parquet}}}
	for _, s := range w.Rugs {
		m.Parts = append(m.Parts, part{Shape: s, Top: 0.001, Colour: carpet})
	}
	for _, s := range w.DarkRugs {
		m.Parts = append(m.Parts, part{Shape: s, Top: 0.0015, Colour: slate})
	}
	for _, s := range w.Stains {
		m.Parts = append(m.Parts, part{Shape: s, Top: 0.002, Colour: dirt})
	}
	return m
}

// dock returns a plate that the robot drives over, with a mark at its front.
func dock(at geom.Pose) model {
	return model{Name: Dock, Pose: at, Parts: []part{
		{Shape: rectangle(geom.Point{}, 0.4, 0.42), Top: 0.003, Colour: slate},
		{Shape: rectangle(geom.Point{X: 0.185}, 0.03, 0.3), Top: 0.004, Colour: leaves},
	}}
}
