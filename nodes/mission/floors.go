package mission

// This file ties a run to a floor. An order for the whole floor follows the robot to wherever it is put down.
// An order for rooms, a zone or spots means the floor that was shown when it was given.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const noFloor = 0

// errOtherFloor ends the steps of a run whose robot has found itself on another floor.
var errOtherFloor = errors.New("the robot is on another floor")

// followFloors starts on the floor that the robot was last on.
func (m *mission) followFloors() error {
	list, err := state.LoadFloorList(m.Params)
	m.floors.Shown = list.Current
	state.OnFloors(m.node, m.onFloors)
	return err
}

func (m *mission) onFloors(floors *wend_msgs.Storeys) {
	if floors.Mistaken && floors.Searches != m.floors.Searches {
		m.runFloor = noFloor // The run's progress has been taken back, so it begins anew even on the same floor.
	}
	if floors.Shown != m.floors.Shown {
		m.zones.dock = nil
	}
	m.floors = *floors
}

// mapped reports whether the floor has been explored to its end.
func (m *mission) mapped() bool { return m.memory.isMapped(m.floors.Shown) }

// changedFloors reports whether the robot is on another floor than its run.
func (m *mission) changedFloors() bool { return !m.localization.Lost() && m.floors.Shown != m.runFloor }

func (m *mission) floorName(id uint16) string {
	i := slices.IndexFunc(m.floors.Floors, func(f wend_msgs.Storey) bool { return f.ID == id })
	if i < 0 {
		return "a floor that has been removed"
	}
	return fmt.Sprintf("%q", m.floors.Floors[i].Name)
}

// awaitFloor returns once the robot knows where it is. It returns errOtherFloor if that is not on the run's floor.
func (m *mission) awaitFloor(t *ros.Task) error {
	for {
		if err := m.awaitResume(t); err != nil {
			return err
		}
		switch {
		case m.changedFloors():
			return errOtherFloor
		case !m.localization.Lost():
			return nil
		}
		if err := m.relocalize(t); err != nil {
			return err
		}
	}
}

// checkFloor returns a fault if a run names places on another floor than the robot's.
func (m *mission) checkFloor(run openRun) error {
	if run.floor() == m.floors.Shown || ordered.WholeFloor(run.msg()) {
		return nil
	}
	const format = "the order is for places on %s, but the robot is on %s; carry it there, or give a new order"
	return faults.New(wend_msgs.RunMissionResultWrongFloor, fmt.Sprintf(format, m.floorName(run.floor()), m.floorName(m.floors.Shown)))
}

// followRobot begins a run anew on the floor that the robot is on now. It fails if the order names places.
func (m *mission) followRobot(run openRun) (openRun, error) {
	m.runFloor = m.floors.Shown
	if err := m.checkFloor(run); err != nil {
		return run, err
	}
	run = m.memory.move(newOpenRun(run.job(), run.msg(), run.RoomIDs, m.runFloor, m.date()))
	m.status = run.status()
	m.setState(wend_msgs.MissionStatusStarting)
	return run, nil
}

// explainLost adds what the mapper has to say about the floors to the fault of a robot that stays lost.
func (m *mission) explainLost(f faults.Fault) faults.Fault {
	if m.floors.State == wend_msgs.StoreysAsking {
		f.Message = "the robot cannot tell which floor it is on: " + m.floors.Message
		return f
	}
	return f.WithAdvice(cmp.Or(m.floors.Message, lostAdvice))
}
