package simulated

import (
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/site"
)

const (
	liftPeriod = 250 * time.Millisecond
	// Open-RMF's adapter template publishes once in templatePeriod, and reads its lift twice as often.
	templatePeriod = time.Second
)

// liftAdapter acts as the Open-RMF adapter of one lift.
type liftAdapter struct {
	*sim.Lift
	template *site.Adapter  // nil for an adapter that answers at once and takes any spelling
	names    map[int]string // of the floors that the lift serves
}

// serveLifts starts an adapter for each lift of a building.
func serveLifts(n *ros.Node, h *sim.House) {
	states := ros.Advertise[*rmf_lift_msgs.LiftState](n, "/lift_states", ros.QoS{Depth: 100})
	var adapters []liftAdapter
	for i := range h.Lifts {
		a := newLiftAdapter(h, i)
		a.publishStates(n, states)
		adapters = append(adapters, a)
	}
	ros.Subscribe(n, "/lift_requests", ros.DefaultQoS(), func(m *rmf_lift_msgs.LiftRequest) {
		if i := h.Lift(m.LiftName); i >= 0 {
			adapters[i].onRequest(m)
		}
	})
}

func newLiftAdapter(h *sim.House, lift int) liftAdapter {
	a := liftAdapter{Lift: h.Lifts[lift], names: map[int]string{}}
	if lift < len(h.Adapters) {
		a.template = h.Adapters[lift]
	}
	for i, door := range a.Doors {
		a.names[door.Floor] = h.Floors[door.Floor].Name
		if a.template != nil && len(a.template.Floors) > 0 {
			a.names[door.Floor] = a.template.Floors[i]
		}
	}
	return a
}

func (a liftAdapter) publishStates(n *ros.Node, states *ros.Publisher[*rmf_lift_msgs.LiftState]) {
	if a.template == nil {
		n.Every(liftPeriod, func() { states.Publish(a.state(n)) })
		return
	}
	n.Every(templatePeriod, func() {
		read := a.state(n)
		n.After(templatePeriod/2, func() { states.Publish(read) })
	})
}

func (a liftAdapter) onRequest(m *rmf_lift_msgs.LiftRequest) {
	floor := -1
	for _, door := range a.Doors {
		name := a.names[door.Floor]
		if name == m.DestinationFloor || a.template == nil && strings.EqualFold(name, m.DestinationFloor) {
			floor = door.Floor
		}
	}
	switch {
	case a.template != nil && (floor < 0 || m.LiftName != a.Name): // The template drops even the end of a session.
	case m.RequestType == rmf_lift_msgs.LiftRequestRequestEndSession:
		a.Release(m.SessionID)
	default:
		a.Request(m.SessionID, floor)
	}
}

func (a liftAdapter) state(n *ros.Node) *rmf_lift_msgs.LiftState {
	l := a.Lift
	m := &rmf_lift_msgs.LiftState{
		LiftTime:         ros.Stamp(n.ROSTime()),
		LiftName:         l.Name,
		CurrentFloor:     a.names[l.Floor()],
		DestinationFloor: a.names[l.Target],
		SessionID:        l.Session,
		AvailableModes:   []uint8{rmf_lift_msgs.LiftStateModeHuman, rmf_lift_msgs.LiftStateModeAgv},
		CurrentMode:      rmf_lift_msgs.LiftStateModeHuman,
	}
	for _, door := range l.Doors {
		m.AvailableFloors = append(m.AvailableFloors, a.names[door.Floor])
	}
	canMove := l.Fault != site.Dead
	switch {
	case l.Open == 1:
		m.DoorState = rmf_lift_msgs.LiftStateDoorOpen
	case l.Open > 0:
		m.DoorState = rmf_lift_msgs.LiftStateDoorMoving
	case canMove && l.Height < float64(l.Target):
		m.MotionState = rmf_lift_msgs.LiftStateMotionUp
	case canMove && l.Height > float64(l.Target):
		m.MotionState = rmf_lift_msgs.LiftStateMotionDown
	}
	if a.template != nil && a.template.NoMotion {
		m.MotionState = rmf_lift_msgs.LiftStateMotionUnknown
	}
	if l.Fault == site.Fire {
		m.CurrentMode = rmf_lift_msgs.LiftStateModeFire
	} else if l.Session != "" {
		m.CurrentMode = rmf_lift_msgs.LiftStateModeAgv
	}
	return m
}
