package mission

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
)

var errNoLidar = faults.New(wend_msgs.RunMissionResultBadOrder,
	"this robot has no lidar, so it cannot map, find a place or go home; it cleans by the strategy bounce, or by hand")

func badOrder(err error) error {
	if err == nil {
		return nil
	}
	return faults.New(wend_msgs.RunMissionResultBadOrder, err.Error())
}

// withDefaults fills in what an order leaves to the parameters.
func (m *mission) withDefaults(order wend_msgs.CleaningOrder) wend_msgs.CleaningOrder {
	order.Strategy = strings.ToLower(cmp.Or(order.Strategy, m.Strategy))
	order.Mode = strings.ToLower(cmp.Or(order.Mode, m.Mode))
	return order
}

// roomIDs returns the ids of rooms, in decimal. Unlike a name, an id means the same room for good.
// A name that no room has yet stays as it is.
func (m *mission) roomIDs(names []string) (ids []string) {
	for _, name := range names {
		if room, err := m.plan.Find(name); err == nil {
			name = strconv.Itoa(int(room.ID))
		}
		ids = append(ids, name)
	}
	return ids
}

func (m *mission) serveCheckOrder(request *wend_msgs.CheckOrderRequest) *wend_msgs.CheckOrderResponse {
	if err := m.check(wend_msgs.RunMissionGoalClean, request.Order); err != nil {
		return &wend_msgs.CheckOrderResponse{Message: err.Error()}
	}
	return &wend_msgs.CheckOrderResponse{Success: true}
}

// check returns the fault for which a goal is refused, and changes nothing.
func (m *mission) check(name string, order wend_msgs.CleaningOrder) error {
	order = m.withDefaults(order)
	cleans := name == wend_msgs.RunMissionGoalClean
	worksWithoutLidar := cleans && m.capabilities(order).Mapless && ordered.WholeFloor(order)
	switch {
	case !slices.Contains(jobNames, name):
		return faults.New(wend_msgs.RunMissionResultUnknownJob, fmt.Sprintf("there is no job %q; ask for clean, explore or dock", name))
	case !m.Lidar && !worksWithoutLidar:
		return errNoLidar
	case name == wend_msgs.RunMissionGoalDock:
		return nil
	case cleans:
		if err := m.checkOrder(order); err != nil {
			return badOrder(err)
		}
	}
	return badOrder(m.zones.checkDock())
}

// checkOrder leaves it to the coverage node to find the places, if they may yet appear on the map and no run is at stake.
func (m *mission) checkOrder(order wend_msgs.CleaningOrder) error {
	parsed, err := ordered.Parse(order, m.strategies)
	if err != nil {
		return err
	}
	unexplored := m.Explore && !m.mapped()
	unsegmented := len(order.Rooms) > 0 && len(m.plan.Rooms) == 0
	idle := m.latest == nil || m.status.Job == wend_msgs.RunMissionGoalDock
	if idle && (unexplored || unsegmented || m.floor.Size() == 0) {
		return nil
	}
	_, err = parsed.Areas(m.floor.Occupancy, m.plan, m.Spots)
	if err != nil && unexplored {
		return fmt.Errorf("%w; the map is not finished yet", err)
	}
	return err
}
