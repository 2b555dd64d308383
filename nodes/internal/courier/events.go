package courier

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/wend-robotics/wend/ros"
)

// maxEvents is the most that wait for the webhook.
const maxEvents = 5000

// Event is a change of an order, as the webhook gets it.
type Event struct {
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

// Event returns the change of an order to a state, without a sequence number.
func (t Terms) Event(state, message string, now time.Duration) Event {
	return Event{
		Time: now.Seconds(), ID: t.ID, State: state, Room: t.Room, PickUp: t.PickUp, Message: message,
		Late: t.Deadline > 0 && now.Seconds() > t.Deadline,
	}
}

// Outbox is stored with the orders, so that a change and its event are on the disk together. Its methods leave copies of it alone.
type Outbox struct {
	// Waiting holds the events that the webhook has yet to get, and Count counts all that there have been.
	Waiting []Event `json:"outbox,omitempty"`
	Count   int     `json:"events,omitempty"`
}

// Add numbers an event. If too many wait, it drops the oldest, and logs that.
func (o *Outbox) Add(n *ros.Node, e Event) {
	o.Count++
	e.Sequence = o.Count
	o.Waiting = append(slices.Clip(o.Waiting), e)
	if len(o.Waiting) > maxEvents {
		n.Log().Error("too many events wait for the webhook, so the oldest is left out", "sequence", o.Waiting[0].Sequence)
		o.Waiting = o.Waiting[1:]
	}
}

// First returns the oldest event's sequence number and its JSON, which is nil if there is no event.
func (o Outbox) First() (sequence int, body []byte) {
	if len(o.Waiting) == 0 {
		return 0, nil
	}
	body, _ = json.Marshal(o.Waiting[0]) // It has been stored as JSON.
	return o.Waiting[0].Sequence, body
}

// Drop removes an event.
func (o *Outbox) Drop(sequence int) {
	o.Waiting = slices.DeleteFunc(slices.Clone(o.Waiting), func(e Event) bool { return e.Sequence == sequence })
}
