package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
)

// A phase is what must happen next to an open order.
const (
	toLoad    = "to_load"
	toDeliver = "" // An order without a pick-up place is always in this phase.
	toReturn  = "to_return"
)

type storedOrder struct {
	courier.Terms
	State   string `json:"state,omitempty"` // State is empty while the order is open.
	Message string `json:"message,omitempty"`
	// Dispatched is set on an order that belongs to a fleet's dispatcher.
	Dispatched bool `json:"dispatched,omitempty"`

	Phase string `json:"phase,omitempty"`
	// Compartments count from 1. Those of an order that is still to be loaded are only an offer.
	Compartments []int `json:"compartments,omitempty"`
	WrongPINs    int   `json:"wrong_pins,omitempty"`
	// Canceled is set on an order that goes back for that reason.
	Canceled bool `json:"canceled,omitempty"`
	// Told is the last state that has gone into the webhook's outbox.
	Told string `json:"told,omitempty"`
}

func newStoredOrder(terms courier.Terms) storedOrder {
	if terms.PickUp == "" {
		return storedOrder{Terms: terms}
	}
	return storedOrder{Terms: terms, Phase: toLoad}
}

// indexOfOrder returns the index of the order with an id, or -1.
func indexOfOrder(orders []storedOrder, id string) int {
	return slices.IndexFunc(orders, func(o storedOrder) bool { return o.ID == id })
}

// isPlain reports whether only the length of the round matters for an order.
func (o storedOrder) isPlain() bool { return o.PickUp == "" && o.Priority == 0 && o.Deadline == 0 }

// isInCompartment reports whether an order has been loaded, and not taken out. It may have failed since.
func (o storedOrder) isInCompartment() bool { return o.Phase != toLoad && len(o.Compartments) > 0 }

// place returns the room at which a phase ends.
func (o storedOrder) place(phase string) string {
	if phase == toDeliver {
		return o.Room
	}
	return o.PickUp
}

// progress is how far the robot is with the next phase of an order.
type progress int

const (
	waiting progress = iota
	onTheWay
	arrived
)

// state returns one of the constants of [wend_msgs.Order].
func (o storedOrder) state(p progress) string {
	states := [...]string{wend_msgs.OrderQueued, wend_msgs.OrderUnderWay, wend_msgs.OrderAtDoor}
	switch {
	case o.Phase == toLoad:
		states = [...]string{wend_msgs.OrderQueued, wend_msgs.OrderFetching, wend_msgs.OrderLoading}
	case o.Phase == toReturn:
		states = [...]string{wend_msgs.OrderReturning, wend_msgs.OrderReturning, wend_msgs.OrderUnloading}
	case o.PickUp != "":
		states[waiting] = wend_msgs.OrderOnBoard
	}
	return cmp.Or(o.State, states[p])
}

// whereInside names an order's compartments.
func (o storedOrder) whereInside() string {
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(o.Compartments), "[]"), " ", " and ")
	return "compartment " + numbers
}

func (o storedOrder) details(p progress) wend_msgs.DetailedOrder {
	m := o.Msg(o.state(p), o.Message)
	if o.isInCompartment() || m.State == wend_msgs.OrderLoading {
		for _, number := range o.Compartments {
			m.Compartments = append(m.Compartments, uint8(number))
		}
	}
	return m
}
