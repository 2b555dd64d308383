// Package hazards is the node that remembers the cliffs, cables and low obstacles that the base has found.
// The lidar does not see those, so the planners draw them into their maps as virtual obstacles.
package hazards

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	state.Params
	CliffMargin    float64 `param:"cliff_margin" range:"0.03 1" doc:"m to stay away from where a cliff was seen"`
	ObstacleMargin float64 `param:"obstacle_margin" range:"0.02 1" doc:"m to stay away from what only a sonar or the bumper found"`
	CableMargin    float64 `param:"cable_margin" range:"0.1 3" doc:"m to stay away from where a cable held the wheels"`
	ObstacleRuns   int     `param:"obstacle_runs" range:"0 10000" doc:"later runs that avoid such an obstacle unseen; with 0 the next looks again"`
}

const (
	// dockApproach is the length, in metres, of the straight approach to the dock.
	dockApproach = 0.6
	// dockClearance is the room, in metres, that a cable's margin leaves free around that approach.
	dockClearance = 0.3
)

type hazards struct {
	params
	node      *ros.Node
	locator   *sense.Locator
	file      *state.FloorFile[entries]
	publisher *ros.Publisher[*wend_msgs.Hazards]

	known    entries
	floor    grid.Occupancy
	dock     *geom.Pose // nil until it is known
	cleaning bool       // whether a cleaning run is under way
}

// Start runs the node.
func Start(n *ros.Node) error {
	h := &hazards{
		node:   n,
		params: params{Frames: convert.DefaultFrames(), CliffMargin: 0.06, ObstacleMargin: 0.04, CableMargin: 0.75},
	}
	if err := n.Declare(&h.params); err != nil {
		return err
	}
	file, stored, err := state.OpenFloorFile[entries](n, h.Params, "hazards", state.Learnt)
	if err != nil {
		return err
	}
	h.file = file
	h.locator = sense.NewLocator(n, h.Frames)
	h.publisher = ros.Advertise[*wend_msgs.Hazards](n, "hazards", ros.LatchedQoS())
	h.load(stored)
	file.Follow(h.load)
	sense.OnMap(n, func(m grid.Occupancy) { h.floor = m })
	ros.Subscribe(n, "hazard_found", ros.DefaultQoS(), h.add)
	ros.Subscribe(n, "dock_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) { h.dock = new(convert.Pose(m.Pose)) })
	ros.Subscribe(n, "mission_status", ros.LatchedQoS(), h.followMission)
	ros.Serve(n, "~/forget", std_srvs.Trigger, h.forget)
	ros.Serve(n, "~/edit", wend_msgs.EditHazards, h.edit)
	anchor.Follow(n, h.followLoopClosure)
	return nil
}

// load takes the hazards of a floor.
func (h *hazards) load(stored *entries) {
	h.known = nil
	if stored != nil {
		h.known = *stored
	}
	h.publish()
	if h.cleaning { // The run began before the robot knew its floor.
		h.forgetExpired()
	}
}

func (h *hazards) publish() {
	h.publisher.Publish(convert.HazardsMsg(h.node, convert.MapFrame, h.known.list()...))
}

func (h *hazards) publishAndSave() {
	h.publish()
	// The copy is never nil, which would be stored as null. The file reports its own failure.
	_ = h.file.Save(append(entries{}, h.known...))
}

func (h *hazards) followLoopClosure(c anchor.Correction) {
	if len(h.known) == 0 {
		return
	}
	for i, e := range h.known {
		p := c.Point(e.point())
		h.known[i].At = [2]float64{p.X, p.Y}
	}
	h.publishAndSave()
}

// add records the hazards that are new. It drops those that cannot be placed on the map.
func (h *hazards) add(m *wend_msgs.Hazards) {
	for _, found := range convert.Hazards(m) {
		at, err := h.locator.OnMap(m.Header.FrameID, convert.PoseMsg(geom.Pose{Point: found.Point}))
		if err != nil || h.locator.Lost() {
			continue
		}
		found.Point = at.Point
		h.known.confirm(found)
		if found.Kind == "" || h.known.list().Has(found) || h.isMapped(found) {
			continue
		}
		h.node.Log().Debug("found a hazard", "kind", found.Kind, "x", float32(at.X), "y", float32(at.Y))
		h.known = append(h.known, entry{Kind: found.Kind, At: [2]float64{at.X, at.Y}, Radius: max(found.Radius, h.margin(found))})
		h.publishAndSave()
	}
}

// isObstacle reports whether a kind of hazard is an object that a sonar or the bumper has found.
func isObstacle(kind string) bool {
	return kind == wend_msgs.HazardEcho || kind == wend_msgs.HazardBump
}

// isMapped reports whether an obstacle is only the edge of something that the lidar has mapped.
// Marking that would narrow a doorway in which the robot has grazed the frame.
func (h *hazards) isMapped(found hazard.Hazard) bool {
	const within = 0.15 // m
	if !isObstacle(found.Kind) || h.floor.Size() == 0 {
		return false
	}
	for i := range h.floor.Disc(found.Point, within) {
		if h.floor.Cells[i] == grid.Occupied {
			return true
		}
	}
	return false
}

// margin returns how far, in metres, the robot must stay from a hazard.
func (h *hazards) margin(found hazard.Hazard) float64 {
	switch {
	case found.Kind == wend_msgs.HazardCliff:
		return h.CliffMargin
	case found.Kind != wend_msgs.HazardCable:
		return h.ObstacleMargin
	case h.dock == nil:
		return h.CableMargin
	}
	// The dock has a cable too, and must stay within reach.
	approach := geom.Polygon{h.dock.Point, h.dock.Ahead(-dockApproach)}
	return max(h.ObstacleMargin, min(h.CableMargin, approach.Distance(found.Point)-dockClearance))
}
