package delivery

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
)

const (
	// requestPeriod is the interval at which lift requests are repeated.
	requestPeriod = time.Second
	// liftStateTimeout is the age at which a lift's last state is no longer trusted.
	liftStateTimeout = 5 * time.Second
	// maxLiftFailures is the number of failures in a row after which a lift is excluded for the rest of the round, or for failureMemory.
	maxLiftFailures = 3
	failureMemory   = 30 * time.Minute

	noLift  = -1
	noFloor = -1
)

// lifts is an Open-RMF client for the building's lifts (elevators). It requests at most one session at a time. It ends
// any other session that bears the node's name, such as one left from before a restart.
//
// Its methods take a lift's index in the building.
type lifts struct {
	node     *ros.Node
	building *building.Building
	requests *ros.Publisher[*rmf_lift_msgs.LiftRequest]
	status   []liftStatus
	channel  rmfChannel

	requested      int // requested is noLift if no session is wanted.
	requestedFloor string
}

type liftStatus struct {
	state       rmf_lift_msgs.LiftState
	receivedAt  time.Duration
	failures    int
	lastFailure string
	failedAt    time.Duration
}

func newLifts(n *ros.Node, b *building.Building, supervised bool) *lifts {
	l := &lifts{node: n, building: b, status: make([]liftStatus, len(b.Lifts)), requested: noLift}
	l.channel = rmfChannel{node: n, device: "lift", supervised: supervised}
	// Open-RMF's lift adapters require transient local durability.
	l.requests = ros.Advertise[*rmf_lift_msgs.LiftRequest](n, l.channel.topic(), ros.QoS{TransientLocal: true, Depth: 1})
	ros.Subscribe(n, "/lift_states", ros.QoS{BestEffort: true, Depth: 100}, l.onState)
	n.Every(requestPeriod, l.publishRequests)
	return l
}

func (l *lifts) onState(m *rmf_lift_msgs.LiftState) {
	lift := l.building.Lift(m.LiftName)
	if lift < 0 {
		return
	}
	status := &l.status[lift]
	// An adapter that cannot reach its lift repeats the last state, with the old time.
	isRepeat := ros.StampTime(m.LiftTime) != 0 && m.LiftTime == status.state.LiftTime
	status.state = *m
	if !isRepeat {
		status.receivedAt = l.node.Now()
	}
}

// spelling returns a floor's name as a lift lists it, since adapters ignore any other. It reports false if the lift lists only others.
func (l *lifts) spelling(lift int, floor string) (string, bool) {
	listed := l.status[lift].state.AvailableFloors
	i := slices.IndexFunc(listed, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), floor) })
	if i < 0 {
		return floor, len(listed) == 0
	}
	return listed[i], true
}

// unlisted says, in words that follow a lift's name, which of some floors it does not list. It returns "" if it lists them all.
func (l *lifts) unlisted(lift int, floors ...string) string {
	for _, floor := range floors {
		if _, listed := l.spelling(lift, floor); !listed {
			return fmt.Sprintf("has no floor %q, but only %.200s; name the floors as it does",
				floor, strings.Join(l.status[lift].state.AvailableFloors, ", "))
		}
	}
	return ""
}

// publishRequests repeats the current request, and ends the node's sessions with all other lifts.
func (l *lifts) publishRequests() {
	for lift := range l.status {
		if lift == l.requested {
			l.publish(lift, rmf_lift_msgs.LiftRequestRequestAgvMode, l.requestedFloor)
		} else if l.hasSession(lift) {
			l.publish(lift, rmf_lift_msgs.LiftRequestRequestEndSession, l.status[lift].state.CurrentFloor)
		}
	}
}

func (l *lifts) publish(lift int, requestType uint8, floor string) {
	floor, _ = l.spelling(lift, floor)
	m := &rmf_lift_msgs.LiftRequest{
		// The lift's own spelling of its name is preferred, because the building's may differ in letter case.
		LiftName:         cmp.Or(l.status[lift].state.LiftName, l.building.Lifts[lift].Name),
		RequestTime:      ros.Stamp(l.node.ROSTime()),
		SessionID:        l.node.FullName(),
		RequestType:      requestType,
		DestinationFloor: floor,
	}
	if requestType != rmf_lift_msgs.LiftRequestRequestEndSession {
		m.DoorState = rmf_lift_msgs.LiftRequestDoorOpen
	}
	l.requests.Publish(m)
}

// request asks a lift to go to a floor and hold its door open. The request is repeated until [lifts.endSession].
func (l *lifts) request(lift int, floor string) {
	l.requested = lift
	l.requestedFloor = floor
	l.publishRequests()
}

// endSession releases the requested lift, if there is one.
func (l *lifts) endSession() {
	lift := l.requested
	if lift != noLift {
		l.requested = noLift
		l.publish(lift, rmf_lift_msgs.LiftRequestRequestEndSession, l.requestedFloor)
	}
}

// hasRecentState reports whether a lift has published its state within [liftStateTimeout].
func (l *lifts) hasRecentState(lift int) bool {
	receivedAt := l.status[lift].receivedAt
	return receivedAt > 0 && l.node.Now()-receivedAt < liftStateTimeout
}

// hasSession reports whether a lift has granted its session to this node.
func (l *lifts) hasSession(lift int) bool {
	return l.hasRecentState(lift) && l.status[lift].state.SessionID == l.node.FullName()
}

// outage says why a lift is out of service, in words that follow its name. It returns "" for a lift in service.
func (l *lifts) outage(lift int) string {
	switch l.status[lift].state.CurrentMode {
	case rmf_lift_msgs.LiftStateModeFire:
		return "is in fire mode"
	case rmf_lift_msgs.LiftStateModeOffline:
		return "is offline"
	case rmf_lift_msgs.LiftStateModeEmergency:
		return "has an emergency"
	}
	return ""
}

func (l *lifts) inService(lift int) bool { return l.outage(lift) == "" }

// openFloor returns the floor at which a lift stands with its door open, or noFloor.
func (l *lifts) openFloor(lift int) int {
	state := l.status[lift].state
	// Many lifts cannot tell their motion, and none moves with its door open.
	moves := state.MotionState == rmf_lift_msgs.LiftStateMotionUp || state.MotionState == rmf_lift_msgs.LiftStateMotionDown
	if state.DoorState == rmf_lift_msgs.LiftStateDoorOpen && !moves {
		return l.currentFloor(lift)
	}
	return noFloor
}

// doorShut reports whether a lift says that its door is fully closed.
func (l *lifts) doorShut(lift int) bool {
	return l.status[lift].state.DoorState == rmf_lift_msgs.LiftStateDoorClosed
}

// currentFloor returns the floor that a lift is at or has last passed, or noFloor.
func (l *lifts) currentFloor(lift int) int {
	floor := l.building.Floor(strings.TrimSpace(l.status[lift].state.CurrentFloor))
	if _, served := l.building.Lifts[lift].Door(floor); !served || !l.hasRecentState(lift) {
		return noFloor
	}
	return floor
}

// readyAt reports whether the robot may board a lift on a floor.
func (l *lifts) readyAt(lift, floor int) bool {
	return l.hasSession(lift) && l.inService(lift) && l.openFloor(lift) == floor
}

// recordFailure counts and logs a failure. The reason is worded to follow the lift's name.
func (l *lifts) recordFailure(lift int, reason string) {
	status := &l.status[lift]
	status.failures++
	status.failedAt = l.node.Now()
	status.lastFailure = "lift " + l.building.Lifts[lift].Name + " " + reason + l.channel.advice()
	l.node.Log().Warn(status.lastFailure)
}

// exclude records a failure after which the lift is not tried again in this round.
func (l *lifts) exclude(lift int, reason string) {
	l.status[lift].failures = maxLiftFailures - 1
	l.recordFailure(lift, reason)
}

func (l *lifts) recordSuccess(lift int) { l.status[lift].failures = 0 }

func (l *lifts) clearFailures() {
	for lift := range l.status {
		l.status[lift].failures = 0
		l.status[lift].lastFailure = ""
	}
}

// forgiveOldFailures gives each lift another chance in a round that goes on all day.
func (l *lifts) forgiveOldFailures() {
	for lift, status := range l.status {
		if l.node.Now()-status.failedAt > failureMemory {
			l.status[lift].failures = 0
		}
	}
}

func (l *lifts) excluded(lift int) bool { return l.status[lift].failures >= maxLiftFailures }

// penaltyFactor returns how many penalties planning adds to a lift's wait: one for each failure, [maxLiftFailures]
// while the lift is out of service, and +Inf once it is excluded.
func (l *lifts) penaltyFactor(lift int) float64 {
	switch {
	case l.excluded(lift):
		return math.Inf(1)
	case !l.inService(lift):
		return maxLiftFailures
	}
	return float64(l.status[lift].failures)
}

// exclusionReasons returns the last failure of each excluded lift, each after a colon, for appending to a message.
func (l *lifts) exclusionReasons() (text string) {
	for lift, status := range l.status {
		if l.excluded(lift) {
			text += ": " + status.lastFailure
		}
	}
	return text
}
