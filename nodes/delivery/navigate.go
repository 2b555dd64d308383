package delivery

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

const (
	// navigationTimeout bounds one navigation goal.
	navigationTimeout = 24 * time.Hour
	// goalTolerance is how far from its goal, in metres, the robot may stop.
	goalTolerance = 0.2
	// blockedRetryDelay is the wait between two attempts at a blocked path.
	blockedRetryDelay = 2 * time.Second
	// progressDistance is how much nearer to the goal, in metres, an attempt must fail to count as a new obstacle.
	progressDistance = 2
	// routePenalty is added to a lift's wait, in seconds, for each of its failures, so that routes prefer another lift.
	routePenalty = 1000
)

var (
	errNoLift  = errors.New("no lift goes there")
	errNoRoute = errors.New("no route")
)

// blockedError means that the navigator did not reach a goal.
type blockedError struct{ cause string }

func (b blockedError) Error() string { return "the way is blocked (" + b.cause + ")" }

// isUnreachable reports whether err means that a path stayed blocked, or that no usable lift leads to the goal.
func isUnreachable(err error) bool {
	_, blocked := errors.AsType[blockedError](err)
	return blocked || errors.Is(err, errNoLift)
}

func always() bool { return true }

// travel goes to a spot on any floor. It returns errReplan as soon as wanted returns false or the robot is held.
func (d *delivery) travel(t *ros.Task, to building.Spot, wanted func() bool) error {
	if !wanted() {
		return errReplan
	}
	if err := d.undock(t); err != nil {
		return err
	}
	for wanted() {
		here, err := d.locate(t)
		if err != nil {
			return err
		}
		pace := d.pace(routePenalty)
		for lift := range pace.Waits {
			pace.Waits[lift] += d.liftQueue(lift)
		}
		route, err := d.findRoute(t, here, to, pace)
		switch {
		// On the same floor, the navigator may find a path where the graph has none.
		case len(route.Legs) == 1 || errors.Is(err, errNoRoute) && here.Floor == to.Floor:
			return d.navigate(t, to.Pose, wanted)
		case errors.Is(err, errNoRoute):
			return fmt.Errorf("%w%s", errNoLift, d.lifts.exclusionReasons())
		case err != nil:
			return err
		}
		if err := d.takeLift(t, route.Legs[0].Lift, route.Legs[1].Floor, wanted); err != nil {
			return err
		}
	}
	return errReplan
}

// findRoute returns a [blockedError] if only doors are in the way, and errNoRoute if there is none even through those.
func (d *delivery) findRoute(t *ros.Task, from, to building.Spot, pace building.Pace) (building.Route, error) {
	var route, throughAnyDoor building.Route
	var found bool
	pace.Doors = d.doors.waits(doorWait)
	err := t.Compute(func() {
		route, found = d.graph.Route(from, to, pace)
		if !found && len(pace.Doors) > 0 {
			pace.Doors = nil
			throughAnyDoor, _ = d.graph.Route(from, to, pace)
		}
	})
	switch {
	case err != nil:
		return building.Route{}, err
	case found:
		return route, nil
	case throughAnyDoor.Legs != nil:
		return route, blockedError{cmp.Or(d.doors.outagesOn(throughAnyDoor), "a door is shut")}
	}
	return route, errNoRoute
}

// drive goes to a pose that no shut door keeps the robot from. People and other obstacles may move away, so it retries a blocked
// path for blocked_timeout before it returns a [blockedError]. A new obstacle restarts that timeout.
func (d *delivery) drive(t *ros.Task, to geom.Pose, wanted func() bool) error {
	const notBlocked = -1
	d.goal = &to.Point
	defer func() { d.goal = nil }()
	var blockedAt *building.Spot
	var blockedSince time.Duration
	hasBackedOff := false
	interrupted := d.control.Watch()
	for !interrupted() {
		here, err := d.locate(t)
		if err != nil {
			return err
		}
		if blockedAt == nil {
			blockedAt = &here
			blockedSince = notBlocked
		}

		d.setState(wend_msgs.DeliveryStatusDriving)
		err = d.navigateOnce(t, to, wanted)
		switch {
		case err == nil || t.Err() != nil:
			return err
		case !wanted() || interrupted():
			return errReplan
		}

		pose, poseErr := d.locator.Pose()
		madeProgress := poseErr == nil && pose.Dist(to.Point) < blockedAt.Dist(to.Point)-progressDistance
		switch {
		case madeProgress:
			blockedAt.Pose = pose
			blockedSince, hasBackedOff = notBlocked, false
		case blockedSince == notBlocked:
			blockedSince = d.node.Now()
		case d.node.Now()-blockedSince > ros.Seconds(d.BlockedTimeout):
			return err
		case !hasBackedOff:
			hasBackedOff = d.backOffIfJammed(t, d.node.Now()-blockedSince, wanted)
		}
		_ = t.Sleep(blockedRetryDelay) // The next wait returns a cancellation.
	}
	return errReplan
}

// navigateOnce sends one navigation goal, which it cancels when wanted returns false or the robot is lost. Unless the robot
// arrives, it returns a [blockedError]. A hold cancels the goal or keeps it from being sent, and gives errReplan.
func (d *delivery) navigateOnce(t *ros.Task, to geom.Pose, wanted func() bool) error {
	interrupted := d.control.Watch()
	if interrupted() {
		return errReplan
	}
	send := d.robot.NavigateTo
	// A robot that steps aside in a lift's door ends up standing in it.
	if courier.IsInLift(d.status.State) {
		send = d.robot.NavigateExactlyTo
	}
	goal := send(convert.MapPoseMsg(d.node, to))
	_ = t.Until(navigationTimeout, func() bool { return goal.Done() || !wanted() || d.locator.Lost() || interrupted() })
	goal.Cancel()
	result, err := goal.Wait(t)
	if t.Err() != nil {
		return t.Err()
	}
	if interrupted() {
		return errReplan
	}
	if err != nil {
		return blockedError{cmp.Or(result.ErrorMsg, err.Error())}
	}
	here, err := d.locator.Pose()
	if err != nil || here.Dist(to.Point) > goalTolerance {
		return blockedError{"something stands at the goal"}
	}
	return nil
}
