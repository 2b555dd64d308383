package stack_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// monitor keeps the last status of each name, and how often it came, as rqt_runtime_monitor would.
type monitor struct {
	*ros.Lockstep
	node   *ros.Node
	latest map[string]diagnostic_msgs.DiagnosticStatus
	count  map[string]int
}

func startMonitor(t *testing.T, c stack.Config) *monitor {
	t.Helper()
	m := &monitor{Lockstep: ros.NewLockstep(1), latest: map[string]diagnostic_msgs.DiagnosticStatus{}, count: map[string]int{}}
	t.Cleanup(m.Close)
	_, err := stack.Start(m, c)
	if err != nil {
		t.Fatal(err)
	}
	m.node, _ = m.NewNode("monitor", ros.NodeOptions{})
	ros.Subscribe(m.node, "diagnostics", ros.DefaultQoS(), func(array *diagnostic_msgs.DiagnosticArray) {
		for _, s := range array.Status {
			m.latest[s.Name] = s
			m.count[s.Name]++
		}
	})
	return m
}

func TestEveryNodeSaysThatItIsWell(t *testing.T) {
	c := stack.Config{World: "empty"}
	m := startMonitor(t, c)
	m.Run(3 * time.Second)
	for _, node := range c.Running() {
		name := node + ": Heartbeat"
		if s := m.latest[name]; m.count[name] != 3 || s.Level != diagnostic_msgs.DiagnosticStatusOk || s.HardwareID != "/"+node {
			t.Errorf("%s: %d times %+v", node, m.count[name], s)
		}
	}
}

func TestDiagnosticsSayWhyScansAreOfNoUse(t *testing.T) {
	m := startMonitor(t, stack.Config{Nodes: []string{"base", stack.Mapper}})
	expect := func(name string, level byte, text string) {
		t.Helper()
		m.Run(20 * time.Second)
		if s := m.latest[name]; s.Level != level || !strings.Contains(s.Message, text) {
			t.Errorf("%s: got %+v, want level %d and %q", name, s, level, text)
		}
	}
	expect("no_scan", diagnostic_msgs.DiagnosticStatusError, "no scans come")

	frame, distance := "lidar_link", float32(2)
	scans := ros.Advertise[*sensor_msgs.LaserScan](m.node, "scan", ros.DefaultQoS())
	lidar := m.node.Every(100*time.Millisecond, func() {
		scans.Publish(&sensor_msgs.LaserScan{Header: convert.Header(m.node, frame), RangeMax: 6, Ranges: []float32{distance}})
	})
	expect("no_transform", diagnostic_msgs.DiagnosticStatusError, "no transform from lidar_link to base_footprint")
	expect("no_scan", diagnostic_msgs.DiagnosticStatusOk, "OK")

	frame = convert.BaseFrame
	expect("no_transform", diagnostic_msgs.DiagnosticStatusOk, "OK")
	expect("scans_dropped", diagnostic_msgs.DiagnosticStatusWarn, "no transform from base_footprint to odom")

	distance = float32(math.NaN())
	expect("no_scan", diagnostic_msgs.DiagnosticStatusError, "no valid reading")

	lidar.Stop()
	expect("no_scan", diagnostic_msgs.DiagnosticStatusError, "no scans come")
	expect("scans_dropped", diagnostic_msgs.DiagnosticStatusOk, "OK")
}
