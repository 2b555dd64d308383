package homeassistant

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs"
	rcl "github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/homeassistant/internal/broker"
	"github.com/wend-robotics/wend/ros"
)

const (
	// commandLifetime is how long a command may wait for its turn, in wall time, unless it halts the robot.
	commandLifetime = 10 * time.Second
	// effectTimeout is how long the mission may take to show that it has obeyed.
	effectTimeout = 10 * time.Second
	maxWaiting    = 16
)

var (
	errStored   = errors.New("the broker had retained it, so it may be old; send commands without retain")
	errLapsed   = errors.New("the robot was busy with earlier commands for too long")
	errUnderWay = errors.New("that is under way already")
	errBrowsing = errors.New("the robot's page shows another floor; switch it back to the robot's own")
	errNoAnswer = errors.New("the robot's mission node does not answer")
)

type trigger = ros.Client[*std_srvs.TriggerRequest, *std_srvs.TriggerResponse]

// commander carries out commands one after the other. Each ends only when its effect shows, so that the next one,
// which an automation may send at once, meets the state that it expects.
type commander struct {
	node  *ros.Node
	robot *robot
	// reply says what became of the last command.
	reply string

	pause, resume, stop *trigger
	checks              *ros.Client[*wend_msgs.CheckOrderRequest, *wend_msgs.CheckOrderResponse]
	parameters          *ros.Client[*rcl.SetParametersAtomicallyRequest, *rcl.SetParametersAtomicallyResponse]
	missions            *ros.ActionClient[*wend_msgs.RunMissionGoal, *wend_msgs.RunMissionResult, *wend_msgs.RunMissionFeedback]

	waiting  []waitingCommand
	worker   *ros.Task
	lastSent *wend_msgs.RunMissionGoal
	lastGoal *ros.Goal[*wend_msgs.RunMissionResult]
}

type waitingCommand struct {
	command
	at time.Time
}

func newCommander(n *ros.Node, r *robot) *commander {
	return &commander{
		node: n, robot: r,
		pause:      ros.NewClient(n, "mission/pause", std_srvs.Trigger),
		resume:     ros.NewClient(n, "mission/resume", std_srvs.Trigger),
		stop:       ros.NewClient(n, "mission/stop", std_srvs.Trigger),
		checks:     ros.NewClient(n, "mission/check_order", wend_msgs.CheckOrder),
		parameters: ros.NewClient(n, "mission/set_parameters_atomically", rcl.SetParametersAtomically),
		missions:   ros.NewActionClient(n, "run_mission", wend_msgs.RunMission),
	}
}

// receive queues a command. In a flood the oldest ones go, so that a last "stop" always counts.
func (c *commander) receive(kind string, m broker.Message, at time.Time) {
	parsed, err := parseCommand(kind, m.Payload)
	if m.Stored {
		err = errStored
	}
	if err == nil && !parsed.halts() && parsed.verb != setMode {
		err = c.robot.checkMayMove() // A command that was sent during a stop must not wait for the release.
	}
	if err != nil {
		c.answer(parsed, err)
		return
	}
	if len(c.waiting) == maxWaiting {
		c.answer(c.next().command, errLapsed)
	}
	c.waiting = append(c.waiting, waitingCommand{parsed, at})
	if c.worker == nil || c.worker.Done() {
		c.worker = c.node.Spawn(c.work)
	}
}

func (c *commander) next() waitingCommand {
	first := c.waiting[0]
	c.waiting = slices.Delete(c.waiting, 0, 1)
	return first
}

func (c *commander) work(t *ros.Task) {
	for len(c.waiting) > 0 && t.Err() == nil {
		w := c.next()
		err := errLapsed
		if w.halts() || time.Since(w.at) < commandLifetime {
			err = c.carryOut(t, w.command)
		}
		c.answer(w.command, err)
	}
}

func (c *commander) answer(to command, err error) {
	if err != nil {
		c.reply = to.String() + ": refused: " + err.Error()
		c.node.Log().Warn(c.reply)
		return
	}
	c.reply = to.String() + ": accepted"
	c.node.Log().Info(c.reply)
}

func (c *commander) carryOut(t *ros.Task, order command) error {
	r := c.robot
	switch order.verb {
	case pause:
		return trip(t, c.pause, func() bool { return r.control.Paused })
	case stop:
		return trip(t, c.stop, func() bool { return !r.running() && r.control.State != wend_msgs.ControlPaused })
	case goHome:
		return c.run(t, &wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalDock})
	case setMode:
		return c.setMode(t, order.mode)
	case start:
		return c.start(t)
	}
	return c.clean(t, order)
}

// start resumes a paused run, as Home Assistant expects. It does not begin a cleaning anew, which would lose its progress.
func (c *commander) start(t *ros.Task) error {
	r := c.robot
	if err := r.checkMayMove(); err != nil {
		return err
	}
	switch {
	case r.control.Paused:
		return trip(t, c.resume, func() bool { return !r.control.Paused })
	case r.running() && r.mission.Job == wend_msgs.RunMissionGoalClean:
		return errUnderWay
	}
	return c.clean(t, command{})
}

// clean takes only rooms of the floor that the robot is on. The mission would set off to look for any other.
func (c *commander) clean(t *ros.Task, asked command) error {
	if len(asked.rooms) > 0 && c.robot.browsing() {
		return errBrowsing // The mission would take the names for rooms of that floor.
	}
	order := wend_msgs.CleaningOrder{Mode: asked.mode}
	for _, name := range asked.rooms {
		room, err := c.robot.plan.Find(name)
		if err != nil {
			return err
		}
		order.Rooms = append(order.Rooms, room.Name)
	}
	check, err := call(t, c.checks, &wend_msgs.CheckOrderRequest{Order: order})
	if err != nil {
		return err
	}
	if !check.Success {
		return errors.New(check.Message)
	}
	return c.run(t, &wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalClean, Order: order})
}

// run returns once the mission has begun the job. The job does not end with this node.
func (c *commander) run(t *ros.Task, job *wend_msgs.RunMissionGoal) error {
	if err := c.robot.checkMayMove(); err != nil {
		return err
	}
	switch {
	case !c.stop.Ready():
		return errNoMission
	case reflect.DeepEqual(job, c.lastSent) && !c.lastGoal.Done() && c.robot.running() && !c.robot.control.Paused:
		return errUnderWay
	}
	begun := false
	goal := c.missions.Send(job, func(*wend_msgs.RunMissionFeedback) { begun = true })
	c.lastSent, c.lastGoal = job, goal
	err := t.Expect(effectTimeout, func() bool { return goal.Done() || begun && c.robot.running() })
	switch {
	case err != nil:
		goal.Cancel()
		return errNoAnswer
	case begun:
		return nil
	}
	result, err := goal.Wait(t)
	if err != nil {
		return errors.New(cmp.Or(result.Message, err.Error()))
	}
	return nil
}

func (c *commander) setMode(t *ros.Task, mode string) error {
	value := rcl.ParameterValue{Type: rcl.ParameterTypeParameterString, StringValue: mode}
	request := &rcl.SetParametersAtomicallyRequest{Parameters: []rcl.Parameter{{Name: modeParameter, Value: value}}}
	response, err := call(t, c.parameters, request)
	if err == nil && !response.Result.Successful {
		return errors.New(response.Result.Reason)
	}
	return err
}

// trip calls a Trigger service, and waits until its effect shows.
func trip(t *ros.Task, service *trigger, shows func() bool) error {
	response, err := call(t, service, &std_srvs.TriggerRequest{})
	if err != nil {
		return err
	}
	if !response.Success {
		return errors.New(response.Message)
	}
	_ = t.Expect(effectTimeout, shows) // The mission has obeyed, even if somebody else has commanded it since.
	return nil
}

// call does not wait for a server to appear, since the command would then run late.
func call[Req, Resp msgs.Message](t *ros.Task, service *ros.Client[Req, Resp], request Req) (response Resp, err error) {
	if !service.Ready() {
		return response, errNoMission
	}
	response, err = ros.Await(t, service.Call(request))
	if err != nil {
		return response, errNoAnswer
	}
	return response, nil
}
