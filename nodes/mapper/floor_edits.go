package mapper

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

// browsingTime is how long another floor than the robot's stays shown.
const browsingTime = 10 * time.Minute

var errAtWork = errors.New("the robot is at work; stop it first, or wait until it has finished")

// answer is what the owner has said about where the robot is. The zero value is no answer.
type answer struct {
	floor uint16
	isNew bool
	name  string // of the new floor, if any
}

// parseFloorParameter returns the answer that the parameter floor gives.
func (m *mapper) parseFloorParameter() (a answer, err error) {
	switch {
	case m.Floor == "":
	case strings.EqualFold(strings.TrimSpace(m.Floor), newFloor):
		a.isNew, err = true, m.floors.checkRoomForMore()
	default:
		a.floor, err = m.floors.find(m.Floor)
	}
	if err != nil {
		return a, fmt.Errorf("floor: %w", err)
	}
	return a, nil
}

func (m *mapper) serveEditFloors(r *wend_msgs.EditStoreysRequest) *wend_msgs.EditStoreysResponse {
	if err := m.editFloors(r); err != nil {
		return &wend_msgs.EditStoreysResponse{Message: err.Error()}
	}
	return &wend_msgs.EditStoreysResponse{Success: true}
}

func (m *mapper) editFloors(r *wend_msgs.EditStoreysRequest) error {
	if r.Action == wend_msgs.EditStoreysRequestNew {
		return m.takeNewFloor(strings.TrimSpace(r.Name))
	}
	edit, known := map[string]func(uint16) error{
		wend_msgs.EditStoreysRequestHere:   m.takeFloor,
		wend_msgs.EditStoreysRequestShow:   m.browse,
		wend_msgs.EditStoreysRequestRemove: m.removeFloor,
		wend_msgs.EditStoreysRequestRename: func(id uint16) error { return m.renameFloor(id, r.Name) },
	}[r.Action]
	if !known {
		return fmt.Errorf("there is no action %.20q; use here, new, show, rename or remove", r.Action)
	}
	id, err := m.floors.find(r.Floor)
	if err != nil {
		return err
	}
	return edit(id)
}

func (m *mapper) takeFloor(id uint16) error {
	if m.search == nil && id == m.floors.Current {
		m.review = nil
	} else {
		m.tell(answer{floor: id})
	}
	return nil
}

func (m *mapper) takeNewFloor(name string) error {
	err := m.floors.checkRoomForMore()
	if err == nil && name != "" {
		err = m.floors.checkName(0, name)
	}
	if err == nil {
		m.tell(answer{isNew: true, name: name})
	}
	return err
}

// tell starts a search that takes the owner's word.
func (m *mapper) tell(a answer) {
	m.belief.Reset()
	m.startSearch(reasonTold).answer = a
}

func (m *mapper) renameFloor(id uint16, name string) error {
	err := m.floors.rename(id, name)
	if err == nil && id == m.floors.Current {
		m.keepNewFloor()
	}
	return err
}

// browse shows a floor. The robot has no pose on another than its own, so it has to find itself again afterwards.
func (m *mapper) browse(id uint16) error {
	switch {
	case id == m.floors.Current:
		m.stopBrowsing()
		return nil
	case m.atWork:
		return errAtWork
	case m.search == nil:
		m.belief.Reset()
		m.startSearch(reasonUnmoved)
	}
	m.search.pause(m.node.Now() + browsingTime)
	m.floors.status.Shown = id
	m.floors.status.State, m.floors.status.Message, m.floors.status.Alike = wend_msgs.StoreysBrowsing, "", nil
	m.floors.publish()
	return nil
}

func (m *mapper) stopBrowsing() {
	if m.floors.status.State == wend_msgs.StoreysBrowsing {
		m.floors.status.State = wend_msgs.StoreysSearching
		m.floors.show(m.floors.Current)
		m.search.pause(0)
	}
}

func (m *mapper) removeFloor(id uint16) error {
	if m.atWork {
		return errAtWork
	}
	wasOnIt := id == m.floors.Current
	err := m.floors.remove(id)
	removed := m.floors.index(id) < 0
	if removed && (wasOnIt || m.search != nil) {
		m.belief.Reset()
		m.startSearch(reasonSwitchedOn)
	}
	return err
}
