package delivery

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
)

const forecastPollPeriod = 100 * time.Millisecond

// forecast is the state of the task that keeps the plan's sequence and times current while the main task drives, waits or is held.
type forecast struct {
	due       bool // due is true if the orders have changed since the plan's times were estimated.
	suspended bool // suspended is true while the main task plans.
	epoch     int  // epoch advances whenever the main task plans. A forecast from an earlier epoch is dropped.
	cache     timesCache
}

// runForecasts makes a forecast whenever the orders or the route have changed in a round.
func (d *delivery) runForecasts(t *ros.Task) {
	for t.Sleep(forecastPollPeriod) == nil {
		d.rememberRoute()
		changed := d.forecast.due || d.plan.method != d.Order
		if changed && d.roundStart != nil && !d.forecast.suspended && !d.queue.FloorUnsure {
			_ = d.makeForecast(t) // It fails only if the task is canceled.
		}
	}
}

// makeForecast puts the open orders in sequence, and estimates their times. The order under way stays the first, unless the
// route has changed and the robot is not yet at that door. If it does not stay the first, the main task breaks off its leg.
func (d *delivery) makeForecast(t *ros.Task) error {
	here, known := d.whereabouts()
	if !known {
		return nil
	}
	epoch, method := d.forecast.epoch, d.Order
	d.forecast.due = false

	var kept []stop
	departure := d.control.WorkTime()
	atDoor := d.status.State == wend_msgs.DeliveryStatusAtDoor
	current := indexOfStop(d.plan.stops, d.current)
	if current >= 0 && d.queue.isNext(d.current) && (atDoor || method == d.plan.method) {
		first := d.plan.stops[current]
		if atDoor || first.arrival < departure {
			first.arrival = departure
		}
		kept = []stop{first}
		here = first.spot
		departure = first.arrival + ros.Seconds(d.Estimate.HandOver)
	}

	stops := slices.DeleteFunc(d.openStops(), func(s stop) bool { return indexOfStop(kept, s.step) >= 0 })
	d.forecast.cache.setPace(d.planningPace())
	times, err := d.computeTravelTimes(t, d.forecast.cache, here, stops)
	if err != nil {
		return err
	}
	cutOff := map[string]bool{}
	for _, s := range stops {
		cutOff[s.id] = cutOff[s.id] || math.IsInf(times.between(here, s.spot), 1)
	}
	stops = slices.DeleteFunc(stops, func(s stop) bool { return cutOff[s.id] })
	stops, err = d.sequence(t, stops, times)
	if err != nil || epoch != d.forecast.epoch || d.roundStart == nil {
		return err
	}

	d.schedule(stops, times, departure)
	d.plan.stops = slices.Concat(kept, stops)
	d.plan.method = method
	d.plan.stale = true // The main task plans for itself, from where the robot is by then.
	if indexOfStop(d.plan.stops, d.current) != 0 && d.status.State != wend_msgs.DeliveryStatusAtDoor {
		d.current = step{}
	}
	d.publishStatus()
	return nil
}

// whereabouts returns where the robot is, or where it will get out if it rides a lift.
func (d *delivery) whereabouts() (here building.Spot, known bool) {
	lift, floor := d.graph.Lift(d.queue.Lift), d.graph.Floor(d.queue.RideTo)
	if lift >= 0 && floor >= 0 {
		door, served := d.graph.Lifts[lift].Door(floor)
		return building.Spot{Floor: floor, Pose: d.graph.Lifts[lift].Cabin(door)}, served
	}
	pose, err := d.locator.Pose()
	return building.Spot{Floor: d.floor, Pose: pose}, err == nil
}
