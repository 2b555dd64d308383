package delivery

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/nodes/internal/state"
)

const (
	queueLimitMB = 16
	// maxOpen is the most orders that can be open at once.
	maxOpen = 500
	// maxEnded is the most ended orders that are remembered. The oldest are dropped first, unless they are still on board.
	maxEnded = 500
)

// stored is the content of delivery.json, which docs/delivery.md describes.
type stored struct {
	state.Flat
	// Serial is the last order id that the node generated.
	Serial int `json:"serial"`
	// Open lists the open orders, oldest first.
	Open []storedOrder `json:"open"`
	// Ended lists the other orders, in the sequence in which they ended.
	Ended []storedOrder `json:"ended"`
	// InRound is how many orders at the end of Ended belong to the current round, or to the last if none is running.
	InRound int `json:"in_round"`
	// Floor is the floor that the robot is on. During a ride, it is the floor where the robot boarded.
	Floor string `json:"floor"`
	// Lift is set while the robot may be in that lift's doorway or cabin.
	Lift string `json:"lift,omitempty"`
	// RideTo is the destination floor, and is set while the robot is in the cabin.
	RideTo string `json:"ride_to,omitempty"`
	// FloorUnsure is set while Floor is only a guess.
	FloorUnsure bool `json:"floor_unsure,omitempty"`

	// RoundOver is set once the last round has ended on the dock.
	RoundOver bool `json:"round_over,omitempty"`
	// Seconds and Metres are the time and the distance of the current or last round.
	Seconds float32 `json:"seconds,omitempty"`
	Metres  float32 `json:"metres,omitempty"`

	courier.Outbox

	// Route is set once the parameter order has been changed while the node ran.
	Route storedRoute `json:"route,omitzero"`
	// Building says whose queue this is.
	Building buildingID `json:"building,omitzero"`
	// Elsewhere holds the queues of the other buildings in which this folder has been used.
	Elsewhere []stored `json:"elsewhere,omitempty"`
}

// Check implements [state.Content]. It accepts any queue, because an order for an unknown room fails when it is planned.
func (stored) Check() error { return nil }

// Version is 2 since orders have phases, which version 1 would take for orders on board.
func (stored) Version() int { return 2 }

// isNext reports whether a step is the next of an open order.
func (s stored) isNext(next step) bool {
	i := indexOfOrder(s.Open, next.id)
	return i >= 0 && s.Open[i].Phase == next.phase
}

// isPending reports whether a step is still to be done.
func (s stored) isPending(later step) bool {
	return s.isNext(later) || later.phase == toDeliver && s.isNext(step{later.id, toLoad})
}

// failures names the room and the reason of each failed order of the current or last round. It is "" if there is none.
func (s stored) failures() string {
	var reasons []string
	roundStart := len(s.Ended) - s.InRound
	for i, o := range s.Ended {
		if i >= roundStart && (o.State == wend_msgs.OrderFailed || o.State == wend_msgs.OrderReturned) {
			reasons = append(reasons, o.Room+": "+o.Message)
		}
	}
	if reasons == nil {
		return ""
	}
	return "not delivered to " + strings.Join(reasons, "; nor to ")
}

// queue is the state that survives a restart of the node. A change takes effect only once it is on disk, so an order
// that was accepted is never lost.
type queue struct {
	stored
	store state.Store[stored]
}

func newQueue(folder string) *queue {
	return &queue{store: state.Store[stored]{Folder: folder, Name: "delivery", LimitMB: queueLimitMB}}
}

// mapPath returns the file through which the localizer gets the map of the current floor.
func (q *queue) mapPath() string { return filepath.Join(q.store.Folder, "floor.yaml") }

// load reads the queue without locking it. A missing file is an empty queue.
func (q *queue) load() error {
	content, err := q.store.Load()
	if err != nil {
		return err
	}
	q.stored = stored{}
	if content != nil {
		q.stored = *content
	}
	return nil
}

// open locks the queue, and then reads it again, because its previous owner may have changed it.
func (q *queue) open() error {
	if err := q.store.Lock(); err != nil {
		return err
	}
	if err := q.load(); err != nil {
		q.store.Unlock()
		return err
	}
	return nil
}

// replace stores a change to an open order.
func (q *queue) replace(o storedOrder) error {
	return q.update(func(s *stored) { s.Open[indexOfOrder(s.Open, o.ID)] = o })
}

// update applies edit to a copy of the queue, and saves that copy. If it returns an error, the queue is unchanged.
func (q *queue) update(edit func(*stored)) error {
	if !q.store.Locked() {
		return errors.New("the robot cannot open its list of orders; its status says why")
	}
	next := q.stored
	next.Open = slices.Clone(next.Open)
	next.Ended = slices.Clone(next.Ended)
	edit(&next)
	excess := max(0, len(next.Ended)-maxEnded)
	next.Ended = append(stored{Ended: next.Ended[:excess]}.leftOnBoard(), next.Ended[excess:]...)
	if err := q.store.Save(next); err != nil {
		return fmt.Errorf("cannot store the queue: %w", err)
	}
	q.stored = next
	return nil
}
