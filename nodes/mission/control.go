package mission

import (
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const noRun = "no mission is running"

// serveCommands sets up every way to start, pause, resume and stop a run, apart from the action itself. Each job is
// also a Trigger service, so that a caller needs no wend_msgs.
func (m *mission) serveCommands() {
	for _, name := range jobNames {
		m.serveTrigger("~/"+name, func() (bool, string) { return m.start(name) })
	}
	m.serveTrigger("~/pause", m.pause)
	m.serveTrigger("~/resume", m.resume)
	m.serveTrigger("~/stop", m.stop)
	ros.Serve(m.node, "~/check_order", wend_msgs.CheckOrder, m.serveCheckOrder)
	ros.Subscribe(m.node, "goal_pose", ros.DefaultQoS(), m.onGoalPose)
	ros.Subscribe(m.node, "control", ros.LatchedQoS(), m.onControl)
}

func (m *mission) serveTrigger(service string, command func() (success bool, reply string)) {
	ros.Serve(m.node, service, std_srvs.Trigger, func(*std_srvs.TriggerRequest) *std_srvs.TriggerResponse {
		success, reply := command()
		return &std_srvs.TriggerResponse{Success: success, Message: reply}
	})
}

// hasRun reports whether a run is under way, or about to begin.
func (m *mission) hasRun() bool { return m.latest != nil || m.startupDue() }

func (m *mission) start(name string) (bool, string) {
	if err := m.check(name, wend_msgs.CleaningOrder{}); err != nil {
		return false, err.Error()
	}
	m.self.Send(&wend_msgs.RunMissionGoal{Job: name}, nil)
	if m.heldByPerson {
		return true, "started, but paused while the robot is stopped or driven by hand"
	}
	if err := m.control.Inactive(); err != nil {
		return true, "started, but paused: " + err.Error()
	}
	return true, "started"
}

func (m *mission) pause() (bool, string) {
	if !m.hasRun() {
		return false, noRun
	}
	m.control.Pause()
	return true, "paused"
}

func (m *mission) resume() (bool, string) {
	if !m.hasRun() && !m.control.Paused() {
		return false, noRun
	}
	if err := m.control.Resume(); err != nil {
		return false, err.Error()
	}
	return true, "resumed"
}

func (m *mission) stop() (bool, string) {
	switch {
	case m.latest != nil:
		m.latest.Cancel()
	case m.startupDue():
		m.abandonStartup(&wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultCanceled})
	default:
		return false, noRun
	}
	return true, "stopped"
}

// unpauseIfIdle drops a pause that no run is left to resume from. A node that closes keeps it for its next start.
func (m *mission) unpauseIfIdle() {
	if m.latest == nil && !m.startingUp && !m.node.Closed() {
		_ = m.control.Resume() // A stop or driving by hand refuses this, and the end of either calls here again.
	}
}

// onControlChange acts at once, so that no step of the run comes between a pause and the end of its goal.
func (m *mission) onControlChange() {
	m.userGoal = nil
	if m.control.Paused() && m.running != nil {
		m.node.Log().Info("paused; call " + m.node.Resolve("~/resume") + " to go on")
		m.interruptGoal()
	}
	m.publishStatus()
}

// onControl follows the stop and the driving by hand, which can begin and end while the run stays paused.
func (m *mission) onControl(c *wend_msgs.Control) {
	m.heldByPerson = c.State == wend_msgs.ControlStopped || c.State == wend_msgs.ControlDrivenByHand
	if m.heldByPerson && m.running != nil {
		m.robot.CancelStaleGoals() // A goal that the user sent during the pause would go on at the release.
	}
	m.unpauseIfIdle()
}

// onGoalPose pauses the run when the user sends the robot somewhere, as RViz's "2D Goal Pose" does.
func (m *mission) onGoalPose(goal *geometry_msgs.PoseStamped) {
	if m.running != nil && !m.control.Paused() {
		m.control.Pause()
		m.userGoal = goal
	}
}

// forwardUserGoal sends the goal that paused the run to the navigator. The navigator has received that goal_pose too,
// but a goal of the mission may have preempted it since.
func (m *mission) forwardUserGoal() {
	if m.userGoal != nil {
		m.robot.NavigateTo(*m.userGoal)
		m.userGoal = nil
	}
}

// awaitResume waits for as long as the run is paused.
func (m *mission) awaitResume(t *ros.Task) error { return m.control.AwaitResume(t, m.forwardUserGoal) }
