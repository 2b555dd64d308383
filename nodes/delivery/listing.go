package delivery

// This file tells others of the orders.

import (
	"reflect"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

// noETA is the arrival time of an order that has ended or is not planned yet.
const noETA = -1

func (d *delivery) progressOf(o storedOrder) progress {
	switch {
	case d.current != (step{o.ID, o.Phase}):
		return waiting
	case d.status.State == wend_msgs.DeliveryStatusAtDoor:
		return arrived
	}
	return onTheWay
}

// listOrders returns the ended orders, then the planned orders by their last stops, and then those that are not planned yet.
func (d *delivery) listOrders() (orders []wend_msgs.Order) {
	for _, o := range d.queue.Ended {
		orders = append(orders, wend_msgs.Order{ID: o.ID, Room: o.Room, State: o.State, EtaS: noETA, Message: o.Message})
	}

	planned := d.pendingStops(d.plan.stops)
	listed := map[string]bool{}
	for _, s := range planned {
		if s.phase == toLoad {
			continue
		}
		// While the next stop is overdue, the later stops keep their distance in time from it.
		eta := max(s.arrival-d.control.WorkTime(), s.arrival-planned[0].arrival)
		o := d.queue.Open[indexOfOrder(d.queue.Open, s.id)]
		if s.phase == o.Phase && d.progressOf(o) == arrived {
			eta = 0
		}
		state := o.state(d.progressOf(o))
		orders = append(orders, wend_msgs.Order{ID: o.ID, Room: o.Room, State: state, EtaS: float32(eta.Seconds()), Message: o.Message})
		listed[o.ID] = true
	}

	for _, o := range d.queue.Open {
		if !listed[o.ID] {
			orders = append(orders, wend_msgs.Order{ID: o.ID, Room: o.Room, State: o.state(waiting), EtaS: noETA, Message: o.Message})
		}
	}
	return orders
}

// publishDetails publishes the orders if any has changed, and tells the webhook.
func (d *delivery) publishDetails() {
	m := &wend_msgs.DetailedOrders{Compartments: uint8(d.Compartments)}
	for _, o := range slices.Concat(d.queue.Ended, d.queue.Open) {
		m.Orders = append(m.Orders, o.details(d.progressOf(o)))
	}
	if !reflect.DeepEqual(m, d.lastDetails) {
		d.lastDetails = m
		d.details.Publish(m)
	}
	if d.URL != "" {
		d.noteEvents()
	}
}

// noteEvents puts each state that has not been told into the outbox. If the disk does not take that, the next call tries again.
func (d *delivery) noteEvents() {
	// An order that ended before there was a webhook is no news, and the dispatcher tells of its own.
	isNews := func(o storedOrder) bool {
		return o.state(d.progressOf(o)) != o.Told && (o.State == "" || o.Told != "") && !o.Dispatched
	}
	if !slices.ContainsFunc(d.queue.Ended, isNews) && !slices.ContainsFunc(d.queue.Open, isNews) {
		return
	}
	_ = d.queue.update(func(s *stored) {
		for _, orders := range [][]storedOrder{s.Ended, s.Open} {
			for i, o := range orders {
				if !isNews(o) {
					continue
				}
				orders[i].Told = o.state(d.progressOf(o))
				e := o.Event(orders[i].Told, o.Message, d.node.ROSTime())
				e.Robot, e.Compartments = d.node.FullName(), o.Compartments
				s.Add(d.node, e)
			}
		}
	})
}

// Oldest implements [webhook.Outbox].
func (q *queue) Oldest() (id int, body []byte) {
	if !q.store.Locked() {
		return 0, nil
	}
	return q.First()
}

// Remove implements [webhook.Outbox].
func (q *queue) Remove(id int) error { return q.update(func(s *stored) { s.Drop(id) }) }
