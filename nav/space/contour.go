package space

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// headings go anticlockwise, so the next one is a left turn.
var headings = [4]grid.Cell{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

// Contours returns the closed lines along which clearance has a given level,
// around the given nodes (marching squares). Each line ends where it begins
// and has the obstacle on its right.
func (s *Space) Contours(among grid.Mask, level float64) []geom.Path {
	return Isolines(s.clearance, among, level)
}

// Isolines is [Space.Contours] for any measure of the nodes.
func Isolines(field grid.Grid[float32], among grid.Mask, level float64) []geom.Path {
	t := tracer{field: field, level: level, inside: among.Clone(), crossed: grid.New[uint8](among.Layout)}
	for i, clearance := range field.Cells {
		t.inside.Cells[i] = among.Cells[i] && float64(clearance) > level
	}
	var loops []geom.Path
	for i, in := range t.inside.Cells {
		for h := 0; in && h < len(headings); h++ {
			if c := among.Cell(i); t.crossed.Cells[i]&(1<<h) == 0 && !t.inside.Get(step(c, h), false) {
				loops = append(loops, t.trace(c, h))
			}
		}
	}
	return loops
}

type tracer struct {
	field   grid.Grid[float32]
	level   float64
	inside  grid.Mask
	crossed grid.Grid[uint8] // a bit for each heading
}

func step(c grid.Cell, heading int) grid.Cell {
	return grid.Cell{X: c.X + headings[heading].X, Y: c.Y + headings[heading].Y}
}

// trace walks from crossing to crossing. A crossing is a node inside and the
// heading to a neighbour outside.
func (t *tracer) trace(c grid.Cell, out int) geom.Path {
	var loop geom.Path
	for t.crossed.Cells[t.inside.Index(c)]&(1<<out) == 0 {
		t.crossed.Cells[t.inside.Index(c)] |= 1 << out
		loop = append(loop, t.crossing(c, step(c, out)))
		along := (out + 1) % 4
		switch next := step(c, along); {
		case !t.inside.Get(next, false):
			out = along
		case !t.inside.Get(step(next, out), false):
			c = next
		default:
			c, out = step(next, out), (out+3)%4
		}
	}
	return append(loop, loop[0])
}

func (t *tracer) crossing(in, out grid.Cell) geom.Point {
	nodes := t.field
	high, low := float64(nodes.Get(in, 0)), min(float64(nodes.Get(out, 0)), t.level)
	return nodes.Centre(in).Lerp(nodes.Centre(out), (high-t.level)/(high-low))
}
