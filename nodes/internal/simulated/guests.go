package simulated

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

const (
	answerRange = 0.6 // m from a room's door, within which its guest notices the robot
	// A guest comes to the door after one to two times answerTime.
	answerTime = 4 * time.Second
)

type closeOrderClient = ros.Client[*wend_msgs.CloseOrderRequest, *wend_msgs.CloseOrderResponse]

// guests simulates the people in a building's rooms: guests, and the staff at pick-up places. They load or take an order,
// and confirm that, only if the robot both reports that it is at their door and is there in ground truth.
type guests struct {
	node    *ros.Node
	sim     *sim.Simulation
	confirm map[string]*closeOrderClient // by the state in which an order is offered
	collect *ros.Client[*wend_msgs.CollectOrderRequest, *wend_msgs.CollectOrderResponse]
	offered wend_msgs.Order // the order that the robot reports at a door; zero if there is none
	details wend_msgs.DetailedOrders
}

func startGuests(n *ros.Node, s *sim.Simulation) {
	g := &guests{node: n, sim: s, collect: ros.NewClient(n, "delivery/collect", wend_msgs.CollectOrder)}
	g.confirm = map[string]*closeOrderClient{
		wend_msgs.OrderAtDoor:    ros.NewClient(n, "delivery/confirm", wend_msgs.CloseOrder),
		wend_msgs.OrderLoading:   ros.NewClient(n, "delivery/load", wend_msgs.CloseOrder),
		wend_msgs.OrderUnloading: ros.NewClient(n, "delivery/unload", wend_msgs.CloseOrder),
	}
	ros.Subscribe(n, "delivery_status", ros.LatchedQoS(), g.onStatus)
	ros.Subscribe(n, "delivery_orders", ros.LatchedQoS(), func(m *wend_msgs.DetailedOrders) { g.details = *m })
	n.Spawn(g.run)
}

func (g *guests) onStatus(m *wend_msgs.DeliveryStatus) {
	g.offered = wend_msgs.Order{}
	i := slices.IndexFunc(m.Orders, func(o wend_msgs.Order) bool { return g.confirm[o.State] != nil })
	if i >= 0 {
		g.offered = m.Orders[i]
	}
}

// offer returns the order at the door, with its details if the robot gives any.
func (g *guests) offer() wend_msgs.DetailedOrder {
	o := wend_msgs.DetailedOrder{ID: g.offered.ID, Room: g.offered.Room}
	if i := slices.IndexFunc(g.details.Orders, func(d wend_msgs.DetailedOrder) bool { return d.ID == o.ID }); i >= 0 {
		o = g.details.Orders[i]
	}
	o.State = g.offered.State
	return o
}

func (g *guests) isOffered(o wend_msgs.DetailedOrder) bool {
	return g.offered.ID == o.ID && g.offered.State == o.State
}

func (g *guests) run(t *ros.Task) {
	for t.Sleep(time.Second) == nil {
		if o := g.offer(); g.canAnswer(o) {
			g.answerDoor(t, o)
		}
	}
}

// canAnswer reports whether an order is on offer at the right door, and somebody is in who can take it.
func (g *guests) canAnswer(o wend_msgs.DetailedOrder) bool {
	h, robot := g.sim.House(), g.sim.State()
	place, isLocked := o.PickUp, false
	if o.State == wend_msgs.OrderAtDoor {
		place, isLocked = o.Room, o.NeedsPin && h.PINs[o.ID] == ""
	}
	room, known := h.Room(place)
	if !known || isLocked || !g.isOffered(o) || slices.Contains(h.Absent, room.Name) {
		return false
	}
	return robot.Floor == room.Floor && robot.Pose.Dist(room.Point) < answerRange
}

// answerDoor acts after a delay, if the robot is still there, and confirms that until the call gets through.
func (g *guests) answerDoor(t *ros.Task, o wend_msgs.DetailedOrder) {
	delay := answerTime + time.Duration(g.node.Rand().Int64N(int64(answerTime)))
	err := t.Sleep(delay)
	if err != nil || !g.canAnswer(o) {
		return
	}
	o = g.offer()
	h := g.sim.House()
	switch o.State {
	case wend_msgs.OrderLoading:
		h.Cargo.Load(o.ID, int(o.Size), o.Compartments, int(g.details.Compartments))
	case wend_msgs.OrderUnloading:
		h.Cargo.Unload(o.ID)
	default:
		h.Cargo.HandOver(o.ID, o.PickUp != "", g.sim.State().Time)
		h.Delivered = append(h.Delivered, o.Room)
	}
	for t.Err() == nil && g.tell(t, o) != nil {
		g.node.Log().Debug("confirming again", "order", o.ID)
	}
	// An order that is still on offer after this time is taken again.
	_ = t.Expect(time.Minute, func() bool { return !g.isOffered(o) })
}

func (g *guests) tell(t *ros.Task, o wend_msgs.DetailedOrder) (err error) {
	if o.State == wend_msgs.OrderAtDoor && o.NeedsPin {
		_, err = ros.Await(t, g.collect.Call(&wend_msgs.CollectOrderRequest{ID: o.ID, Pin: g.sim.House().PINs[o.ID]}))
	} else {
		_, err = ros.Await(t, g.confirm[o.State].Call(&wend_msgs.CloseOrderRequest{ID: o.ID}))
	}
	return err
}
