package delivery

// This file undoes a jam that no claim prevents: where people or a trolley narrow a corridor, two robots may block each other.

import (
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	// jamRange is in metres, between the robots' centres.
	jamRange = 2.5
	// The robot whose name sorts last backs off once it has been blocked for firstBackOff. It may be hemmed in, so the other tries later.
	firstBackOff  = 5 * time.Second
	secondBackOff = 25 * time.Second
	// passingTime is how long a robot that has backed off leaves the way to the other.
	passingTime = 8 * time.Second
)

// backOffIfJammed has a blocked robot stand aside for one that is trying to drive too. It reports whether it has.
func (d *delivery) backOffIfJammed(t *ros.Task, blockedFor time.Duration, wanted func() bool) bool {
	robot, err := d.locator.Pose()
	if d.fleet == nil || err != nil {
		return false
	}
	for _, other := range d.fleet.others {
		at := convert.Pose(other.Pose).Point
		isNear := d.isOnThisFloor(other) && at.Dist(robot.Point) < jamRange
		isDue := blockedFor >= secondBackOff || blockedFor >= firstBackOff && d.fleet.name > other.Name
		if isNear && isDue && other.State == wend_msgs.DeliveryStatusDriving && !d.isSilent(other) {
			d.backOff(t, other.Name, at, wanted)
			return true
		}
	}
	return false
}

func (d *delivery) backOff(t *ros.Task, other string, at geom.Point, wanted func() bool) {
	d.node.Log().Info("backing off to undo a jam", "with", other)
	defer func() { d.fleet.waitsAt = nil }()
	interrupted := d.control.Watch()
	mustWait := func() bool { return wanted() && !interrupted() }
	d.standAside(t, geom.Path{at}, mustWait)
	_ = t.Until(passingTime, func() bool { return !mustWait() }) // The next wait returns a cancellation.
}
