//go:build gazebo && (dds || rclgo)

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// The user's settings of gz-transport ride along, to save a mission. All of them stay on the loopback interface.
func TestGazeboIsRestartedWhenItHangs(t *testing.T) {
	for name, value := range map[string]string{
		"GZ_DISCOVERY_MULTICAST_IP": "239.255.0.55", "GZ_DISCOVERY_MSG_PORT": "10455", "GZ_DISCOVERY_SRV_PORT": "10455",
		"GZ_PARTITION": fmt.Sprint("/hang", os.Getpid(), "/"), "GZ_IP": "127.0.0.2", "GZ_RELAY": "127.0.0.3",
		"GZ_TRANSPORT_TOPIC_STATISTICS": "1", "TMPDIR": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	out := t.TempDir()
	p := spawn(t, wend, "clean", "--robot", "gazebo", "--world", room, "--out", out, "-p", "gazebo_bridge:hang_timeout:=3.0")
	hung := gazeboOf(p.expect("^cleaning"))
	must(t, syscall.Kill(hung, syscall.SIGSTOP))
	if p.wait(missionTimeout) != 0 || isServer(hung) {
		t.Error("want exit status 0, and the hung server gone")
	}
	p.expect("no word from Gazebo for 3s; it hangs; restarting it at [1-9]")
	expectClean(t, out)
	path := regexp.MustCompile(`wend-gazebo-\d+\.log`).FindString(p.output())
	log, err := os.ReadFile(filepath.Join(os.TempDir(), path))
	must(t, err)
	if !strings.Contains(string(log), fmt.Sprint("\n", hung, "\t")) {
		t.Errorf("the log lacks the hung server's threads: %s", log)
	}
}
