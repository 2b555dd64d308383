package description_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nodes/description"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
	"github.com/wend-robotics/wend/urdf"
)

// describe runs the node on a URDF, with its moving joints at a quarter turn.
func describe(t *testing.T, text string, moving ...string) (*tf.Buffer, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "robot.urdf")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	graph := ros.NewLockstep(1)
	parameters := &ros.Overrides{}
	parameters.Set("/description", "urdf", path)
	if _, err := graph.Start("description", ros.NodeOptions{Parameters: parameters}, description.Start); err != nil {
		return nil, err
	}
	n, _ := graph.NewNode("listener", ros.NodeOptions{})
	frames := tf.Listen(n, nil)
	ros.Advertise[*sensor_msgs.JointState](n, "joint_states", ros.DefaultQoS()).
		Publish(&sensor_msgs.JointState{Name: moving, Position: []float64{math.Pi / 2, math.Pi / 2}})
	graph.Run(3 * time.Second)
	return frames, nil
}

func expectAt(t *testing.T, frames *tf.Buffer, frame string, local, want geometry_msgs.Vector3) {
	t.Helper()
	transform, _, err := frames.Latest("base_footprint", frame)
	got := transform.Apply(local)
	if err != nil || math.Abs(got.X-want.X)+math.Abs(got.Y-want.Y)+math.Abs(got.Z-want.Z) > 1e-6 {
		t.Errorf("%s: got %v, %v; want %v", frame, got, err, want)
	}
}

func TestTheVacuumMatchesItsParameters(t *testing.T) {
	frames, err := describe(t, urdf.Vacuum, "left_wheel_joint", "right_wheel_joint")
	body := drive.Vacuum()
	if err != nil || !strings.Contains(urdf.Vacuum, fmt.Sprintf(`<cylinder radius="%g"`, body.Radius)) {
		t.Fatal("no body of that radius: ", err)
	}
	// A quarter turn forward brings the front of a wheel to the floor.
	expectAt(t, frames, "left_wheel", geometry_msgs.Vector3{X: 0.035}, geometry_msgs.Vector3{Y: body.WheelBase / 2})
	expectAt(t, frames, "right_wheel", geometry_msgs.Vector3{X: 0.035}, geometry_msgs.Vector3{Y: -body.WheelBase / 2})
}

func TestAWheelThatNoDriverReportsStandsStill(t *testing.T) {
	frames, err := describe(t, urdf.Vacuum, "left_wheel_joint")
	if err != nil {
		t.Fatal(err)
	}
	y := drive.Vacuum().WheelBase / 2
	expectAt(t, frames, "left_wheel", geometry_msgs.Vector3{X: 0.035}, geometry_msgs.Vector3{Y: y})
	expectAt(t, frames, "right_wheel", geometry_msgs.Vector3{X: 0.035}, geometry_msgs.Vector3{X: 0.035, Y: -y, Z: 0.035})
}

const upsideDown = `<robot><joint name="j" type="fixed"><parent link="base_footprint"/><child link="laser"/>
<origin xyz="0.1 0 0.2" rpy="3.14159265359 0 1.57079632679"/></joint></robot>`

func TestRollComesBeforeYaw(t *testing.T) {
	frames, err := describe(t, upsideDown)
	if err != nil {
		t.Fatal(err)
	}
	expectAt(t, frames, "laser", geometry_msgs.Vector3{X: 1, Y: 2}, geometry_msgs.Vector3{X: 2.1, Y: 1, Z: 0.2})
}

func TestBadFilesNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(upsideDown, "0.1 0", "${x} 0", 1): "xacro",
		strings.Replace(upsideDown, "fixed", "glued", 1):  `joint "j"`,
		upsideDown[:len(upsideDown)-3]:                    "line 2",
		"<robot/>":                                        "no joint",
	} {
		_, err := describe(t, text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
