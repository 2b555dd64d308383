// Package rooms is the node that keeps the owner's annotations of the map: the rooms, and the keep-out, no-mop
// and dark-floor zones. It stores and publishes them, and serves the requests that edit them.
package rooms

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/keepout"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	state.Params
	keepout.Approach
}

// storedRooms is the content of rooms.json.
type storedRooms struct {
	Rooms  []rooms.Room       `json:"rooms"`
	Labels state.Grid[uint16] `json:"labels"`
	rooms.Past
}

// Check implements [state.Content].
func (s storedRooms) Check() error {
	var previous uint16
	for _, r := range s.Rooms {
		if err := rooms.CheckName(r.Name); err != nil {
			return err
		}
		if r.ID <= previous || s.Labels.Size() == 0 {
			return errors.New("the rooms do not fit their labels")
		}
		previous = r.ID
	}
	return nil
}

// roomServer owns the room segmentation.
type roomServer struct {
	node      *ros.Node
	file      *state.FloorFile[storedRooms]
	publisher *ros.Publisher[*wend_msgs.Rooms]
	floor     grid.Occupancy
	plan      rooms.Plan
}

// Start runs the node.
func Start(n *ros.Node) error {
	p := params{Approach: keepout.DefaultApproach()}
	if err := n.Declare(&p); err != nil {
		return err
	}
	if err := serveRooms(n, p.Params); err != nil {
		return err
	}
	return serveZones(n, &p)
}

func serveRooms(n *ros.Node, p state.Params) error {
	file, stored, err := state.OpenFloorFile[storedRooms](n, p, "rooms", state.Given)
	if err != nil {
		return err
	}
	s := &roomServer{node: n, file: file, publisher: ros.Advertise[*wend_msgs.Rooms](n, "rooms", ros.LatchedQoS())}
	if stored != nil {
		s.load(stored)
	}
	file.Follow(func(stored *storedRooms) {
		s.floor = grid.Occupancy{}
		s.load(cmp.Or(stored, &storedRooms{}))
	})
	sense.OnMap(n, func(m grid.Occupancy) { s.floor = m })
	ros.Serve(n, "~/edit", wend_msgs.EditRooms, func(r *wend_msgs.EditRoomsRequest) *wend_msgs.EditRoomsResponse {
		if err := s.edit(r); err != nil {
			return &wend_msgs.EditRoomsResponse{Message: err.Error()}
		}
		return &wend_msgs.EditRoomsResponse{Success: true}
	})
	return nil
}

func (s *roomServer) load(stored *storedRooms) {
	s.setPlan(rooms.Plan{Labels: stored.Labels.Grid, Rooms: stored.Rooms, Past: stored.Past})
}

func (s *roomServer) setPlan(plan rooms.Plan) {
	s.plan = plan
	s.publisher.Publish(convert.RoomsMsg(s.node, plan))
}

// edit carries out a request. An owner's edit takes effect only once it has been stored.
func (s *roomServer) edit(r *wend_msgs.EditRoomsRequest) error {
	plan, err := s.edited(r)
	if err != nil {
		return err
	}
	if slices.Equal(plan.Rooms, s.plan.Rooms) && slices.Equal(plan.Labels.Cells, s.plan.Labels.Cells) {
		return nil
	}
	content := storedRooms{plan.Rooms, state.Grid[uint16]{Grid: plan.Labels}, plan.Past}
	if content.Check() != nil {
		return errors.New("the room numbers are used up; move rooms.json away to start anew")
	}
	err = s.file.Save(content)
	// An update can be computed again from the map, so it is used even if it cannot be stored.
	if err == nil || r.Action == wend_msgs.EditRoomsRequestUpdate {
		s.setPlan(plan)
	}
	return err
}

// edited returns the plan that a request asks for.
func (s *roomServer) edited(r *wend_msgs.EditRoomsRequest) (rooms.Plan, error) {
	line, _ := convert.Points(r.Line)
	switch {
	case r.Action == wend_msgs.EditRoomsRequestMerge:
		return s.plan.Merge(r.Rooms...)
	case r.Action == wend_msgs.EditRoomsRequestRename && len(r.Rooms) == 1:
		return s.plan.Rename(r.Rooms[0], r.Name)
	case r.Action == wend_msgs.EditRoomsRequestSplit && len(r.Rooms) == 1 && len(line) == 2:
		return s.plan.Split(r.Rooms[0], line[0], line[1])
	case r.Action != wend_msgs.EditRoomsRequestUpdate && r.Action != wend_msgs.EditRoomsRequestReset:
		const usage = "rename one room, merge several, split one along a line of two points, update or reset"
		return s.plan, fmt.Errorf("cannot %.20q that; %s", r.Action, usage)
	case s.floor.Size() == 0:
		return s.plan, sense.ErrNoMap
	case r.Action == wend_msgs.EditRoomsRequestReset:
		return s.plan.Reset(s.floor), nil
	}
	return s.plan.Fit(s.floor), nil
}
