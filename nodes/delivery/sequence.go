package delivery

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/ros"
)

const (
	// Each step of priority multiplies the cost of an order's waiting by priorityFactor.
	priorityFactor = 3
	// returnWeight is that cost for an order that goes back, for which no guest waits.
	returnWeight = 0.2
)

// sequence returns the stops in the order of their visits. It computes on a background goroutine.
func (d *delivery) sequence(t *ros.Task, stops []stop, times *travelTimes) ([]stop, error) {
	if slices.ContainsFunc(stops, func(s stop) bool { return !s.order.isPlain() }) {
		return d.sequenceErrands(t, stops, times)
	}
	return d.sequenceTour(t, stops, times)
}

func tableOf(places []building.Spot, times *travelTimes) order.Table {
	table := make(order.Table, len(places))
	for i, from := range places {
		for _, to := range places {
			table[i] = append(table[i], zeroIfUnreachable(times.between(from, to)))
		}
	}
	return table
}

// sequenceTour solves the travelling salesman problem from the robot through the stops to the home dock.
func (d *delivery) sequenceTour(t *ros.Task, stops []stop, times *travelTimes) (sequenced []stop, err error) {
	table := tableOf(append([]building.Spot{times.here}, d.destinations(stops)...), times)
	var tour []int
	method := d.Order
	if err := t.Compute(func() { tour = table.Order(method) }); err != nil {
		return nil, err
	}
	for _, place := range tour[1 : len(tour)-1] {
		sequenced = append(sequenced, stops[place-1])
	}
	return sequenced, nil
}

// sequenceErrands solves the pickup and delivery problem. An order's stop for loading, if any, comes just before its last.
func (d *delivery) sequenceErrands(t *ros.Task, stops []stop, times *travelTimes) (sequenced []stop, err error) {
	errands := order.Errands{Service: d.Estimate.HandOver, Capacity: d.usableCompartments()}
	places := []building.Spot{times.here}
	stopOf := map[order.Visit]stop{}
	pickUp := order.Aboard
	for _, s := range stops {
		if !slices.Contains(places, s.spot) {
			places = append(places, s.spot)
		}
		stopOf[order.Visit{Job: len(errands.Jobs), Loads: s.phase == toLoad}] = s
		if s.phase == toLoad {
			pickUp = slices.Index(places, s.spot)
			continue
		}
		errands.Jobs = append(errands.Jobs, d.jobOf(s, pickUp, slices.Index(places, s.spot)))
		pickUp = order.Aboard
	}
	errands.Times = tableOf(places, times)
	var visits []order.Visit
	method := d.Order
	if err := t.Compute(func() { visits = errands.Order(method) }); err != nil {
		return nil, err
	}
	for _, v := range visits {
		sequenced = append(sequenced, stopOf[v])
	}
	return sequenced, nil
}

// jobOf takes the last stop of an order.
func (d *delivery) jobOf(s stop, pickUp, dropOff int) order.Job {
	o, now := s.order, d.node.ROSTime().Seconds()
	job := order.Job{PickUp: pickUp, DropOff: dropOff, Size: o.Size, Deadline: math.Inf(1)}
	job.Weight = math.Pow(priorityFactor, float64(o.Priority))
	if o.Placed > 0 {
		job.Waited = max(0, now-o.Placed)
	}
	switch {
	case s.phase == toReturn:
		job.Weight = returnWeight
	case o.Deadline > 0:
		job.Deadline = o.Deadline - now
	}
	return job
}

// usableCompartments returns how many the robot has for its open orders.
func (d *delivery) usableCompartments() int {
	return len(stored{Ended: d.queue.Ended}.freeCompartments(d.Compartments))
}
