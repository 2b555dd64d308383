package mission

import (
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/job"
)

// scheduleStartup has the node begin a run by itself shortly after it has started, if one is due.
func (m *mission) scheduleStartup() {
	m.startingUp = true
	// The first timer fires as soon as the node knows the time.
	m.node.After(time.Millisecond, func() {
		// Goals from before a restart of this node may still be running.
		m.explorer.CancelEarlier()
		m.coverage.CancelEarlier()
		if m.resumesByItself() {
			m.robot.CancelStaleGoals()
		}
		m.node.After(job.StatusPeriod, m.startUp)
	})
}

// resumesByItself reports whether the node takes up an unfinished run when it starts.
func (m *mission) resumesByItself() bool { return m.memory.Unfinished != nil && !m.memory.ShutDown }

// startupDue reports whether the node is about to begin a run by itself.
func (m *mission) startupDue() bool {
	return m.startingUp && (m.resumesByItself() || m.Autostart != noJob)
}

// startUp sends the first goal. An unfinished run takes precedence over the parameter autostart.
func (m *mission) startUp() {
	switch {
	case !m.startupDue():
		m.endStartup()
	case m.resumesByItself():
		m.resumeUnfinished()
	default:
		m.self.Send(&wend_msgs.RunMissionGoal{Job: m.Autostart}, nil)
	}
}

func (m *mission) resumeUnfinished() {
	if err := m.checkFloor(*m.memory.Unfinished); err != nil {
		m.abandonStartup(m.result(err))
		return
	}
	m.self.Send(m.memory.Unfinished.goal(), nil)
}

func (m *mission) endStartup() {
	m.startingUp = false
	m.unpauseIfIdle()
}

// abandonStartup ends the run that was about to be taken up, with the result that it has instead.
func (m *mission) abandonStartup(result *wend_msgs.RunMissionResult) {
	if m.resumesByItself() {
		m.status = m.memory.Unfinished.status()
		m.status.State = wend_msgs.MissionStatusIdle
		m.status.Outcome, m.status.Message = result.Outcome, result.Message
		m.memory.end(result, false)
	}
	m.endStartup()
	m.publishStatus()
}
