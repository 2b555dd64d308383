//go:build gazebo && jazzy && (dds || rclgo)

package live

import (
	"crypto/rand"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/device/gz"
)

func TestJazzyLaunchesGazebo(t *testing.T) {
	v := newOperator(t).view("")
	out := t.TempDir()
	launch := ros2(t, "launch wend gazebo.launch.xml gui:=false speed:=4 world:="+room+" out:="+out)
	v.awaitEnd()
	launch.endLaunch()
	expectClean(t, out)
}

// This is the recipe of docs/gazebo.md, with none of Wend's own bridge.
func TestJazzyWithRosGzBridge(t *testing.T) {
	v := newOperator(t).view("")
	t.Setenv("GZ_PARTITION", rand.Text())
	t.Setenv("GZ_IP", "127.0.0.1")
	describe := spawn(t, wend, "world", "sdf", room)
	describe.succeeds()
	urdf, err := filepath.Abs("../../urdf/vacuum.urdf")
	must(t, err)
	robot := "<include><uri>" + urdf + "</uri><pose>1 1.2 0 0 0 0</pose></include></world>"
	world := filepath.Join(t.TempDir(), "world.sdf")
	must(t, os.WriteFile(world, []byte(strings.Replace(describe.output(), "</world>", robot, 1)), 0o600))
	startGazebo(t, "-s", "-r", "--headless-rendering", world)

	ros2(t, "run ros_gz_bridge parameter_bridge --ros-args -p config_file:=../../config/ros_gz_bridge.yaml")
	params := filepath.Join(t.TempDir(), "params.yaml")
	must(t, os.WriteFile(params, []byte("/**: {ros__parameters: {dock.kind: park}}"), 0o600))
	launch := ros2(t, "launch wend robot.launch.xml use_sim_time:=true mission:=explore use_dashboard:=false params:="+params)
	v.within(2*time.Minute, "the mission's end", func() bool { return v.status().Outcome != "" })
	if status := v.status(); status.Outcome != "done" || status.MappedM2 < 5 {
		t.Errorf("got %+v", status)
	}
	const goal = "'{pose: {header: {frame_id: map}, pose: {position: {x: 1.2, y: 0.5}}}}'"
	ros2(t, "action send_goal /navigate_to_pose nav2_msgs/action/NavigateToPose "+goal).succeeds(`SUCCEEDED`)
	if at := v.odom().Pose.Pose.Position; math.Hypot(at.X-1.2, at.Y-0.5) > 0.1 {
		t.Errorf("the robot is at %+v", at)
	}
	launch.endLaunch()
}

// startGazebo runs "gz sim" until the test ends.
func startGazebo(t *testing.T, args ...string) {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	gazebo, err := gz.Find(t.Context())
	must(t, err)
	partition, err := gz.PartitionFromEnvironment()
	must(t, err)
	log, err := gz.NewLog()
	must(t, err)
	server, err := gazebo.Start(t.Context(), partition, log, args...)
	must(t, err)
	t.Cleanup(func() {
		_ = server.Wait() // The end of the test has killed it.
		must(t, log.Close())
	})
}
