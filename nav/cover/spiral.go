package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// Spiral drives concentric contours, from the outside in.
type Spiral struct{}

type ring struct {
	line  geom.Path
	level int
}

// Plan implements [Strategy].
func (Spiral) Plan(f *Floor) Stage {
	if f.Stage > 0 {
		return Stage{}
	}
	// outerFirst is how much further, in metres, the robot goes for a ring that is one level further out.
	const outerFirst = 2
	stage, rings := Stage{Name: "spiral"}, f.rings()
	for at := f.Entry; len(rings) > 0; {
		next, door, least := 0, 0, math.Inf(1)
		for i, r := range rings {
			for k := 0; k < len(r.line) && outerFirst*float64(r.level) < least; k += 2 {
				if cost := at.Dist(r.line[k]) + outerFirst*float64(r.level); cost < least {
					next, door, least = i, k, cost
				}
			}
		}
		line := startAt(rings[next].line, door)
		stage.Strokes = append(stage.Strokes, f.Draw(cut(line, f.Space.Fits, f.OverDirt))...)
		rings, at = slices.Delete(rings, next, next+1), line.End()
	}
	return stage
}

func (f *Floor) rings() (rings []ring) {
	depths, lines := grid.Depths(f.Reachable), f.Outlines()
	for level := 0; len(lines) > 0; level++ {
		for _, line := range lines {
			rings = append(rings, ring{line, level})
		}
		// The outermost nodes have a depth of one cell, and lie inside the outline by up to one more.
		lines = space.Isolines(depths, f.Reachable, float64(level+1)*f.Spacing*f.Width+depths.Resolution/2)
	}
	return rings
}
