package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// watchFloors starts on the floor that the robot was last on, which is the only one that is known without Wend's mapper.
func (d *Dashboard) watchFloors() error {
	list, err := state.LoadFloorList(d.stateParams)
	d.floors = wend_msgs.Storeys{Shown: list.Current, Robot: list.Current, State: wend_msgs.StoreysSure}
	state.OnFloors(d.node, d.onFloors)
	return err
}

func (d *Dashboard) onFloors(m *wend_msgs.Storeys) {
	if m.Shown != d.floors.Shown {
		d.cache.set("dock", nil) // A floor may have none.
		d.knownMap, d.knownDocks = grid.Occupancy{}, nil
		clear(d.removedZones)
	}
	d.floors = *m
	d.cache.set("floors", object{
		"list":  mapSlice(m.Floors, func(f wend_msgs.Storey) object { return object{"id": f.ID, "name": f.Name} }),
		"shown": m.Shown, "robot": m.Robot, "state": m.State, "message": m.Message, "alike": append([]uint16{}, m.Alike...),
	})
	kept := slices.DeleteFunc(slices.Clone(d.stored.Schedules), func(s schedule) bool { return d.floorName(s.floor()) == "" })
	if len(kept) < len(d.stored.Schedules) {
		_ = d.store(stored{d.stored.Token, kept}) // The file reports its own failure.
	}
	d.showSchedules(time.Now())
}

// floorName returns "" for a floor that the mapper does not list.
func (d *Dashboard) floorName(id uint16) string {
	i := slices.IndexFunc(d.floors.Floors, func(f wend_msgs.Storey) bool { return f.ID == id })
	if i < 0 {
		return ""
	}
	return d.floors.Floors[i].Name
}

func (s schedule) floor() uint16 { return cmp.Or(s.Floor, floordir.First) }

// withFloor gives a schedule that names no floor the one that it had before, or else the one that is shown.
func (d *Dashboard) withFloor(s schedule) (schedule, error) {
	if i := d.scheduleIndex(s.ID); i >= 0 {
		s.Floor = cmp.Or(s.Floor, d.stored.Schedules[i].floor())
	}
	s.Floor = cmp.Or(s.Floor, d.floors.Shown)
	if s.Floor != d.floors.Shown && d.floorName(s.Floor) == "" {
		return s, fmt.Errorf("floor: there is none with the id %d", s.Floor)
	}
	return s, nil
}

// roomsOf returns the rooms of a schedule's floor. They are unknown unless that is shown.
func (d *Dashboard) roomsOf(s schedule) roomList {
	if s.floor() != d.floors.Shown {
		return nil
	}
	return d.knownRooms
}

// awaitFloor returns an error unless the robot is on a schedule's floor. If another is only being looked at, it ends that.
func (d *Dashboard) awaitFloor(t *ros.Task, s schedule) error {
	const patience = 10 * time.Second
	if d.floors.State == wend_msgs.StoreysBrowsing && d.floors.Robot == s.floor() {
		show := floorEdit{Action: wend_msgs.EditStoreysRequestShow, Floor: fmt.Sprint(s.floor())}
		if err := d.editFloors(t, nil, show); err != nil {
			return err
		}
		_ = t.Until(patience, func() bool { return d.floors.State == wend_msgs.StoreysSure }) // The state is checked below.
	}
	switch {
	case d.floors.State == wend_msgs.StoreysSearching && len(d.floors.Floors) == 1:
		return nil // A lost robot finds itself best during a job.
	case d.floors.State != wend_msgs.StoreysSure && d.floors.State != wend_msgs.StoreysBrowsing:
		return errors.New("the robot does not know which floor it is on")
	case d.floors.Robot != s.floor():
		return fmt.Errorf("it is for %q, but the robot is on %q", d.floorName(s.floor()), d.floorName(d.floors.Robot))
	}
	return nil
}

type floorEdit struct {
	Action string `json:"action"`
	Floor  string `json:"floor"`
	Name   string `json:"name"`
}

func (d *Dashboard) editFloors(t *ros.Task, _ *http.Request, e floorEdit) error {
	return d.storeys.call(d, t, &wend_msgs.EditStoreysRequest{Action: e.Action, Floor: e.Floor, Name: e.Name})
}
