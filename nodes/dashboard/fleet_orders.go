package dashboard

// This file lists a fleet's orders, and finds the robot that has one.

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

func (d *Dashboard) onAssignments(m *wend_msgs.Assignments) {
	plain := func(a wend_msgs.Assignment) wend_msgs.Order {
		return wend_msgs.Order{ID: a.Order.ID, Room: a.Order.Room, State: a.Order.State, Message: a.Order.Message}
	}
	// The first list also has what failed before this node started.
	if before := d.fleet.assignments; before != nil {
		d.notifyOfOrders(mapSlice(before.Assignments, plain), mapSlice(m.Assignments, plain))
	}
	d.fleet.assignments = m
	for _, a := range m.Assignments {
		if namespaceForm.MatchString(a.Robot) && !courier.HasEnded(a.Order.State) {
			d.admit(a.Robot)
		}
	}
	d.showFleetOrders()
}

func (f *fleet) listed() []wend_msgs.Assignment {
	if f.assignments == nil {
		return nil
	}
	return f.assignments.Assignments
}

// showFleetOrders lists the dispatcher's orders, and then those that a robot was given directly and still has.
func (d *Dashboard) showFleetOrders() {
	orders := []object{}
	dispatched := map[string]wend_msgs.DetailedOrder{}
	for _, a := range d.fleet.listed() {
		dispatched[a.Order.ID] = a.Order
		orders = append(orders, describeFleetOrder(a.Order, d.fleet.members[a.Robot], a.Robot, false))
	}
	for _, m := range d.fleet.all() {
		for _, o := range m.orders {
			isLeftInside := o.State == wend_msgs.OrderFailed && len(o.Compartments) > 0
			if !courier.IsSame(o, dispatched[o.ID]) && (!courier.HasEnded(o.State) || isLeftInside) {
				orders = append(orders, describeFleetOrder(o, m, m.name, true))
			}
		}
	}
	d.cache.set("fleet_orders", orders)
}

// describeFleetOrder adds what only the order's robot knows, unless that is nil.
func describeFleetOrder(o wend_msgs.DetailedOrder, m *member, robot string, direct bool) object {
	eta := number(-1)
	if courier.HasEnded(o.State) {
		o.Compartments = nil // The dispatcher does not learn when they are emptied.
	}
	if m != nil {
		if i := slices.IndexFunc(m.orders, func(own wend_msgs.DetailedOrder) bool { return courier.IsSame(own, o) }); i >= 0 {
			o.Compartments = m.orders[i].Compartments
		}
		if i := slices.IndexFunc(m.status.Orders, func(own wend_msgs.Order) bool { return own.ID == o.ID }); i >= 0 {
			eta = number(m.status.Orders[i].EtaS)
		}
	}
	return object{
		"id": o.ID, "room": o.Room, "state": o.State, "eta": eta, "message": o.Message,
		"robot": shortName(robot), "direct": direct, "details": describeDetails(o),
	}
}

// placeWithDispatcher is [Dashboard.deliver] for a fleet.
func (d *Dashboard) placeWithDispatcher(t *ros.Task, r *wend_msgs.PlaceOrderRequest) error {
	if err := d.requireDispatcher(); err != nil {
		return err
	}
	return d.fleet.place.call(d, t, r)
}

func (d *Dashboard) cancelWithDispatcher(t *ros.Task, r *wend_msgs.CloseOrderRequest) error {
	if err := d.requireDispatcher(); err != nil {
		return err
	}
	return d.fleet.cancel.call(d, t, r)
}

func (d *Dashboard) requireDispatcher() error {
	if d.requireServer(d.fleet.place.name) != nil {
		return httpError{http.StatusServiceUnavailable, "the dispatcher is not running, or is out of reach"}
	}
	return nil
}

// servicesFor returns those of the robot that is named, or else of the one that has the order.
func (d *Dashboard) servicesFor(o orderID) (orderServices, error) {
	if d.fleet == nil && o.Robot == "" {
		return d.orderServices, nil
	}
	if o.Robot == "" {
		i := slices.IndexFunc(d.fleet.listed(), func(a wend_msgs.Assignment) bool { return a.Order.ID == o.ID && a.Robot != "" })
		if i < 0 {
			return orderServices{}, fmt.Errorf("the dispatcher has given no robot an order %.40q", o.ID)
		}
		o.Robot = d.fleet.listed()[i].Robot
	}
	m, err := d.robotNamed(o.Robot)
	switch {
	case err != nil:
		return orderServices{}, err
	case d.isSilent(m):
		return orderServices{}, httpError{http.StatusServiceUnavailable, shortName(m.name) + " is silent; try again when it is back"}
	}
	return m.orderServices, nil
}
