package rooms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	maxZones     = 200
	maxCorners   = 200
	maxPerimeter = 2000 // m
)

var zoneKinds = []string{wend_msgs.ZoneKeepOut, wend_msgs.ZoneNoMop, wend_msgs.ZoneDarkFloor}

// zone is an entry of zones.json.
type zone struct {
	Name    string       `json:"name"`
	Kind    string       `json:"kind"`
	Outline [][2]float64 `json:"outline"`

	// Keyframes is the part of the pose graph that a keep-out zone follows.
	Keyframes anchor.Extent `json:"keyframes,omitempty"`
	// Given is the outline as the owner gave it. It is set once a loop closure has moved the zone.
	Given [][2]float64 `json:"given,omitempty"`
}

func (z zone) msg() wend_msgs.Zone {
	return wend_msgs.Zone{Name: z.Name, Kind: z.Kind, Outline: state.Points(z.Outline)}
}

func (z zone) check() error {
	corners, ok := convert.Points(state.Points(z.Outline))
	switch {
	case !slices.Contains(zoneKinds, z.Kind):
		return fmt.Errorf("there is no kind of zone %.20q; %s", z.Kind, input.Suggest(z.Kind, zoneKinds))
	case !ok || len(corners) < 3 || len(corners) > maxCorners || geom.Polygon(corners).Outline().Length() > maxPerimeter:
		return fmt.Errorf("zone %.70q: give 3 to %d corners in metres, at most %d m all round", z.Name, maxCorners, maxPerimeter)
	case z.Keyframes < 0:
		return fmt.Errorf("zone %.70q has a negative number of keyframes", z.Name)
	}
	return rooms.CheckName(z.Name)
}

// zones is the content of zones.json.
type zones []zone

// Check implements [state.Content].
func (all zones) Check() error {
	if len(all) > maxZones {
		return fmt.Errorf("over the limit of %d zones; remove some", maxZones)
	}
	for _, z := range all {
		if err := z.check(); err != nil {
			return err
		}
	}
	return nil
}

func (all zones) msgs() (list []wend_msgs.Zone) {
	for _, z := range all {
		list = append(list, z.msg())
	}
	return list
}

func (all zones) index(name string) int {
	return slices.IndexFunc(all, func(z zone) bool { return strings.EqualFold(z.Name, strings.TrimSpace(name)) })
}

// unusedName returns the first of "zone 1", "zone 2" and so on that no zone has.
func (all zones) unusedName() string {
	for number := 1; ; number++ {
		name := fmt.Sprint("zone ", number)
		if all.index(name) < 0 {
			return name
		}
	}
}

// edited returns a copy with a request's zones removed and added.
func (all zones) edited(r *wend_msgs.EditZonesRequest) (zones, error) {
	all = append(zones{}, all...) // never nil, which would be stored as null
	for _, name := range r.Remove {
		i := all.index(name)
		if i < 0 {
			return nil, fmt.Errorf("there is no zone %.70q", name)
		}
		all = slices.Delete(all, i, i+1)
	}
	// One zone over the limit is enough for Check to refuse the request.
	for _, m := range r.Add[:min(len(r.Add), maxZones+1)] {
		all = all.add(zone{Name: strings.TrimSpace(m.Name), Kind: m.Kind, Outline: state.Pairs(m.Outline)})
	}
	return all, all.Check()
}

// add appends a zone, or replaces the one that has its name.
// A zone without a name gets one, unless it repeats a zone as that is now or as it was given.
func (all zones) add(z zone) zones {
	if z.Name == "" {
		repeats := func(old zone) bool {
			givenSo := old.Given != nil && slices.Equal(old.Given, z.Outline)
			return old.Kind == z.Kind && (givenSo || slices.Equal(old.Outline, z.Outline))
		}
		if slices.ContainsFunc(all, repeats) {
			return all
		}
		z.Name = all.unusedName()
	}
	i := all.index(z.Name)
	switch {
	case i < 0:
		return append(all, z)
	case all[i].Kind == z.Kind && slices.Equal(all[i].Outline, z.Outline):
		all[i].Name = z.Name // It is the same zone, so it follows the same keyframes.
	default:
		all[i] = z
	}
	return all
}

// zoneServer owns the zones.
type zoneServer struct {
	node      *ros.Node
	file      *state.FloorFile[zones]
	publisher *ros.Publisher[*wend_msgs.Zones]
	graph     *anchor.Graph
	docks     *dockGuard
	zones     zones
}

func serveZones(n *ros.Node, p *params) error {
	file, stored, err := state.OpenFloorFile[zones](n, p.Params, "zones", state.Given)
	if err != nil {
		return err
	}
	s := &zoneServer{node: n, file: file, publisher: ros.Advertise[*wend_msgs.Zones](n, "zones", ros.LatchedQoS())}
	s.docks = newDockGuard(n, p)
	s.load(stored)
	file.Follow(func(stored *zones) {
		s.docks.forgetFloor()
		s.load(stored)
	})
	ros.Serve(n, "~/edit_zones", wend_msgs.EditZones, func(r *wend_msgs.EditZonesRequest) *wend_msgs.EditZonesResponse {
		if err := s.edit(r); err != nil {
			return &wend_msgs.EditZonesResponse{Message: err.Error()}
		}
		return &wend_msgs.EditZonesResponse{Success: true}
	})
	s.followLoopClosures()
	return nil
}

// load takes the zones of a floor.
func (s *zoneServer) load(stored *zones) {
	s.docks.folder = s.file.Folder()
	s.zones = *cmp.Or(stored, &zones{})
	s.publish()
}

// edit carries out a request. It takes effect only once it has been stored.
func (s *zoneServer) edit(r *wend_msgs.EditZonesRequest) error {
	next, err := s.zones.edited(r)
	if err != nil {
		return err
	}
	if err := s.docks.check(s.zones, next); err != nil {
		return err
	}
	next.attach(s.graph)
	if err := s.file.Save(next); err != nil {
		return err
	}
	s.zones = next
	s.publish()
	return nil
}

func (s *zoneServer) publish() {
	s.publisher.Publish(&wend_msgs.Zones{Header: convert.Header(s.node, convert.MapFrame), Zones: s.zones.msgs()})
}
