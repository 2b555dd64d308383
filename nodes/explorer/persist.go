package explorer

// This file has the robot try again where it was kept from unknown floor, once no frontier is left.

import (
	"cmp"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/narrows"
	"github.com/wend-robotics/wend/ros"
)

const (
	// An obstruction gets maxAttempts. While the patience lasts, one with a visitor gets another every attemptPeriod.
	maxAttempts   = 2
	attemptPeriod = time.Minute
	maxRetries    = 3
	// nearby is the distance, in metres, within which things belong to one obstruction.
	nearby = 1.0
	// clearingTime is how long the map takes to show that an obstacle has gone.
	clearingTime = 4 * time.Second
)

// attempts is the record of one obstruction.
type attempts struct {
	at    geom.Point
	count int
	last  time.Duration
}

// persistence is what an exploration remembers of its obstructions.
type persistence struct {
	wasFree  grid.Mask // the cells that have been free on any map
	attempts []attempts
	// refused are the frontiers that the navigator has given up. They get maxRetries more tries.
	refused geom.Path
	refusal string // of the last
	retries int
	// began is when the robot first had no frontier left. It is zero until then.
	began     time.Duration
	isWaiting bool // whether it has said so
}

func (p *persistence) noteFreeFloor(m grid.Occupancy) {
	if p.wasFree.Layout != m.Layout {
		p.wasFree = p.wasFree.Resample(m.Layout, false)
	}
	for i, value := range m.Cells {
		p.wasFree.Cells[i] = p.wasFree.Cells[i] || grid.IsFree(value)
	}
}

// attemptsAt returns the record of a place, which is valid until the next call.
func (p *persistence) attemptsAt(place geom.Point) *attempts {
	i := slices.IndexFunc(p.attempts, func(a attempts) bool { return a.at.Dist(place) < nearby/2 })
	if i < 0 {
		i = len(p.attempts)
		p.attempts = append(p.attempts, attempts{at: place})
	}
	return &p.attempts[i]
}

// persist makes an attempt at an obstruction, or waits for one to be due. It returns false if none is worth another.
func (e *explorer) persist(t *ros.Task) (more bool, err error) {
	robot, err := e.locator.Await(t)
	if err != nil || e.isCleaning { // A cleaning run goes back for its own floor.
		return false, err
	}
	if len(e.refused) > 0 && e.retries < maxRetries && e.Patience > 0 {
		e.reopen(e.refused...)
		e.refused, e.retries = nil, e.retries+1
		return true, t.Sleep(attemptPeriod) // The navigator keeps the marks of a bump for that long.
	}
	floor := *e.floor
	var all []obstruction
	find := func() {
		e.space.Update(floor.Occupancy, nil)
		all = e.obstructions(&floor, e.beside(robot).Point)
	}
	if err := t.Compute(find); err != nil {
		return false, err
	}
	now := e.node.Now()
	e.began = cmp.Or(e.began, now)
	isPatient := now < e.began+ros.Seconds(e.Patience)
	var awaited *obstruction
	for _, o := range all {
		a := e.attemptsAt(o.place())
		mayWait := o.visitor != nil && isPatient
		if a.count < maxAttempts || mayWait && now >= a.last+attemptPeriod {
			a.count, a.last = a.count+1, now
			return true, e.attempt(t, o, robot.Point)
		}
		if mayWait {
			awaited = &o
		}
	}
	if awaited == nil {
		return false, nil
	}
	if !e.isWaiting {
		e.isWaiting = true
		e.node.Log().Info("something is in the way of unexplored floor; waiting for it to go")
	}
	if robot.Dist(*awaited.visitor) < 0.9*lookout.Clear {
		err = e.watch(t, robot.Point, *awaited.visitor, lookout.Clear)
	}
	if err != nil {
		return false, err
	}
	return true, t.Sleep(attemptPeriod / 4)
}

// attempt has a close look at a visitor, or else takes the way as far as the lidar allows. The frontiers there count again afterwards.
func (e *explorer) attempt(t *ros.Task, o obstruction, robot geom.Point) (err error) {
	place := o.place()
	e.node.Log().Debug("trying again", "x", float32(place.X), "y", float32(place.Y), "visitor", o.visitor != nil)
	if o.visitor == nil {
		err = e.squeezeThrough(t, o.way)
	} else {
		e.forget(lookout.LowObstaclesNear(e.floor.Hazards, nearby, place))
		err = e.watch(t, robot, place, lookout.Close)
	}
	if err != nil {
		return err
	}
	e.reopen(o.way.End())
	return t.Sleep(clearingTime)
}

// reopen takes the frontiers near some places off the blacklist.
func (e *explorer) reopen(places ...geom.Point) {
	for _, place := range places {
		for i := range e.floor.Disc(place, nearby) {
			e.finder.Defer(frontier.Target{Unknown: e.floor.Point(i)})
		}
	}
}

// squeezeThrough first leaves the gap to the navigator, whose planner for a polygon needs less room than the disc around that.
func (e *explorer) squeezeThrough(t *ros.Task, way geom.Path) error {
	arrived, err := e.driver.GoTo(t, knownfloor.Start(way))
	if !arrived {
		return err
	}
	if err := t.Sleep(mapLag); err != nil {
		return err
	}
	thin := narrows.Costmap(e.floor.Occupancy, e.floor.Outlined(), e.Radius, e.Margins)
	if end := slices.IndexFunc(way, func(p geom.Point) bool { return !thin.Fits(p) }); end >= 0 {
		way = way[:end]
	}
	if len(way) < 2 {
		return nil
	}
	arrived, err = e.driver.GoTo(t, knownfloor.Start(way[len(way)-2:]))
	if arrived || err != nil {
		return err
	}
	if err := e.driver.Along(t, way); err != nil {
		return err
	}
	return e.leaveUnlessWide(t, way)
}

// leaveUnlessWide takes the robot back out of a gap, unless it has come through to a place where it can plan again.
func (e *explorer) leaveUnlessWide(t *ros.Task, way geom.Path) error {
	const minRoom = 0.1 // m² for the robot's centre
	if err := t.Sleep(mapLag); err != nil {
		return err
	}
	robot, err := e.locator.Await(t)
	if err != nil {
		return err
	}
	e.space.Update(e.floor.Occupancy, nil)
	if room := e.space.Reachable(robot.Point); room.Area(room.Count(true)) >= minRoom {
		return nil
	}
	return e.driver.BackOut(t, way, robot.Point)
}

// watch drives to where the robot sees a point from some distance, if there is such a place.
func (e *explorer) watch(t *ros.Task, robot, p geom.Point, distance float64) (err error) {
	pose, found := lookout.Find(e.space, robot, p, distance, func(q geom.Point) bool { return q.Dist(p) < lookout.MaxVisitorWidth })
	if found {
		_, err = e.driver.GoTo(t, pose)
	}
	return err
}
