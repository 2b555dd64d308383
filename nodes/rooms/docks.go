package rooms

// This file refuses a keep-out zone that would cut off a dock.

import (
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/keepout"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// dockGuard knows where the docks are.
type dockGuard struct {
	*params
	folder  string // that of the floor; empty without a state folder
	floor   grid.Occupancy
	nearest []geom.Pose // empty until the docking node has spoken
}

func newDockGuard(n *ros.Node, p *params) *dockGuard {
	g := &dockGuard{params: p}
	sense.OnMap(n, func(m grid.Occupancy) { g.floor = m })
	ros.Subscribe(n, "dock_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) { g.nearest = []geom.Pose{convert.Pose(m.Pose)} })
	return g
}

func (g *dockGuard) forgetFloor() { g.floor, g.nearest = grid.Occupancy{}, nil }

func (g *dockGuard) docks() []geom.Pose {
	return slices.Concat(g.nearest, state.DockPoses(g.folder))
}

// check returns an error if an edit adds a zone that cuts off a dock. An old zone that does so is no reason to refuse an edit.
func (g *dockGuard) check(before, after zones) error {
	old := convert.KeepOut(before.msgs())
	var kept, added keepout.Zones
	for _, z := range convert.KeepOut(after.msgs()) {
		if slices.ContainsFunc(old, func(other keepout.Zone) bool { return slices.Equal(other.Outline, z.Outline) }) {
			kept = append(kept, z)
		} else {
			added = append(added, z)
		}
	}
	if len(added) == 0 {
		return nil
	}
	for _, dock := range g.docks() {
		suspects := added
		if g.Check(kept, dock, g.floor) == nil {
			suspects = slices.Concat(kept, added)
		}
		if err := g.Check(suspects, dock, g.floor); err != nil {
			return err
		}
	}
	return nil
}
