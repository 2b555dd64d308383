package coverage

// This file has the robot go back, at the end of a round, to the floor that was occupied.

import (
	"cmp"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/ros"
)

// The map is compared every watchPeriod, or one period for each cellsPerPeriod cells.
const watchPeriod = 2 * time.Second

// revisits is what a round knows of the floor that has been occupied.
type revisits struct {
	tenancies tenancies
	// isComputing is true while blockages are sought. Their scene shares the tenancies, which must not change meanwhile.
	isComputing bool
	watchedAt   time.Duration
	// fixtures are the low obstacles of the last run. One that is found in the same place again is not waited for.
	fixtures hazard.List
	looks    []look
	// hidden is the floor that blockages have kept the robot from since it last cleaned.
	hidden    grid.Mask
	blockages []blockage // when the robot last took stock
	nookEnds  geom.Path  // of the strokes that have been tried
	chambers  geom.Path  // where each round in one has begun
	// began is when the robot first had nothing else to do. It is zero until then.
	began time.Duration
	// shutInAt is when the robot found its way home barred. It is zero while that is free.
	shutInAt time.Duration
}

// prepareRevisits subscribes to what only revisits need.
func (c *coverage) prepareRevisits() {
	c.forget = lookout.Forgetter(c.node)
	ros.Subscribe(c.node, "dock_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) { c.dock = new(convert.Pose(m.Pose)) })
	// The last run's obstacles are forgotten just before the next round begins.
	ros.Subscribe(c.node, "hazards", ros.LatchedQoS(), func(m *wend_msgs.Hazards) {
		if c.round == nil {
			c.lastObstacles = append(c.lastObstacles, slices.DeleteFunc(lookout.LowObstacles(convert.Hazards(m)), c.lastObstacles.Has)...)
		}
	})
	c.floor.OnChange = func() {
		if c.lastMap.Size() == 0 {
			c.lastMap = c.floor.Raw
		}
	}
	anchor.Follow(c.node, func(moved anchor.Correction) { c.revisits.tenancies.Grid = c.revisits.tenancies.Bend(moved.Warp) })
}

// expectedMap returns the map from before this run, since what is in view of the dock has been drawn by the time that a round begins.
// If that is not a map of this floor, it returns the present one.
func (c *coverage) expectedMap() grid.Occupancy {
	const minStillFree = 0.9 // a share
	wasFree := grid.FreeCells(c.lastMap)
	stillFree := intersection(wasFree, grid.FreeCells(c.floor.Raw))
	if c.lastMap.Size() == 0 || areaOf(stillFree) < minStillFree*areaOf(wasFree) {
		return c.floor.Raw
	}
	return c.lastMap
}

// beginRevisits notes what the round expects. A shut room may open, if the robot has been through its door.
func (c *coverage) beginRevisits(robot geom.Point, isFirstSight bool) {
	expected := c.expectedMap()
	c.revisits = revisits{fixtures: c.lastObstacles}
	c.lastObstacles = nil
	if !isFirstSight {
		c.revisits.tenancies = newTenancies(expected)
	}
	c.revisits.tenancies.update(expected, c.node.Now())
	c.watch()
	shut := intersection(c.shutFloor(robot), c.sensedFloor())
	if !c.storedMap || areaOf(shut) < minMissedRoom {
		return
	}
	for i, mayBeDoor := range intersection(grid.Grow(shut, 3*c.Radius), c.sensedFloor()).Cells {
		if mayBeDoor {
			cell := &c.revisits.tenancies.Cells[i]
			cell.freest = max(cell.freest, seenOpen)
		}
	}
}

func (c *coverage) watch() {
	c.revisits.watchedAt = c.node.Now()
	c.revisits.tenancies.update(c.floor.Occupancy, c.node.Now())
	robot, err := c.locator.Pose()
	if err == nil {
		c.revisits.tenancies.noteClear(robot.Point)
	}
}

// watchIfDue compares a large floor less often, which bounds the cost for each second.
func (c *coverage) watchIfDue() {
	if !c.revisits.isComputing && c.node.Now()-c.revisits.watchedAt >= watchPeriod*time.Duration(c.floor.Size()/cellsPerPeriod) {
		c.watch()
	}
}

// revisit looks at each blockage from time to time, and cleans what has become free, until none is worth waiting for.
func (c *coverage) revisit(t *ros.Task) error {
	r := &c.revisits
	r.began = cmp.Or(r.began, c.node.Now())
	// People keep moving, so there may always be a new blockage.
	for c.node.Now() <= r.began+2*ros.Seconds(c.Patience)+probePeriod {
		robot, err := c.refresh(t)
		if err != nil {
			return err
		}
		s := c.scene(c.outOfPocket(robot.Point))
		var blockages []blockage
		var hidden grid.Mask
		r.isComputing = true
		err = t.Compute(func() { blockages, hidden = s.blockages() })
		r.isComputing = false
		if err != nil {
			return err
		}
		gone, freed := r.takeStock(s, blockages, hidden)
		r.noteWayHome(blockages, c.node.Now())
		next, due, found := c.nextLook(blockages, robot.Point)
		switch {
		case freed:
			err = c.cleanFreedFloor(t, gone, s)
		case !found:
			return nil
		case due > c.node.Now():
			err = c.standBy(t, blockages, s, min(due-c.node.Now(), lookPeriod/4))
		default:
			err = c.lookAt(t, next, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeStock notes the latest blockages and the floor that they hide. If enough floor is hidden no longer, it returns what has gone.
func (r *revisits) takeStock(s scene, blockages []blockage, hidden grid.Mask) (gone blockage, freed bool) {
	r.tenancies.note(blockages)
	open := intersection(s.wanted, r.hidden)
	grid.Keep(open, hidden, false)
	freed = areaOf(open) >= s.leastArea/2 && len(r.blockages) > 0
	if freed {
		patch := grid.LargestPatch(open)
		at := open.Point(patch[len(patch)/2])
		gone = slices.MinFunc(r.blockages, func(a, b blockage) int { return cmp.Compare(a.middle.Dist(at), b.middle.Dist(at)) })
		r.hidden = grid.Mask{}
	}
	// The map clears a little at a time, so what was hidden adds up.
	r.hidden, r.blockages = union(hidden, r.hidden), blockages
	return gone, freed
}

func (r *revisits) noteWayHome(blockages []blockage, now time.Duration) {
	if slices.ContainsFunc(blockages, blockage.barsWayHome) {
		r.shutInAt = cmp.Or(r.shutInAt, now)
	} else {
		r.shutInAt = 0
	}
}

// cleanFreedFloor first has a close look, since stray cells of what has gone would keep the strokes away.
func (c *coverage) cleanFreedFloor(t *ros.Task, gone blockage, s scene) error {
	c.head.switchOff()
	if err := cmp.Or(c.goToLookout(t, gone, s, lookout.Close), t.Sleep(mapLag)); err != nil {
		return err
	}
	return c.runRoundAnew(t)
}

// scene returns a snapshot for finding blockages.
func (c *coverage) scene(robot geom.Point) scene {
	c.watch()
	m := c.space.Map()
	s := scene{
		space: c.space, tenancies: c.revisits.tenancies.on(m.Layout), robot: robot,
		fixed: grid.New[bool](m.Layout), wanted: c.wantedFloor(), radius: c.Radius, width: c.Width, leastArea: c.LargestGap,
	}
	// Zones, cliffs and cables stay.
	for i, value := range c.floor.Raw.Resample(m.Layout, grid.Unknown).Cells {
		s.fixed.Cells[i] = value != m.Cells[i]
	}
	isFixture := func(h hazard.Hazard) bool {
		return slices.ContainsFunc(c.revisits.fixtures, func(old hazard.Hazard) bool { return old.Dist(h.Point) < samePlace/3 })
	}
	s.low = grid.New[bool](m.Layout)
	s.low.Fill(slices.DeleteFunc(lookout.LowObstacles(c.floor.Hazards), isFixture).Cells(m.Layout), true)
	grid.Keep(s.low, s.fixed, true)
	grid.Keep(s.fixed, s.low, false)
	if c.dock != nil {
		s.approach = geom.Path{c.dock.Point, c.beforeDock()}.Densify(m.Resolution)
	}
	return s
}

// wantedFloor returns the ordered floor that a pass has yet to sweep, whatever stands on it.
func (c *coverage) wantedFloor() grid.Mask {
	wanted := grid.Convert(c.head.records[cover.Dry].Swept(), func(swept bool) bool { return !swept })
	if c.head.mode.Mop {
		dry := grid.FreeCells(c.surfaces).Resample(wanted.Layout, false)
		grid.Keep(dry, c.head.records[cover.Wet].Swept(), false)
		wanted = union(wanted, dry)
	}
	if c.areas == nil {
		return wanted
	}
	cleared := c.floor.Clone()
	for i, cell := range c.revisits.tenancies.Cells {
		if cell.wasFree() {
			cleared.Cells[i] = grid.Free
		}
	}
	ordered := grid.New[bool](wanted.Layout)
	for _, area := range c.areas {
		ordered = union(ordered, area.On(cleared))
	}
	return intersection(wanted, ordered)
}
