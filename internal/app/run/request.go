package run

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/score"
)

// request is what the user has asked of the robot, in the map frame.
// Scores use this, not the order that the robot reports, so a faulty node cannot raise its own score.
type request struct {
	// goal is nil unless the recorder sent it.
	goal *wend_msgs.RunMissionGoal
	// zones holds the zones that were stored at the start, and those added since.
	zones []wend_msgs.Zone
	// rooms is the room segmentation at the time of the order, or else the first that had all ordered rooms.
	rooms rooms.Plan
}

// storedZones reads zones.json directly, because the node that serves it is part of the robot under test.
// Errors are ignored, since that node refuses a damaged file.
func storedZones(folder string) (zones []wend_msgs.Zone) {
	var file struct {
		Data []struct {
			Kind    string       `json:"kind"`
			Outline [][2]float64 `json:"outline"`
		} `json:"data"`
	}
	text, _ := os.ReadFile(filepath.Join(folder, "zones.json"))
	_ = json.Unmarshal(text, &file)
	for _, z := range file.Data {
		zone := wend_msgs.Zone{Kind: z.Kind}
		for _, corner := range z.Outline {
			zone.Outline = append(zone.Outline, geometry_msgs.Point{X: corner[0], Y: corner[1]})
		}
		zones = append(zones, zone)
	}
	return zones
}

func hasRooms(plan rooms.Plan, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, err := plan.Find(name)
		return err != nil
	})
}

// sameArea reports whether two orders cover the same rooms, zone and spots.
func sameArea(a, b wend_msgs.CleaningOrder) bool {
	return slices.Equal(a.Rooms, b.Rooms) && slices.Equal(a.Zone, b.Zone) && slices.Equal(a.Spots, b.Spots)
}

// verifiedOrder returns those parts of the robot's reported order and zones that the user is known to have given.
// Complete is false if anything had to be left out.
func (r *Recorder) verifiedOrder() (order wend_msgs.CleaningOrder, zones []wend_msgs.Zone, complete bool) {
	given := r.requested.zones
	if r.Dashboard != nil {
		last, drawn := r.Dashboard.Given()
		if sameArea(last, r.order) {
			order = last
		}
		given = slices.Concat(given, drawn)
	}
	if r.requested.goal != nil {
		order = r.requested.goal.Order
	}
	for _, z := range r.zones {
		if original, ok := r.asGiven(z, given); ok {
			zones = append(zones, original)
		}
	}
	orderVerified := r.requested.goal != nil || sameArea(order, r.order)
	return order, zones, orderVerified && len(zones) == len(r.zones)
}

// asGiven returns a zone that the robot reports, with the outline that the user gave it. That is an earlier one
// if loop closures have moved a keep-out zone since. It returns false if the user gave no such zone.
func (r *Recorder) asGiven(z wend_msgs.Zone, given []wend_msgs.Zone) (wend_msgs.Zone, bool) {
	if containsZone(given, z) {
		return z, true
	}
	for _, earlier := range slices.Backward(r.zoneHistory) {
		if z.Kind == wend_msgs.ZoneKeepOut && earlier.Kind == z.Kind && earlier.Name == z.Name && containsZone(given, earlier) {
			return earlier, true
		}
	}
	return wend_msgs.Zone{}, false
}

// containsZone ignores names, since the robot makes one up for a zone that has none.
func containsZone(zones []wend_msgs.Zone, z wend_msgs.Zone) bool {
	return slices.ContainsFunc(zones, func(other wend_msgs.Zone) bool {
		return other.Kind == z.Kind && slices.Equal(other.Outline, z.Outline)
	})
}

// scoringBrief returns an order and its zones in the world frame, with the floor that earlier runs truly cleaned.
func (r *Recorder) scoringBrief(order wend_msgs.CleaningOrder, zones []wend_msgs.Zone) score.Brief {
	frame := r.Truth.MapOrigin
	kinds := convert.Zones(&wend_msgs.Zones{Zones: reframe.Zones(zones, frame)})
	b := score.Brief{KeepOut: kinds[wend_msgs.ZoneKeepOut], NoMop: kinds[wend_msgs.ZoneNoMop]}
	b.KeepOutMask = grid.Convert(reframe.Map(r.mask, frame), func(value int8) bool { return value >= grid.Occupied })
	if r.job != wend_msgs.RunMissionGoalClean {
		return b
	}
	order = reframe.Order(order, frame)
	corners, usable := convert.Points(order.Zone)
	if usable && len(corners) > 2 {
		b.Zones = append(b.Zones, corners)
	}
	spots, _ := convert.Points(order.Spots) // The robot refuses spots that are not finite.
	radius := r.spotRadius()
	for _, spot := range spots {
		b.Zones = append(b.Zones, geom.Circle(spot, radius))
	}
	if len(order.Rooms) > 0 {
		b.Rooms, b.OtherRooms = roomMasks(r.requested.rooms, order.Rooms, frame)
	}
	vacuumed, mopped := r.history.Earlier()
	b.Finished = mopped
	switch r.order.Mode {
	case wend_msgs.CleaningOrderMop:
	case wend_msgs.CleaningOrderBoth:
		b.Dry = vacuumed
	default:
		b.Finished = vacuumed
	}
	return b
}

// roomMasks returns the floor of the named rooms and the floor of all other rooms, in the world frame.
func roomMasks(plan rooms.Plan, names []string, frame geom.Pose) (named, others grid.Mask) {
	var ids []uint16
	for _, name := range names {
		room, _ := plan.Find(name) // The robot refuses an unknown name.
		ids = append(ids, room.ID)
	}
	labels := reframe.Grid(plan.Labels, frame, 0)
	named = grid.Convert(labels, func(id uint16) bool { return id != 0 && slices.Contains(ids, id) })
	others = grid.Convert(labels, func(id uint16) bool { return id != 0 && !slices.Contains(ids, id) })
	return named, others
}

// spotRadius returns the value that the coverage node's spot_radius parameter had at the start.
func (r *Recorder) spotRadius() float64 {
	spot := struct {
		Radius float64 `param:"spot_radius"`
	}{0.75}
	r.readParameters("coverage", &spot)
	return spot.Radius
}

// readParameters fills settings with the values that a node had at the start. The node itself refuses a bad value.
func (r *Recorder) readParameters(node string, settings any) {
	graph := ros.NewLockstep(0)
	defer graph.Close()
	opts := r.Config.Options
	opts.Console = nil
	_, _ = graph.Start(node, opts, func(n *ros.Node) error { return n.Declare(settings) })
}
