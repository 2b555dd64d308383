package simulated

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/rmf_door_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/site"
)

// serveDoors acts as an adapter that is built on Open-RMF's door adapter template, and as the building's fire alarm.
func serveDoors(n *ros.Node, h *sim.House) {
	ros.Subscribe(n, "/door_requests", ros.QoS{Depth: 100}, func(m *rmf_door_msgs.DoorRequest) {
		i := slices.IndexFunc(h.Doors, func(d *sim.PoweredDoor) bool { return d.Name == m.DoorName })
		mode := m.RequestedMode.Value
		if i >= 0 && (mode == rmf_door_msgs.DoorModeModeOpen || mode == rmf_door_msgs.DoorModeModeClosed) {
			h.Doors[i].Request(mode == rmf_door_msgs.DoorModeModeOpen)
		}
	})
	states := ros.Advertise[*rmf_door_msgs.DoorState](n, "/door_states", ros.QoS{Depth: len(h.Doors) + 100})
	alarms := ros.Advertise[*std_msgs.Bool](n, "/fire_alarm_trigger", ros.LatchedQoS())
	sounded := false
	n.Every(time.Second, func() {
		for _, d := range h.Doors {
			states.Publish(&rmf_door_msgs.DoorState{
				DoorTime: ros.Stamp(n.ROSTime()), DoorName: d.Name, CurrentMode: rmf_door_msgs.DoorMode{Value: doorMode(d)},
			})
		}
		sounds := slices.ContainsFunc(h.Doors, func(d *sim.PoweredDoor) bool { return d.Fault == site.Fire })
		if sounds != sounded {
			sounded = sounds
			alarms.Publish(&std_msgs.Bool{Data: sounds})
		}
	})
}

func doorMode(d *sim.PoweredDoor) uint32 {
	switch {
	case d.Fault == site.Offline:
		return rmf_door_msgs.DoorModeModeOffline
	case d.Open == 0:
		return rmf_door_msgs.DoorModeModeClosed
	case d.Open == 1:
		return rmf_door_msgs.DoorModeModeOpen
	}
	return rmf_door_msgs.DoorModeModeMoving
}
