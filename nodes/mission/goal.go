package mission

import (
	"errors"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

// maxResends is how often a goal is sent again because its server has gone. One restart of a server can use up two.
const maxResends = 6

const lostAdvice = "carry it to its dock, or check that the map is of this floor"

// messagePointer is a pointer to the message type T.
type messagePointer[T any] interface {
	*T
	msgs.Message
}

// runGoal calls send, and waits for the goal that it returns. It calls send again after a pause, after relocalization,
// and after the server has restarted. If the robot must return to the dock first, finished is false and err is nil.
// It fails if the robot has been carried to another floor.
// The result is never nil.
func runGoal[T any, R messagePointer[T]](t *ros.Task, m *mission, send func() *ros.Goal[R]) (result R, finished bool, err error) {
	result = new(T)
	resends := 0
	for {
		if err := m.awaitFloor(t); err != nil {
			return result, false, err
		}
		if m.mustReturnToDock() {
			return result, false, nil
		}

		goal := send()
		m.cancelGoal = goal.Cancel
		result, err = goal.Wait(t)
		interrupted := m.cancelGoal == nil
		m.cancelGoal = nil
		switch {
		case err != nil && interrupted:
			// The checks at the top of the loop handle the cause.
		case errors.Is(err, ros.ErrLost) && resends < maxResends:
			resends++
			m.node.Log().Warn("an action server has gone; waiting for it to come back", "state", m.status.State)
		default:
			return result, err == nil, err
		}
	}
}

// interruptGoal cancels the goal that [runGoal] is waiting for, if there is one.
func (m *mission) interruptGoal() {
	cancel := m.cancelGoal
	m.cancelGoal = nil
	if cancel != nil {
		cancel()
	}
}

// delegate returns the action whose server drives the robot in the present state, or "".
func (m *mission) delegate() string {
	switch m.status.State {
	case wend_msgs.MissionStatusExploring:
		return "explore"
	case wend_msgs.MissionStatusCleaning:
		return "cover"
	case wend_msgs.MissionStatusReturning:
		return "dock_robot"
	}
	return ""
}

// mustReturnToDock reports whether a low battery or an empty water tank ends the current sortie.
func (m *mission) mustReturnToDock() bool {
	switch m.status.State {
	case wend_msgs.MissionStatusCleaning:
		return m.battery.GoHome || m.needsWater()
	case wend_msgs.MissionStatusExploring:
		return m.battery.GoHome
	}
	return false
}

// relocalize returns nil once the robot is localized or the run is paused.
func (m *mission) relocalize(t *ros.Task) error {
	err := m.robot.Relocalize(t, ros.Seconds(m.LostTimeout), m.control.Paused)
	if job.IsLost(err) {
		m.lostFault = m.explainLost(faults.From(err, job.ErrLost))
		return m.lostFault
	}
	return err
}
