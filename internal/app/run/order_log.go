package run

// This file records what becomes of each order, and how long it waits.

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

// OrderReport is what became of an order. Its times are in seconds from the start of the run.
type OrderReport struct {
	ID       string  `json:"id"`
	From     string  `json:"from,omitempty"`
	To       string  `json:"to"`
	Robot    string  `json:"robot,omitempty"`
	State    string  `json:"state"`
	Message  string  `json:"message,omitempty"`
	Placed   float64 `json:"placed_s"`
	Deadline float64 `json:"deadline_s,omitzero"`
	Loaded   float64 `json:"loaded_s,omitzero"`
	// Waited is from being placed until a guest truly had it.
	Waited float64 `json:"waiting_s,omitzero"`
	Late   bool    `json:"late,omitzero"`
}

func (o OrderReport) hasEnded() bool {
	ends := []string{wend_msgs.OrderDelivered, wend_msgs.OrderCanceled, wend_msgs.OrderFailed, wend_msgs.OrderReturned}
	return slices.Contains(ends, o.State)
}

// orderLog holds every order of a run, of which the robot remembers only the latest.
type orderLog struct {
	all   []OrderReport
	index map[string]int // by id
}

func (l *orderLog) add(o OrderReport) {
	if l.index == nil {
		l.index = map[string]int{}
	}
	l.index[o.ID] = len(l.all)
	l.all = append(l.all, o)
}

func (l *orderLog) accept(id string) {
	if o := &l.all[l.index[id]]; o.State == notPlaced {
		o.State = wend_msgs.OrderQueued
	}
}

func (l *orderLog) refuse(id, reason string) {
	o := &l.all[l.index[id]]
	o.State, o.Message = wend_msgs.OrderFailed, "it was not taken: "+reason
}

func (l *orderLog) update(orders []wend_msgs.Order, robot string, now float64) {
	for _, listed := range orders {
		if _, known := l.index[listed.ID]; !known {
			l.add(OrderReport{ID: listed.ID, Placed: round(now)})
		}
		o := &l.all[l.index[listed.ID]]
		if o.State == wend_msgs.OrderLoading && (listed.State == wend_msgs.OrderOnBoard || listed.State == wend_msgs.OrderUnderWay) {
			o.Loaded = round(now)
		}
		// A robot that is cut off may still list an order that has gone to another.
		if !o.hasEnded() {
			o.To, o.Robot, o.State, o.Message = listed.Room, robot, listed.State, listed.Message
		}
	}
}

// count returns how many orders have ended, and how many are open.
func (l *orderLog) count() (ended, open int) {
	for _, o := range l.all {
		switch {
		case o.hasEnded():
			ended++
		case o.State != notPlaced:
			open++
		}
	}
	return ended, open
}

// Waiting sums up how long the delivered orders took, in seconds.
type Waiting struct {
	MeanWait float64 `json:"mean_waiting_s"`
	Wait95   float64 `json:"p95_waiting_s"`
	MaxWait  float64 `json:"max_waiting_s"`
	Late     int     `json:"late"`
}

// judge returns the orders with the times at which guests truly had them.
func (l *orderLog) judge(handedOver map[string][]float64) (orders []OrderReport, w Waiting) {
	orders = append([]OrderReport{}, l.all...)
	var waits []float64
	for i, o := range orders {
		if len(handedOver[o.ID]) == 0 {
			continue
		}
		at := handedOver[o.ID][0]
		orders[i].Waited, orders[i].Late = round(at-o.Placed), o.Deadline > 0 && at > o.Deadline
		waits = append(waits, orders[i].Waited)
		w.MeanWait += orders[i].Waited
		if orders[i].Late {
			w.Late++
		}
	}
	if len(waits) > 0 {
		slices.Sort(waits)
		w.MeanWait = round(w.MeanWait / float64(len(waits)))
		w.Wait95, w.MaxWait = waits[int(math.Ceil(0.95*float64(len(waits))))-1], waits[len(waits)-1]
	}
	return orders, w
}
