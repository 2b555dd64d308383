package rooms

// This file refuses a keep-out zone that would cut off a dock.

import (
	"bytes"
	"encoding/json"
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

// storedDocks is the poses in dock.json. The docking node owns that file, but it publishes only the nearest dock,
// and does not run while the folder of a robot that is switched off is edited.
type storedDocks struct {
	Docks []storedDock `json:"docks"`
}

type storedDock struct {
	Pose [3]float64 `json:"pose"`
	// PutDown marks a place that is no dock. The robot may be put down elsewhere next time.
	PutDown bool `json:"put_down"`
}

// Version returns the latest version of the file that can be read.
func (storedDocks) Version() int { return 2 }

// Check implements [state.Content].
func (storedDocks) Check() error { return nil }

// UnmarshalJSON also reads version 1, which is one pose.
func (s *storedDocks) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		text = slices.Concat([]byte(`{"docks": [{"pose": `), text, []byte("}]}"))
	}
	type plain storedDocks
	return json.Unmarshal(text, (*plain)(s))
}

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
	docks := slices.Clone(g.nearest)
	if g.folder == "" {
		return docks
	}
	file := state.Store[storedDocks]{Folder: g.folder, Name: "dock"}
	stored, _ := file.Load() // The docking node reports a damaged file.
	if stored != nil {
		for _, d := range stored.Docks {
			if !d.PutDown {
				docks = append(docks, geom.NewPose(d.Pose[0], d.Pose[1], d.Pose[2]))
			}
		}
	}
	return docks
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
