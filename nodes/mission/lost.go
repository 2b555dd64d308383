package mission

import (
	"errors"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// standStill is how long a lost robot looks for itself before it drives to see more.
const standStill = 4 * time.Second

var errLost = fault{wend_msgs.RunMissionResultLost,
	"the robot cannot find itself on the map; carry it to its dock, or check that the map is of this floor"}

// findItself returns once the robot is found, or the mission is paused.
func (m *mission) findItself(t *ros.Task) error {
	over := func() bool { return !m.doubt.Lost() || m.paused }
	err := t.Expect(standStill, over)
	if errors.Is(err, ros.ErrTimeout) {
		m.node.Log().Warn("lost; driving around to see more")
		stroll := m.wanderer.Send(&wend_msgs.WanderGoal{}, nil)
		err = t.Until(ros.Seconds(m.LostTimeout), over)
		stroll.Cancel()
		_, _ = stroll.Wait(t) // only its end matters
	}
	if errors.Is(err, ros.ErrTimeout) {
		m.gaveUp = true
		return errLost
	}
	return err
}
