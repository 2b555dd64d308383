package delivery

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

const (
	// fitMargin is how much less of a scan than the best dock another may explain, and still be where the robot is.
	fitMargin = 0.15
	// wallTolerance is how far from a wall on the map, in metres, a beam may end.
	wallTolerance = 0.1
	// lookTimeout is how long people may hide a lift's door from the lidar.
	lookTimeout = 15 * time.Second
)

var errUnknownFloor = faults.New(wend_msgs.RunMissionResultLost,
	"the robot cannot tell which floor it is on, because no lift opens in front of it; check the lifts, and clear the way to them")

// likelyDocks returns the docks on which the robot may stand, by its latest scan. The first is the one that it is
// localized on, or else the stored floor's, or else home.
func (d *delivery) likelyDocks() []building.Spot {
	best := 0.0
	for _, dock := range d.graph.Docks {
		best = max(best, d.scanFit(dock))
	}
	docks := slices.DeleteFunc(slices.Clone(d.graph.Docks), func(dock building.Spot) bool { return d.scanFit(dock) < best-fitMargin })
	prefer := func(isBetter func(building.Spot) bool) {
		if i := slices.IndexFunc(docks, isBetter); i > 0 {
			docks[0], docks[i] = docks[i], docks[0]
		}
	}
	robot, err := d.locator.Pose()
	prefer(func(dock building.Spot) bool { return dock == d.homeDock() })
	prefer(func(dock building.Spot) bool { return dock.Floor == d.floor })
	prefer(func(dock building.Spot) bool {
		return err == nil && dock.Floor == d.floor && dock.Dist(robot.Point) < d.Radius
	})
	return docks
}

// scanFit returns the share of the latest scan's hits that a floor's map explains, if the robot is at a spot.
func (d *delivery) scanFit(at building.Spot) float64 {
	var hits, explained float64
	for _, beam := range d.scan.Beams {
		if !beam.Hit {
			continue
		}
		hits++
		if nearWall(d.graph.Floors[at.Floor].Map, at.Global(d.scan.End(beam))) {
			explained++
		}
	}
	return explained / max(hits, 1)
}

func nearWall(m grid.Occupancy, p geom.Point) bool {
	for x := -wallTolerance; x <= wallTolerance; x += m.Resolution {
		for y := -wallTolerance; y <= wallTolerance; y += m.Resolution {
			cell := m.At(p.Add(geom.Point{X: x, Y: y}), grid.Unknown)
			if cell != grid.Unknown && !grid.IsFree(cell) {
				return true
			}
		}
	}
	return false
}

// doubtFloor keeps the robot from going to any door until it has checked its floor.
func (d *delivery) doubtFloor() error {
	if len(d.graph.Lifts) == 0 {
		return nil
	}
	d.forecast.epoch++
	d.plan.stops = nil
	return d.queue.update(func(s *stored) { s.FloorUnsure = true })
}

// findFloor tells floors apart that look alike to the lidar. The robot waits at a lift, and calls it to one floor after
// another. It is on the floor at which the lift opens in front of it.
func (d *delivery) findFloor(t *ros.Task, here building.Spot) error {
	if err := d.undock(t); err != nil {
		return err
	}
	for _, lift := range d.liftsByDistance(here) {
		floor, err := d.askLift(t, lift)
		if err != nil {
			return err
		}
		if floor == noFloor {
			continue
		}
		pose, err := d.samePlaceOn(floor, lift)
		if err != nil {
			return err
		}
		if floor != d.floor {
			d.lifts.clearFailures() // They were the robot's own mistake.
		}
		d.node.Log().Info("found the floor", "floor", d.floorName(floor))
		return d.settleFloor(t, floor, pose)
	}
	return errUnknownFloor
}

// liftsByDistance returns the lifts that serve a spot's floor, the nearest first.
func (d *delivery) liftsByDistance(here building.Spot) (lifts []int) {
	for lift, l := range d.graph.Lifts {
		if _, served := l.Door(here.Floor); served {
			lifts = append(lifts, lift)
		}
	}
	slices.SortStableFunc(lifts, func(a, b int) int {
		return cmp.Compare(here.Dist(d.liftDoor(a).Point), here.Dist(d.liftDoor(b).Point))
	})
	return lifts
}

// askLift returns the floor at which a lift opens in front of the robot. It returns noFloor if there is none, or the lift fails.
func (d *delivery) askLift(t *ros.Task, lift int) (int, error) {
	interrupted := d.control.Watch()
	defer d.releaseLifts()
	err := d.approachLift(t, lift, d.graph.Waiting(d.liftDoor(lift)).Pose, always)
	if isUnreachable(err) {
		return noFloor, nil
	}
	if err != nil {
		return noFloor, err
	}

	d.setState(wend_msgs.DeliveryStatusCallingLift)
	defer d.lifts.endSession()
	for _, floor := range d.floorsToTry(lift) {
		d.lifts.request(lift, d.floorName(floor))
		ready := func() bool { return d.lifts.readyAt(lift, floor) }
		err := d.awaitLift(t, lift, d.LiftTimeout, func() bool { return ready() || !d.lifts.inService(lift) || interrupted() })
		if err == nil && ready() {
			openAt := d.node.Now()
			err = t.Until(lookTimeout, func() bool {
				scanned := d.node.Now()-openAt > settlingTime
				return scanned && d.lookAtDoor(lift) != outOfSight || interrupted()
			})
		}
		switch {
		case t.Err() != nil:
			return noFloor, t.Err()
		case interrupted():
			return noFloor, errReplan
		case errors.Is(err, ros.ErrTimeout) || !ready():
			return noFloor, nil
		case d.lookAtDoor(lift) == looksOpen:
			return floor, nil
		}
	}
	return noFloor, nil
}

// floorsToTry returns the floors that a lift serves: the current one, then those with a dock, and then the others.
func (d *delivery) floorsToTry(lift int) []int {
	l := d.graph.Lifts[lift]
	floors := []int{d.floor}
	for _, spot := range slices.Concat(d.graph.Docks, l.Doors) {
		if _, served := l.Door(spot.Floor); served && !slices.Contains(floors, spot.Floor) {
			floors = append(floors, spot.Floor)
		}
	}
	return floors
}
