package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// minFrontierLength is in metres. Shorter frontiers get no visit, since they are mapped while the robot cleans.
	minFrontierLength = 1.6
	// roomPreference is how much further, in metres, the robot goes for a room than for a frontier.
	roomPreference = 3.0
	// maxOpenness is the most frontier that a room may have when its cleaning begins, over the square root of its area.
	// A room with the shadow of a table has less, and the wedge that is seen through a door has more.
	maxOpenness = 1.8
	// assumedDepth is how far behind a frontier, in metres, the floor is taken to go on.
	assumedDepth = 1.0
)

// itinerary chooses the next room to clean. On an incomplete map, it looks into
// each room just before cleaning it, so that the robot visits each room once.
type itinerary struct {
	finder    frontier.Finder
	home      *geom.Point // where the round began
	finished  grid.Mask   // the map cells of the rooms that have been cleaned, or that wait for a side trip
	claim     *claim      // of the room that is being cleaned; nil if the rooms are known
	trips     []sideTrip  // those under way, the innermost last
	exploring bool
	frontier  []geom.Point
}

// stop is a room that is still to be cleaned.
type stop struct {
	room     rooms.Room
	entrance geom.Point
	distance float64 // m of driving from the robot, roughly
}

// next returns either a frontier to explore, or the nearest room.
// It returns neither when all rooms are done, or all those of a side trip.
// If known has no rooms, next segments the map itself.
func (it *itinerary) next(s *space.Space, robot geom.Pose, known rooms.Plan) (*frontier.Target, Area) {
	m := s.Map()
	if it.home == nil {
		it.home = &robot.Point
	}
	it.fit(m.Layout)
	target := it.nextFrontier(s, robot)
	front := newWavefront(s, robot.Point)
	scope := it.scope(front)
	front.cover(scope)
	plan := known
	if len(plan.Rooms) == 0 {
		plan = it.segmentUnfinished(m, scope)
	}
	stops := slices.DeleteFunc(it.stops(plan, m.Layout, front), func(s stop) bool { return !scope.At(s.entrance, false) })

	ready := mappedEnough(stops, plan.Labels, m, it.frontier)
	if target != nil {
		// The robot gets to a frontier that is out of reach on the map by going back along its trail.
		isForNow := scope.At(target.Goal, false) || !front.reachable.At(target.Goal, false)
		if isForNow && (len(ready) == 0 || ready[0].distance > front.distanceTo(target.Goal)+roomPreference) {
			return target, Area{}
		}
		it.finder.Defer(*target)
	}
	if len(ready) == 0 && len(it.trips) > 0 {
		ready = stops // The nearest frontier is elsewhere, so these are mapped while they are cleaned.
	}
	if len(ready) == 0 {
		return nil, Area{}
	}
	area := Room(plan, ready[0].room)
	if len(known.Rooms) == 0 {
		it.claim = newClaim(area, m)
	}
	return nil, area
}

// nextFrontier returns the nearest target, or nil once none has been left.
func (it *itinerary) nextFrontier(s *space.Space, robot geom.Pose) *frontier.Target {
	it.frontier = nil
	if !it.exploring {
		return nil
	}
	it.finder.Least = minFrontierLength
	target, cells, err := it.finder.Next(s, robot)
	if err != nil {
		it.exploring = false
		return nil
	}
	it.frontier = cells
	return &target
}

// current returns the room that is being cleaned, as it is on the latest map.
func (it *itinerary) current(chosen Area, m grid.Occupancy) Area {
	if it.claim == nil {
		return chosen
	}
	it.fit(m.Layout)
	return it.claim.area(m, it.finished)
}

func (it *itinerary) fit(m grid.Layout) {
	if it.finished.Layout != m {
		it.finished = it.finished.Resample(m, false)
	}
}

// leave marks a room as finished, with all that it has had, so that no part of it is chosen again.
func (it *itinerary) leave(room Area) {
	paint(it.finished, room.own, true)
	if it.claim != nil {
		paint(it.finished, it.claim.seen, true)
		it.claim = nil
	}
}

// segmentUnfinished divides the free floor that is not finished, and that which is assumed behind the frontier, into rooms.
// It takes only the part of the map around the floor that some nodes lie on, which on a side trip is a small one.
func (it *itinerary) segmentUnfinished(m grid.Occupancy, nodes grid.Mask) rooms.Plan {
	const margin = assumedDepth + areaMargin // which holds the edges of the rooms next door
	unfinished := grid.FreeCells(m)
	grid.Keep(unfinished, it.finished, false)
	var seeds []int
	for from, to := range runs.Of(nodes.Cells, true) {
		for first := range runs.Of(unfinished.Cells[from:to], true) {
			seeds = append(seeds, from+first)
		}
	}
	if seeds == nil {
		return rooms.Plan{}
	}
	low, high := grid.Flood(unfinished, seeds...).Bounds(true)
	layout := m.Crop(geom.Path{low, high}, margin)
	assumed := behindFrontier(m.Resample(layout, grid.Unknown), it.frontier)
	walls := grid.Mask{}.Resample(layout, true)
	grid.Keep(walls, assumed, false)
	grid.Keep(walls, unfinished, false)
	return rooms.Plan{}.Fit(grid.AsMap(walls))
}

// behindFrontier returns the unknown cells that are taken for floor. Without them, a door would not be narrower than
// the wedge that is seen through it, and the shadow of a table would divide a room.
func behindFrontier(m grid.Occupancy, frontier []geom.Point) grid.Mask {
	near := grid.New[bool](m.Layout)
	var seeds []int
	for _, p := range frontier {
		if c := m.CellAt(p); m.Contains(c) {
			seeds = append(seeds, m.Index(c))
		}
	}
	near.Fill(slices.Values(seeds), true)
	near = grid.Grow(near, assumedDepth)
	grid.Keep(near, grid.Convert(m, func(value int8) bool { return value == grid.Unknown }), true)
	return grid.Flood(near, seeds...)
}

// stops returns the rooms that a wavefront has entered and that are not finished, the nearest first.
func (it *itinerary) stops(plan rooms.Plan, m grid.Layout, front *wavefront) []stop {
	if len(plan.Rooms) == 0 {
		return nil
	}
	entrances := make([]int, int(plan.Rooms[len(plan.Rooms)-1].ID)+1) // the nearest node of each room; node 0 is never reachable
	labels, first := partOn(m, plan.Labels)
	steps := front.steps.Cells
	for y := range labels.Height {
		for x, id := range labels.Cells[y*labels.Width:][:labels.Width] {
			node := first + y*m.Width + x
			if id == 0 || int(id) >= len(entrances) || steps[node] == 0 || it.finished.Cells[node] {
				continue
			}
			if nearest := entrances[id]; nearest == 0 || steps[node] < steps[nearest] {
				entrances[id] = node
			}
		}
	}
	var stops []stop
	for _, r := range plan.Rooms {
		if node := entrances[r.ID]; node != 0 {
			entrance := front.steps.Point(node)
			stops = append(stops, stop{r, entrance, front.distanceTo(entrance)})
		}
	}
	slices.SortStableFunc(stops, func(a, b stop) int { return cmp.Compare(a.distance, b.distance) })
	return stops
}

// mappedEnough returns the stops whose rooms have little frontier for their size.
func mappedEnough(stops []stop, labels rooms.Labels, m grid.Occupancy, frontier []geom.Point) []stop {
	if len(frontier) == 0 || len(stops) == 0 {
		return slices.Clone(stops)
	}
	ids := int(slices.Max(labels.Cells)) + 1
	open, seen := make([]int, ids), make([]int, ids) // cells of each room
	for _, p := range frontier {
		open[labels.At(p, 0)]++
	}
	for i, value := range m.Resample(labels.Layout, grid.Unknown).Cells {
		if grid.IsFree(value) {
			seen[labels.Cells[i]]++
		}
	}
	return slices.DeleteFunc(slices.Clone(stops), func(s stop) bool {
		return float64(open[s.room.ID]) > maxOpenness*math.Sqrt(float64(seen[s.room.ID]))
	})
}
