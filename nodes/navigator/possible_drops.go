package navigator

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// possibleDrops are the stairs of every place at which a robot may be that does not know its floor. The mapper publishes
// them in the odom frame, for as long as none of those places has a keep-out zone.
type possibleDrops struct {
	node          *ros.Node
	list          hazard.List
	validUntil    time.Duration
	severalFloors bool
}

func newPossibleDrops(n *ros.Node) *possibleDrops {
	const lifetime = 3 * time.Second
	d := &possibleDrops{node: n}
	ros.Subscribe(n, "possible_drops", ros.DefaultQoS(), func(m *wend_msgs.Hazards) {
		d.list, d.validUntil = convert.Hazards(m), n.Now()+lifetime
	})
	state.OnFloors(n, func(m *wend_msgs.Storeys) { d.severalFloors = len(m.Floors) > 1 })
	return d
}

func (d *possibleDrops) known() bool { return d.node.Now() < d.validUntil }

// freeDistance returns how far a robot of a radius could drive straight from a pose.
func (d *possibleDrops) freeDistance(from geom.Pose, radius float64) float64 {
	// The robot has probed an edge only here and there.
	const margin = 0.3 // m
	free := math.Inf(1)
	if !d.known() {
		return free
	}
	for _, drop := range d.list {
		p := from.Local(drop.Point)
		reach := radius + drop.Radius + margin
		if p.X > 0 && math.Abs(p.Y) < reach {
			free = min(free, p.X-reach)
		}
	}
	return free
}
