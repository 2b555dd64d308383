package mission

import (
	"cmp"
	"fmt"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
	"github.com/wend-robotics/wend/ros"
)

// maxPasses bounds the coverage passes of one run. A pass follows whenever exploration has found new floor.
const maxPasses = 5

// capabilities returns what the order's strategy declares. An unknown strategy declares nothing.
func (m *mission) capabilities(o wend_msgs.CleaningOrder) cover.Capabilities {
	return cover.CapabilitiesOf(m.strategies[o.Strategy])
}

// clean carries out a cleaning order, and explores before and after it where that is needed.
// If it resumes, it leaves out the floor that the coverage node has stored as clean.
func (m *mission) clean(t *ros.Task, order wend_msgs.CleaningOrder, resume bool) error {
	m.mopping = order.Mode != wend_msgs.CleaningOrderVacuum
	defer func() { m.mopping = false }()

	strategy := m.capabilities(order)
	goal := wend_msgs.CoverGoal{Order: order, Resume: resume, Remembered: m.mapped()}
	switch {
	case strategy.Mapless:
	case !m.Explore || m.mapped():
		m.updateRooms(t)
	case ordered.WholeFloor(order) && strategy.RoomByRoom && !m.ExploreFirst:
		goal.Explore = true
	default:
		if err := m.mapFloor(t); err != nil {
			return err
		}
	}
	goal.Order.Rooms = m.roomIDs(order.Rooms)
	m.memory.setRoomIDs(goal.Order.Rooms)
	shortfall, err := m.cover(t, &goal)
	if err != nil {
		return err
	}

	// A door may have opened during the pass, so the robot looks for new floor.
	for pass := 1; pass < maxPasses && m.Explore && ordered.WholeFloor(order) && !strategy.Mapless; pass++ {
		resumeExploration := !goal.Explore || pass > 1
		found, err := m.explore(t, resumeExploration)
		if err != nil {
			return err
		}
		m.finishMap(t)
		if !found.hadFrontier {
			break
		}
		shortfall, err = m.cover(t, &goal)
		if err != nil {
			return err
		}
	}
	if shortfall != "" {
		return faults.New(wend_msgs.RunMissionResultIncomplete, shortfall)
	}
	return nil
}

// cover runs a coverage goal over as many sorties as it takes. If floor is left, it returns a message that says so.
// It sets goal.Resume as soon as the coverage node reports progress.
func (m *mission) cover(t *ros.Task, goal *wend_msgs.CoverGoal) (shortfall string, err error) {
	recordProgress := func(cleaned, remaining, progress float32) {
		goal.Resume = true
		m.status.CleanedM2 = cleaned
		m.status.RemainingM2 = remaining
		m.status.Progress = progress
		m.memory.update(m.status)
	}
	onFeedback := func(f *wend_msgs.CoverFeedback) {
		m.status.MappedM2 = f.MappedM2
		recordProgress(f.CleanedM2, f.RemainingM2, f.Progress)
	}
	send := func() *ros.Goal[*wend_msgs.CoverResult] {
		return m.coverage.Send(new(*goal), onFeedback) // A sent message must not change, so this is a copy.
	}
	err = m.runSorties(t, wend_msgs.MissionStatusCleaning, func() (bool, error) {
		result, finished, err := runGoal(t, m, send)
		if result.Refused {
			return false, faults.New(wend_msgs.RunMissionResultBadOrder, result.ErrorMsg)
		}
		if err != nil {
			cause := cmp.Or(result.ErrorMsg, err.Error())
			return false, faults.New(wend_msgs.RunMissionResultCleanFailed, "cleaning failed: "+cause)
		}
		if finished && !result.Complete {
			shortfall = cmp.Or(result.ErrorMsg, fmt.Sprintf("%.2f m² of floor was left uncleaned", result.RemainingM2))
		}
		// The result is blank if the robot had to return to the dock before the goal began.
		if finished || result.CleanedM2 > 0 {
			recordProgress(result.CleanedM2, result.RemainingM2, result.Progress)
		}
		return finished, nil
	})
	return shortfall, err
}
