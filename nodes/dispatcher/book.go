package dispatcher

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

const (
	maxOpen  = 2000
	maxEnded = 500
	// idleLimit is how long a robot that is held, or stopped by a fault, keeps the orders that it has not begun to load.
	idleLimit = 4 * courier.Silence
)

// book is the content of dispatcher.json. A change takes effect only once it is on disk.
type book struct {
	Serial int     `json:"serial"`
	Open   []entry `json:"open"`
	Ended  []entry `json:"ended"`
	// Docks has the robot for each of the building's docks, or "".
	Docks []string `json:"docks,omitempty"`
	courier.Outbox
}

// Check implements [state.Content]. An order for an unknown room fails on its robot.
func (book) Check() error { return nil }

type entry struct {
	courier.Terms
	State   string `json:"state"`
	Message string `json:"message,omitempty"`
	Robot   string `json:"robot,omitempty"`
	// Committed is set before the robot may load the order. From then on it goes to no other.
	Committed bool `json:"committed,omitempty"`
	Canceled  bool `json:"canceled,omitempty"`
	// Compartments is a byte for each that it is in, or is to be loaded into. As a string, it keeps an entry comparable.
	Compartments string `json:"-"`
}

func (e entry) msg() wend_msgs.Assignment {
	m := wend_msgs.Assignment{Order: e.Msg(e.State, e.Message), Robot: e.Robot, Committed: e.Committed, Canceled: e.Canceled}
	m.Order.Compartments = []byte(e.Compartments)
	return m
}

func indexOf(entries []entry, id string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return e.ID == id })
}

// update applies edit to a copy of the open orders, and stores the result if it differs.
func (d *dispatcher) update(edit func(open []entry) []entry) error {
	next := d.book
	next.Open = edit(slices.Clone(d.book.Open))
	if slices.Equal(next.Open, d.book.Open) {
		return nil
	}
	next.Ended = slices.Clone(next.Ended)
	for _, e := range next.Open {
		d.noteEvent(&next, e)
		if courier.HasEnded(e.State) {
			e.PIN, e.Compartments = "", ""
			next.Ended = append(next.Ended, e)
		}
	}
	next.Open = slices.DeleteFunc(next.Open, func(e entry) bool { return courier.HasEnded(e.State) })
	next.Ended = next.Ended[max(0, len(next.Ended)-maxEnded):]
	if err := d.store(next); err != nil {
		return err
	}
	d.publishOrders()
	return nil
}

func (d *dispatcher) store(next book) error {
	if err := d.file.Save(next); err != nil {
		return fmt.Errorf("cannot store the orders: %w", err)
	}
	d.book = next
	return nil
}

// updateEach is update for changes that are tried again, so the file alone reports a failure.
func (d *dispatcher) updateEach(edit func(*entry)) {
	_ = d.update(func(open []entry) []entry {
		for i := range open {
			edit(&open[i])
		}
		return open
	})
}

func (d *dispatcher) publishOrders() {
	m := &wend_msgs.Assignments{}
	for _, e := range slices.Concat(d.book.Ended, d.book.Open) {
		m.Assignments = append(m.Assignments, e.msg())
	}
	d.listings.Publish(m)
}

func (d *dispatcher) serveOrders() {
	ros.Serve(d.node, "~/place", wend_msgs.PlaceOrder, func(r *wend_msgs.PlaceOrderRequest) *wend_msgs.PlaceOrderResponse {
		e, err := d.place(r)
		if err != nil {
			return &wend_msgs.PlaceOrderResponse{Message: err.Error()}
		}
		return &wend_msgs.PlaceOrderResponse{Success: true, Order: wend_msgs.Order{ID: e.ID, Room: e.Room, State: e.State, EtaS: -1}}
	})
	ros.Serve(d.node, "~/cancel", wend_msgs.CloseOrder, func(r *wend_msgs.CloseOrderRequest) *wend_msgs.CloseOrderResponse {
		if err := d.cancel(r.ID); err != nil {
			return &wend_msgs.CloseOrderResponse{Message: err.Error()}
		}
		return &wend_msgs.CloseOrderResponse{Success: true}
	})
}

func (d *dispatcher) place(r *wend_msgs.PlaceOrderRequest) (entry, error) {
	terms, err := d.Check(r, d.graph.Building, d.node.ROSTime())
	known := slices.Concat(d.book.Open, d.book.Ended)
	existing := indexOf(known, terms.ID)
	switch {
	case err != nil:
		return entry{}, err
	case existing >= 0:
		return known[existing], known[existing].CheckRepeat(terms)
	case len(d.book.Open) >= maxOpen:
		return entry{}, fmt.Errorf("%d orders are open, which is the limit; try again later", maxOpen)
	}
	// The prefix keeps these apart from the ids that a robot makes up for itself.
	for terms.ID == "" || indexOf(known, terms.ID) >= 0 {
		d.book.Serial++
		terms.ID = "f" + strconv.Itoa(d.book.Serial)
	}
	e := entry{Terms: terms, State: wend_msgs.OrderQueued}
	return e, d.update(func(open []entry) []entry { return append(open, e) })
}

// cancel ends an order at once, unless its robot may have loaded it.
func (d *dispatcher) cancel(id string) error {
	i, ended := indexOf(d.book.Open, id), indexOf(d.book.Ended, id)
	switch {
	case ended >= 0 && d.book.Ended[ended].State == wend_msgs.OrderCanceled:
		return nil
	case ended >= 0:
		return errors.New("that order has already ended as " + d.book.Ended[ended].State)
	case i < 0:
		return fmt.Errorf("there is no order %.40q; look its id up in the list of orders", id)
	}
	return d.update(func(open []entry) []entry {
		open[i].Canceled = true
		if !open[i].Committed {
			open[i].State = wend_msgs.OrderCanceled
		}
		return open
	})
}

// follow takes the states of a robot's own orders from its report.
func (d *dispatcher) follow(m *wend_msgs.Courier) {
	d.updateEach(func(e *entry) {
		if e.Robot != m.Name {
			return
		}
		own := e.Msg(e.State, e.Message)
		if i := slices.IndexFunc(m.Orders, func(o wend_msgs.DetailedOrder) bool { return courier.IsSame(o, own) }); i >= 0 {
			e.State, e.Message, e.Compartments = m.Orders[i].State, m.Orders[i].Message, string(m.Orders[i].Compartments)
			e.Committed = e.Committed || e.ID == m.WantsToLoad
		}
	})
}

// takeBack frees the orders of robots that cannot work, unless those may have loaded them.
func (d *dispatcher) takeBack() {
	d.updateEach(func(e *entry) {
		idleFor := d.node.Now() - cmp.Or(d.robots[e.Robot], &robot{}).availableAt
		if e.Robot != "" && !e.Committed && (d.isSilent(e.Robot) || idleFor > idleLimit) {
			e.Robot, e.State, e.Compartments = "", wend_msgs.OrderQueued, ""
		}
	})
}
