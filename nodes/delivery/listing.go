package delivery

// This file tells others of the orders.

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

const (
	// noETA is the arrival time of an order that has ended or is not planned yet.
	noETA = -1
	// maxEvents is the most that wait for the webhook. The oldest are dropped first.
	maxEvents = 5000
)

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
		orders = append(orders, wend_msgs.Order{ID: o.ID, Room: o.Room, State: o.state(d.progressOf(o)), EtaS: float32(eta.Seconds()), Message: o.Message})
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
	if d.webhookParams.URL != "" {
		d.noteEvents()
	}
}

// event is a change of an order, as the webhook gets it.
type event struct {
	Sequence int     `json:"sequence"`
	Time     float64 `json:"time"` // s of ROS time
	Robot    string  `json:"robot"`

	ID           string `json:"id"`
	State        string `json:"state"`
	Room         string `json:"room"`
	PickUp       string `json:"pick_up,omitempty"`
	Compartments []int  `json:"compartments,omitempty"`
	Message      string `json:"message,omitempty"`
	Late         bool   `json:"late,omitempty"`
}

// noteEvents puts each state that has not been told into the outbox. If the disk does not take that, the next call tries again.
func (d *delivery) noteEvents() {
	// An order that ended before there was a webhook is no news.
	isNews := func(o storedOrder) bool { return o.state(d.progressOf(o)) != o.Told && (o.State == "" || o.Told != "") }
	if !slices.ContainsFunc(d.queue.Ended, isNews) && !slices.ContainsFunc(d.queue.Open, isNews) {
		return
	}
	now := d.node.ROSTime().Seconds()
	dropped := 0
	_ = d.queue.update(func(s *stored) {
		s.Outbox = slices.Clone(s.Outbox)
		for _, orders := range [][]storedOrder{s.Ended, s.Open} {
			for i, o := range orders {
				if !isNews(o) {
					continue
				}
				orders[i].Told = o.state(d.progressOf(o))
				s.Events++
				s.Outbox = append(s.Outbox, event{
					Sequence: s.Events, Time: now, Robot: d.node.FullName(), ID: o.ID, State: orders[i].Told, Room: o.Room, PickUp: o.PickUp,
					Compartments: o.Compartments, Message: o.Message, Late: o.Deadline > 0 && now > o.Deadline,
				})
			}
		}
		dropped = max(0, len(s.Outbox)-maxEvents)
		s.Outbox = s.Outbox[dropped:]
	})
	if dropped > 0 {
		d.node.Log().Error("too many events wait for the webhook, so the oldest are left out", "events", dropped)
	}
}

// Oldest implements [webhook.Outbox].
func (q *queue) Oldest() (id int, body []byte) {
	if len(q.Outbox) == 0 || !q.store.Locked() {
		return 0, nil
	}
	body, _ = json.Marshal(q.Outbox[0]) // It has been stored as JSON.
	return q.Outbox[0].Sequence, body
}

// Remove implements [webhook.Outbox].
func (q *queue) Remove(id int) error {
	return q.update(func(s *stored) {
		s.Outbox = slices.DeleteFunc(slices.Clone(s.Outbox), func(e event) bool { return e.Sequence == id })
	})
}
