package run

// This file places orders, and follows each to its end.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/format/orderfile"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Orders are those of a delivery run: some rooms at its start, or a day.
type Orders struct {
	Rooms []string
	Day   []orderfile.Order
}

// ReadDay reads a file of orders, and checks them against a courier that has started. It also returns the columns that it ignores.
func ReadDay(path string, s *stack.Stack) (_ Orders, ignored []string, err error) {
	day, err := orderfile.Read(path)
	if err != nil {
		return Orders{}, nil, err
	}
	if err := checkDay(day.Orders, s.Routes.Building, compartmentsOf(s)); err != nil {
		return Orders{}, nil, fmt.Errorf("%s: %w", path, err)
	}
	return Orders{Day: day.Orders}, day.Ignored, nil
}

func compartmentsOf(s *stack.Stack) (count int) {
	for _, n := range s.Nodes {
		for _, p := range n.Parameters() {
			if p.Name == "compartments" {
				count, _ = p.Value().(int)
			}
		}
	}
	return count
}

// checkDay returns an error for the first order that a robot would refuse in a building.
func checkDay(day []orderfile.Order, b *building.Building, compartments int) error {
	for _, o := range day {
		to, err := b.Find(o.To)
		from, fromErr := b.Find(o.From)
		switch {
		case err != nil:
			err = fmt.Errorf("to: %w", err)
		case o.From == "" && (o.Size > 1 || o.PIN != ""):
			err = errors.New("from: is empty, but an order with a size or a PIN needs a compartment; name where it is loaded")
		case o.From == "":
		case fromErr != nil:
			err = fmt.Errorf("from: %w", fromErr)
		case from == to:
			err = fmt.Errorf("from, to: both are %s; name two places", to.Name)
		case o.Size > compartments:
			err = fmt.Errorf("size: the robot has only %d compartments; split the order, or give -p compartments:=%d", compartments, o.Size)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", o.Line, err)
		}
	}
	return nil
}

// Place starts placing orders. The run ends when they all have, and the robot is home.
// The node must be the one given to [Recorder.Listen].
func (r *Recorder) Place(n *ros.Node, o Orders) {
	switch {
	case o.Day != nil:
		r.sendDay(n, o.Day)
	case o.Rooms != nil && r.crew != nil:
		for i, room := range o.Rooms {
			o.Day = append(o.Day, orderfile.Order{ID: fmt.Sprint(i + 1), To: room})
		}
		r.sendDay(n, o.Day)
	case o.Rooms != nil:
		r.SendOrders(n, o.Rooms)
	}
}

// SendOrders is [Recorder.Place] for some rooms.
func (r *Recorder) SendOrders(n *ros.Node, rooms []string) {
	add := ros.NewClient(n, "delivery/add", wend_msgs.AddOrder)
	r.ordersSent = len(rooms)
	n.Spawn(func(t *ros.Task) {
		r.awaitCourier(t)
		for _, room := range rooms {
			response, err := ros.Await(t, add.Call(&wend_msgs.AddOrderRequest{Room: room}))
			if t.Err() == nil && (err != nil || !response.Success) {
				r.outcome, r.message = "refused", "the order for "+room+" was not taken"
			}
		}
	})
}

// awaitCourier waits for a status, since the delivery node takes orders only once it has published one.
func (r *Recorder) awaitCourier(t *ros.Task) {
	_ = t.Expect(time.Minute, func() bool { return r.round.State != "" })
}

func (r *Recorder) sendDay(n *ros.Node, day []orderfile.Order) {
	place := ros.NewClient(n, cmp.Or(r.dispatcher, stack.Delivery)+"/place", wend_msgs.PlaceOrder)
	r.isDay = true
	pins := map[string]string{}
	for _, each := range r.everyone() {
		each.Truth.House().PINs = pins
	}
	for _, o := range day {
		pins[o.ID] = o.PIN
		r.orders.add(OrderReport{ID: o.ID, From: o.From, To: o.To, Placed: o.Time, Deadline: o.Deadline, State: notPlaced})
	}
	n.Spawn(func(t *ros.Task) {
		r.awaitCourier(t)
		for _, o := range day {
			if t.Sleep(ros.Seconds(max(0, o.Time-r.Truth.State().Time))) != nil {
				return
			}
			request := &wend_msgs.PlaceOrderRequest{
				Room: o.To, ID: o.ID, PickUp: o.From, Size: uint8(o.Size), Priority: int8(o.Priority), Pin: o.PIN,
			}
			if o.Deadline > 0 {
				request.DeadlineS = float32(max(0.001, o.Deadline-r.Truth.State().Time))
			}
			response, err := ros.Await(t, place.Call(request))
			switch {
			case t.Err() != nil:
				return
			case err != nil:
				r.orders.refuse(o.ID, err.Error())
			case !response.Success:
				r.orders.refuse(o.ID, response.Message)
			default:
				r.orders.accept(o.ID)
			}
		}
	})
}

// notPlaced is the state of an order whose time has not come.
const notPlaced = "not_placed"

// dayStatus presents a day as one round. That ends when its last order has and all robots are idle, or with a fault that a robot
// has given up on.
func (r *Recorder) dayStatus() wend_msgs.MissionStatus {
	s := wend_msgs.MissionStatus{State: wend_msgs.DeliveryStatusIdle, Job: Deliver}
	for _, each := range r.everyone() {
		m := each.round
		s.Recharges += each.earlierRecharges + m.Recharges
		isFault := m.Outcome != "" && m.Outcome != wend_msgs.RunMissionResultDone && m.Outcome != wend_msgs.RunMissionResultIncomplete
		switch {
		case isFault && m.State == wend_msgs.DeliveryStatusPaused:
			s.Outcome, s.Message = m.Outcome, strings.TrimPrefix(each.Config.Options.Namespace+": "+m.Message, ": ")
		case isFault || m.State != wend_msgs.DeliveryStatusIdle:
			s.State = "delivering"
		}
	}
	ended, _ := r.orders.count()
	if s.Outcome != "" || s.State != wend_msgs.DeliveryStatusIdle || ended < len(r.orders.all) {
		return s
	}
	s.Outcome = wend_msgs.RunMissionResultDone
	missed := slices.DeleteFunc(slices.Clone(r.orders.all), func(o OrderReport) bool { return o.State == wend_msgs.OrderDelivered })
	if len(missed) > 0 {
		first := missed[0]
		s.Outcome = wend_msgs.RunMissionResultIncomplete
		s.Message = fmt.Sprintf("not delivered: %d; the first was for %s: %s", len(missed), first.To, cmp.Or(first.Message, first.State))
	}
	return s
}
