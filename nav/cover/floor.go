package cover

import (
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// sampleStep is the distance, in metres, between the points at which a stroke is evaluated.
	sampleStep = 0.05
	// maxCleanStretch is the longest clean stretch, in metres, that a stroke continues across.
	// Stopping and starting again would take longer.
	maxCleanStretch = 0.6
	// easyClearance is the spare clearance, in metres, with which floor counts as within easy reach.
	easyClearance = 0.05
	// mapError is how far, in metres, an obstacle may protrude from its cells on the map.
	mapError = 0.025
)

// Floor is the input of a [Strategy]. The strategy may change it: [Floor.Draw] removes
// the floor under a stroke from the dirty cells, so that later strokes need not cover it.
type Floor struct {
	Params
	Stage    int // number of stages that the strategy has planned in this job
	Robot    geom.Pose
	Progress []Progress // one entry for the start of each earlier stage, and a last one for now
	Random   *rand.Rand

	Space     *space.Space // the free space for strokes
	Reachable grid.Mask    // the nodes of Space that the robot can reach
	Dirty     grid.Mask    // the floor to clean, in finer cells than the map's
	Entry     geom.Point   // where the robot is, or where it enters this floor
	Exit      *geom.Point  // where the robot leaves this floor, or nil

	// Between strokes the robot may also cross floor that it must not clean.
	// These two are Space and Reachable for such transits.
	transit          *space.Space
	transitReachable grid.Mask

	cleanable grid.Mask // the floor that the job may clean, on the layout of Dirty
	standoff  float64   // see [View.Standoff]
}

// Progress is the distance driven, in metres, and the area cleaned, in m².
type Progress struct{ Driven, Cleaned float64 }

// easilyReached returns the floor that the head can touch with clearance to spare, both there and on the route.
func (f *Floor) easilyReached() grid.Mask {
	clearance := f.Radius + max(easyClearance, f.EdgeGap, f.standoff+mapError)
	forTransit := nodesWithClearance(f.transit, clearance)
	grid.Keep(forTransit, f.transitReachable, true)
	forStrokes := nodesWithClearance(f.Space, clearance)
	nodes := grid.New[bool](forTransit.Layout)
	for _, node := range grid.LargestPatch(forTransit) {
		nodes.Cells[node] = forStrokes.Cells[node]
	}

	// Only the nodes at the rim reach further than the floor that is nearest to them.
	floor := nodes.Resample(f.Dirty.Layout, false)
	for _, node := range rim(nodes) {
		floor.FillDisc(nodes.Point(node), f.Width/2, true)
	}
	grid.Keep(floor, f.cleanable, true)
	return floor
}

// dirtyUnderHead counts the dirty cells under the head at p.
func (f *Floor) dirtyUnderHead(p geom.Point) (cells int) {
	for from, to := range f.Dirty.DiscRows(p, f.Width/2) {
		cells += runs.Count(f.Dirty.Cells[from:to], true)
	}
	return cells
}

// OverDirt reports whether the head at p would clean more than a sliver one cell wide.
func (f *Floor) OverDirt(p geom.Point) bool {
	return f.Dirty.Area(f.dirtyUnderHead(p)) > f.Width*fineCell
}

// Drivable reports whether p is collision-free and reachable, so that a stroke may pass through it.
func (f *Floor) Drivable(p geom.Point) bool {
	if f.Space.Clearance(p) < f.Space.Least() {
		return false
	}
	c := f.Space.Map().CellAt(p)
	for corner := range 4 {
		if f.Reachable.Get(grid.Cell{X: c.X + corner%2, Y: c.Y + corner/2}, false) {
			return true
		}
	}
	return false
}

// Draw removes the floor that the strokes sweep from the dirty cells. It returns the strokes unchanged.
func (f *Floor) Draw(strokes []geom.Path) []geom.Path {
	for _, s := range strokes {
		for _, part := range newSwath(&f.Dirty.Layout, s, f.Width) {
			clear(f.Dirty.Cells[part.from:part.to])
		}
	}
	return strokes
}

// edgeClearance returns the distance from the robot's centre to the wall during wall following.
func (f *Floor) edgeClearance() float64 { return max(f.Radius+f.EdgeGap, f.Space.Least()) }

// Outlines returns the closed contours around all obstacles, on which the body keeps the edge gap.
func (f *Floor) Outlines() []geom.Path { return f.Space.Contours(f.Reachable, f.edgeClearance()) }

// Edges draws and returns the strokes for wall following: the parts of the outlines that pass over dirt.
// It returns none if [Params.EdgePass] is off.
func (f *Floor) Edges(outlines []geom.Path) (strokes []geom.Path) {
	if !f.EdgePass {
		return nil
	}
	for _, outline := range outlines {
		strokes = append(strokes, f.Draw(clip(outline, f.Space.Fits, f.OverDirt))...)
	}
	return strokes
}

// clip returns the stretches of a densely sampled line that are drivable, and that begin and end at wanted points.
// A stretch continues across up to maxCleanStretch metres of points that are not wanted.
func clip(line geom.Path, drivable, wanted func(geom.Point) bool) (strokes []geom.Path) {
	first, last := -1, -1 // the wanted points at the ends of the open stretch
	unwanted := 0.0       // m since last
	endStretch := func() {
		if first >= 0 {
			strokes = append(strokes, line[first:last+1])
		}
		first = -1
	}
	for i, p := range line {
		switch {
		case !drivable(p):
			endStretch()
		case wanted(p):
			if first < 0 {
				first = i
			}
			last = i
			unwanted = 0
		case first >= 0:
			unwanted += p.Dist(line[i-1])
			if unwanted > maxCleanStretch {
				endStretch()
			}
		}
	}
	endStretch()
	// On a closed line, the last stretch may continue into the first.
	n := len(strokes)
	if n > 1 && strokes[n-1].End() == strokes[0][0] {
		strokes[0] = slices.Concat(strokes[n-1], strokes[0][1:])
		strokes = strokes[:n-1]
	}
	return strokes
}

// endpoints returns the two ends of a straight line, or one point if they coincide.
func endpoints(line geom.Path) geom.Path { return slices.Compact(geom.Path{line[0], line.End()}) }
