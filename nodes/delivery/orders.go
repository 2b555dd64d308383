package delivery

// This file takes orders and ends them.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// serveOrders offers the services that add, end and list orders.
func (d *delivery) serveOrders() {
	ros.Serve(d.node, "~/add", wend_msgs.AddOrder, func(r *wend_msgs.AddOrderRequest) *wend_msgs.AddOrderResponse {
		placed := d.placeOrder(&wend_msgs.PlaceOrderRequest{Room: r.Room, ID: r.ID})
		return &wend_msgs.AddOrderResponse{Success: placed.Success, Message: placed.Message, Order: placed.Order}
	})
	ros.Serve(d.node, "~/place", wend_msgs.PlaceOrder, d.placeOrder)
	d.serveByID("~/cancel", d.cancelOrder)
	d.serveByID("~/confirm", func(id string) error { return d.collect(id, "") })
	d.serveByID("~/load", d.confirmLoaded)
	d.serveByID("~/unload", d.confirmUnloaded)
	ros.Serve(d.node, "~/collect", wend_msgs.CollectOrder, func(r *wend_msgs.CollectOrderRequest) *wend_msgs.CollectOrderResponse {
		if err := d.collect(r.ID, strings.TrimSpace(r.Pin)); err != nil {
			return &wend_msgs.CollectOrderResponse{Message: err.Error()}
		}
		return &wend_msgs.CollectOrderResponse{Success: true}
	})
	ros.Serve(d.node, "~/list", wend_msgs.ListOrders, func(*wend_msgs.ListOrdersRequest) *wend_msgs.ListOrdersResponse {
		return &wend_msgs.ListOrdersResponse{Orders: d.listOrders()}
	})
}

func (d *delivery) serveByID(service string, handle func(id string) error) {
	ros.Serve(d.node, service, wend_msgs.CloseOrder, func(r *wend_msgs.CloseOrderRequest) *wend_msgs.CloseOrderResponse {
		if err := handle(r.ID); err != nil {
			return &wend_msgs.CloseOrderResponse{Message: err.Error()}
		}
		return &wend_msgs.CloseOrderResponse{Success: true}
	})
}

func (d *delivery) placeOrder(r *wend_msgs.PlaceOrderRequest) *wend_msgs.PlaceOrderResponse {
	o, err := d.courierParams.Check(r, d.graph.Building, d.node.ROSTime())
	if err == nil {
		o.ID, err = d.addOrder(newStoredOrder(o))
	}
	if err != nil {
		return &wend_msgs.PlaceOrderResponse{Message: err.Error()}
	}
	orders := d.listOrders()
	added := slices.IndexFunc(orders, func(listed wend_msgs.Order) bool { return listed.ID == o.ID })
	return &wend_msgs.PlaceOrderResponse{Success: true, Order: orders[added]}
}

// addOrder queues an order, and returns its id. It generates an id if none is given. A call that repeats the rooms and
// the id of a known order adds nothing, so a client can safely retry.
func (d *delivery) addOrder(o storedOrder) (string, error) {
	known := slices.Concat(d.queue.Open, d.queue.Ended)
	existing := indexOfOrder(known, o.ID)
	switch {
	case existing >= 0:
		return o.ID, known[existing].CheckRepeat(o.Terms)
	case len(d.queue.Open) >= maxOpen:
		return "", fmt.Errorf("%d orders are open, which is the limit; try again later", maxOpen)
	}

	startsRound := len(d.queue.Open) == 0 && (d.status.Outcome != "" || d.queue.RoundOver)
	err := d.queue.update(func(s *stored) {
		for o.ID == "" || indexOfOrder(known, o.ID) >= 0 {
			s.Serial++
			o.ID = strconv.Itoa(s.Serial)
		}
		if startsRound {
			s.InRound = 0
			s.Seconds, s.Metres = 0, 0
		}
		s.RoundOver = false
		s.Open = append(s.Open, o)
	})
	if err != nil {
		return "", err
	}
	if startsRound && d.roundStart != nil {
		d.startTally() // The robot was on its way back to the dock, after being driven off it.
	}
	d.status.Outcome, d.status.Message = "", ""
	d.prompts++
	d.outdatePlan()
	d.publishStatus()
	return o.ID, nil
}

// openOrder finds an order that is to end in a state. If it has ended so already, it is not open, and that is no error.
func (d *delivery) openOrder(id, state string) (o storedOrder, isOpen bool, err error) {
	if i := indexOfOrder(d.queue.Ended, id); i >= 0 {
		if d.queue.Ended[i].State == state {
			return o, false, nil
		}
		return o, false, errors.New("that order has already ended as " + d.queue.Ended[i].State)
	}
	i := indexOfOrder(d.queue.Open, id)
	if i < 0 {
		return o, false, fmt.Errorf("there is no order %.40q; look its id up in the list of orders", id)
	}
	return d.queue.Open[i], true, nil
}

// cancelOrder ends an order at once, unless it has been loaded and must go back first.
func (d *delivery) cancelOrder(id string) error {
	o, isOpen, err := d.openOrder(id, wend_msgs.OrderCanceled)
	switch {
	case !isOpen:
		return err
	case o.isInCompartment():
		o.Canceled = true
		return d.sendBack(o, "it was canceled")
	}
	return d.endOrder(o, wend_msgs.OrderCanceled, "")
}

// failOrder gives up the next phase of an order. It does nothing if the order has ended meanwhile.
func (d *delivery) failOrder(id, reason string) error {
	o, isOpen, _ := d.openOrder(id, "")
	switch {
	case !isOpen:
		return nil
	case o.Phase == toReturn:
		return d.endOrder(o, wend_msgs.OrderFailed, fmt.Sprintf("%s; on its way back, %s; it was left in %s", o.Message, reason, o.whereInside()))
	case o.isInCompartment():
		return d.sendBack(o, reason)
	}
	return d.endOrder(o, wend_msgs.OrderFailed, reason)
}

// sendBack has a loaded order taken to its pick-up place.
func (d *delivery) sendBack(o storedOrder, reason string) error {
	o.Phase, o.Message = toReturn, cmp.Or(o.Message, reason)
	if err := d.queue.replace(o); err != nil {
		return err
	}
	d.node.Log().Warn("the order for " + o.Room + " goes back to " + o.PickUp + ": " + reason)
	d.outdatePlan()
	d.publishStatus()
	return nil
}

// endOrder moves an open order to a final state. Only one that fails on its way back keeps its compartments.
func (d *delivery) endOrder(o storedOrder, state, message string) error {
	if state != wend_msgs.OrderFailed || o.Phase != toReturn {
		o.Compartments = nil
	}
	o.State, o.Message, o.PIN = state, message, ""
	err := d.queue.update(func(s *stored) {
		s.Open = slices.DeleteFunc(s.Open, func(other storedOrder) bool { return other.ID == o.ID })
		s.Ended = append(s.Ended, o)
		s.InRound++
	})
	if err != nil {
		return err
	}
	if state == wend_msgs.OrderFailed {
		d.node.Log().Error("cannot deliver to " + o.Room + ": " + message)
	} else {
		d.node.Log().Info(state, "room", o.Room)
	}
	if state != wend_msgs.OrderDelivered {
		d.outdatePlan()
	}
	d.publishStatus()
	return nil
}
