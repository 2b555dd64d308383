package coverage

// This file finds what has come to stand in the way during a round, and the floor that it keeps the robot from.

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
)

const (
	// What was never seen to arrive is taken for furniture, unless it has a visitor's size and hides minHiddenByStranger m².
	minHiddenByStranger = 0.6
	// More than maxStrangers around one piece of floor are the chairs at a table.
	maxStrangers = 2
	// What is narrower than a visitor on the map, and no leg of a chair, counts if it hides minHiddenByMark m².
	minHiddenByMark = 0.1
	// easyGap is the spare clearance, in metres, with which floor counts as within reach.
	easyGap = 0.05
)

// blockage is something that may not stay: a person, a pet, a door that has shut, or furniture that has moved.
type blockage struct {
	cells  geom.Path
	middle geom.Point // one of the cells
	width  float64    // m
	since  time.Duration
	// isStranger is true if the robot need not have seen its place free.
	isStranger bool
	// isMark is true for a speck: all that a sonar or the bumper has met of something low, or what a pet has left on the map.
	isMark bool
	hidden float64 // m² of the wanted floor that it keeps the robot from; +Inf if it bars the way home
}

func (b blockage) barsWayHome() bool { return math.IsInf(b.hidden, 1) }

// scene is the input of [scene.blockages]. Nothing in it may change during that.
type scene struct {
	space     *space.Space
	tenancies tenancies
	fixed     grid.Mask // what is known to stay, on the map's layout
	low       grid.Mask // what the lidar does not show and may not stay, on the same layout
	wanted    grid.Mask // the floor that is still to be cleaned, in finer cells
	robot     geom.Point
	approach  geom.Path // to the dock; empty if that is unknown

	radius, width float64 // m, of the body and of the head
	leastArea     float64 // m²
}

// blockages returns those that hide wanted floor or the dock, and all the wanted floor that they hide.
func (s scene) blockages() (found []blockage, hidden grid.Mask) {
	candidates := append(s.newcomers(), s.strangers()...)
	if len(candidates) == 0 {
		return nil, grid.New[bool](s.wanted.Layout)
	}
	cleared := s.space.Map().Clone()
	for _, b := range candidates {
		for _, p := range b.cells {
			cleared.Cells[cleared.Index(cleared.CellAt(p))] = grid.Free
		}
	}
	// A blockage casts a shadow of unknown cells, through which the way may lead.
	unblocked := s.space.On(space.Optimistic(cleared))
	reachable := unblocked.Reachable(s.robot)
	wanted := floorAround(withClearance(unblocked, reachable, s.radius+easyGap), s.wanted.Layout, s.width)
	grid.Keep(wanted, s.wanted, true)
	grid.Keep(wanted, grid.FreeCells(cleared), true)
	open := floorAround(s.space.Reachable(s.robot), s.wanted.Layout, s.width)
	// Tight places belong to it too, since a blockage may stand in one.
	cutOff := floorAround(reachable, s.wanted.Layout, s.width)
	grid.Keep(cutOff, open, false)
	// What stands behind a blockage is not in the way yet.
	beside := grid.Grow(open, s.radius)
	candidates = slices.DeleteFunc(candidates, func(b blockage) bool {
		return !slices.ContainsFunc(b.cells, func(p geom.Point) bool { return beside.At(p, false) })
	})
	hidden = grid.New[bool](s.wanted.Layout)
	for patch := range grid.Patches(cutOff, grid.BySides) {
		if cutOff.Area(len(patch)) < s.leastArea/2 {
			continue
		}
		part := cropped(cutOff.Layout, patch, 2*easyGap)
		isInPart := func(p geom.Point) bool { return part.At(p, false) }
		// The robot keeps further from things than it must, so a rim is left as well.
		left := intersection(grid.Grow(part, easyGap), wanted)
		area := areaOf(left)
		if slices.ContainsFunc(s.approach, isInPart) {
			area = math.Inf(1)
		}
		culprits := s.culprits(candidates, isInPart, area)
		for _, b := range culprits {
			b.hidden += area
		}
		for _, cell := range patch {
			hidden.Cells[cell] = len(culprits) > 0 && wanted.Cells[cell]
		}
	}
	return slices.DeleteFunc(candidates, func(b blockage) bool { return b.hidden == 0 }), hidden
}

// cropped returns some cells of a layout as a mask with a margin around them. A large floor has hundreds of such patches.
func cropped(l grid.Layout, cells []int, margin float64) grid.Mask {
	low, high := l.Point(cells[0]), l.Point(cells[0])
	for _, cell := range cells {
		low, high = geom.Path{low, high, l.Point(cell)}.Bounds()
	}
	m := grid.New[bool](l.Crop(geom.Path{low, high}, margin))
	for _, cell := range cells {
		m.Cells[m.Index(m.CellAt(l.Point(cell)))] = true
	}
	return m
}

// culprits returns the candidates that count as hiding a part of the floor, of which some m² are wanted.
func (s scene) culprits(candidates []blockage, isInPart func(geom.Point) bool, area float64) []*blockage {
	var newcomers, strangers []*blockage
	for i, b := range candidates {
		switch {
		case !slices.ContainsFunc(b.cells, isInPart):
		case b.isStranger && area >= minHiddenByStranger:
			strangers = append(strangers, &candidates[i])
		case !b.isStranger && area >= s.leastArea && (!b.isMark || area >= minHiddenByMark):
			newcomers = append(newcomers, &candidates[i])
		}
	}
	if len(strangers) > maxStrangers && !math.IsInf(area, 1) {
		return newcomers
	}
	return append(newcomers, strangers...)
}

// newcomers returns what stands on open floor. That takes in the cells by which it touches a wall, as a door does.
func (s scene) newcomers() []blockage {
	const reach = 2.5 // cells by which range noise may move a wall
	m := s.space.Map()
	isNew, isInOpen := grid.New[bool](m.Layout), grid.New[bool](m.Layout)
	byUnseen := grid.Grow(s.unseenSpace(), reach*m.Resolution)
	for i, cell := range s.tenancies.Cells {
		isNew.Cells[i] = cell.wasFree() && !grid.IsFree(m.Cells[i]) && !s.fixed.Cells[i]
		isInOpen.Cells[i] = isNew.Cells[i] && (cell.freest >= seenOpen && !byUnseen.Cells[i] || cell.wasBlockage || s.low.Cells[i])
	}
	cores := grid.New[bool](isNew.Layout)
	for _, b := range s.patches(isInOpen) {
		for _, p := range b.cells {
			cores.FillDisc(p, reach*m.Resolution, true)
		}
	}
	return s.patches(intersection(isNew, cores))
}

// unseenSpace returns what lies behind the walls and inside the furniture. The few unknown cells within a pet do not count.
func (s scene) unseenSpace() grid.Mask {
	const minArea = 0.1 // m²
	unseen := grid.New[bool](s.tenancies.Layout)
	for i, cell := range s.tenancies.Cells {
		unseen.Cells[i] = s.space.Map().Cells[i] == grid.Unknown && !cell.wasFree()
	}
	return lookout.LargePatches(unseen, minArea)
}

// strangers returns what the round has found, perhaps at its first sight of the place, if it stands alone and is no larger than a person.
func (s scene) strangers() (found []blockage) {
	obstacles := grid.Convert(s.space.Map(), func(value int8) bool { return value == grid.Occupied })
	grid.Keep(obstacles, s.fixed, false) // A pet may lie against a keep-out zone.
	for _, b := range s.patches(obstacles) {
		isOld := func(p geom.Point) bool { return !s.tenancies.At(p, tenancy{}).isNew() }
		if b.width <= lookout.MaxVisitorWidth && !b.isMark && !slices.ContainsFunc(b.cells, isOld) {
			b.isStranger = true
			found = append(found, b)
		}
	}
	return found
}

// patches returns a blockage for each patch of cells that is wide enough.
func (s scene) patches(cells grid.Mask) (found []blockage) {
	for patch := range grid.Patches(cells, grid.ByCorners) {
		var b blockage
		var times []time.Duration
		for _, i := range patch {
			b.cells = append(b.cells, cells.Point(i))
			times = append(times, time.Duration(s.tenancies.Cells[i].blockedAt)*time.Second)
		}
		low, high := b.cells.Bounds()
		b.width = low.Dist(high)
		isRemnant := slices.ContainsFunc(patch, func(i int) bool { return s.tenancies.Cells[i].wasBlockage })
		b.isMark = b.width < lookout.MinVisitorWidth && !isRemnant
		isNoLeg := func(i int) bool { return s.low.Cells[i] || s.tenancies.Cells[i].freest == seenClear }
		if b.isMark && !slices.ContainsFunc(patch, isNoLeg) {
			continue
		}
		slices.Sort(times)
		b.since = times[len(times)/2]
		b.middle = nearestTo(low.Lerp(high, 0.5), b.cells)
		found = append(found, b)
	}
	return found
}

func nearestTo(p geom.Point, among geom.Path) geom.Point {
	return slices.MinFunc(among, func(a, b geom.Point) int { return cmp.Compare(a.Dist(p), b.Dist(p)) })
}

// withClearance returns those of a costmap's nodes that have some clearance.
func withClearance(in *space.Space, nodes grid.Mask, least float64) grid.Mask {
	roomy := grid.Convert(in.Nodes(), func(clearance float32) bool { return float64(clearance) >= least })
	grid.Keep(roomy, nodes, true)
	return roomy
}

// floorAround returns what a head of some width sweeps from some nodes.
func floorAround(nodes grid.Mask, on grid.Layout, width float64) grid.Mask {
	return grid.Grow(nodes.Resample(on, false), width/2-nodes.Resolution/2)
}

// lookout returns a pose from which the robot sees a blockage.
func (s scene) lookout(b blockage, distance float64) (pose geom.Pose, found bool) {
	isPart := func(p geom.Point) bool { return p.Dist(b.middle) < 2*s.radius && s.tenancies.At(p, tenancy{}).isNew() }
	return lookout.Find(s.space, s.robot, b.middle, distance, isPart)
}
