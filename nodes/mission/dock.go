package mission

import (
	"cmp"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// dockFault is a fault after which docking again is pointless.
type dockFault struct{ fault }

func (f dockFault) Unwrap() error { return f.fault }

var errNoCharge = dockFault{fault{wend_msgs.RunMissionResultDockNoCharge,
	"the dock gives no charge; check that it is plugged in and its contacts are clean"}}

func (m *mission) undock(t *ros.Task) error {
	if m.energy.Charging {
		m.enter(wend_msgs.MissionStatusUndocking)
	}
	result, err := m.undocker.Call(t, nav2_msgs.NewUndockRobotGoal(), nil)
	if err != nil {
		return fault{wend_msgs.RunMissionResultUndockFailed, cmp.Or(result.ErrorMsg, err.Error()) + "; clear the floor before the dock"}
	}
	return nil
}

func (m *mission) dock(t *ros.Task) error {
	m.enter(wend_msgs.MissionStatusReturning)
	result, err := m.docker.Call(t, nav2_msgs.NewDockRobotGoal(), nil)
	if err == nil {
		return nil
	}
	cause := cmp.Or(result.ErrorMsg, err.Error())
	switch result.ErrorCode {
	case nav2_msgs.DockRobotResultFailedToCharge:
		return errNoCharge
	case nav2_msgs.DockRobotResultFailedToDetectDock:
		return dockFault{fault{wend_msgs.RunMissionResultDockNotFound, cause + "; put the dock back"}}
	}
	return dockFault{fault{wend_msgs.RunMissionResultDockUnreachable, cause + "; clear the way, or carry the robot to the dock"}}
}
