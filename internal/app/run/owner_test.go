package run_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const cabin = "size: [2.2, 1.7]\ndock: [0.35, 0.85, 3.1416]\n"

// owner operates a cleaning robot that has a state folder, through any number of restarts, and keeps what the robot says.
type owner struct {
	*testing.T
	*run.Run
	world, parameters, folder string
	seed                      uint64

	status    wend_msgs.MissionStatus
	control   wend_msgs.Control
	runs      []wend_msgs.Run
	rooms     []wend_msgs.Room
	uncleaned grid.Occupancy

	driving bool
	command drive.Twist // sent while driving
}

// newOwner gives the parameters to all nodes.
func newOwner(t *testing.T, world, parameters string, seed uint64) *owner {
	t.Helper()
	o := &owner{T: t, world: world, parameters: parameters, folder: t.TempDir(), seed: seed}
	o.switchOn("")
	return o
}

func (o *owner) switchOn(moreParameters string) {
	o.Helper()
	parameters := "/**: {ros__parameters: {patience: 0, " + o.parameters + "}}\nsimulator: {ros__parameters: {" + moreParameters + "}}"
	o.Run = startWith(o.T, o.world, parameters, stack.Config{State: o.folder}, o.seed)
	o.driving = false
	n := o.Operator
	ros.Subscribe(n, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) { o.status = *m })
	ros.Subscribe(n, "control", ros.LatchedQoS(), func(m *wend_msgs.Control) { o.control = *m })
	ros.Subscribe(n, "history", ros.LatchedQoS(), func(m *wend_msgs.History) { o.runs = m.Runs })
	ros.Subscribe(n, "rooms", ros.LatchedQoS(), func(m *wend_msgs.Rooms) { o.rooms = m.Rooms })
	ros.Subscribe(n, "uncleaned", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { o.uncleaned, _ = convert.Grid(m) })
	byHand := ros.Advertise[*std_msgs.Bool](n, "driven_by_hand", ros.DefaultQoS())
	teleop := ros.Advertise[*geometry_msgs.Twist](n, "cmd_vel_teleop", ros.DefaultQoS())
	n.Every(100*time.Millisecond, func() {
		if o.driving {
			byHand.Publish(&std_msgs.Bool{Data: true})
			teleop.Publish(convert.TwistMsg(o.command))
		}
	})
}

// restart starts the robot again where it stands. If it is killed, its nodes store nothing more.
func (o *owner) restart(killed bool) {
	o.Helper()
	if killed {
		o.folder = copyFolder(o.T, o.folder)
	}
	before := o.Truth.State()
	o.Graph.Close()
	o.switchOn(fmt.Sprintf("battery.level: %f", before.Battery))
	o.Truth.Carry(before.Pose)
	o.Graph.Run(0)
}

func (o *owner) publish(topic string, on bool) {
	ros.Advertise[*std_msgs.Bool](o.Operator, topic, ros.DefaultQoS()).Publish(&std_msgs.Bool{Data: on})
	o.Graph.Run(0)
}

func (o *owner) setStop(on bool) { o.publish("emergency_stop", on) }

func (o *owner) setDriving(on bool) {
	o.driving = on
	o.publish("driven_by_hand", on)
}

func ask[Req, Resp msgs.Message](o *owner, name string, service msgs.Service[Req, Resp], request Req) (response Resp) {
	o.Helper()
	failure := ros.ErrTimeout
	ros.NewClient(o.Operator, name, service).Call(request).Then(func(r Resp, err error) { response, failure = r, err })
	o.Graph.Run(0)
	if failure != nil {
		o.Fatalf("%s: %v", name, failure)
	}
	return response
}

func (o *owner) press(button string) *std_srvs.TriggerResponse {
	o.Helper()
	return ask(o, "mission/"+button, std_srvs.Trigger, &std_srvs.TriggerRequest{})
}

// send returns the goal's result, which stays blank until the goal has ended.
func (o *owner) send(job string, order wend_msgs.CleaningOrder) *wend_msgs.RunMissionResult {
	result := &wend_msgs.RunMissionResult{}
	missions := ros.NewActionClient(o.Operator, "run_mission", wend_msgs.RunMission)
	o.Operator.Spawn(func(task *ros.Task) {
		ended, _ := missions.Call(task, &wend_msgs.RunMissionGoal{Job: job, Order: order}, nil)
		*result = *ended
	})
	o.Graph.Run(0)
	return result
}

func (o *owner) await(what string, condition func() bool) {
	o.Helper()
	for deadline := o.Graph.Now() + time.Hour; !condition(); o.Graph.Run(100 * time.Millisecond) {
		if o.Graph.Now() > deadline {
			o.Fatalf("never %s: %+v", what, o.status)
		}
	}
}

func (o *owner) awaitState(state string) {
	o.Helper()
	o.await(state, func() bool { return o.status.State == state })
}

// complete runs a job to its end.
func (o *owner) complete(job string, order wend_msgs.CleaningOrder) *wend_msgs.RunMissionResult {
	o.Helper()
	result := o.send(job, order)
	o.await("ended", func() bool { return result.Outcome != "" })
	return result
}

// expectStill fails the test if the robot moves within some time, or does not end in a state.
func (o *owner) expectStill(d time.Duration, state string) {
	o.Helper()
	o.Graph.Run(2 * time.Second)
	before := o.Truth.State().Pose
	o.Graph.Run(d)
	if after := o.Truth.State().Pose; after != before || o.status.State != state {
		o.Fatalf("want a robot that stands %s; it went from %v to %v, and says %+v", state, before, after, o.status)
	}
}

// expectHistory waits until the robot is idle, and compares the outcomes of its runs.
func (o *owner) expectHistory(want ...string) {
	o.Helper()
	o.Graph.Run(2 * time.Second)
	o.awaitState("idle")
	var got []string
	for _, r := range o.runs {
		got = append(got, r.Outcome)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		o.Fatalf("want %v; the history is %+v", want, o.runs)
	}
}
