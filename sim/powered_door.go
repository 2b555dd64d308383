package sim

import (
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/sim/site"
)

const (
	fireDoorTravelTime = 5 // s to open or to close
	// fireDoorHoldTime is the seconds after its last request at which a fire door shuts by itself.
	fireDoorHoldTime = 5
	// A door opens for a person within personRange metres.
	personRange = 0.8
)

// PoweredDoor is a sliding door of a building, with the interface of Open-RMF: the last request counts, whoever has sent it.
// It also opens for people, and never shuts on a robot.
type PoweredDoor struct {
	building.Door
	Open  float64 // from 0 (closed) to 1
	Fault string  // one of the faults of package site
	// Requested is true while a request holds it open.
	Requested bool

	sinceRequest float64 // s
}

// Request asks the door to open or to shut. A door with a fault ignores that.
func (d *PoweredDoor) Request(open bool) {
	if d.Fault == site.NoFault {
		d.Requested, d.sinceRequest = open, 0
	}
}

func (d *PoweredDoor) step(f *floor) {
	d.sinceRequest += dt
	if d.Fault != site.NoFault || d.Fire && d.sinceRequest > fireDoorHoldTime {
		d.Requested = false
	}
	if d.Fault == site.Dead {
		return
	}
	travelTime := float64(doorTravelTime)
	if d.Fire {
		travelTime = fireDoorTravelTime
	}
	obstructed := d.Open > 0 && slices.ContainsFunc(f.robots, d.holds)
	personNear := slices.ContainsFunc(f.people, func(p person) bool { return d.Distance(p.position) < personRange })
	if d.Requested || obstructed || personNear {
		d.Open = min(1, d.Open+dt/travelTime)
	} else {
		d.Open = max(0, d.Open-dt/travelTime)
	}
}

// holds reports whether a robot on the door's floor is in its doorway.
func (d *PoweredDoor) holds(r *Robot) bool { return d.Distance(r.state.Pose.Point) < r.params.Radius }

// appendLeaves appends what covers the doorway.
func (d *PoweredDoor) appendLeaves(obstacles []obstacle) []obstacle {
	if d.Open == 1 {
		return obstacles
	}
	right, left := d.Jambs()
	return append(obstacles, panel(right, d.Lerp(right, d.Open)), panel(left, d.Lerp(left, d.Open)))
}

func (e *Environment) stepDoors() {
	for len(e.doorFaults) > 0 && e.doorFaults[0].Time <= e.now() {
		e.doors[e.doorFaults[0].Door].Fault = e.doorFaults[0].Kind
		e.doorFaults = e.doorFaults[1:]
	}
	for _, d := range e.doors {
		d.step(e.floors[d.Floor])
	}
}

// stepAmongDoors lists the leaves around the robot, and updates its conduct.
func (r *Robot) stepAmongDoors() {
	var doorway *PoweredDoor
	for _, d := range r.env.doors {
		if d.Floor != r.state.Floor {
			continue
		}
		r.obstacles = d.appendLeaves(r.obstacles)
		if d.holds(r) {
			doorway = d
		}
	}
	h := r.house
	if doorway != nil && doorway != h.doorway {
		h.DoorsPassed++
		h.timeInDoor = 0
	}
	h.doorway = doorway
	if doorway != nil {
		h.timeInDoor += dt
		h.LongestInDoor = max(h.LongestInDoor, h.timeInDoor)
	}
}
