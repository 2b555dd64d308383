package mission

import (
	"errors"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

var errLost = fault{wend_msgs.RunMissionResultLost,
	"the robot cannot find itself on the map; carry it to its dock, or check that the map is of this floor"}

// findItself returns once the robot is found, or the mission is paused.
func (m *mission) findItself(t *ros.Task) error {
	err := m.doubt.Resolve(t, m.wanderer, ros.Seconds(m.LostTimeout), func() bool { return m.paused })
	if errors.Is(err, ros.ErrTimeout) {
		m.gaveUp = true
		return errLost
	}
	return err
}
