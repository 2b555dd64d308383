//go:build jazzy && (dds || rclgo)

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

// swapSpeed is how many times real time the swapped programs run.
const swapSpeed = 3

// wallClockRates returns a parameter file for the loops that follow the wall clock. It keeps their rates in simulated time.
func wallClockRates(t *testing.T) string {
	t.Helper()
	text := fmt.Sprintf(`
/**/slam_toolbox: {ros__parameters: {map_update_interval: %f}}
/**/global_costmap: {ros__parameters: {update_frequency: %d.0}}
/**/controller_server: {ros__parameters: {controller_frequency: %d.0, FollowPath.max_angular_accel: %d.0}}
`, 4.0/swapSpeed, 2*swapSpeed, 20*swapSpeed, 8*swapSpeed)
	file := filepath.Join(t.TempDir(), "rates.yaml")
	must(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// swapped is a launch of the simulated vacuum, with realistic sensors.
type swapped struct {
	view
	launch *process
	out    string
}

func launchSwapped(t *testing.T, world, arguments string) swapped {
	t.Helper()
	s := swapped{view: newOperator(t).view("/robot1"), out: t.TempDir()}
	s.launch = ros2(t, fmt.Sprintf("launch wend sim.launch.xml namespace:=robot1 use_dashboard:=false use_markers:=false "+
		"sensors:=realistic speed:=%d world:=%s out:=%s swap_params:=%s %s", swapSpeed, world, s.out, wallClockRates(t), arguments))
	return s
}

// finish waits for the mission's end, which comes within some simulated time.
func (s swapped) finish(limit time.Duration) {
	s.Helper()
	s.within(limit, "the mission's end", func() bool { return s.status().Outcome != "" || s.now() > limit })
	s.awaitEnd()
}

func (s swapped) end() {
	s.Helper()
	if strings.Contains(s.launch.output(), "process has died") {
		s.Error("a program has died")
	}
	s.launch.signal(syscall.SIGINT)
	s.launch.wait(timeout)
}

// onSavedMap maps a world, and returns the launch arguments for that map and for the pose at which the robot starts on it.
func onSavedMap(t *testing.T, world string) (mapArgument, poseArgument string) {
	t.Helper()
	out := t.TempDir()
	spawn(t, wend, "explore", "--world", world, "--out", out).succeeds()
	trace, err := os.ReadFile(filepath.Join(out, "trace.csv"))
	must(t, err)
	first := strings.Split(strings.Split(string(trace), "\n")[1], ",")
	return "map:=" + filepath.Join(out, "map.yaml"), "initial_pose:=" + strings.Join(first[2:5], ",")
}

func TestJazzySwaps(t *testing.T) {
	savedMap, pose := onSavedMap(t, room)
	for name, arguments := range map[string]string{
		"slam_toolbox": "mapper:=slam_toolbox",
		"amcl":         "localizer:=amcl " + savedMap + " " + pose,
		"nav2":         "navigator:=nav2",
	} {
		t.Run(name, func(t *testing.T) {
			s := launchSwapped(t, room, "mission:=clean "+arguments)
			s.finish(10 * time.Minute)
			spawn(t, wend, "doctor", "--namespace", "robot1").succeeds()
			s.end()
			expectClean(t, s.out)
		})
	}
}

func TestJazzyZonesReachNav2sCostmap(t *testing.T) {
	s := launchSwapped(t, room, "navigator:=nav2 use_rooms:=false")
	costmap := watch[nav_msgs.OccupancyGrid](s.operator, "/robot1/global_costmap/costmap", ros.LatchedQoS())
	costAt := func(p geom.Point) int8 {
		g, ok := convert.Grid(costmap())
		if !ok || g.Size() == 0 {
			return grid.Unknown
		}
		return g.At(p, grid.Unknown)
	}
	const lethal, inscribed = 100, 99
	inside, beside := geom.Point{X: 1.4, Y: 1.2}, geom.Point{X: 1.1, Y: 1.2}
	s.await("a costmap", func() bool { return costAt(inside) >= 0 && costAt(inside) < inscribed })
	outline := convert.PointsMsg([]geom.Point{{X: 1.2, Y: 1}, {X: 1.6, Y: 1}, {X: 1.6, Y: 1.4}, {X: 1.2, Y: 1.4}})
	s.do(func(*ros.Task) {
		ros.Advertise[*wend_msgs.Zones](s.node, "/robot1/zones", ros.LatchedQoS()).
			Publish(&wend_msgs.Zones{Zones: []wend_msgs.Zone{{Kind: wend_msgs.ZoneKeepOut, Outline: outline}}})
	})
	s.await("the zone, with room for the body", func() bool { return costAt(inside) == lethal && costAt(beside) == inscribed })
	s.end()
}
