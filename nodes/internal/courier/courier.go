// Package courier holds what the nodes delivery and dispatcher must agree on: which orders are sound, what their waiting costs,
// and the topics between the two.
package courier

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/ros"
)

// Every message on these topics is whole, so one that is lost does no harm.
const (
	ReportTopic   = "/fleet/couriers"
	DispatchTopic = "/fleet/dispatch"
	// Silence is the time without a message after which a robot or the dispatcher counts as gone.
	Silence = 15 * time.Second
	// Absence is how long the others leave a silent robot the lift or the passage that it was in. After that they try their luck.
	Absence = 5 * time.Minute
)

const (
	maxIDLength = 200 // bytes
	maxPriority = 10
	maxDeadline = 7 * 86400 // s

	// Each step of priority multiplies the cost of an order's waiting by priorityFactor.
	priorityFactor = 3
	// returnWeight is that cost for an order that goes back, for which no guest waits.
	returnWeight = 0.2
)

var pinForm = regexp.MustCompile(`^(\d{4,12})?$`)

// QoS is that of both topics. A robot whose link is cut must not hold up the others, so they are best-effort.
func QoS() ros.QoS { return ros.QoS{BestEffort: true, Depth: 100} }

// Params describe a courier to whoever plans for it.
type Params struct {
	Compartments int       `param:"compartments" range:"1 64" doc:"how many orders of size 1 the robot can be loaded with"`
	Estimate     Estimates `param:"estimate" formerly:"reckoned"`
}

// Estimates are what a planner assumes. They affect the order of the stops, the charging stops and the arrival
// times, but not how the robot drives.
type Estimates struct {
	Speed       float64 `param:"speed" range:"0.05 1.5" doc:"m/s assumed on average, turns and waits for people included"`
	LiftWait    float64 `param:"lift_wait" range:"0 3600" doc:"s assumed to call, board and leave a lift"`
	Storey      float64 `param:"storey,live" range:"0 600" doc:"s assumed for a lift to pass one floor"`
	HandOver    float64 `param:"hand_over" range:"0 3600" doc:"s assumed at each door"`
	ChargePower float64 `param:"charge_power" range:"1 2000" doc:"W assumed from a dock"`
}

// DefaultParams suit a hotel.
func DefaultParams() Params {
	return Params{Compartments: 4, Estimate: Estimates{Speed: 0.55, LiftWait: 30, Storey: 3, HandOver: 10, ChargePower: 40}}
}

// Terms are what was given for an order. They are stored as they are.
type Terms struct {
	ID       string `json:"id"`
	Room     string `json:"room"`
	PickUp   string `json:"pick_up,omitempty"`
	Size     int    `json:"size,omitempty"` // Size is zero without a PickUp.
	Priority int    `json:"priority,omitempty"`
	PIN      string `json:"pin,omitempty"`
	// Placed and Deadline are in seconds of ROS time.
	Placed   float64 `json:"placed,omitempty"`
	Deadline float64 `json:"deadline,omitempty"`
}

// Check returns the terms of a request that is made now, with the rooms in the building's spelling.
func (p Params) Check(r *wend_msgs.PlaceOrderRequest, b *building.Building, now time.Duration) (Terms, error) {
	room, err := b.Find(r.Room)
	t := Terms{ID: r.ID, Room: room.Name, Priority: int(r.Priority), PIN: strings.TrimSpace(r.Pin), Placed: now.Seconds()}
	switch {
	case err != nil:
		return t, err
	case len(r.ID) > maxIDLength:
		return t, fmt.Errorf("an id has at most %d bytes", maxIDLength)
	case t.Priority < -maxPriority || t.Priority > maxPriority:
		return t, fmt.Errorf("give a priority from -%[1]d to %[1]d", maxPriority)
	case !(r.DeadlineS >= 0 && r.DeadlineS <= maxDeadline):
		return t, errors.New("give the deadline in seconds from now, up to a week")
	case !pinForm.MatchString(t.PIN):
		return t, errors.New("a PIN has 4 to 12 digits")
	case r.DeadlineS > 0:
		t.Deadline = t.Placed + float64(r.DeadlineS)
	}
	if strings.TrimSpace(r.PickUp) == "" {
		if r.Size > 1 || t.PIN != "" {
			return t, errors.New("an order with a size or a PIN needs a compartment, so name the place at which it is loaded")
		}
		return t, nil
	}
	pickUp, err := b.Find(r.PickUp)
	t.PickUp, t.Size = pickUp.Name, max(1, int(r.Size))
	switch {
	case err != nil:
		return t, err
	case t.PickUp == t.Room:
		return t, fmt.Errorf("the order would go from %[1]s to %[1]s; name two places", t.Room)
	case t.Size > p.Compartments:
		return t, fmt.Errorf("the robot has %d compartments, and the order takes %d; split it", p.Compartments, t.Size)
	}
	return t, nil
}

// CheckRepeat returns an error unless other terms with the same id are those of a client that tries again.
func (t Terms) CheckRepeat(other Terms) error {
	if t.Room != other.Room || t.PickUp != other.PickUp {
		return fmt.Errorf("the id %q is that of an order for room %s; choose another", t.ID, t.Room)
	}
	return nil
}

// Msg returns the terms without the PIN.
func (t Terms) Msg(state, message string) wend_msgs.DetailedOrder {
	return wend_msgs.DetailedOrder{
		ID: t.ID, Room: t.Room, PickUp: t.PickUp, State: state, Message: message,
		Size: uint8(t.Size), Priority: int8(t.Priority), NeedsPin: t.PIN != "",
		Placed: ros.Stamp(ros.Seconds(t.Placed)), Deadline: ros.Stamp(ros.Seconds(t.Deadline)),
	}
}

// TermsOf is the inverse of [Terms.Msg].
func TermsOf(m wend_msgs.DetailedOrder, pin string) Terms {
	return Terms{
		ID: m.ID, Room: m.Room, PickUp: m.PickUp, Size: int(m.Size), Priority: int(m.Priority), PIN: pin,
		Placed: ros.StampTime(m.Placed).Seconds(), Deadline: ros.StampTime(m.Deadline).Seconds(),
	}
}

// IsSame reports whether two messages are of one order. An id may come again once its order is forgotten.
func IsSame(a, b wend_msgs.DetailedOrder) bool {
	return a.ID == b.ID && (ros.StampTime(a.Placed)-ros.StampTime(b.Placed)).Abs() < time.Millisecond
}

// Job returns what is left of an order, for planning now between two places.
func (t Terms) Job(pickUp, dropOff int, goesBack bool, now time.Duration) order.Job {
	job := order.Job{PickUp: pickUp, DropOff: dropOff, Size: t.Size, Deadline: math.Inf(1)}
	job.Weight = math.Pow(priorityFactor, float64(t.Priority))
	if t.Placed > 0 {
		job.Waited = max(0, now.Seconds()-t.Placed)
	}
	switch {
	case goesBack:
		job.Weight = returnWeight
	case t.Deadline > 0:
		job.Deadline = t.Deadline - now.Seconds()
	}
	return job
}

// HasEnded reports whether an order's state is final.
func HasEnded(state string) bool {
	switch state {
	case wend_msgs.OrderDelivered, wend_msgs.OrderCanceled, wend_msgs.OrderFailed, wend_msgs.OrderReturned:
		return true
	}
	return false
}

// IsInLift reports whether a robot's state puts it in a lift's door or cabin.
func IsInLift(state string) bool {
	switch state {
	case wend_msgs.DeliveryStatusBoarding, wend_msgs.DeliveryStatusRiding, wend_msgs.DeliveryStatusLeavingLift:
		return true
	}
	return false
}

// StateFolder returns the folder that was given, or else the default for a node's namespace. Orders are always stored.
func StateFolder(n *ros.Node, given string) (string, error) {
	if given != "" {
		return given, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("state_folder: %w; name a folder", err)
	}
	return filepath.Join(home, ".local/state/wend", path.Dir(n.FullName())), nil
}

// LiftParams say how requests reach the lifts.
type LiftParams struct {
	LiftSupervisor bool `param:"lift_supervisor" doc:"send lift requests through Open-RMF's lift supervisor, which otherwise ends them"`
}

// LiftTopic returns that of the requests.
func (p LiftParams) LiftTopic() string {
	if p.LiftSupervisor {
		return "/adapter_lift_requests"
	}
	return "/lift_requests"
}
