//go:build jazzy && (dds || rclgo)

package live

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// noDaemon keeps a ros2 command from leaving a daemon behind.
const noDaemon = " --no-daemon --spin-time 4"

// ros2 starts a command line of the stock tool.
func ros2(t testing.TB, line string) *process {
	t.Helper()
	t.Setenv("PYTHONUNBUFFERED", "1")
	t.Setenv("ROS_LOG_DIR", t.TempDir())
	return spawn(t, "sh", "-c", "exec ros2 "+line)
}

// endLaunch presses Ctrl-C, after which every node that has started must finish cleanly.
func (p *process) endLaunch() {
	p.t.Helper()
	// Launch may hang if the signal comes while it prints, as it does just when a mission ends.
	p.awaitQuiet()
	// Without a terminal, launch passes the signal on. If a node had it already, Python might lose its exit status.
	must(p.t, p.Process.Signal(syscall.SIGINT))
	p.wait(timeout)
	started, finished := strings.Count(p.output(), "process started with pid"), strings.Count(p.output(), "process has finished cleanly")
	if started == 0 || finished != started {
		p.t.Errorf("%d of %d nodes have finished cleanly", finished, started)
	}
}

// awaitQuiet waits for a pause in the output, but only for a few seconds.
func (p *process) awaitQuiet() {
	for range 10 {
		before := p.output()
		time.Sleep(300 * time.Millisecond)
		if p.output() == before {
			return
		}
	}
}

func TestJazzyTools(t *testing.T) {
	v := newOperator(t).view("")
	launch := ros2(t, "launch wend sim.launch.xml speed:=2 world:="+room)
	v.await("the robot", func() bool { return v.status().State == "idle" })

	var nodes []string
	for _, name := range cleaningNodes() {
		nodes = append(nodes, "^/"+name+"$")
	}
	ros2(t, "node list"+noDaemon).succeeds(nodes...)
	ros2(t, "node info /navigator"+noDaemon).succeeds(`/scan: sensor_msgs/msg/LaserScan`, `/plan: nav_msgs/msg/Path`,
		`Action Servers:\n(.*\n)*.*/navigate_to_pose: nav2_msgs/action/NavigateToPose`)
	ros2(t, "topic echo --once /map --field info"+noDaemon).succeeds(`resolution: 0.05`)
	ros2(t, "topic echo --once /mission_status"+noDaemon).succeeds(`state: idle`)
	ros2(t, "topic hz /scan").expect(`average rate: (19|20)\.`).kill()

	ros2(t, "param set /navigator travel_speed 0.2"+noDaemon).succeeds(`successful`)
	ros2(t, "param set /navigator travel_speed 20.0"+noDaemon).expect(`failed: .*from 0\.02 to`)
	ros2(t, "param get /navigator travel_speed"+noDaemon).succeeds(`Double value is: 0.2$`)
	dump := ros2(t, "param dump /navigator"+noDaemon+" 2>/dev/null")
	dump.succeeds(`^/navigator:`, `travel_speed: 0.2$`, `use_sim_time: true`)
	again := spawn(t, wend, "explore", "--world", room, "--params", dump.log, "--out", t.TempDir())
	if again.wait(timeout) != 0 {
		t.Error("a dump should serve as a parameter file")
	}

	ros2(t, "service call /mission/explore std_srvs/srv/Trigger").succeeds(`success=True`)
	v.awaitEnd()
	ros2(t, "action send_goal /undock_robot nav2_msgs/action/UndockRobot {}").succeeds(`success: true`, `SUCCEEDED`)
	const goal = "action send_goal --feedback /navigate_to_pose nav2_msgs/action/NavigateToPose "
	ros2(t, goal+"'{pose: {header: {frame_id: map}, pose: {position: {x: 2.4, y: 1.8}}}}'").succeeds(`distance_remaining`, `SUCCEEDED`)
	spawn(t, "python3", "testdata/tf_lookup.py").expect(`^laser at 2\.4 1\.8$`).kill()

	ros2(t, "param set /navigator travel_speed 0.03"+noDaemon).succeeds(`successful`)
	slow := ros2(t, goal+"'{pose: {header: {frame_id: map}, pose: {position: {x: 0.6, y: 0.6}}}}'").expect(`distance_remaining`)
	v.await("driving", func() bool { return v.speed() > 0.02 })
	// On Ctrl-C, some versions of the tool shut rclpy down before they cancel.
	ros2(t, "service call /navigate_to_pose/_action/cancel_goal action_msgs/srv/CancelGoal").succeeds(`return_code=0`)
	slow.expect(`status: CANCELED`)
	v.await("standing", func() bool { return v.speed() == 0 })

	spawn(t, wend, "doctor").succeeds(`^transport: ` + transport())
	launch.endLaunch()
}

func TestJazzyWithAnExplorerInPython(t *testing.T) {
	v := newOperator(t).view("/robot1")
	out := filepath.Join(t.TempDir(), "my results")
	launch := ros2(t, "launch wend sim.launch.xml namespace:=robot1 use_explorer:=false speed:=6 world:="+room+" 'out:="+out+"'")
	explorer := spawn(t, "python3", "../../examples/explorer.py", "--ros-args", "-r", "__ns:=/robot1")
	v.await("the robot", func() bool { return v.status().State == "idle" })
	mission := ros2(t, "action send_goal /robot1/run_mission wend_msgs/action/RunMission '{job: clean}'")
	v.awaitEnd()
	mission.succeeds(`outcome: done`)
	explorer.expect(`going to \(2.0, 2.0\)`)
	launch.endLaunch()
	expectClean(t, out)
}

func TestJazzyOnASavedMap(t *testing.T) {
	v := newOperator(t).view("")
	out := t.TempDir()
	saved := filepath.Join(t.TempDir(), "my room")
	common := "launch wend sim.launch.xml sensors:=realistic speed:=6 world:=" + room
	launch := ros2(t, common+" mission:=explore")
	v.awaitEnd()
	ros2(t, "param get /mapper slam"+noDaemon).succeeds(`True`)
	ros2(t, "service call /mapper/save_map nav2_msgs/srv/SaveMap '{map_url: "+saved+"}'").succeeds(`result=True`)
	launch.endLaunch()

	launch = ros2(t, common+" 'map:="+saved+".yaml' out:="+out)
	ros2(t, "topic echo --once --qos-durability transient_local /amcl_pose geometry_msgs/msg/PoseWithCovarianceStamped"+noDaemon).
		succeeds(`frame_id: map`)
	ros2(t, "service call /localizer/load_map nav2_msgs/srv/LoadMap '{map_url: "+saved+".yaml}'").succeeds(`result=0`)
	ros2(t, "action send_goal /run_mission wend_msgs/action/RunMission '{job: clean}'").succeeds(`outcome: done`)
	launch.endLaunch()
	expectClean(t, out)
}

// The robot's own drivers are played by the simulator, with other names and TwistStamped.
func TestJazzyWithoutColcon(t *testing.T) {
	v := newOperator(t).view("")
	prefix := t.TempDir()
	spawn(t, "make", "-C", "../..", "install", "TRANSPORT="+transport(), "PREFIX="+prefix, "BIN="+filepath.Join(prefix, "built")).succeeds()
	t.Setenv("AMENT_PREFIX_PATH", prefix+":"+os.Getenv("AMENT_PREFIX_PATH"))
	ros2(t, "pkg prefix wend").succeeds(regexp.QuoteMeta(prefix))

	params := filepath.Join(prefix, "my robot.yaml")
	must(t, os.WriteFile(params, []byte("/**: {ros__parameters: {enable_stamped_cmd_vel: true}}"), 0o600))
	ros2(t, "run wend simulator --world "+room+" --ros-args -r scan:=lidar -r cmd_vel:=wheels --params-file '"+params+"'")
	launch := ros2(t, "launch wend robot.launch.xml mission:=explore scan:=lidar cmd_vel:=wheels 'params:="+params+"'")
	v.within(2*time.Minute, "the mission's end", func() bool { return v.status().Outcome != "" })
	if status := v.status(); status.Outcome != "done" || status.MappedM2 < 5 {
		t.Errorf("got %+v", status)
	}
	launch.endLaunch()
}

func TestJazzyLaunchesAFleetsRobot(t *testing.T) {
	o := newOperator(t)
	status := watch[wend_msgs.DeliveryStatus](o, "/anna/delivery_status", ros.LatchedQoS())
	launch := ros2(t, "launch wend hotel.launch.xml namespace:=anna fleet:=true use_dispatcher:=true speed:=6 state:="+t.TempDir())
	o.await("the robot", func() bool { return status().State == "idle" })
	ros2(t, `service call /dispatcher/place wend_msgs/srv/PlaceOrder '{pick_up: "101", room: "104"}'`).succeeds(`success=True`)
	o.within(missionTimeout, "the round's end", func() bool { return status().Outcome != "" })
	ros2(t, "topic echo --once /dispatcher/orders wend_msgs/msg/Assignments"+noDaemon).succeeds(`state: delivered`, `robot: /anna`)
	launch.endLaunch()
}

func TestJazzyInTheHotel(t *testing.T) {
	o := newOperator(t)
	out := t.TempDir()
	state := t.TempDir()
	status := watch[wend_msgs.DeliveryStatus](o, "/r2/delivery_status", ros.LatchedQoS())
	launch := ros2(t, "launch wend hotel.launch.xml namespace:=r2 speed:=6 state:="+state+" out:="+out)
	o.await("the robot", func() bool { return status().State == "idle" })
	ros2(t, `service call /r2/delivery/add wend_msgs/srv/AddOrder '{room: "205"}'`).succeeds(`success=True`)
	ros2(t, "service call /r2/delivery/list wend_msgs/srv/ListOrders").succeeds(`room='205'`)
	ros2(t, "topic echo --once /lift_states rmf_lift_msgs/msg/LiftState"+noDaemon).succeeds(`lift_name: main`)
	o.within(missionTimeout, "the round's end", func() bool { return status().Outcome != "" })
	spawn(t, wend, "doctor", "--namespace", "r2").succeeds()
	launch.endLaunch()
	expectDelivered(t, out, "205")
	_, err := os.Stat(filepath.Join(state, "delivery.json"))
	must(t, err)
}
