//go:build jazzy && (dds || rclgo)

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// The real player feeds the real recorders, so each bag has passed through both.
func TestJazzyBags(t *testing.T) {
	newOperator(t)
	dir := t.TempDir()
	ours, chunks := filepath.Join(dir, "ours.mcap"), filepath.Join(dir, "chunks.yaml")
	must(t, os.WriteFile(chunks, []byte("compression: Lz4\n"), 0o600))
	spawn(t, wend, "explore", "--world", room, "--sensors", "realistic", "--record", ours, "--out", dir).succeeds()
	ros2(t, "bag info "+ours).succeeds(`Topic: /amcl_pose \| Type: geometry_msgs/msg/PoseWithCovarianceStamped \| Count: \d\d`,
		`Topic: /cmd_vel \| Type: geometry_msgs/msg/Twist \| Count: \d\d`)

	recorders := map[string]*process{}
	for name, options := range map[string]string{
		"mcap":     "-s mcap",
		"lz4":      "-s mcap --storage-config-file " + chunks,
		"sqlite":   "-s sqlite3",
		"split":    "-s sqlite3 --max-bag-duration 2 --compression-mode file --compression-format zstd",
		"messages": "-s sqlite3 --compression-mode message --compression-format zstd --compression-queue-size 0",
	} {
		bag := filepath.Join(dir, name)
		recorders[bag] = ros2(t, fmt.Sprintf("bag record -o %s %s --topics /scan /tf /tf_static /imu", bag, options)).expect("Recording")
	}
	ros2(t, "bag play "+ours+" --rate 3 --delay 5 --disable-keyboard-controls").succeeds()
	for bag, recorder := range recorders {
		must(t, recorder.Process.Signal(os.Interrupt))
		recorder.wait(timeout)
		expectTheRoom(t, bag)
	}
}
