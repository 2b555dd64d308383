//go:build gazebo && (dds || rclgo)

package live

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/ros"
)

// gazeboOf waits for the server that a process starts, and returns its id.
func gazeboOf(p *process) (id int) {
	p.t.Helper()
	operator{TB: p.t}.await("the Gazebo server", func() bool {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				id, _ = strconv.Atoi(child)
				if isServer(id) {
					return true
				}
			}
		}
		return false
	})
	return id
}

func isServer(id int) bool {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id))
	return bytes.Contains(command, []byte("--headless-rendering"))
}

// joinGazebo joins a new partition, in which the test's Gazebo will then run.
func joinGazebo(t *testing.T) *gz.Client {
	t.Helper()
	t.Setenv("GZ_PARTITION", rand.Text())
	partition, err := gz.PartitionFromEnvironment()
	must(t, err)
	client, err := gz.Join(t.Context(), partition, func(error) {})
	must(t, err)
	return client
}

func cleanInGazebo(t *testing.T, world string, seed int) run.Report {
	t.Helper()
	out := t.TempDir()
	p := spawn(t, wend, "clean", "--robot", "gazebo", "--world", world, "--seed", fmt.Sprint(seed), "--out", out)
	server := gazeboOf(p)
	status := p.wait(3 * missionTimeout)
	if status != 0 || isServer(server) {
		t.Errorf("exit status %d; Gazebo still runs: %v", status, isServer(server))
	}
	return expectClean(t, out)
}

func TestGazeboCleansAPicture(t *testing.T) {
	out := t.TempDir()
	spawn(t, wend, "explore", "--world", room, "--out", out).succeeds()
	cleanInGazebo(t, filepath.Join(out, "plan.png"), 1)
}

func TestGazeboStagesEvents(t *testing.T) {
	text, err := os.ReadFile(room)
	must(t, err)
	const box = "{time: 0, place: {name: box, at: [1.8, 1.4], size: [0.4, 0.4]}}"
	for events, outcome := range map[string]string{
		box: "incomplete", box + ", {time: 30, remove: box}, {time: 40, carry: [2, 1.7, 1]}, {time: 50, move_dock: [0, 0.07]}": "done",
	} {
		world := filepath.Join(t.TempDir(), "world.yaml")
		must(t, os.WriteFile(world, fmt.Appendf(text, "events: [%s]", events), 0o600))
		p := spawn(t, wend, "clean", "--robot", "gazebo", "--world", world, "--out", t.TempDir(), "-v", "-p", "patience:=0")
		p.wait(missionTimeout)
		p.expect("^"+outcome+": ", "robot +docked")
		if strings.Contains(p.output(), "the robot is lost") != (outcome == "done") {
			t.Error("the robot should be lost just if it is carried")
		}
	}
}

func TestGazeboWithAnSDFWorld(t *testing.T) {
	v := newOperator(t).view("")
	up := spawn(t, wend, "up", "--robot", "gazebo", "--world", "testdata/bare.sdf", "--dock", "1.6,0,0",
		"--speed", "4", "--mission", "explore")
	v.awaitEnd()
	if v.status().Outcome != "done" || math.Abs(float64(v.status().MappedM2)-11) > 0.5 {
		t.Errorf("got %+v", v.status())
	}
	up.interrupt()
}

func TestGazeboHardware(t *testing.T) {
	client := joinGazebo(t)
	v := newOperator(t).view("")
	cliff := watch[sensor_msgs.Range](v.operator, "cliff/left", ros.SensorQoS())
	sonar := watch[sensor_msgs.Range](v.operator, "sonar/front", ros.SensorQoS())
	camera := watch[sensor_msgs.CompressedImage](v.operator, "camera/image_raw/compressed", ros.SensorQoS())
	bumper := watch[wend_msgs.Bumper](v.operator, "bumper", ros.SensorQoS())
	bridge := spawn(t, wend, "node", "gazebo_bridge", "--world", room, "--dock", "2,1.2,0",
		"--ros-args", "-p", "cliff_sensors:=true", "-p", "sonars:=true", "-p", "camera:=true")
	v.await("the sensors", func() bool { return cliff().Range != 0 && sonar().Range != 0 && camera().Data != nil })
	const toWall = 0.9 - 0.165
	if frame, err := jpeg.Decode(bytes.NewReader(camera().Data)); err != nil || frame.Bounds().Dx() != 320 ||
		math.Abs(float64(cliff().Range)-0.018) > 0.003 || math.Abs(float64(sonar().Range)-toWall) > 0.01 ||
		sonar().Header.FrameID != "sonar_front" {
		t.Errorf("camera: %v; cliff %+v; sonar %+v", err, cliff(), sonar())
	}

	push := func() (stop func()) {
		var timer *ros.Timer
		v.do(func(*ros.Task) {
			wheels := ros.Advertise[*geometry_msgs.Twist](v.node, "cmd_vel", ros.DefaultQoS())
			timer = v.node.Every(50*time.Millisecond, func() { wheels.Publish(convert.TwistMsg(drive.Twist{Linear: 0.25})) })
		})
		v.await("driving", func() bool { return v.speed() > 0.24 })
		return func() { v.do(func(*ros.Task) { timer.Stop() }) }
	}
	stop := push()
	stop()
	silent := v.now()
	v.await("the watchdog", func() bool { return math.Abs(v.speed()) < 1e-3 })
	if v.now()-silent > time.Second {
		t.Errorf("the robot drove on for %v", v.now()-silent)
	}
	stop = push()
	v.await("the bump", func() bool { return bumper().Left && bumper().Right })
	stop()

	must(t, client.Call(t.Context(), "/world/wend/control", "WorldControl", gz.Message{}.WithInt(2, 1)))
	bridge.expect("Gazebo is paused; the robot waits")
	must(t, client.Call(t.Context(), "/world/wend/control", "WorldControl", nil))
	paused := v.now()
	v.await("going on", func() bool { return v.now() > paused+time.Second })

	server := gazeboOf(bridge)
	bridge.kill()
	v.await("Gazebo's end", func() bool { return !isServer(server) })
}

func TestGazeboCrashes(t *testing.T) {
	out := t.TempDir()
	p := spawn(t, wend, "clean", "--robot", "gazebo", "--world", room, "--out", out).expect("^cleaning")
	must(t, syscall.Kill(gazeboOf(p), syscall.SIGKILL))
	if p.wait(timeout) != 1 {
		t.Error("want exit status 1")
	}
	p.expect("^wend: simulator_failed: the Gazebo server has ended: signal: killed", "picture ")
}

func TestGazeboRidesALift(t *testing.T) {
	out := t.TempDir()
	p := spawn(t, wend, "deliver", "--robot", "gazebo", "--rooms", "205", "--out", out, "-v")
	if p.wait(missionTimeout) != 0 || strings.Contains(p.output(), "touching cabin") {
		t.Error("want a smooth ride")
	}
	expectDelivered(t, out, "205")
}
