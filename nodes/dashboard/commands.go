package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// noBody is the body type of a request that has no body.
type noBody struct{}

type missionRequest struct {
	Job   string `json:"job"`
	Order order  `json:"order"`
}

// requests records what users have asked for through the API.
type requests struct {
	order wend_msgs.CleaningOrder
	zones []wend_msgs.Zone
}

// Given returns the last cleaning order and every zone that came through the API, so that a run can be scored.
// The node must have closed.
func (d *Dashboard) Given() (wend_msgs.CleaningOrder, []wend_msgs.Zone) {
	return d.requested.order, d.requested.zones
}

// startedMission is the job that the dashboard has sent last.
type startedMission struct {
	request missionRequest
	goal    *ros.Goal[*wend_msgs.RunMissionResult] // nil once the job has been paused or stopped
	at      time.Time
}

// isRepeatedBy reports whether a request only asks again for the job that has just begun, as a double tap does.
func (s startedMission) isRepeatedBy(j missionRequest) bool {
	const within = 3 * time.Second // wall time
	return s.goal != nil && !s.goal.Done() && time.Since(s.at) < within && reflect.DeepEqual(s.request, j)
}

func (d *Dashboard) missionActive() bool {
	return d.mission.State != "" && d.mission.State != wend_msgs.MissionStatusIdle
}

func (d *Dashboard) startMission(t *ros.Task, _ *http.Request, j missionRequest) error {
	if err := d.checkMission(t, j); err != nil {
		return err
	}
	if !d.started.isRepeatedBy(j) {
		d.sendMission(j)
	}
	if j.Job == wend_msgs.RunMissionGoalClean {
		d.dismiss(func(subject string, _ notice) bool { return strings.HasPrefix(subject, aboutSchedule) })
	}
	return nil
}

// checkMission returns why a job cannot begin. It changes nothing, so the work that is under way goes on.
func (d *Dashboard) checkMission(t *ros.Task, j missionRequest) error {
	jobs := []string{wend_msgs.RunMissionGoalClean, wend_msgs.RunMissionGoalExplore, wend_msgs.RunMissionGoalDock}
	if !slices.Contains(jobs, j.Job) {
		return fmt.Errorf("there is no job %.20q; ask for clean, explore or dock", j.Job)
	}
	if err := cmp.Or(j.Order.check(), d.requireServer(missionAction+sendGoal), d.checkMayMove()); err != nil {
		return err
	}
	// A mission node of the user's own may offer no check.
	if j.Job != wend_msgs.RunMissionGoalClean || d.requireServer(d.checkOrder.name) != nil {
		return nil
	}
	err := d.checkOrder.call(d, t, &wend_msgs.CheckOrderRequest{Order: j.Order.msg()})
	return cmp.Or(err, d.checkMayMove()) // Somebody may have stopped the robot meanwhile.
}

func (d *Dashboard) sendMission(j missionRequest) *ros.Goal[*wend_msgs.RunMissionResult] {
	d.cancelGoal()
	if j.Job == wend_msgs.RunMissionGoalClean {
		d.requested.order = j.Order.msg()
	}
	goal := d.missions.Send(&wend_msgs.RunMissionGoal{Job: j.Job, Order: j.Order.msg()}, nil)
	d.started = startedMission{j, goal, time.Now()}
	return goal
}

type holdRequest struct {
	// Robot names one of a fleet. Without it, a pause or a resume is for them all.
	Robot string `json:"robot"`
}

// holdMission pauses or resumes the robot, or robots of its fleet.
func (d *Dashboard) holdMission(t *ros.Task, r *http.Request, body holdRequest) error {
	if d.fleet == nil && body.Robot == "" {
		return d.controlMission(t, r, noBody{})
	}
	return d.holdFleet(t, path.Base(r.URL.Path), body.Robot)
}

// controlMission pauses, resumes or stops the mission or the delivery round. It also cancels a navigation goal.
func (d *Dashboard) controlMission(t *ros.Task, r *http.Request, _ noBody) error {
	verb := path.Base(r.URL.Path)
	if verb == "resume" {
		if err := d.checkMayMove(); err != nil {
			return err
		}
	}
	hadGoal := d.goalTask != nil
	d.cancelGoal()
	d.started.goal = nil
	name := "mission/" + verb
	if d.isServed("delivery/" + verb) {
		name = "delivery/" + verb
	}
	err := d.trigger(t, name)
	_, unanswered := errors.AsType[httpError](err)
	switch {
	case hadGoal:
		return nil // Canceling the goal counts as success, even if there was no mission.
	case verb == "stop" && !unanswered && d.mission.Outcome == wend_msgs.RunMissionResultCanceled:
		return nil // The request is a repetition.
	}
	return err
}

// pauseAutonomy stops all autonomous driving until it is resumed. It does not wait for the responses.
func (d *Dashboard) pauseAutonomy() {
	d.cancelGoal()
	for _, name := range []string{"mission/pause", "delivery/pause"} {
		if d.isServed(name) {
			d.triggers[name].client.Call(&std_srvs.TriggerRequest{})
		}
	}
}

// cancelGoal cancels the navigation goal that a viewer has sent, if any. The API calls such a goal an errand.
func (d *Dashboard) cancelGoal() {
	if d.goalTask != nil {
		d.goalTask.Cancel()
		d.goalTask = nil
	}
	d.cache.set("errand", nil)
	d.notify(aboutErrand, "")
}

type goalRequest struct {
	To *point `json:"to"`
}

func (d *Dashboard) goTo(_ *ros.Task, _ *http.Request, body goalRequest) error {
	const pauseDelay = 500 * time.Millisecond // The mission needs this time to cancel its own goal.
	if body.To == nil {
		return errors.New("to: is missing; give [x, y]")
	}
	if err := cmp.Or(d.requireServer(navigateAction+sendGoal), d.checkMayMove()); err != nil {
		return err
	}
	d.pauseAutonomy()
	d.cache.set("errand", object{"to": body.To, "failure": ""})
	d.goalTask = d.node.Spawn(func(t *ros.Task) {
		if err := t.Sleep(pauseDelay); err != nil {
			return
		}
		to := convert.Point(body.To.msg())
		from, _ := d.locator.Pose() // Only the goal's heading depends on this pose.
		goal := convert.MapPoseMsg(d.node, geom.Pose{Point: to, Yaw: to.Sub(from.Point).Angle()})
		result, err := d.navigator.Call(t, &nav2_msgs.NavigateToPoseGoal{Pose: goal}, nil)
		if t.Err() != nil {
			return
		}
		d.cancelGoal()
		if err != nil {
			failure := cmp.Or(result.ErrorMsg, "the trip was broken off")
			d.cache.set("errand", object{"to": body.To, "failure": failure})
			d.notify(aboutErrand, "the robot cannot get there: "+failure)
		}
	})
	return nil
}
