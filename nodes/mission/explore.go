package mission

import (
	"cmp"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

// mapFloor explores the whole floor, and has the map segmented into rooms.
func (m *mission) mapFloor(t *ros.Task) error {
	found, err := m.explore(t, false)
	if err != nil {
		return err
	}
	if found.shortfall != "" && m.status.Job == wend_msgs.RunMissionGoalExplore {
		m.updateRooms(t)
		return faults.New(wend_msgs.RunMissionResultIncomplete, found.shortfall)
	}
	m.finishMap(t)
	return t.Err()
}

// exploration is what came of exploring to the end.
type exploration struct {
	hadFrontier bool   // there may have been one to visit
	shortfall   string // why floor is left unexplored, or empty
}

// explore runs frontier exploration to its end, over as many sorties as that takes.
func (m *mission) explore(t *ros.Task, resume bool) (found exploration, err error) {
	onFeedback := func(f *wend_msgs.ExploreFeedback) {
		resume = true
		m.status.MappedM2 = f.MappedM2
	}
	err = m.runSorties(t, wend_msgs.MissionStatusExploring, func() (bool, error) {
		goalsSent := 0
		result, finished, err := runGoal(t, m, func() *ros.Goal[*wend_msgs.ExploreResult] {
			goalsSent++
			return m.explorer.Send(&wend_msgs.ExploreGoal{Resume: resume}, onFeedback)
		})
		// The visits of an interrupted goal are unknown, so it is assumed to have had some.
		if result.Visits > 0 || goalsSent > 1 {
			found.hadFrontier = true
		}
		if err != nil {
			cause := cmp.Or(result.ErrorMsg, err.Error())
			return false, faults.New(wend_msgs.RunMissionResultExploreFailed, "exploring failed: "+cause)
		}
		found.shortfall = result.ErrorMsg
		return finished, nil
	})
	return found, err
}

// finishMap stores that the map is complete, and updates its rooms.
func (m *mission) finishMap(t *ros.Task) {
	m.memory.setMapped(m.runFloor)
	m.updateRooms(t)
}

// updateRooms ignores errors, because the rooms node reports its own faults and cleaning the whole floor needs no rooms.
func (m *mission) updateRooms(t *ros.Task) {
	_, _ = ros.Await(t, m.rooms.Call(&wend_msgs.EditRoomsRequest{Action: wend_msgs.EditRoomsRequestUpdate}))
}
