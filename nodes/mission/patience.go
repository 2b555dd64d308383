package mission

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/ros"
)

const (
	// retryPeriod is how long the robot stands still before it tries its dock again.
	retryPeriod = time.Minute
	// minLevelToWait is the state of charge below which the robot calls for help at once.
	minLevelToWait = 0.08
)

// runPatiently is [runGoal] for getting on or off the dock. In a run that cleans or explores it tries again while something is in the way,
// since a door opens and a cat gets up. The function code returns a result's error code.
func runPatiently[T any, R messagePointer[T]](t *ros.Task, m *mission, send func() *ros.Goal[R], code func(R) uint16) (R, error) {
	began := m.control.WorkTime()
	for {
		result, _, err := runGoal(t, m, send)
		isRun := m.status.Job == wend_msgs.RunMissionGoalClean || m.status.Job == wend_msgs.RunMissionGoalExplore
		isPatient := isRun && m.control.WorkTime()-began < ros.Seconds(m.Patience)
		hasCharge := m.battery.Charging || m.battery.Level >= minLevelToWait
		if err == nil || t.Err() != nil || !isPatient || !hasCharge || !m.mayPass(code(result)) {
			return result, err
		}
		m.node.Log().Info("something is in the way of the dock; waiting for it to go", "cause", err)
		inTheWay := m.lowObstaclesInTheWay(t)
		m.stepAside(t)
		if err := t.Sleep(retryPeriod); err != nil {
			return result, err
		}
		m.forget(inTheWay)
	}
}

// lowObstaclesInTheWay returns those beside the dock, the place where the robot has been stopped, and the way between.
func (m *mission) lowObstaclesInTheWay(t *ros.Task) hazard.List {
	const beside = 1.0 // m
	var places []geom.Point
	if robot, err := m.zones.locator.Pose(); err == nil {
		places = append(places, robot.Point)
	}
	if m.zones.dock != nil {
		places = append(places, m.zones.dock.Point)
	}
	if len(places) == 2 && len(lookout.LowObstacles(m.floor.Hazards)) > 0 {
		// Half the body finds the doors that a polygon passes, and the dock's place at the wall.
		floor, thin := m.floor.WithHazards(nil), space.New(m.Radius/2, space.DefaultMargins())
		var way geom.Path
		canceled := t.Compute(func() { way, _ = thin.On(floor).Route(places[0], places[1], math.Inf(1)) })
		if canceled == nil {
			places = append(places, way.Densify(beside/2)...)
		}
	}
	return lookout.LowObstaclesNear(m.floor.Hazards, beside, places...)
}

// stepAside leaves the place where the robot has been stopped, since a door may have to swing through it. A failure does not matter.
func (m *mission) stepAside(t *ros.Task) {
	robot, err := m.zones.locator.Pose()
	if err != nil || m.status.State != wend_msgs.MissionStatusReturning || m.floor.Size() == 0 {
		return
	}
	const radius = 3 * lookout.Clear // m
	around := space.New(m.Radius, space.DefaultMargins())
	around.Update(m.floor.Resample(m.floor.Crop(geom.Path{robot.Point}, radius), grid.Unknown), nil)
	pose, found := lookout.Find(around, robot.Point, robot.Point, lookout.Clear, func(geom.Point) bool { return false })
	if found {
		_, _, _ = runGoal(t, m, func() *ros.Goal[*nav2_msgs.NavigateToPoseResult] {
			return m.robot.NavigateTo(convert.MapPoseMsg(m.node, pose))
		})
	}
}

// mayPass reports whether the cause of a failure to dock or undock can go away by itself. A keep-out zone does not.
func (m *mission) mayPass(code uint16) bool {
	switch code {
	case nav2_msgs.DockRobotResultFailedToStage, nav2_msgs.DockRobotResultFailedToControl, nav2_msgs.DockRobotResultFailedToDetectDock:
		return m.zones.explain(faults.Fault{}).Message == ""
	}
	return false
}

func dockErrorCode(r *nav2_msgs.DockRobotResult) uint16     { return r.ErrorCode }
func undockErrorCode(r *nav2_msgs.UndockRobotResult) uint16 { return r.ErrorCode }
