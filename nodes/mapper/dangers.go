package mapper

// This file lets a robot that does not know its floor drive around to see more. It must keep away from the drops of every
// place that it may be at, and must not drive at all if any of those floors has a keep-out zone.

import (
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// storedPlaces is what the mapper needs of zones.json and hazards.json. Their nodes publish only the floor that is shown.
type storedPlaces []struct {
	Kind   string     `json:"kind"`
	At     [2]float64 `json:"at"`
	Radius float64    `json:"radius"`
}

// Check implements [state.Content].
func (storedPlaces) Check() error { return nil }

// dangers knows, by floor, what a lost robot must not drive into.
type dangers struct {
	hasKeepOut map[uint16]bool
	drops      map[uint16]hazard.List
	publisher  *ros.Publisher[*wend_msgs.Hazards]
}

func (m *mapper) watchDangers() *dangers {
	d := &dangers{
		hasKeepOut: map[uint16]bool{}, drops: map[uint16]hazard.List{},
		publisher: ros.Advertise[*wend_msgs.Hazards](m.node, "possible_drops", ros.DefaultQoS()),
	}
	for _, floor := range m.floors.Floors {
		if m.Folder != "" {
			d.read(floor.ID, floordir.Path(m.Folder, floor.ID))
		}
	}
	ros.Subscribe(m.node, "zones", ros.LatchedQoS(), func(z *wend_msgs.Zones) {
		d.hasKeepOut[m.floors.status.Shown] = len(convert.KeepOut(z.Zones)) > 0
	})
	ros.Subscribe(m.node, "hazards", ros.LatchedQoS(), func(h *wend_msgs.Hazards) {
		isOther := func(h hazard.Hazard) bool { return h.Kind != wend_msgs.HazardCliff }
		d.drops[m.floors.status.Shown] = slices.DeleteFunc(convert.Hazards(h), isOther)
	})
	return d
}

func (d *dangers) read(floor uint16, folder string) {
	var places storedPlaces
	for _, name := range []string{"zones", "hazards"} {
		stored, err := (&state.Store[storedPlaces]{Folder: folder, Name: name}).Load()
		if err != nil {
			d.hasKeepOut[floor] = true // The file's own node reports the damage.
		} else if stored != nil {
			places = append(places, *stored...)
		}
	}
	for _, p := range places {
		switch p.Kind {
		case wend_msgs.ZoneKeepOut:
			d.hasKeepOut[floor] = true
		case wend_msgs.HazardCliff:
			d.drops[floor] = append(d.drops[floor], hazard.Hazard{Kind: p.Kind, Point: geom.Point{X: p.At[0], Y: p.At[1]}, Radius: p.Radius})
		}
	}
}

// place is where a lost robot may be.
type place struct {
	floor uint16
	robot geom.Pose
}

// allowDriving publishes the drops around each place in the odom frame, in which the robot is at a pose. That allows it to
// drive. If a keep-out zone forbids that, allowDriving publishes nothing and returns false.
func (m *mapper) allowDriving(places []place, robot geom.Pose) bool {
	var drops hazard.List
	for _, p := range places {
		if m.dangers.hasKeepOut[p.floor] {
			return false
		}
		for _, drop := range m.dangers.drops[p.floor] {
			drop.Point = robot.Global(p.robot.Local(drop.Point))
			drops = append(drops, drop)
		}
	}
	m.dangers.publisher.Publish(convert.HazardsMsg(m.node, m.locator.Odom, drops...))
	return true
}
