package delivery

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const longestID = 200

func (d *delivery) takeOrders() {
	ros.Serve(d.node, "~/add", wend_msgs.AddOrder, func(r *wend_msgs.AddOrderRequest) *wend_msgs.AddOrderResponse {
		id, err := d.add(r.Room, r.ID)
		if err != nil {
			return &wend_msgs.AddOrderResponse{Message: err.Error()}
		}
		orders := d.orders()
		return &wend_msgs.AddOrderResponse{Success: true, Order: orders[slices.IndexFunc(orders, func(o wend_msgs.Order) bool { return o.ID == id })]}
	})
	for name, state := range map[string]string{"~/cancel": wend_msgs.OrderCanceled, "~/confirm": wend_msgs.OrderDelivered} {
		ros.Serve(d.node, name, wend_msgs.CloseOrder, func(r *wend_msgs.CloseOrderRequest) *wend_msgs.CloseOrderResponse {
			if err := d.close(r.ID, state, ""); err != nil {
				return &wend_msgs.CloseOrderResponse{Message: err.Error()}
			}
			return &wend_msgs.CloseOrderResponse{Success: true}
		})
	}
	ros.Serve(d.node, "~/list", wend_msgs.ListOrders, func(*wend_msgs.ListOrdersRequest) *wend_msgs.ListOrdersResponse {
		return &wend_msgs.ListOrdersResponse{Orders: d.orders()}
	})
}

func (d *delivery) add(name, id string) (string, error) {
	room, err := d.graph.Find(name)
	known := slices.Concat(d.store.Open, d.store.Ended)
	switch i := find(known, id); {
	case err != nil:
		return "", err
	case i >= 0 && known[i].Room == room.Name:
		return id, nil
	case i >= 0:
		return "", fmt.Errorf("the id %q is that of an order for room %s; choose another", id, known[i].Room)
	case len(id) > longestID:
		return "", fmt.Errorf("an id has at most %d bytes", longestID)
	case len(d.store.Open) >= maxOpen:
		return "", fmt.Errorf("%d orders are open, which is the limit; try again later", maxOpen)
	}
	err = d.store.change(func(r *record) {
		for id == "" || find(known, id) >= 0 {
			r.Serial++
			id = fmt.Sprint(r.Serial)
		}
		if len(r.Open) == 0 && d.status.Outcome != "" {
			r.InRound = 0
		}
		r.Open = append(r.Open, entry{ID: id, Room: room.Name})
	})
	if err == nil {
		d.status.Outcome, d.status.Message, d.plan.stale = "", "", true
		d.report()
	}
	return id, err
}

// close ends an order. A pick-up counts wherever the robot is, since word of it may come late.
func (d *delivery) close(id, state, message string) error {
	open := find(d.store.Open, id)
	if ended := find(d.store.Ended, id); ended >= 0 && d.store.Ended[ended].State == state {
		return nil
	} else if ended >= 0 {
		return errors.New("that order has already ended as " + d.store.Ended[ended].State)
	} else if open < 0 {
		return fmt.Errorf("there is no order %.40q; %s lists them", id, d.node.Resolve("~/list"))
	}
	e := d.store.Open[open]
	e.State, e.Message = state, message
	err := d.store.change(func(r *record) {
		r.Open, r.Ended = slices.Delete(r.Open, open, open+1), append(r.Ended, e)
		r.InRound++
	})
	if err != nil {
		return err
	}
	if state == wend_msgs.OrderFailed {
		d.node.Log().Error("cannot deliver to " + e.Room + ": " + message)
	} else {
		d.node.Log().Info(state, "room", e.Room)
	}
	d.plan.stale = d.plan.stale || state != wend_msgs.OrderDelivered
	d.report()
	return nil
}

func (d *delivery) isOpen(id string) bool { return find(d.store.Open, id) >= 0 }

func (d *delivery) orders() (orders []wend_msgs.Order) {
	for _, e := range d.store.Ended {
		orders = append(orders, wend_msgs.Order{ID: e.ID, Room: e.Room, State: e.State, EtaS: -1, Message: e.Message})
	}
	planned := slices.DeleteFunc(slices.Clone(d.plan.stops), func(s stop) bool { return !d.isOpen(s.ID) })
	for _, s := range planned {
		o := wend_msgs.Order{ID: s.ID, Room: s.Room, State: wend_msgs.OrderQueued, EtaS: float32(max(s.due-d.node.Now(), s.due-planned[0].due).Seconds())}
		if s.ID == d.serving && d.status.State == wend_msgs.DeliveryStatusAtDoor {
			o.State, o.EtaS = wend_msgs.OrderAtDoor, 0
		} else if s.ID == d.serving {
			o.State = wend_msgs.OrderUnderWay
		}
		orders = append(orders, o)
	}
	for _, e := range d.store.Open {
		if !slices.ContainsFunc(planned, func(s stop) bool { return s.ID == e.ID }) {
			orders = append(orders, wend_msgs.Order{ID: e.ID, Room: e.Room, State: wend_msgs.OrderQueued, EtaS: -1})
		}
	}
	return orders
}
