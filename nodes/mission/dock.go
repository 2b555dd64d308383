package mission

import (
	"cmp"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

// undock leaves the dock. Away from the dock the goal does nothing, so the state undocking is not shown there.
// A robot without a lidar neither undocks nor docks.
func (m *mission) undock(t *ros.Task) error {
	if !m.Lidar {
		return nil
	}
	if m.battery.Charging || m.status.State == wend_msgs.MissionStatusStarting {
		m.setState(wend_msgs.MissionStatusUndocking)
	}
	result, err := runPatiently(t, m, m.robot.Undock, undockErrorCode)
	if err == nil {
		return nil
	}
	fault := faults.New(wend_msgs.RunMissionResultUndockFailed, cmp.Or(result.ErrorMsg, err.Error()))
	if result.ErrorCode == nav2_msgs.UndockRobotResultFailedToControl {
		return m.zones.explain(fault.WithAdvice("clear the floor before the dock"))
	}
	return fault
}

// dock drives home and docks. A robot that has no dock parks instead.
func (m *mission) dock(t *ros.Task) error {
	if t.Err() != nil || !m.Lidar {
		return t.Err()
	}
	m.setState(wend_msgs.MissionStatusReturning)
	result, err := runPatiently(t, m, m.robot.Dock, dockErrorCode)
	if err == nil {
		return nil
	}
	cause := cmp.Or(result.ErrorMsg, err.Error())
	switch result.ErrorCode {
	case nav2_msgs.DockRobotResultFailedToStage, nav2_msgs.DockRobotResultFailedToControl:
		return m.zones.explain(job.DockFault(result, err))
	case nav2_msgs.DockRobotResultFailedToDetectDock:
		return faults.New(wend_msgs.RunMissionResultDockNotFound, cause).WithAdvice("put the dock back")
	case nav2_msgs.DockRobotResultDockNotValid:
		return faults.New(wend_msgs.RunMissionResultDockUnreachable, cause)
	}
	return job.DockFault(result, err)
}

// isDockFault reports whether err is a fault after which another attempt to dock is pointless.
func isDockFault(err error) bool {
	switch faults.From(err, faults.Fault{}).Name {
	case wend_msgs.RunMissionResultDockUnreachable,
		wend_msgs.RunMissionResultDockNotFound,
		wend_msgs.RunMissionResultDockNoCharge,
		wend_msgs.RunMissionResultBatteryLow:
		return true
	}
	return false
}
