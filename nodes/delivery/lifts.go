package delivery

import (
	"cmp"
	"math"
	"time"

	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
)

const (
	requestPeriod = time.Second
	// A lift that has said nothing for this long is not believed.
	stateLasts = 5 * time.Second
	// maxStrikes is how often in a row a lift may fail before a round does without it.
	maxStrikes = 3
)

// lifts speaks Open-RMF to the building's lifts. It holds at most one session,
// and ends any other of its name, such as one from before a restart.
type lifts struct {
	node     *ros.Node
	building *building.Building
	requests *ros.Publisher[*rmf_lift_msgs.LiftRequest]
	all      []lift

	held  int // or -1
	floor string
}

type lift struct {
	state   rmf_lift_msgs.LiftState
	heardAt time.Duration
	strikes int
	excuse  string
}

func newLifts(n *ros.Node, b *building.Building) *lifts {
	l := &lifts{node: n, building: b, all: make([]lift, len(b.Lifts)), held: -1}
	// Open-RMF's lift adapters ask for transient local.
	l.requests = ros.Advertise[*rmf_lift_msgs.LiftRequest](n, "/lift_requests", ros.QoS{TransientLocal: true, Depth: 1})
	ros.Subscribe(n, "/lift_states", ros.QoS{BestEffort: true, Depth: 100}, func(m *rmf_lift_msgs.LiftState) {
		if i := b.Lift(m.LiftName); i >= 0 {
			l.all[i].state, l.all[i].heardAt = *m, n.Now()
		}
	})
	n.Every(requestPeriod, l.insist)
	return l
}

func (l *lifts) insist() {
	for i := range l.all {
		if i == l.held {
			l.send(i, rmf_lift_msgs.LiftRequestRequestAgvMode, l.floor)
		} else if l.ours(i) {
			l.send(i, rmf_lift_msgs.LiftRequestRequestEndSession, l.all[i].state.CurrentFloor)
		}
	}
}

func (l *lifts) send(i int, kind uint8, floor string) {
	m := &rmf_lift_msgs.LiftRequest{
		LiftName: cmp.Or(l.all[i].state.LiftName, l.building.Lifts[i].Name), RequestTime: ros.Stamp(l.node.ROSTime()),
		SessionID: l.node.FullName(), RequestType: kind, DestinationFloor: floor,
	}
	if kind != rmf_lift_msgs.LiftRequestRequestEndSession {
		m.DoorState = rmf_lift_msgs.LiftRequestDoorOpen
	}
	l.requests.Publish(m)
}

// hold asks for a lift at a floor, until release.
func (l *lifts) hold(i int, floor string) {
	l.held, l.floor = i, floor
	l.insist()
}

func (l *lifts) release() {
	if i := l.held; i >= 0 {
		l.held = -1
		l.send(i, rmf_lift_msgs.LiftRequestRequestEndSession, l.floor)
	}
}

func (l *lifts) heard(i int) bool {
	return l.all[i].heardAt > 0 && l.node.Now()-l.all[i].heardAt < stateLasts
}

func (l *lifts) ours(i int) bool { return l.heard(i) && l.all[i].state.SessionID == l.node.FullName() }

// trouble names the mode of a lift that is out of service.
func (l *lifts) trouble(i int) string {
	return map[uint8]string{
		rmf_lift_msgs.LiftStateModeFire: "is in fire mode", rmf_lift_msgs.LiftStateModeOffline: "is offline",
		rmf_lift_msgs.LiftStateModeEmergency: "has an emergency",
	}[l.all[i].state.CurrentMode]
}

// openAt returns the floor at which a lift stands open, or -1.
func (l *lifts) openAt(i int) int {
	s := l.all[i].state
	floor := l.building.Floor(s.CurrentFloor)
	if _, serves := l.building.Lifts[i].Door(floor); !serves || !l.heard(i) ||
		s.DoorState != rmf_lift_msgs.LiftStateDoorOpen || s.MotionState != rmf_lift_msgs.LiftStateMotionStopped {
		return -1
	}
	return floor
}

// readyAt reports whether the robot may board on a floor.
func (l *lifts) readyAt(i, floor int) bool {
	return l.ours(i) && l.trouble(i) == "" && l.openAt(i) == floor
}

func (l *lifts) blame(i int, excuse string) {
	l.all[i].strikes++
	l.all[i].excuse = "lift " + l.building.Lifts[i].Name + " " + excuse
	l.node.Log().Warn(l.all[i].excuse)
}

func (l *lifts) forgive() {
	for i := range l.all {
		l.all[i].strikes, l.all[i].excuse = 0, ""
	}
}

// suspicion counts what speaks against a lift.
func (l *lifts) suspicion(i int) float64 {
	switch {
	case l.all[i].strikes >= maxStrikes:
		return math.Inf(1)
	case l.trouble(i) != "":
		return maxStrikes
	}
	return float64(l.all[i].strikes)
}

func (l *lifts) excuses() (text string) {
	for _, lift := range l.all {
		if lift.strikes >= maxStrikes {
			text += ": " + lift.excuse
		}
	}
	return text
}
