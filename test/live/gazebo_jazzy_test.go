//go:build gazebo && jazzy && (dds || rclgo)

package live

import "testing"

func TestJazzyLaunchesGazebo(t *testing.T) {
	v := newOperator(t).view("")
	out := t.TempDir()
	launch := ros2(t, "launch wend gazebo.launch.xml gui:=false speed:=4 world:="+room+" out:="+out)
	v.awaitEnd()
	launch.endLaunch()
	expectClean(t, out)
}
