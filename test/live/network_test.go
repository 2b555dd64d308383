//go:build accept && (dds || rclgo)

package live

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// host is a network namespace on a network of the test's own.
type host struct {
	o         operator
	pid       int // of a process that keeps the namespace
	address   string
	networkIf string
}

// rerunInOwnNetwork runs the test again as root of a new network namespace, and reports whether it has. It returns false in there.
func rerunInOwnNetwork(t *testing.T) bool {
	const marker = "WEND_TEST_OWN_NETWORK"
	if os.Getenv(marker) != "" {
		return false
	}
	again := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--net", os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	again.Env = append(os.Environ(), marker+"=1")
	again.Stdout, again.Stderr = t.Output(), t.Output()
	must(t, again.Run())
	return true
}

// newNetwork makes a bridge, and returns the test's own host on it. DDS there has no multicast, as on many a Wi-Fi.
func newNetwork(t *testing.T, hosts int) host {
	h := host{o: operator{TB: t}, pid: os.Getpid(), address: "10.7.0.1", networkIf: "bridge0"}
	h.ip("link set lo up")
	h.ip("link add bridge0 type bridge")
	h.join()
	var peers []string
	for i := range hosts {
		peers = append(peers, fmt.Sprint("10.7.0.", i+1))
	}
	for name, value := range map[string]string{
		"ROS_DOMAIN_ID": "0", "CYCLONEDDS_URI": "", "ROS_LOCALHOST_ONLY": "",
		"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": strings.Join(peers, ";"),
	} {
		t.Setenv(name, value)
	}
	return h
}

// addHost puts a host with a number from 2 on the bridge of the test's own.
func (h host) addHost(number int) host {
	keeper := spawn(h.o, "unshare", "--net", "sh", "-c", "echo ready; exec sleep infinity").expect("ready")
	other := host{o: h.o, pid: keeper.Process.Pid, address: fmt.Sprint("10.7.0.", number), networkIf: "eth0"}
	h.ip(fmt.Sprintf("link add port%d up master bridge0 type veth peer name eth0 netns %d", number, other.pid))
	other.ip("link set lo up")
	other.join()
	return other
}

func (h host) join() {
	h.ip(fmt.Sprintf("address add %s/24 dev %s", h.address, h.networkIf))
	h.ip("link set up dev " + h.networkIf)
}

// enter returns the arguments of nsenter that run a command on the host.
func (h host) enter(command ...string) []string {
	return slices.Concat([]string{"--net", "--target", fmt.Sprint(h.pid)}, command)
}

func (h host) ip(command string) {
	h.o.Helper()
	out, err := exec.CommandContext(h.o.Context(), "nsenter", h.enter(strings.Fields("ip "+command)...)...).CombinedOutput()
	if err != nil {
		h.o.Fatalf("ip %s: %v: %s", command, err, out)
	}
}

func (h host) wend(args ...string) *process {
	return spawn(h.o, "nsenter", append(h.enter(wend), args...)...)
}

// cutFrom loses every packet between two hosts without a word to either, as a radio out of range does.
func (h host) cutFrom(other host) (mend func()) {
	const nobody = " lladdr 02:00:00:00:00:99"
	way := func(from, to host) string { return to.address + " dev " + from.networkIf }
	h.ip("neighbour replace " + way(h, other) + nobody)
	other.ip("neighbour replace " + way(other, h) + nobody)
	return func() {
		h.ip("neighbour delete " + way(h, other))
		other.ip("neighbour delete " + way(other, h))
	}
}
