//go:build dds || rclgo

package live

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/rosgraph_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

func cleanWithOneProcessANode(t *testing.T, world string, speed int) {
	v := newOperator(t).view("")
	r := newRobot(t, world, speed, "-p", "simulator:sensors:=realistic").start()
	v.trigger("mission/clean")
	v.within(missionTimeout, "half of the work", func() bool { return v.status().Progress > 0.5 || v.status().Outcome != "" })
	v.awaitEnd()
	r.expectClean()
	for _, p := range r.nodes {
		p.interrupt()
	}
}

func TestOneProcessANode(t *testing.T) { cleanWithOneProcessANode(t, room, 8) }

func TestATenthOfThePacketsLost(t *testing.T) {
	t.Setenv("RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp") // Only Cyclone can be told to lose packets.
	v := newOperator(t).view("")
	t.Setenv("CYCLONEDDS_URI", os.Getenv("CYCLONEDDS_URI")+",<Internal><Test><XmitLossiness>100</XmitLossiness></Test></Internal>")
	r := newRobot(t, room, 5, "-p", "mission:autostart:=clean").start()
	v.awaitEnd()
	r.expectClean()
}

func TestTwoRobots(t *testing.T) {
	o := newOperator(t)
	busy := o.view("/a")
	idle := o.view("/b")
	out := t.TempDir()
	stamped := watch[geometry_msgs.TwistStamped](o, "/b/cmd_vel", ros.DefaultQoS())
	a := spawn(t, wend, "up", "--namespace", "a", "--world", room, "--speed", "8", "--mission", "clean", "--out", out)
	outB := t.TempDir()
	b := spawn(t, wend, "up", "--world", room, "--dock", "1.5,2.05,1.5708", "--speed", "8", "--out", outB,
		"--ros-args", "-r", "__ns:=/b", "-p", "enable_stamped_cmd_vel:=true")
	busy.awaitCleaning()
	o.await("the second robot", func() bool { return idle.status().State == "idle" && stamped().Header.FrameID != "" })
	if at := idle.odom().Pose.Pose.Position; at.X != 1.5 || at.Y != 2.05 {
		t.Errorf("the second robot has moved to %v", at)
	}
	o.trigger("/b/mission/clean")
	busy.awaitEnd()
	a.interrupt() // Whichever of the two served /clock, the other goes on.
	idle.awaitEnd()
	b.interrupt()
	expectClean(t, out)
	expectClean(t, outB)
}

func TestPausingAndRewindingTheClock(t *testing.T) {
	v := newOperator(t).view("")
	now := time.Hour
	step := 6 * time.Millisecond // Time is slow at first, while the nodes are busy finding each other.
	v.do(func(*ros.Task) {
		clock := ros.Advertise[*rosgraph_msgs.Clock](v.node, "/clock", ros.QoS{Depth: 1})
		v.node.Every(3*time.Millisecond, func() {
			now += step
			clock.Publish(&rosgraph_msgs.Clock{Clock: ros.Stamp(now)})
		})
	})
	r := newRobot(t, room, 1, "-p", "mission:autostart:=clean").start()
	v.awaitCleaning()
	v.do(func(t *ros.Task) {
		step = 0
		_ = t.Sleep(time.Second)
	})
	paused := v.odom()
	// This is longer than any node waits for a silent server.
	time.Sleep(6 * time.Second)
	if v.odom() != paused || v.now() < time.Hour {
		t.Errorf("the robot went on during the pause, at %v", v.now())
	}
	v.do(func(*ros.Task) { now, step = time.Second, 25*time.Millisecond })
	v.await("time going back", func() bool { return v.now() < time.Hour })
	v.awaitEnd()
	r.expectClean()
}

func TestTheExampleExplorer(t *testing.T) {
	v := newOperator(t).view("")
	out := t.TempDir()
	up := spawn(t, wend, "up", "--world", room, "--speed", "10", "--without", "explorer", "--mission", "clean", "--out", out,
		"--ros-args", "-p", "explore_first:=true")
	explorer := spawn(t, example, "--ros-args", "-p", "use_sim_time:=true")
	v.awaitEnd()
	explorer.interrupt()
	up.interrupt()
	expectClean(t, out)
}

func TestRestartedNodesRejoin(t *testing.T) {
	v := newOperator(t).view("")
	r := newRobot(t, room, 6).start()
	v.trigger("mission/clean")
	v.awaitCleaning()
	// The simulator and the mission itself cannot carry a run over.
	for _, name := range slices.DeleteFunc(cleaningNodes(), func(name string) bool { return name == stack.Simulator || name == "mission" }) {
		if name == "navigator" {
			r.nodes[name].kill()
		} else {
			r.nodes[name].interrupt()
		}
		r.start(name)
	}
	v.awaitEnd()
	r.expectClean()
}
