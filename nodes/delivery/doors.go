package delivery

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/rmf_door_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	// doorStateTimeout is the age at which a door's last state is no longer trusted.
	doorStateTimeout = 5 * time.Second
	// callRange is the distance, in metres, at which the robot asks for its next door, so that it need not stop there.
	callRange = 3.5
	// shutRequests is how often a door is asked to shut. Somebody else may want it open, so the robot does not insist.
	shutRequests = 2

	noDoor = -1
)

// doors is an Open-RMF client for the building's doors. Its methods take a door's index in the building.
type doors struct {
	node     *ros.Node
	building *building.Building
	channel  rmfChannel
	requests *ros.Publisher[*rmf_door_msgs.DoorRequest]
	status   []doorStatus
	alarm    bool

	// next is the door that the robot is driving to or through, or noDoor.
	next int
}

type doorStatus struct {
	state      rmf_door_msgs.DoorState
	receivedAt time.Duration

	inDoorway   bool
	held        bool
	requestedAt time.Duration
	shutsToSend int

	// Routes avoid the door until avoidUntil, because of failure.
	failure    string
	avoidUntil time.Duration
}

// newDoors touches no topic in a building without doors, whose robot may lack Open-RMF's types for them.
func newDoors(n *ros.Node, b *building.Building, supervised bool) *doors {
	d := &doors{node: n, building: b, status: make([]doorStatus, len(b.Doors)), next: noDoor}
	d.channel = rmfChannel{node: n, device: "door", supervised: supervised}
	if len(b.Doors) == 0 {
		return d
	}
	d.requests = ros.Advertise[*rmf_door_msgs.DoorRequest](n, d.channel.topic(), ros.DefaultQoS())
	ros.Subscribe(n, "/door_states", ros.QoS{BestEffort: true, Depth: len(b.Doors) + 100}, d.onState)
	ros.Subscribe(n, "/fire_alarm_trigger", ros.LatchedQoS(), func(m *std_msgs.Bool) { d.alarm = m.Data })
	return d
}

func (d *doors) onState(m *rmf_door_msgs.DoorState) {
	if door := d.building.Door(m.DoorName); door >= 0 {
		d.status[door].state = *m
		d.status[door].receivedAt = d.node.Now()
	}
}

// follow holds open the doors that a robot of a radius needs at a place, and shuts those that it has left.
func (d *doors) follow(floor int, robot geom.Point, radius float64) {
	for i, door := range d.building.Doors {
		s := &d.status[i]
		distance := math.Inf(1)
		if door.Floor == floor {
			distance = door.Distance(robot)
		}
		s.inDoorway = distance < radius
		wanted := i == d.next && distance < callRange || s.held && distance < radius+door.Swing()
		d.hold(i, s.inDoorway || wanted && !d.barredByAlarm(i) && !d.isAvoided(i))
	}
}

// releaseAll gives up each door that the robot holds, but for one that it was last known to stand in.
func (d *doors) releaseAll() {
	for door, s := range d.status {
		d.hold(door, s.inDoorway)
	}
}

func (d *doors) hold(door int, held bool) {
	if s := &d.status[door]; held != s.held {
		s.held, s.shutsToSend = held, shutRequests
		d.request(door)
	}
}

func (d *doors) repeatRequests() {
	for door, s := range d.status {
		if (s.held || s.shutsToSend > 0) && d.node.Now()-s.requestedAt >= requestPeriod {
			d.request(door)
		}
	}
}

func (d *doors) request(door int) {
	s := &d.status[door]
	m := &rmf_door_msgs.DoorRequest{
		RequestTime: ros.Stamp(d.node.ROSTime()),
		RequesterID: d.node.FullName(),
		// Adapters take only their own spelling.
		DoorName:      cmp.Or(s.state.DoorName, d.building.Doors[door].Name),
		RequestedMode: rmf_door_msgs.DoorMode{Value: rmf_door_msgs.DoorModeModeOpen},
	}
	if !s.held {
		m.RequestedMode.Value = rmf_door_msgs.DoorModeModeClosed
		s.shutsToSend--
	}
	s.requestedAt = d.node.Now()
	d.requests.Publish(m)
}

func (d *doors) hasRecentState(door int) bool {
	receivedAt := d.status[door].receivedAt
	return receivedAt > 0 && d.node.Now()-receivedAt < doorStateTimeout
}

func (d *doors) isIn(door int, mode uint32) bool {
	return d.hasRecentState(door) && d.status[door].state.CurrentMode.Value == mode
}

// isOpen reports whether the robot may drive through a door.
func (d *doors) isOpen(door int) bool {
	return d.status[door].held && d.isIn(door, rmf_door_msgs.DoorModeModeOpen)
}

func (d *doors) barredByAlarm(door int) bool { return d.alarm && d.building.Doors[door].Fire }

func (d *doors) isAvoided(door int) bool { return d.node.Now() < d.status[door].avoidUntil }

// outage says why a door cannot be used, in words that follow its name. It returns "" for one that can.
func (d *doors) outage(door int) string {
	switch {
	case d.barredByAlarm(door):
		return "stays shut during the fire alarm"
	case d.isIn(door, rmf_door_msgs.DoorModeModeOffline):
		return "is offline"
	case d.isAvoided(door):
		return d.status[door].failure
	}
	return ""
}

// avoid keeps routes from a door that has not opened, for as long as the node would wait after a fault.
func (d *doors) avoid(door int) {
	s := &d.status[door]
	s.failure = "does not open" + d.channel.advice()
	if !d.hasRecentState(door) {
		s.failure = "is not on /door_states"
	}
	s.avoidUntil = d.node.Now() + retryPeriod
	d.node.Log().Warn("door " + d.building.Doors[door].Name + " " + s.failure)
}

func (d *doors) clearFailures() {
	for door := range d.status {
		d.status[door].avoidUntil = 0
	}
}

// waits returns the seconds that a route counts for each door. They are +Inf for one that cannot be used.
func (d *doors) waits(usual float64) []float64 {
	waits := make([]float64, len(d.status))
	for door := range waits {
		waits[door] = usual
		if d.outage(door) != "" {
			waits[door] = math.Inf(1)
		}
	}
	return waits
}

// outagesOn names the doors on a route that cannot be used, and why.
func (d *doors) outagesOn(route building.Route) string {
	var outages []string
	for _, leg := range route.Legs {
		for _, crossing := range leg.Doors {
			if outage := d.outage(crossing.Door); outage != "" {
				outages = append(outages, "door "+d.building.Doors[crossing.Door].Name+" "+outage)
			}
		}
	}
	return strings.Join(outages, ", and ")
}
