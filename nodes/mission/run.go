package mission

import (
	"cmp"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

// runMission serves one goal of the run_mission action. A goal that passes the check preempts the run that is under way.
func (m *mission) runMission(
	t *ros.Task, goal *wend_msgs.RunMissionGoal, feedback func(*wend_msgs.RunMissionFeedback),
) (*wend_msgs.RunMissionResult, error) {
	order := m.withDefaults(goal.Order)
	run := newOpenRun(goal.Job, order, m.roomIDs(order.Rooms), m.floors.Shown, m.date())
	if err := m.check(goal.Job, order); err != nil {
		return m.refuse(run, err), err
	}
	if !m.startingUp {
		_ = m.control.Resume() // A new order ends a pause. Under a stop or driving by hand this fails, and the run begins paused.
	}
	recorded := goal.Job != wend_msgs.RunMissionGoalDock
	if m.startingUp && !recorded && m.resumesByItself() {
		m.abandonStartup(&wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultCanceled})
	}
	m.startingUp = false
	m.latest = t
	defer m.leave(t)
	if err := m.slot.Take(t); err != nil {
		return &wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultCanceled}, err
	}

	previous := m.status
	if recorded {
		run = m.memory.begin(run)
	}
	m.beginRun(t, run, feedback)

	err := m.runJobAndDock(t, run)

	result := m.result(err)
	if recorded {
		m.memory.update(m.status)
		m.memory.end(result, m.control.Paused())
	}
	// This check comes last, because recording the run is a save that can fail too.
	storeFailure := cmp.Or(m.memory.file.Err(), m.storeFailure)
	if err == nil && storeFailure != nil {
		err = faults.New(wend_msgs.RunMissionResultNotStored, storeFailure.Error())
		result = m.result(err)
	}
	m.status.Outcome, m.status.Message = result.Outcome, result.Message
	if !recorded && err == nil && leftWorkUndone(previous) {
		m.status = previous // Coming home does not make that run done.
	}
	m.endRun(result)
	return result, err
}

func leftWorkUndone(s wend_msgs.MissionStatus) bool {
	undone := s.Outcome == wend_msgs.RunMissionResultCanceled || s.Outcome == wend_msgs.RunMissionResultIncomplete
	return undone && s.Job != wend_msgs.RunMissionGoalDock
}

// refuse returns the result of a goal that has failed the check. The status shows it only if no other run is under way.
func (m *mission) refuse(run openRun, err error) *wend_msgs.RunMissionResult {
	f := faults.From(err, faults.Fault{})
	faults.LogOutcome(m.node, f)
	result := &wend_msgs.RunMissionResult{Outcome: f.Name, Message: f.Message}
	switch {
	case m.latest != nil || f.Name == wend_msgs.RunMissionResultUnknownJob:
		return result
	case m.startupDue() && m.resumesByItself() && m.memory.Unfinished.sameOrder(run):
		m.abandonStartup(result)
		return result
	case !m.resumesByItself() && run.job() == m.Autostart:
		m.endStartup()
	}
	m.status = run.status()
	m.status.State = wend_msgs.MissionStatusIdle
	m.status.Outcome, m.status.Message = f.Name, f.Message
	m.publishStatus()
	return result
}

// date returns the time since 1970, for the history. A simulator's clock starts at zero, so a node that follows one
// reads the calendar instead. In lockstep no date exists, and the result is the virtual time.
func (m *mission) date() time.Duration {
	for _, p := range m.node.Parameters() {
		if p.Name == "use_sim_time" && p.Value() == true {
			return time.Duration(time.Now().UnixNano())
		}
	}
	return m.node.ROSTime()
}

func (m *mission) beginRun(t *ros.Task, run openRun, feedback func(*wend_msgs.RunMissionFeedback)) {
	m.running = t
	m.runFloor = run.floor()
	m.status = run.status()
	m.feedback = feedback
	m.abortedBy, m.storeFailure = nil, nil
	m.setState(wend_msgs.MissionStatusStarting)
}

// runJobAndDock returns the error that decides the run's outcome. Even a failed job ends on the dock, unless docking
// or relocalization is what failed.
func (m *mission) runJobAndDock(t *ros.Task, run openRun) error {
	err := m.runJob(t, run)
	for err != nil && t.Err() == nil && m.changedFloors() {
		run, err = m.followRobot(run)
		if err == nil {
			err = m.runJob(t, run)
		}
	}
	if !isDockFault(err) && m.lostFault == nil {
		err = cmp.Or(m.returnHome(t), err)
	}
	switch {
	case t.Err() != nil:
		return cmp.Or(m.abortedBy, t.Err())
	case m.lostFault != nil:
		return m.lostFault // The step that failed has reported this under its own name.
	}
	return err
}

// returnHome docks on whichever floor the robot is on by then.
func (m *mission) returnHome(t *ros.Task) error {
	err := m.dock(t)
	for err != nil && t.Err() == nil && m.changedFloors() {
		m.runFloor = m.floors.Shown
		err = m.dock(t)
	}
	return err
}

func (m *mission) runJob(t *ros.Task, run openRun) error {
	// This allows the first battery status, the map and the dock's pose to arrive.
	if err := t.Sleep(job.StatusPeriod); err != nil {
		return err
	}
	goal := run.goal()
	if goal.Job == wend_msgs.RunMissionGoalDock {
		return nil // This job has no work before the docking that ends every run.
	}
	if err := m.awaitFloor(t); err != nil {
		return err
	}
	if err := m.zones.checkDock(); err != nil {
		return badOrder(err)
	}
	if goal.Job == wend_msgs.RunMissionGoalExplore {
		return m.mapFloor(t)
	}
	return m.clean(t, goal.Order, !run.Fresh)
}

// abort ends the run with a fault.
func (m *mission) abort(fault error) {
	m.abortedBy = fault
	m.running.Cancel()
}

// result returns the result of a run that has ended with err. An error that is not a fault counts as a cancellation.
func (m *mission) result(err error) *wend_msgs.RunMissionResult {
	result := &wend_msgs.RunMissionResult{
		Outcome:     wend_msgs.RunMissionResultDone,
		RemainingM2: m.status.RemainingM2,
		Recharges:   m.status.Recharges,
	}
	if err != nil {
		f := faults.From(err, faults.Fault{Name: wend_msgs.RunMissionResultCanceled})
		result.Outcome, result.Message = f.Name, f.Message
	}
	return result
}

// endRun makes the node idle, and publishes and logs the outcome.
func (m *mission) endRun(result *wend_msgs.RunMissionResult) {
	m.status.State = wend_msgs.MissionStatusIdle
	m.running = nil
	m.feedback = nil
	m.lostFault = nil
	m.publishStatus()
	if result.Message != "" {
		faults.LogOutcome(m.node, faults.New(result.Outcome, result.Message))
	} else {
		m.node.Log().Info(result.Outcome)
	}
}

// leave notes that the task of an accepted goal has ended.
func (m *mission) leave(t *ros.Task) {
	if m.latest == t {
		m.latest = nil
		m.unpauseIfIdle()
	}
}
