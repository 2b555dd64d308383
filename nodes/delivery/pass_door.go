package delivery

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	doorPollPeriod = 100 * time.Millisecond
	// A detour is driven in steps of detourStep metres. Each ends within stepTolerance metres of its goal.
	detourStep    = 4
	stepTolerance = 1
)

// followDoors keeps the requests true to where the robot is, whether the node drives or a person does.
func (d *delivery) followDoors() {
	if len(d.graph.Doors) == 0 {
		return
	}
	d.node.Every(doorPollPeriod, func() {
		robot, err := d.locator.Pose()
		if err == nil {
			d.doors.follow(d.floor, robot.Point, d.Radius)
		} else {
			d.doors.releaseAll()
		}
		d.doors.repeatRequests()
	})
	d.node.OnClose(d.doors.releaseAll)
}

// navigate drives to a pose on the current floor, and has the doors on the way opened. If a door stays shut, it takes
// another way. It returns a [blockedError] if there is none.
func (d *delivery) navigate(t *ros.Task, to geom.Pose, wanted func() bool) error {
	if d.fleet == nil && !slices.ContainsFunc(d.graph.Doors, func(door building.Door) bool { return door.Floor == d.floor }) {
		return d.drive(t, to, wanted)
	}
	pace := d.pace(0)
	pace.Waits = slices.Repeat([]float64{math.Inf(1)}, len(pace.Waits))
	for wanted() {
		here, err := d.locate(t)
		if err != nil {
			return err
		}
		route, err := d.findRoute(t, here, building.Spot{Floor: d.floor, Pose: to}, pace)
		if errors.Is(err, errNoRoute) {
			return d.drive(t, to, wanted) // The navigator may find a path where the graph has none.
		}
		if err != nil {
			return err
		}
		leg := route.Legs[0]
		step, isDetour := d.detourStep(leg)
		stretch, mustClaim := d.nextUnclaimed(leg)
		switch {
		case isDetour && (!mustClaim || leg.Path[:stretch.First+1].Length() > detourStep+askRange):
			err = d.driveUntil(t, step, wanted, func(robot geom.Pose) bool { return robot.Dist(step.Point) < stepTolerance })
		case mustClaim:
			err = d.claimStretch(t, leg, stretch, wanted)
		case len(leg.Doors) > 0:
			err = d.passDoor(t, leg.Doors[0], wanted)
		default:
			return d.drive(t, to, wanted)
		}
		if err != nil {
			return err
		}
	}
	return errReplan
}

// detourStep returns a goal a little way along a leg, if a door of its floor cannot be used.
// The navigator's map shows every door open, so it would not keep to a detour by itself.
func (d *delivery) detourStep(leg building.Leg) (step geom.Pose, needed bool) {
	for i, door := range d.graph.Doors {
		needed = needed || door.Floor == leg.Floor && d.doors.outage(i) != ""
	}
	along := 0.0
	for i := 1; needed && i < len(leg.Path); i++ {
		p := leg.Path[i]
		if len(leg.Doors) > 0 && d.graph.Doors[leg.Doors[0].Door].Distance(p) < 2*stepTolerance {
			break
		}
		along += p.Dist(leg.Path[i-1])
		step = geom.Pose{Point: p, Yaw: p.Sub(leg.Path[i-1]).Angle()}
		fits := d.graph.Fits(building.Spot{Floor: leg.Floor, Pose: step})
		if along >= detourStep && fits && p.Dist(leg.Path[0]) > 1.5*stepTolerance {
			return step, true
		}
	}
	return step, false
}

// passDoor drives up to a door, waits until it is open, and drives through.
// If it does not open, passDoor returns nil too, and routes avoid it from then on.
func (d *delivery) passDoor(t *ros.Task, c building.Crossing, wanted func() bool) error {
	d.doors.next = c.Door
	defer func() { d.doors.next = noDoor }()
	door, before := d.graph.Doors[c.Door], d.graph.Before(c)
	isDecided := func() bool { return d.doors.isOpen(c.Door) || d.doors.outage(c.Door) != "" }
	// The robot is nearer to the door than the way is long, if a wall is between them.
	mayGoOn := func(robot geom.Pose) bool {
		return isDecided() && robot.Dist(before.Point) < callRange && c.Local(robot.Point).X < 0
	}
	if robot, err := d.locator.Pose(); err != nil || door.Distance(robot.Point) > d.Radius {
		if err := d.driveUntil(t, before.Pose, wanted, mayGoOn); err != nil {
			return err
		}
	}

	interrupted := d.control.Watch()
	if !isDecided() {
		d.setState(wend_msgs.DeliveryStatusOpeningDoor)
	}
	err := d.control.Until(t, ros.Seconds(d.DoorTimeout), func() bool { return isDecided() || !wanted() || interrupted() })
	switch {
	case errors.Is(err, ros.ErrTimeout):
		d.doors.avoid(c.Door)
		return nil
	case err != nil:
		return err
	case !wanted() || interrupted():
		return errReplan
	}
	return d.crossSill(t, c, wanted)
}

// crossSill drives through an open door. Once in the doorway, the robot goes on whatever happens but a hold.
// It returns nil also if the door shuts before that.
func (d *delivery) crossSill(t *ros.Task, c building.Crossing, wanted func() bool) error {
	door := d.graph.Doors[c.Door]
	isThrough := func(robot geom.Pose) bool { return c.Local(robot.Point).X > d.Radius+doorClearance }
	isCommitted := func(robot geom.Pose) bool { return door.Distance(robot.Point) < d.Radius+doorClearance }
	stillWanted := func() bool {
		robot, err := d.locator.Pose()
		return wanted() || err == nil && isCommitted(robot)
	}
	return d.driveUntil(t, d.graph.Past(c).Pose, stillWanted, func(robot geom.Pose) bool {
		return isThrough(robot) && door.Distance(robot.Point) < callRange || !d.doors.isOpen(c.Door) && !isCommitted(robot)
	})
}

// driveUntil is [delivery.drive], but also succeeds as soon as the robot's pose is good enough.
func (d *delivery) driveUntil(t *ros.Task, to geom.Pose, wanted func() bool, isEnough func(robot geom.Pose) bool) error {
	return d.moveUntil(func(goesOn func() bool) error { return d.drive(t, to, goesOn) }, wanted, isEnough)
}

func (d *delivery) moveUntil(move func(goesOn func() bool) error, wanted func() bool, isEnough func(robot geom.Pose) bool) error {
	interrupted := d.control.Watch()
	enough := false
	goesOn := func() bool {
		robot, err := d.locator.Pose()
		enough = enough || err == nil && isEnough(robot)
		return wanted() && !enough
	}
	var err error
	if goesOn() {
		err = move(goesOn)
	}
	switch {
	case ignoreReplan(err) != nil:
		return err
	case !wanted() || interrupted():
		return errReplan
	}
	return nil
}
