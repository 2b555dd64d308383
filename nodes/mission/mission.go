// Package mission is the node that runs a whole job: undock, explore, clean,
// recharge and resume as often as needed, and dock.
package mission

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	ChargeMargin float64 `param:"charge_margin,live" range:"1 10" doc:"on the charge that the work left is expected to need"`
	Explore      bool    `param:"explore,live" doc:"explore before cleaning; --map turns this off"`
	LostTimeout  float64 `param:"lost_timeout,live" range:"0 3600" doc:"s that a lost robot drives around to find itself"`
	Autostart    string  `param:"autostart" doc:"the job to begin with: clean, explore, dock or none"`
}

const (
	statusPeriod = time.Second
	// maxDiscoveries bounds how often new floor may turn up after cleaning.
	maxDiscoveries = 5
)

// fault ends a mission with a named outcome.
type fault struct{ outcome, message string }

func (f fault) Error() string { return f.message }

type mission struct {
	params
	node      *ros.Node
	explorer  *ros.ActionClient[*wend_msgs.ExploreGoal, *wend_msgs.ExploreResult, *wend_msgs.ExploreFeedback]
	coverage  *ros.ActionClient[*wend_msgs.CoverGoal, *wend_msgs.CoverResult, *wend_msgs.CoverFeedback]
	docker    *ros.ActionClient[*nav2_msgs.DockRobotGoal, *nav2_msgs.DockRobotResult, *nav2_msgs.DockRobotFeedback]
	undocker  *ros.ActionClient[*nav2_msgs.UndockRobotGoal, *nav2_msgs.UndockRobotResult, *nav2_msgs.UndockRobotFeedback]
	navigator *ros.ActionClient[*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
	wanderer  *sense.Wanderer
	doubt     *sense.Doubt
	statuses  *ros.Publisher[*wend_msgs.MissionStatus]
	slot      ros.Slot

	energy   wend_msgs.EnergyStatus // zero if the robot reports no battery
	status   wend_msgs.MissionStatus
	feedback func(*wend_msgs.RunMissionFeedback)

	running  *ros.Task
	paused   bool
	gaveUp   bool                       // looking for itself
	withdraw func()                     // cancels the goal under way
	errand   *geometry_msgs.PoseStamped // the goal for which the mission was paused
}

// Start runs the node.
func Start(n *ros.Node) error {
	m := &mission{
		node: n, params: params{ChargeMargin: 1.5, Explore: true, LostTimeout: 120, Autostart: noJob},
		doubt: sense.NewDoubt(n), status: wend_msgs.MissionStatus{State: wend_msgs.MissionStatusIdle},
		explorer:  ros.NewActionClient(n, "explore", wend_msgs.Explore),
		coverage:  ros.NewActionClient(n, "cover", wend_msgs.Cover),
		docker:    ros.NewActionClient(n, "dock_robot", nav2_msgs.DockRobot),
		undocker:  ros.NewActionClient(n, "undock_robot", nav2_msgs.UndockRobot),
		navigator: ros.NewActionClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose),
		wanderer:  ros.NewActionClient(n, "wander", wend_msgs.Wander),
		statuses:  ros.Advertise[*wend_msgs.MissionStatus](n, "mission_status", ros.LatchedQoS()),
	}
	if err := n.Declare(&m.params); err != nil {
		return err
	}
	ros.Subscribe(n, "energy_status", ros.LatchedQoS(), func(e *wend_msgs.EnergyStatus) {
		if m.energy = *e; m.recalled() {
			m.interrupt()
		}
	})
	m.doubt.OnLost = m.interrupt
	// A docking node that restarts learns from this copy where the dock is.
	lastDock := ros.Advertise[*geometry_msgs.PoseStamped](n, "last_dock_pose", ros.LatchedQoS())
	ros.Subscribe(n, "dock_pose", ros.LatchedQoS(), lastDock.Publish)
	n.Every(statusPeriod, m.report)
	ros.ServeAction(n, "run_mission", wend_msgs.RunMission, m.serve)
	m.takeOrders()
	return nil
}

func (m *mission) report() {
	status := m.status
	status.Header = convert.Header(m.node, "")
	if m.paused {
		status.State = wend_msgs.MissionStatusPaused
	} else if m.running != nil && m.doubt.Lost() {
		status.State = wend_msgs.MissionStatusLost
	}
	m.statuses.Publish(&status)
	if m.feedback != nil {
		m.feedback(&wend_msgs.RunMissionFeedback{Status: status})
	}
}

func (m *mission) enter(state string) {
	m.node.Log().Info(state, "battery", m.energy.Level)
	m.status.State = state
	m.report()
}

func (m *mission) serve(t *ros.Task, goal *wend_msgs.RunMissionGoal, feedback func(*wend_msgs.RunMissionFeedback),
) (*wend_msgs.RunMissionResult, error) {
	job, known := map[string]func(*ros.Task) error{
		wend_msgs.RunMissionGoalExplore: func(t *ros.Task) error { _, err := m.explore(t, false); return err },
		wend_msgs.RunMissionGoalClean:   m.clean,
		wend_msgs.RunMissionGoalDock:    (*ros.Task).Err,
	}[goal.Job]
	if !known {
		err := fmt.Errorf("there is no job %q; ask for clean, explore or dock", goal.Job)
		return &wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultUnknownJob, Message: err.Error()}, err
	}
	if err := m.slot.Take(t); err != nil {
		return &wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultCanceled}, err
	}
	m.status, m.feedback, m.running = wend_msgs.MissionStatus{Job: goal.Job}, feedback, t
	m.enter(wend_msgs.MissionStatusStarting)
	err := t.Sleep(statusPeriod) // for the first word from the battery
	if err == nil {
		err = job(t)
	}
	// Even a failed job ends on the dock, unless the dock is what failed.
	if _, dockFailed := errors.AsType[dockFault](err); !dockFailed && !m.gaveUp {
		err = cmp.Or(m.dock(t), err)
	}
	if m.gaveUp {
		err = errLost // whichever step failed by it
	}

	result := &wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultDone, RemainingM2: m.status.RemainingM2, Recharges: m.status.Recharges}
	if f, named := errors.AsType[fault](err); named && t.Err() == nil {
		result.Outcome, result.Message = f.outcome, f.message
	} else if err != nil {
		result.Outcome = wend_msgs.RunMissionResultCanceled
	}
	m.status.State, m.status.Outcome, m.status.Message = wend_msgs.MissionStatusIdle, result.Outcome, result.Message
	m.feedback, m.running, m.paused, m.gaveUp = nil, nil, false, false
	m.report()
	if result.Message != "" {
		m.node.Log().Error(result.Outcome + ": " + result.Message)
	} else {
		m.node.Log().Info(result.Outcome)
	}
	return result, err
}

// explore reports whether there was anything to explore.
func (m *mission) explore(t *ros.Task, resume bool) (found bool, err error) {
	err = m.work(t, wend_msgs.MissionStatusExploring, func() (bool, error) {
		sent := 0
		result, finished, err := pursue(t, m, func() *ros.Goal[*wend_msgs.ExploreResult] {
			sent++
			return m.explorer.Send(&wend_msgs.ExploreGoal{Resume: resume}, func(f *wend_msgs.ExploreFeedback) {
				resume, m.status.MappedM2 = true, f.MappedM2
			})
		})
		found = found || result.Visits > 0 || sent > 1 // the visits of a goal that was broken off are not known
		if err != nil {
			err = fault{wend_msgs.RunMissionResultExploreFailed, "exploring failed: " + cmp.Or(result.ErrorMsg, err.Error())}
		}
		return finished, err
	})
	return found, err
}

// clean looks for new floor after each pass, since a door may have opened.
func (m *mission) clean(t *ros.Task) error {
	resume, complete := false, false
	cover := func() (bool, error) {
		result, finished, err := pursue(t, m, func() *ros.Goal[*wend_msgs.CoverResult] {
			return m.coverage.Send(&wend_msgs.CoverGoal{Resume: resume}, func(f *wend_msgs.CoverFeedback) {
				resume, m.status.CleanedM2, m.status.RemainingM2, m.status.Progress = true, f.CleanedM2, f.RemainingM2, f.Progress
			})
		})
		if err != nil {
			return false, fault{wend_msgs.RunMissionResultCleanFailed, "cleaning failed: " + cmp.Or(result.ErrorMsg, err.Error())}
		}
		// The result is blank if the robot was recalled before the goal began.
		if complete = result.Complete; finished || result.CleanedM2 > 0 {
			resume, m.status.CleanedM2, m.status.RemainingM2, m.status.Progress = true, result.CleanedM2, result.RemainingM2, result.Progress
		}
		return finished, nil
	}
	for pass := range maxDiscoveries {
		var found bool
		var err error
		if m.Explore {
			if found, err = m.explore(t, pass > 0); err != nil {
				return err
			}
		}
		if pass > 0 && !found {
			break
		}
		if err := m.work(t, wend_msgs.MissionStatusCleaning, cover); err != nil {
			return err
		}
	}
	if !complete {
		return fault{wend_msgs.RunMissionResultIncomplete,
			fmt.Sprintf("%.2f m² of floor was left uncleaned; clear the way to it and run again", m.status.RemainingM2)}
	}
	return nil
}
