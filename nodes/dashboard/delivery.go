package dashboard

// This file shows a courier's building and orders, and passes on what a viewer does with those.

import (
	"maps"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/rmf_door_msgs"
	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

func (d *Dashboard) watchBuilding() {
	d.watchOrderDetails()
	d.watchDoors()
	ros.Subscribe(d.node, "delivery_status", ros.LatchedQoS(), func(m *wend_msgs.DeliveryStatus) {
		d.notifyOfDelivery(&d.delivery, m)
		d.delivery = *m
		d.cache.set("delivery", object{
			"state": m.State, "floor": m.Floor, "outcome": m.Outcome, "message": m.Message,
			"distance": number(m.DistanceM), "elapsed": number(m.ElapsedS),
			"orders": mapSlice(m.Orders, func(o wend_msgs.Order) object {
				return object{"id": o.ID, "room": o.Room, "state": o.State, "eta": number(o.EtaS), "message": o.Message}
			}),
		})
	})
	// The subscription waits for a building, because a robot without lifts may lack Open-RMF's message types.
	watchLifts := sync.OnceFunc(d.watchLifts)
	watchFleet := sync.OnceFunc(d.watchFleet)
	ros.Subscribe(d.node, "building", ros.LatchedQoS(), func(m *wend_msgs.Building) {
		watchLifts()
		watchFleet()
		place := func(p wend_msgs.Place) object {
			return object{"name": p.Name, "at": pointOf(p.Pose.Position), "yaw": number(convert.Pose(p.Pose).Yaw)}
		}
		d.cache.setLazy("building", 0, func() any {
			return mapSlice(m.Floors, func(f wend_msgs.Floor) object {
				return object{
					"name": f.Name, "map": layerOf(&f.Map),
					"rooms": mapSlice(f.Rooms, place), "docks": mapSlice(f.Docks, place), "lifts": mapSlice(f.Lifts, place),
				}
			})
		})
	})
}

func (d *Dashboard) watchLifts() {
	lifts := map[string]object{}
	ros.Subscribe(d.node, "/lift_states", ros.QoS{Depth: 100}, func(m *rmf_lift_msgs.LiftState) {
		lifts[m.LiftName] = object{"floor": m.CurrentFloor, "open": m.DoorState == rmf_lift_msgs.LiftStateDoorOpen}
		d.cache.set("lifts", maps.Clone(lifts))
	})
}

// watchOrderDetails leaves out the orders that have ended, but for those that are still in a compartment.
func (d *Dashboard) watchOrderDetails() {
	ros.Subscribe(d.node, "delivery_orders", ros.LatchedQoS(), func(m *wend_msgs.DetailedOrders) {
		details := map[string]object{}
		for _, o := range m.Orders {
			hasEnded := o.State == wend_msgs.OrderDelivered || o.State == wend_msgs.OrderCanceled || o.State == wend_msgs.OrderReturned
			if !hasEnded {
				details[o.ID] = describeDetails(o)
			}
		}
		d.cache.set("order_details", object{"compartments": m.Compartments, "orders": details})
	})
}

func describeDetails(o wend_msgs.DetailedOrder) object {
	allowed := number(0)
	if deadline := ros.StampTime(o.Deadline); deadline != 0 {
		allowed = number((deadline - ros.StampTime(o.Placed)).Seconds())
	}
	return object{
		"pick_up": o.PickUp, "size": o.Size, "priority": o.Priority, "deadline": allowed, "needs_pin": o.NeedsPin,
		"compartments": mapSlice(o.Compartments, func(n uint8) int { return int(n) }),
	}
}

// watchDoors subscribes to the doors' states only if there are any, because a robot may lack Open-RMF's message types.
func (d *Dashboard) watchDoors() {
	watchStates := sync.OnceFunc(func() {
		open := map[string]bool{}
		ros.Subscribe(d.node, "/door_states", ros.QoS{BestEffort: true, Depth: 100}, func(m *rmf_door_msgs.DoorState) {
			name, isOpen := strings.ToLower(m.DoorName), m.CurrentMode.Value == rmf_door_msgs.DoorModeModeOpen
			if open[name] != isOpen {
				open[name] = isOpen
				d.cache.set("open_doors", maps.Clone(open))
			}
		})
	})
	ros.Subscribe(d.node, "doors", ros.LatchedQoS(), func(m *wend_msgs.Doors) {
		if len(m.Doors) > 0 {
			watchStates()
		}
		d.cache.set("doors", mapSlice(m.Doors, func(door wend_msgs.Door) object {
			return object{
				"name": door.Name, "floor": door.Floor, "width": number(door.Width), "fire": door.Fire,
				"at": pointOf(door.Pose.Position), "yaw": number(convert.Pose(door.Pose).Yaw),
			}
		}))
	})
}

type deliveryRequest struct {
	Room     string  `json:"room"`
	ID       string  `json:"id"`
	PickUp   string  `json:"pick_up"`
	Size     uint8   `json:"size"`
	Priority int8    `json:"priority"`
	Deadline float32 `json:"deadline"`
	PIN      string  `json:"pin"`
}

// deliver sends a bare room by the service add, which is all that another delivery node may offer.
func (d *Dashboard) deliver(t *ros.Task, _ *http.Request, o deliveryRequest) error {
	request := &wend_msgs.PlaceOrderRequest{
		Room: o.Room, ID: o.ID, PickUp: o.PickUp, Size: o.Size, Priority: o.Priority, DeadlineS: o.Deadline, Pin: o.PIN,
	}
	switch {
	case d.fleet != nil:
		return d.placeWithDispatcher(t, request)
	case o == deliveryRequest{Room: o.Room, ID: o.ID}:
		return d.addOrder.call(d, t, &wend_msgs.AddOrderRequest{Room: o.Room, ID: o.ID})
	}
	return d.placeOrder.call(d, t, request)
}

type orderID struct {
	ID string `json:"id"`
	// Robot is needed only for an order that a robot of a fleet was given directly.
	Robot string `json:"robot"`
}

func (d *Dashboard) closeDeliveryOrder(t *ros.Task, r *http.Request, o orderID) error {
	verb, request := path.Base(r.URL.Path), &wend_msgs.CloseOrderRequest{ID: o.ID}
	if d.fleet != nil && verb == "cancel" && o.Robot == "" {
		return d.cancelWithDispatcher(t, request)
	}
	services, err := d.servicesFor(o)
	if err != nil {
		return err
	}
	return services.closeOrder[verb].call(d, t, request)
}

type collection struct {
	orderID
	PIN string `json:"pin"`
}

func (d *Dashboard) collectDeliveryOrder(t *ros.Task, _ *http.Request, c collection) error {
	services, err := d.servicesFor(c.orderID)
	if err != nil {
		return err
	}
	return services.collectOrder.call(d, t, &wend_msgs.CollectOrderRequest{ID: c.ID, Pin: c.PIN})
}
