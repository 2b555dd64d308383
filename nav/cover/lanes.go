package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// turnCost is what the turn into a lane is taken to cost, in metres.
const turnCost = 0.8

// Lanes is the reference: parallel lanes over the whole floor (the boustrophedon of
// Choset and Pignon, 1997), and then a pass along the edges.
type Lanes struct{}

// Plan implements [Strategy].
func (Lanes) Plan(f *Floor) Stage {
	if f.Stage > 1 {
		return Stage{}
	}
	outlines := f.Outlines()
	edges := f.Edges(outlines) // lanes need only cover what the edge pass will leave
	if f.Stage == 0 {
		return Stage{Name: "lanes", Strokes: f.Order(f.lanes(outlines))}
	}
	return Stage{Name: "edges", Strokes: f.Order(edges)}
}

// laneOffsets returns the distances of the lanes from one wall of a room:
// ⌈(W − 2r)/spacing⌉ + 1 of them, spread evenly, with the outer ones a radius
// from the walls.
func laneOffsets(roomWidth, radius, spacing float64) []float64 {
	span := max(roomWidth-2*radius, 0)
	gaps := math.Ceil(span/spacing - 1e-9)
	offsets := []float64{radius}
	for k := 1.0; k <= gaps; k++ {
		offsets = append(offsets, radius+span*k/gaps)
	}
	return offsets
}

// lanes draws parallel lanes over the dirt, along or across the main walls,
// whichever is less to drive.
func (f *Floor) lanes(outlines []geom.Path) []geom.Path {
	if len(outlines) == 0 {
		return nil
	}
	angle := wallDirection(outlines)
	along, across := f.lanesAt(angle, outlines), f.lanesAt(angle+math.Pi/2, outlines)
	if laneCost(across) < laneCost(along) {
		return f.Draw(across)
	}
	return f.Draw(along)
}

func laneCost(strokes []geom.Path) float64 { return length(strokes) + turnCost*float64(len(strokes)) }

func (f *Floor) lanesAt(angle float64, outlines []geom.Path) (strokes []geom.Path) {
	frame, side := geom.Pose{Yaw: angle}, geom.Polar(1, angle+math.Pi/2)
	extent := slices.Concat(outlines...)
	for i, p := range extent {
		extent[i] = frame.Local(p)
	}
	low, high := extent.Bounds()
	spacing := f.Spacing * f.Width
	overDirt := func(p geom.Point) bool {
		for offset := -spacing / 2; offset <= spacing/2; offset += spacing / 16 {
			if f.Dirty.At(p.Add(side.Scale(offset)), false) {
				return true
			}
		}
		return false
	}
	// The outlines are where the centre can go: a radius inside the walls.
	for _, offset := range laneOffsets(high.Y-low.Y+2*f.Radius, f.Radius, spacing) {
		y := low.Y - f.Radius + offset
		line := geom.Path{frame.Global(geom.Point{X: low.X, Y: y}), frame.Global(geom.Point{X: high.X, Y: y})}
		for _, s := range cut(line.Densify(sampleStep), f.Drivable, overDirt) {
			strokes = append(strokes, slices.Compact(geom.Path{s[0], s.End()}))
		}
	}
	return strokes
}

// wallDirection returns the direction that most of the long walls run in or across.
func wallDirection(outlines []geom.Path) float64 {
	const (
		roughness = 0.06 // m; a slanted wall is a staircase of cells
		parallel  = 0.03 // rad
		longest   = 100
	)
	var walls []geom.Point
	for _, outline := range outlines {
		corners := outline.Simplify(roughness)
		for i := 1; i < len(corners); i++ {
			// The middle of a wall is free of the curves at its ends.
			stretch := outline[slices.Index(outline, corners[i-1]):]
			stretch = stretch[:slices.Index(stretch[1:], corners[i])+2]
			walls = append(walls, stretch[len(stretch)*7/8].Sub(stretch[len(stretch)/8]))
		}
	}
	slices.SortStableFunc(walls, func(a, b geom.Point) int { return cmp.Compare(b.Len(), a.Len()) })
	walls = walls[:min(len(walls), longest)]
	var direction, most float64
	for _, candidate := range walls {
		off := func(wall geom.Point) float64 { return math.Remainder(wall.Angle()-candidate.Angle(), math.Pi/2) }
		alike := slices.DeleteFunc(slices.Clone(walls), func(wall geom.Point) bool { return math.Abs(off(wall)) >= parallel })
		support := 0.0
		for _, wall := range alike {
			support += wall.Len()
		}
		if support <= most {
			continue
		}
		// The median, since a dent in one wall would turn the mean.
		slices.SortStableFunc(alike, func(a, b geom.Point) int { return cmp.Compare(off(a), off(b)) })
		for most = support; support > most/2; alike = alike[1:] {
			direction, support = candidate.Angle()+off(alike[0]), support-alike[0].Len()
		}
	}
	return math.Remainder(direction, math.Pi/2)
}
