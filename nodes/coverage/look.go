package coverage

// This file decides when a blockage gets a look, and takes the robot there.

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/ros"
)

const (
	// What the lidar sees gets a look every lookPeriod. What only a sonar or the bumper finds is tried every probePeriod.
	lookPeriod  = time.Minute
	probePeriod = 5 * time.Minute
	// A blockage that hides patientArea, in m², is worth all the patience, and a smaller one its share.
	patientArea = 0.2
	// samePlace is the distance, in metres, within which a blockage is the one that was looked at before.
	samePlace = 0.4
	// maxLowWidth is in metres. What the lidar misses and is wider than this is glass or furniture, and no pet.
	maxLowWidth = 1.8
)

type look struct {
	at          geom.Point
	first, last time.Duration
	wasAtSpeck  bool // the last one
}

// nextLook returns the blockage that is due first, or the nearest of those that are due. It returns false if none is worth another look.
func (c *coverage) nextLook(blockages []blockage, robot geom.Point) (next blockage, due time.Duration, found bool) {
	for _, b := range blockages {
		at, worthIt := c.dueAt(b)
		at = max(at, c.node.Now())
		if worthIt && (!found || at < due || at == due && b.middle.Dist(robot) < next.middle.Dist(robot)) {
			next, due, found = b, at, true
		}
	}
	return next, due, found
}

// dueAt returns when a blockage is to get its next look. Each gets a first, and a last when the patience for it runs out.
func (c *coverage) dueAt(b blockage) (due time.Duration, worthIt bool) {
	period := lookPeriod
	if !c.isOnMap(b) {
		period = probePeriod
		if b.width > maxLowWidth {
			return 0, false
		}
	}
	earlier := c.revisits.lookAt(b.middle)
	if earlier == nil {
		return 0, true
	}
	// What is still a speck after a close look is no visitor, and not worth a wait.
	if earlier.wasAtSpeck && c.isSpeck(b) && !b.barsWayHome() {
		return 0, false
	}
	patience := ros.Seconds(c.Patience * min(1, b.hidden/patientArea))
	end := b.since + patience
	if period == probePeriod {
		// Each try forgets the marks, so those that are found again only seem to be new.
		end = min(b.since, earlier.first) + patience
	}
	if b.hidden >= minMissedRoom {
		// A door that is shut at two looks may well have been open between them.
		end = max(end, earlier.first+patience/3)
	}
	if b.barsWayHome() && period == lookPeriod {
		// A door that has just shut may join older cells, and so seem to have had its time.
		end = max(end, c.revisits.shutInAt+patience)
	}
	return min(earlier.last+period, end), earlier.last < end
}

// lookAt returns the record of the looks at a place, or nil.
func (r *revisits) lookAt(p geom.Point) *look {
	i := slices.IndexFunc(r.looks, func(l look) bool { return l.at.Dist(p) < samePlace })
	if i < 0 {
		return nil
	}
	return &r.looks[i]
}

// isOnMap reports whether the lidar has seen a good part of a blockage.
func (c *coverage) isOnMap(b blockage) bool {
	seen := slices.DeleteFunc(slices.Clone(b.cells), func(p geom.Point) bool { return grid.IsFree(c.floor.Raw.At(p, grid.Unknown)) })
	return 5*len(seen) >= len(b.cells)
}

// isSpeck reports whether the lidar shows a blockage as narrower than any visitor.
func (c *coverage) isSpeck(b blockage) bool { return b.width < lookout.MinVisitorWidth && c.isOnMap(b) }

// standBy waits for a time, but not where the robot would keep a door from opening.
func (c *coverage) standBy(t *ros.Task, blockages []blockage, s scene, wait time.Duration) error {
	c.head.switchOff()
	i := slices.IndexFunc(blockages, func(b blockage) bool { return c.isOnMap(b) && b.middle.Dist(s.robot) < 0.9*lookout.Clear })
	if i >= 0 {
		if err := c.goToLookout(t, blockages[i], s, lookout.Clear); err != nil {
			return err
		}
	}
	return t.Sleep(wait)
}

// goToLookout does not fail if the robot cannot get there.
func (c *coverage) goToLookout(t *ros.Task, b blockage, s scene, distance float64) error {
	pose, found := s.lookout(b, distance)
	if !found {
		return nil
	}
	_, err := c.driver.GoTo(t, pose)
	return err
}

// lookAt drives to where the lidar shows whether a blockage is still there. What the lidar cannot see is forgotten, and so tried again.
func (c *coverage) lookAt(t *ros.Task, b blockage, s scene) error {
	c.node.Log().Debug("looking again", "x", float32(b.middle.X), "y", float32(b.middle.Y), "hidden", float32(b.hidden), "since", b.since)
	isSpeck := c.isSpeck(b)
	c.head.switchOff()
	c.forget(lookout.LowObstaclesNear(c.floor.Hazards, c.floor.Resolution, b.cells...))
	if c.isOnMap(b) {
		if err := c.goToLookout(t, b, s, lookout.Close); err != nil {
			return err
		}
	}
	if err := t.Sleep(mapLag); err != nil {
		return err
	}
	r := &c.revisits
	if r.lookAt(b.middle) == nil {
		r.looks = append(r.looks, look{at: b.middle, first: c.node.Now()})
	}
	record := r.lookAt(b.middle)
	record.last, record.wasAtSpeck = c.node.Now(), isSpeck
	return nil
}
