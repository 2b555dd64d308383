package delivery

import (
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/ros"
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
		errands.Jobs = append(errands.Jobs, s.order.Job(pickUp, slices.Index(places, s.spot), s.phase == toReturn, d.node.ROSTime()))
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

// usableCompartments returns how many the robot has for its open orders.
func (d *delivery) usableCompartments() int {
	return len(stored{Ended: d.queue.Ended}.freeCompartments(d.Compartments))
}
