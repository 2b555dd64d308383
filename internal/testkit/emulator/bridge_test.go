//go:build firmware

package emulator

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/stack"
)

const boot = 2 * time.Second

// testbed has Wend's nodes on one end of the cable, and on the other the
// firmware, whose pins are wired to a simulator in a namespace of its own.
type testbed struct {
	*testing.T
	*Cable
	graph    *ros.Lockstep
	operator *ros.Node
	truth    *sim.Simulation
	recorder *run.Recorder

	odometry geom.Pose
	status   wend_msgs.MissionStatus
	fault    string
}

func newTestbed(t *testing.T, b *Board, body, world string, seed uint64, parameters map[string]any) *testbed {
	t.Parallel()
	robot, err := New(b)
	must(t, err)
	w := &testbed{T: t, Cable: NewCable(robot, filepath.Join(t.TempDir(), "port")), graph: ros.NewLockstep(seed)}
	must(t, w.Plug(boot))
	t.Cleanup(func() {
		w.graph.Close()
		must(t, w.Unplug())
	})
	if body == stack.Basic {
		robot.Motors[0].CountsPerMetre, robot.Motors[1].CountsPerMetre = 0, 0
	}

	var physics, own ros.Overrides
	for name, value := range map[string]any{
		"sensors": sim.Realistic, "acceleration": 5.0, "max_speed": 1.0, "fitted.cliff_sensors": false, "fitted.sonars": false,
	} {
		physics.Set("/**", name, value)
	}
	outside, err := stack.Start(w.graph, stack.Config{World: world, Body: body, Without: stack.Names()[1:], Options: ros.NodeOptions{
		Namespace: "outside", Parameters: &physics, Remap: map[string]string{"scan": "/scan", "/tf": "tf"},
	}})
	must(t, err)
	own.Set("/**", "port", w.Path)
	for name, value := range parameters {
		own.Set("/**", name, value)
	}
	config := stack.Config{Nodes: stack.CleaningNodes(stack.Serial), Body: body, Options: ros.NodeOptions{Parameters: &own}}
	s, err := stack.Start(w.graph, config)
	must(t, err)
	s.Place = outside.Place
	s.Truth = outside.Truth
	w.truth = outside.Truth
	w.operator, err = w.graph.NewNode("operator", ros.NodeOptions{})
	must(t, err)
	w.recorder = run.NewRecorder(s, seed)
	w.recorder.Listen(w.operator)
	w.listen()
	w.wire()
	return w
}

func (w *testbed) listen() {
	ros.Subscribe(w.operator, "odom", ros.DefaultQoS(), func(m *nav_msgs.Odometry) {
		pose := convert.Pose(m.Pose.Pose)
		if step := w.odometry.To(pose); step.Len() > 0.1 || math.Abs(step.Yaw) > 0.5 {
			w.Errorf("the odometry jumps by %v", step)
		}
		w.odometry = pose
	})
	ros.Subscribe(w.operator, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) { w.status = *m })
	ros.Subscribe(w.operator, "diagnostics", ros.DefaultQoS(), func(m *diagnostic_msgs.DiagnosticArray) {
		if m.Status[0].HardwareID == "/"+stack.Serial && m.Status[0].Level != diagnostic_msgs.DiagnosticStatusOk {
			w.fault = m.Status[0].Message
		}
	})
}

func (w *testbed) wire() {
	wheels := ros.Advertise[*geometry_msgs.Twist](w.operator, "/outside/cmd_vel", ros.DefaultQoS())
	modules := ros.Advertise[*wend_msgs.CleaningCommand](w.operator, "/outside/cleaning_command", ros.DefaultQoS())
	r := w.robot
	w.operator.Every(5*ms, func() {
		for i, sonar := range sim.Sonars {
			if !math.IsNaN(r.Sonars[i]) {
				r.Sonars[i] = w.truth.Sonar(sonar.Bearing)
			}
		}
		for i, seen := range w.truth.Infrared() {
			r.Reflectance[i] = seen.Reflectance
		}
		r.Bumper[0], r.Bumper[1] = w.truth.Bumper()
		w.Cable.Run(5 * ms)
		wheels.Publish(convert.TwistMsg(w.truth.Params().Twist(r.Motors[0].Speed, r.Motors[1].Speed)))
		modules.Publish(&wend_msgs.CleaningCommand{
			Suction: float32(r.Level(SuctionPin) / 0.625),
			Brushes: r.Level(BrushesPin) > 0,
			Mop:     r.Level(MopPin) > 0,
			Water:   r.Level(ValvePin) > 0,
		})
	})
}

func (w *testbed) order(mode string) {
	w.graph.Run(2 * boot)
	goal := wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalClean, Order: wend_msgs.CleaningOrder{Mode: mode}}
	w.recorder.Send(w.operator, run.Mission{RunMissionGoal: goal})
}

func (w *testbed) finish() *run.Result {
	for w.status.Outcome == "" && w.graph.Now() < 3*time.Hour {
		w.graph.Run(time.Second)
	}
	w.graph.Close()
	result := w.recorder.Result(time.Second)
	w.Logf("%s %s: coverage %.4f in %.0f s, %d contacts, %d falls",
		w.status.Outcome, w.status.Message, result.Coverage, result.SimTime, result.Contacts, result.Falls)
	return result
}

func (w *testbed) expectClean() *run.Result {
	result := w.finish()
	if w.status.Outcome != wend_msgs.RunMissionResultDone || result.Coverage < 0.95 || result.Falls > 0 {
		w.Error("want done, with coverage ≥ 0.95")
	}
	return result
}

// teleop publishes a velocity command until the test ends.
func (w *testbed) teleop(t *drive.Twist) {
	teleop := ros.Advertise[*geometry_msgs.Twist](w.operator, "cmd_vel_teleop", ros.DefaultQoS())
	w.operator.Every(50*ms, func() { teleop.Publish(convert.TwistMsg(*t)) })
}

const room = "testdata/room.yaml"

func TestTheFullBuildCleansARoom(t *testing.T) {
	for _, b := range []*Board{Uno, Mega} {
		t.Run(b.Name, func(t *testing.T) {
			w := newTestbed(t, b, stack.Cleaner, room, 1, nil)
			w.order(wend_msgs.CleaningOrderVacuum)
			if b == Uno {
				w.graph.Run(time.Minute)
				must(t, w.Unplug())
				w.graph.Run(time.Second)
				must(t, w.Plug(boot))
			}
			w.expectClean()
			if w.truth.State().Pose.Dist(w.truth.Dock().Point) > 0.15 {
				t.Error("the robot has not parked where it began")
			}
		})
	}
}

func TestTheBasicBuildKeepsOffStairs(t *testing.T) {
	w := newTestbed(t, Uno, stack.Basic, "testdata/landing.yaml", 1, map[string]any{"floor_area": 1.5})
	w.order(wend_msgs.CleaningOrderVacuum)
	r := w.finish()
	if w.status.Outcome != wend_msgs.RunMissionResultDone || r.Falls > 0 || r.Coverage < 0.5 {
		t.Fail()
	}
}

func TestUnpluggedInMidDrive(t *testing.T) {
	w := newTestbed(t, Uno, stack.Basic, "empty", 1, nil)
	w.teleop(&drive.Twist{Angular: 1.5})
	w.graph.Run(10 * time.Second)
	must(t, w.Unplug())
	before := w.odometry
	w.graph.Run(1500 * ms)
	if w.robot.Motors[0].Speed != 0 || !strings.Contains(w.fault, "plug") {
		t.Errorf("the wheel goes at %v; fault %q", w.robot.Motors[0].Speed, w.fault)
	}
	must(t, w.Plug(boot))
	for w.odometry == before && w.graph.Now() < time.Minute {
		w.graph.Run(10 * ms)
	}
	// The last 40 ms before the unplugging had not been published.
	if step := before.To(w.odometry); step.Len() > 0.002 || math.Abs(step.Yaw) > 0.06 || w.graph.Now() > 15*time.Second {
		t.Errorf("the odometry has moved by %v at %v", step, w.graph.Now())
	}
	// A brown-out zeroes the counters too, but leaves the port.
	w.graph.Run(3 * time.Second)
	must(t, w.robot.Reset(0))
	w.graph.Run(2 * time.Second)
	if w.robot.Motors[1].Speed < 0.1 {
		t.Error("the robot does not drive again")
	}
}

func TestCountersWrapBothWaysOnANoisyLine(t *testing.T) {
	w := newTestbed(t, Uno, stack.Cleaner, "empty", 1, map[string]any{"counts_per_turn": 1496.0})
	random := rand.New(rand.NewPCG(1, 2))
	w.Corrupt = func(data []byte) []byte {
		return slices.DeleteFunc(data, func(byte) bool { return random.IntN(500) == 0 })
	}
	for i := range w.robot.Motors {
		w.robot.Motors[i].CountsPerMetre *= 2
	}
	w.teleop(&drive.Twist{Angular: 2})
	w.graph.Run(50 * time.Second)
	w.teleop(&drive.Twist{})
	w.graph.Run(time.Second)
	left, right := w.robot.Motors[0], w.robot.Motors[1]
	off := geom.Wrap(w.odometry.Yaw - (right.Travel-left.Travel)/0.235)
	if min(right.Travel, -left.Travel)*left.CountsPerMetre < 1<<16 || math.Abs(off) > 0.02 {
		t.Errorf("after %.2f and %.2f m, the heading is %.3f rad off", left.Travel, right.Travel, off)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, c := range map[string]struct {
		parameters map[string]any
		inject     func(*Robot)
	}{
		"set baud to the firmware's rate, which is usually 115200": {map[string]any{"baud": 57600}, func(*Robot) {}},
		"choose another driver":                 {map[string]any{"driver": "create2"}, func(*Robot) {}},
		"the sonar front_right does not answer": {nil, func(r *Robot) { r.Sonars[2] = math.NaN() }},
		"the left wheel counts nothing":         {nil, func(r *Robot) { r.Motors[0].CountsPerMetre = 0 }},
	} {
		t.Run(want, func(t *testing.T) {
			w := newTestbed(t, Uno, stack.Cleaner, "empty", 1, c.parameters)
			c.inject(w.robot)
			w.teleop(&drive.Twist{Angular: 1.5})
			w.graph.Run(7 * time.Second)
			if !strings.Contains(w.fault, want) {
				t.Error(w.fault)
			}
		})
	}
}

func TestALowBatteryEndsTheRun(t *testing.T) {
	w := newTestbed(t, Uno, stack.Cleaner, room, 1, nil)
	w.order(wend_msgs.CleaningOrderVacuum)
	w.graph.Run(10 * time.Second)
	w.robot.Volts = 13
	w.finish()
	if w.status.Outcome != wend_msgs.RunMissionResultBatteryLow || w.truth.State().Pose.Dist(w.truth.Dock().Point) > 0.15 {
		t.Error("want battery_low, and a robot that has parked")
	}
}
