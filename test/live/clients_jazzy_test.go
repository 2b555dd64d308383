//go:build jazzy && (dds || rclgo)

package live

import (
	"path/filepath"
	"testing"
	"time"
)

func TestJazzyBasicNavigator(t *testing.T) {
	out := t.TempDir()
	spawn(t, wend, "explore", "--world", room, "--out", out).succeeds()
	saved := filepath.Join(out, "map.yaml")
	for name, c := range map[string]struct {
		args      []string
		changeMap string
	}{
		"while mapping":  {nil, "Change map request failed"},
		"on a saved map": {[]string{"--map", saved}, "Change map request was successful"},
	} {
		t.Run(name, func(t *testing.T) {
			startForClients(t, c.args...)
			script := spawn(t, "python3", "testdata/basic_navigator.py", saved)
			script.wait(3 * time.Minute)
			script.succeeds(c.changeMap, `^all calls were made$`)
		})
	}
}

func TestJazzyLifecycle(t *testing.T) {
	startForClients(t)
	ros2(t, "lifecycle nodes"+noDaemon).succeeds(`^/docking\n/mapper\n/navigator$`)
	ros2(t, "lifecycle get /navigator"+noDaemon).succeeds(`^active \[3\]$`)
	ros2(t, "lifecycle list /navigator"+noDaemon).
		succeeds(`^- deactivate \[4\]\n\s+Start: active\n\s+Goal: deactivating$`, `^- shutdown \[7\]`)
	ros2(t, "lifecycle set /navigator deactivate"+noDaemon).succeeds(`successful`)
	const spin = "action send_goal /spin nav2_msgs/action/Spin '{target_yaw: 0.1}'"
	ros2(t, spin).expect(`rejected`)
	ros2(t, "service call /lifecycle_manager_navigation/manage_nodes nav2_msgs/srv/ManageLifecycleNodes '{command: 2}'").
		succeeds(`success=True`)
	ros2(t, spin).succeeds(`SUCCEEDED`)
	spawn(t, "python3", "testdata/lifecycle_graph.py").succeeds(`^the same 11 states and 25 transitions$`)
}

// startForClients starts an idle robot in one process.
func startForClients(t *testing.T, args ...string) {
	t.Helper()
	t.Setenv("ROS_LOG_DIR", t.TempDir())
	v := newOperator(t).view("")
	spawn(t, wend, append([]string{"up", "--world", room, "--speed", "3", "--listen", "127.0.0.1:0"}, args...)...)
	v.await("the robot", func() bool { return v.status().State == "idle" })
}
