package delivery

// This file has a robot of a fleet wait for its turn at lifts, doors, narrow passages and rooms.
//
// It asks for one thing at a time, and waits where it is in nobody's way. So it holds nothing while it waits,
// which rules out a deadlock wherever there is room to stand aside.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

const (
	claimPollPeriod = 200 * time.Millisecond
	// answerTime is how long the robot gives the dispatcher before it stands aside.
	answerTime = 500 * time.Millisecond
	// turnTimeout is the longest that the robot waits while the dispatcher is there.
	turnTimeout = 10 * time.Minute

	// A robot asks for a stretch or a lift from these metres away.
	askRange     = 3.5
	liftAskRange = 5
	// It is in a claim's area within insideRange metres of it, and has left it beyond leftRange.
	insideRange = 0.6
	leftRange   = 0.9
	// It looks for a berth within berthRange metres, that is berthGap from the area and from other robots.
	berthRange = 8
	berthGap   = 1.7
	// queueWait is the seconds that a route counts for each other robot that wants a lift.
	queueWait = 35
)

type claim struct {
	wend_msgs.Claim
	floor   int
	area    geom.Path
	entered bool
}

func (c *claim) isUnenteredArea() bool { return c.Lift == "" && !c.entered }

func distanceTo(area geom.Path, p geom.Point) float64 {
	least := math.Inf(1)
	for _, q := range area {
		least = min(least, q.Dist(p))
	}
	return least
}

func (d *delivery) newClaim(lift string, area geom.Path) *claim {
	d.fleet.serial++
	// The time tells these from the claims that the node made before a restart.
	c := &claim{Claim: wend_msgs.Claim{ID: fmt.Sprint(d.fleet.name, " ", d.node.ROSTime().Milliseconds(), " ", d.fleet.serial), Lift: lift}}
	c.Floor, c.floor, c.area = d.floorName(d.floor), d.floor, area
	for _, p := range area {
		c.Area = append(c.Area, geometry_msgs.Point{X: p.X, Y: p.Y})
	}
	return c
}

// release gives up the claims for which a function is true.
func (d *delivery) release(isOver func(*claim) bool) {
	if d.fleet != nil && slices.ContainsFunc(d.fleet.claims, isOver) {
		d.fleet.claims = slices.DeleteFunc(d.fleet.claims, isOver)
		d.report()
	}
}

// releaseWhatIsBehind gives up each area that the robot has been in and has left. It keeps one that it is still driving to,
// since the way round a person can lead out of that again.
func (d *delivery) releaseWhatIsBehind() {
	robot, err := d.locator.Pose()
	if err != nil {
		return
	}
	for _, c := range d.fleet.claims {
		c.entered = c.entered || c.Held && c.floor == d.floor && distanceTo(c.area, robot.Point) < insideRange
	}
	d.release(func(c *claim) bool {
		holdsGoal := d.goal != nil && distanceTo(c.area, *d.goal) < insideRange
		hasLeft := c.floor != d.floor || distanceTo(c.area, robot.Point) > leftRange && !holdsGoal
		return c.Lift == "" && c.entered && hasLeft
	})
}

// releaseLifts gives up all but the one that the robot is in.
func (d *delivery) releaseLifts() {
	d.release(func(c *claim) bool { return c.Lift != "" && c.Lift != d.queue.Lift })
}

// releaseUnused gives up all but the areas and the lift that the robot is in.
func (d *delivery) releaseUnused() {
	d.release((*claim).isUnenteredArea)
	d.releaseLifts()
}

// nextUnclaimed returns the first stretch of a leg that the robot has no claim on, unless a door comes before that.
func (d *delivery) nextUnclaimed(leg building.Leg) (stretch building.Stretch, found bool) {
	if d.fleet == nil {
		return stretch, false
	}
	isUnclaimed := func(p geom.Point) bool {
		covers := func(c *claim) bool { return c.Held && c.floor == leg.Floor && distanceTo(c.area, p) < insideRange }
		return !slices.ContainsFunc(d.fleet.claims, covers)
	}
	for _, s := range d.graph.Stretches(leg) {
		if slices.ContainsFunc(s.Path, isUnclaimed) {
			return s, true
		}
		if len(leg.Doors) > 0 && distanceTo(s.Path, leg.Doors[0].Point) < d.graph.Doors[leg.Doors[0].Door].Width {
			break
		}
	}
	return stretch, false
}

// claimStretch drives toward a stretch of a leg, and returns once the robot may enter it.
func (d *delivery) claimStretch(t *ros.Task, leg building.Leg, s building.Stretch, wanted func() bool) error {
	entry := s.Path[0]
	isNear := func(robot geom.Pose) bool {
		return robot.Dist(entry) < askRange && d.graph.InSight(leg.Floor, robot.Point, entry)
	}
	if leg.Path[:s.First+1].Length() > askRange {
		canWaitAt := func(p geom.Point) bool {
			return p.Dist(entry) >= leftRange && d.graph.Fits(building.Spot{Floor: leg.Floor, Pose: geom.Pose{Point: p}})
		}
		before := s.First
		for before > 0 && !canWaitAt(leg.Path[before]) {
			before--
		}
		goal := geom.Pose{Point: leg.Path[before], Yaw: entry.Sub(leg.Path[before]).Angle()}
		if err := d.driveUntil(t, goal, wanted, isNear); err != nil {
			return err
		}
	}
	return d.awaitTurn(t, d.newClaim("", s.Path), s.Path, wanted)
}

// claimLift drives toward the place at which a lift is awaited, and calls the lift once it is the robot's turn.
func (d *delivery) claimLift(t *ros.Task, lift int, waiting geom.Pose, wanted func() bool) error {
	isNear := func(robot geom.Pose) bool {
		return robot.Dist(waiting.Point) < liftAskRange && d.graph.InSight(d.floor, robot.Point, waiting.Point)
	}
	approach := func(goesOn func() bool) error { return d.navigate(t, waiting, goesOn) }
	if err := d.moveUntil(approach, wanted, isNear); err != nil {
		return err
	}
	landing := geom.Path{waiting.Point, d.graph.Front(d.liftDoor(lift)).Point}
	if err := d.awaitTurn(t, d.newClaim(d.graph.Lifts[lift].Name, nil), landing, wanted); err != nil {
		return err
	}
	d.lifts.request(lift, d.floorName(d.floor))
	return nil
}

// awaitTurn makes a claim. Unless that is granted at once, the robot waits at a berth that is clear of an area.
func (d *delivery) awaitTurn(t *ros.Task, c *claim, area geom.Path, wanted func() bool) error {
	d.fleet.claims = append(d.fleet.claims, c)
	d.report()
	interrupted := d.control.Watch()
	mustWait := func() bool { return !c.Held && wanted() && !interrupted() }
	isOver := func() bool { return !mustWait() }
	if errors.Is(t.Until(answerTime, isOver), ros.ErrTimeout) {
		defer func() { d.fleet.waitsAt = nil }()
		// The navigator may have gone round an area that was granted, and the robot that is awaited may need that one.
		if c.Lift == "" {
			d.release(func(other *claim) bool { return other != c && other.isUnenteredArea() })
		}
		d.standAside(t, area, mustWait)
		d.setState(wend_msgs.DeliveryStatusGivingWay)
		for errors.Is(t.Until(turnTimeout, isOver), ros.ErrTimeout) {
			if !d.hasLostDispatcher() {
				d.release(func(other *claim) bool { return other == c })
				return blockedError{"another robot does not make way"}
			}
		}
	}
	if t.Err() == nil && (!wanted() || interrupted()) {
		return errReplan
	}
	return t.Err()
}

// standAside drives to a berth for as long as the robot must wait. Without one, the robot stays where it is.
func (d *delivery) standAside(t *ros.Task, area geom.Path, mustWait func() bool) {
	const attempts = 3
	var tried geom.Path
	for range attempts {
		berth, found := d.findBerth(area, tried)
		if !found || !mustWait() {
			return
		}
		d.fleet.waitsAt = &berth
		d.setState(wend_msgs.DeliveryStatusGivingWay)
		d.report()
		arrived := false
		_ = d.navigateOnce(t, berth.Pose, func() bool {
			robot, err := d.locator.Pose()
			arrived = err == nil && robot.Dist(berth.Point) < goalTolerance/2
			return mustWait() && !arrived
		})
		if robot, err := d.locator.Pose(); arrived || t.Err() != nil || err == nil && robot.Dist(berth.Point) < goalTolerance {
			return
		}
		tried = append(tried, berth.Point)
	}
}

// findBerth returns the nearest that the robot can drive straight to, and that is clear of some points and of the other robots.
// It faces along its wall.
func (d *delivery) findBerth(area, tried geom.Path) (berth building.Spot, found bool) {
	robot, err := d.locator.Pose()
	if err != nil {
		return berth, false
	}
	taken := slices.Clone(tried)
	for _, other := range d.fleet.others {
		if d.isOnThisFloor(other) {
			waitsAt, _ := convert.Points(other.WaitsAt)
			taken = append(taken, waitsAt...)
			if other.State != wend_msgs.DeliveryStatusDriving || d.isSilent(other) {
				taken = append(taken, convert.Pose(other.Pose).Point)
			}
		}
	}
	here := distanceTo(area, robot.Point)
	crowdsArea := func(p geom.Point) bool { return distanceTo(area, p) < min(here, berthGap)-goalTolerance }
	for _, b := range d.graph.Berths(building.Spot{Floor: d.floor, Pose: robot}, berthRange) {
		isClear := min(distanceTo(area, b.Point), distanceTo(taken, b.Point), distanceTo(d.docksOnFloor(), b.Point)) >= berthGap
		way := geom.Path{robot.Point, b.Point}
		if isClear && d.graph.InSight(d.floor, robot.Point, b.Point) && !slices.ContainsFunc(way.Densify(0.2), crowdsArea) {
			b.Yaw = geom.Wrap(b.Yaw + math.Copysign(math.Pi/2, geom.Wrap(robot.Yaw-b.Yaw)))
			return b, true
		}
	}
	return berth, false
}

// docksOnFloor returns the places of those on this floor.
func (d *delivery) docksOnFloor() (at geom.Path) {
	for _, dock := range d.graph.Docks {
		if dock.Floor == d.floor {
			at = append(at, dock.Point)
		}
	}
	return at
}

// liftQueue returns the seconds for which other robots are expected to keep a lift.
func (d *delivery) liftQueue(lift int) (seconds float64) {
	if d.fleet == nil {
		return 0
	}
	for _, other := range d.fleet.others {
		switch {
		case !slices.ContainsFunc(other.Claims, func(c wend_msgs.Claim) bool { return d.graph.Lift(c.Lift) == lift }):
		case !d.isSilent(other):
			seconds += queueWait
		case courier.IsInLift(other.State):
			seconds += courier.Absence.Seconds()
		}
	}
	return seconds
}
