//go:build jazzy && (dds || rclgo)

package live

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/ros"
)

func TestJazzyRefusesABadLaunchArgument(t *testing.T) {
	newOperator(t)
	for line, want := range map[string]string{
		"sim.launch.xml mission:=dance respawn:=true": `mission: there is no job "dance"`,
		"robot.launch.xml 'map:=my map.yaml'":         "my map.yaml: no such file",
		"hardware.launch.xml params:=gone.yaml":       "gone.yaml: no such file",
		"gazebo.launch.xml use_base:=maybe":           "use true or false",
		"hotel.launch.xml body:=basic":                "has no lidar",
		"hotel.launch.xml robot:=real":                "use sim, gazebo or external",
	} {
		launch := ros2(t, "launch wend "+line)
		if launch.wait(timeout) == 0 || strings.Count(launch.output(), want) != 1 || strings.Contains(launch.output(), "process started") {
			t.Errorf("%s: want a failing status, no node, and once %s", line, want)
		}
	}
}

func TestJazzyGivesAParameterFileToTheCourier(t *testing.T) {
	o := newOperator(t)
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, `Bob's "slow".yaml`), []byte("/**: {ros__parameters: {travel_speed: 0.11}}"), 0o600))
	t.Setenv("HOME", home)
	t.Setenv("PARAMS", `~/Bob's "slow".yaml`)
	alive := watch[diagnostic_msgs.DiagnosticArray](o, "diagnostics", ros.DefaultQoS())
	launch := ros2(t, `launch wend hotel.launch.xml robot:=external "params:=$PARAMS" 'state:=~/my queue' listen:=127.0.0.1:0`)
	o.await("a node", func() bool { return len(alive().Status) > 0 })
	ros2(t, "param dump /navigator"+noDaemon).succeeds(`travel_speed: 0.11$`, ` radius: 0.25$`)
	launch.endLaunch()
	_, err := os.Stat(filepath.Join(home, "my queue"))
	must(t, err)
}

func TestJazzyOutlivesANodeOfTheBasicBody(t *testing.T) {
	v := newOperator(t).view("")
	launch := ros2(t, "launch wend sim.launch.xml body:=basic mission:=clean respawn:=True listen:=127.0.0.1:0 world:="+room)
	v.await("driving", func() bool { return v.speed() > 0.1 })
	ros2(t, "topic echo /diagnostics diagnostic_msgs/msg/DiagnosticArray"+noDaemon).
		expect(`name: 'bouncer: Heartbeat'\n *message: Alive`).kill()

	started := regexp.MustCompile(`\[battery-\d+\]: process started with pid \[(\d+)\]`)
	pid, err := strconv.Atoi(started.FindStringSubmatch(launch.output())[1])
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	v.await("the restart", func() bool { return len(started.FindAllString(launch.output(), -1)) == 2 })
	if strings.Count(launch.output(), "process has") != 1 {
		t.Error("want only the killed node to end")
	}
}

// rcl sets the facts: rclpy gets the same rules as a node of ours.
func TestJazzyRemapsAsRclDoes(t *testing.T) {
	newOperator(t)
	lines := []string{
		"-r scan:=all -r nav:scan:=own",
		"-r nav:scan:=own -r scan:=all",
		"-r scan:=relative -r /scan:=absolute",
		"-r __ns:=/all -r nav:__ns:=/own",
		"-r __name:=first -r __node:=second -r nav:__node:=third",
		"-r nav:__ns:=/old -r nav:__node:=new -r new:__ns:=/r -r nav:scan:=old -r new:scan:=~/lidar",
	}
	var want []string
	for _, line := range lines {
		opts, err := ros.ParseArgs(strings.Fields(line))
		must(t, err)
		n, err := ros.NewLockstep(1).NewNode("nav", opts)
		must(t, err)
		want = append(want, "^"+line+": "+n.FullName()+" "+n.Resolve("scan")+"$")
	}
	spawn(t, "python3", append([]string{"testdata/remap.py"}, lines...)...).succeeds(want...)
}

func TestJazzyPythonExplorerGivesUpAndEnds(t *testing.T) {
	v := newOperator(t).view("")
	explorer := spawn(t, "python3", "../../examples/explorer.py")
	const goal = "action send_goal /explore wend_msgs/action/Explore {}"
	ros2(t, goal).succeeds(`error_msg: no map comes`, `ABORTED`)

	spawn(t, wend, "up", "--world", room, "--without", "explorer", "--mission", "explore", "--listen", "127.0.0.1:0",
		"-p", "travel_speed:=0.05")
	explorer.expect(`going to`)
	v.await("driving", func() bool { return v.speed() > 0.03 })
	explorer.interrupt()
	v.await("the mission's end", func() bool { return strings.Contains(v.status().Message, "the explorer was shut down") })
	if strings.Contains(explorer.output(), "Traceback") {
		t.Error("want no traceback")
	}
}
