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
	plaster, parquet, carpet, dirt colour = "0.86 0.83 0.77", "0.55 0.38 0.22", "0.42 0.11 0.10", "0.22 0.15 0.08"
	oak, walnut, china, steel      colour = "0.66 0.48 0.26", "0.25 0.13 0.07", "0.92 0.94 0.96", "0.45 0.48 0.52"
	fabric, linen, leaves, slate   colour = "0.10 0.25 0.38", "0.72 0.78 0.88", "0.08 0.36 0.10", "0.07 0.08 0.09"
)

// look is how furniture is drawn above the robot's reach. Heights are metres.
type look struct {
	word         string
	height, back float64
	colour       colour
}

// looks go by the first of these words that a name contains.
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

// furniture stands on the cells that the plan gives it, and has its own shape above them.
func furniture(w *world.World, s world.Shape, name string) model {
	const plinth, board = 0.14, 0.04 // m
	l, foot := lookOf(s), plinth
	if s.Legs > 0 {
		foot = l.height - board
	}
	reach := geom.Point{X: 1, Y: 1}.Scale(max(s.Radius, math.Hypot(s.Size[0], s.Size[1])/2) + w.Solid.Resolution)
	low := w.Solid.Centre(w.Solid.CellAt(s.Pose().Sub(reach))).Sub(geom.Point{X: 0.5, Y: 0.5}.Scale(w.Solid.Resolution))
	parts := boxes(world.Paint(grid.Covering(low, s.Pose().Add(reach), w.Solid.Resolution), []world.Shape{s}), foot, l.colour)
	parts = append(parts, part{Shape: s, Bottom: foot, Top: l.height, Colour: l.colour})
	if l.back > 0 && s.Radius == 0 {
		parts = append(parts, part{Shape: backrest(w, s), Bottom: l.height, Top: l.back, Colour: l.colour})
	}
	return model{Name: name, Parts: parts}
}

// backrest is on the side away from the nearest table, for a seat on legs, and else nearest to a wall.
func backrest(w *world.World, s world.Shape) (best world.Shape) {
	least := math.Inf(1)
	for quarter := range 4 {
		outward := geom.Pose{Point: s.Pose().Point, Yaw: s.Yaw + float64(quarter)*math.Pi/2}
		half, width, cost := s.Size[quarter%2]/2, s.Size[1-quarter%2], 0.0
		for !w.Walls.At(outward.Ahead(half+cost), true) {
			cost += w.Walls.Resolution
		}
		for _, other := range w.Furniture {
			if toward := outward.Local(other.Pose().Point); s.Legs > 0 && other.Legs > 0 && lookOf(other).back == 0 && toward.Len() < 1 {
				cost = toward.X
			}
		}
		if thickness := min(0.4*half, 0.18); cost < least {
			least, best = cost, rectangle(outward.Ahead(half-thickness/2), thickness, width)
			best.Yaw = outward.Yaw
		}
	}
	return best
}

// floor has rugs and stains only to look at: they neither slow nor lift the robot.
func floor(w *world.World, outline world.Shape) model {
	m := model{Name: "floor", Parts: []part{{Shape: outline, Bottom: -0.05, Colour: parquet}}}
	for _, s := range w.Rugs {
		m.Parts = append(m.Parts, part{Shape: s, Top: 0.001, Colour: carpet})
	}
	for _, s := range w.Stains {
		m.Parts = append(m.Parts, part{Shape: s, Top: 0.002, Colour: dirt})
	}
	return m
}

// dock is a plate that the robot drives over, with a mark where it faces.
func dock(at geom.Pose) model {
	return model{Name: Dock, Pose: at, Parts: []part{
		{Shape: rectangle(geom.Point{}, 0.4, 0.42), Top: 0.003, Colour: slate},
		{Shape: rectangle(geom.Point{X: 0.185}, 0.03, 0.3), Top: 0.004, Colour: leaves},
	}}
}
