//go:build dds || rclgo

package live

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/ros"
)

// echoRole in the environment makes this test program the far end of a round trip.
const echoRole = "WEND_TEST_ECHO"

func echo[M msgs.Message](n *ros.Node, topic string) {
	ros.Subscribe(n, topic, ros.DefaultQoS(), ros.Advertise[M](n, topic+"_echo", ros.DefaultQoS()).Publish)
}

func startEcho(n *ros.Node) error {
	echo[*sensor_msgs.LaserScan](n, "scan")
	echo[*nav_msgs.OccupancyGrid](n, "map")
	return nil
}

func spawnEcho(t testing.TB) *process { return spawn(t, "env", echoRole+"=1", os.Args[0]) }

// usage returns a process's CPU time and its present and peak memory in MB.
func usage(t testing.TB, pid int) (cpu time.Duration, resident, peak float64) {
	var now unix.Timespec
	const processClock = 2 // Linux numbers the CPU clock of a process from its id
	must(t, unix.ClockGettime(int32(^pid<<3|processClock), &now))
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	must(t, err)
	_, memory, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscanf(strings.Join(strings.Fields(memory), " "), "%f kB VmRSS: %f", &peak, &resident)
	must(t, err)
	return time.Duration(now.Nano()), resident / 1024, peak / 1024
}

// connectEcho returns a function that sends m to the echo and waits for it to come back.
func connectEcho[M msgs.Message](o operator, topic string, m M) (roundTrip func()) {
	back := make(chan struct{}, 100)
	var out *ros.Publisher[M]
	o.do(func(t *ros.Task) {
		out = ros.Advertise[M](o.node, topic, ros.DefaultQoS())
		ros.Subscribe(o.node, topic+"_echo", ros.DefaultQoS(), func(M) { back <- struct{}{} })
		for len(back) == 0 {
			out.Publish(m)
			_ = t.Sleep(time.Second)
		}
	})
	for len(back) > 0 {
		<-back
	}
	return func() {
		o.node.Post(func() { out.Publish(m) })
		<-back
	}
}

func benchmarkRoundTrip[M msgs.Message](b *testing.B, topic string, m M) {
	o := newOperator(b)
	peer := spawnEcho(b)
	roundTrip := connectEcho(o, topic, m)
	cpu := func() time.Duration {
		own, _, _ := usage(b, os.Getpid())
		other, _, _ := usage(b, peer.Process.Pid)
		return own + other
	}
	var times []time.Duration
	before := cpu()
	for b.Loop() {
		began := time.Now()
		roundTrip()
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(1e3*times[len(times)/2].Seconds(), "median-ms")
	b.ReportMetric(1e3*times[len(times)*99/100].Seconds(), "p99-ms")
	b.ReportMetric(1e3*(cpu()-before).Seconds()/float64(len(times)), "CPU-ms")
}

func BenchmarkScanRoundTrip(b *testing.B) {
	benchmarkRoundTrip(b, "scan", &sensor_msgs.LaserScan{Ranges: make([]float32, 360)})
}

func BenchmarkMapRoundTrip(b *testing.B) {
	benchmarkRoundTrip(b, "map", &nav_msgs.OccupancyGrid{Data: make([]int8, 4<<20)})
}

// BenchmarkAMillionMessages compares the memory of both ends after the first tenth and at the end.
func BenchmarkAMillionMessages(b *testing.B) {
	o := newOperator(b)
	peer := spawnEcho(b)
	roundTrip := connectEcho(o, "scan", &sensor_msgs.LaserScan{Ranges: make([]float32, 360)})
	memoryAfter := func(messages int) float64 {
		var senders sync.WaitGroup
		for range 5 { // fewer than a queue holds
			senders.Go(func() {
				for range messages / 2 / 5 {
					roundTrip()
				}
			})
		}
		senders.Wait()
		_, own, _ := usage(b, os.Getpid())
		_, other, _ := usage(b, peer.Process.Pid)
		return own + other
	}
	for b.Loop() {
		early := memoryAfter(100_000)
		growth := memoryAfter(1_000_000) - early
		b.ReportMetric(early, "MB")
		if b.ReportMetric(growth, "growth-MB"); growth > 5 {
			b.Errorf("memory grew by %.1f MB", growth)
		}
	}
}

// BenchmarkLiveStack cleans the flat with all the nodes in one process.
func BenchmarkLiveStack(b *testing.B) {
	for b.Loop() {
		v := newOperator(b).view("")
		up := spawn(b, wend, "up", "--speed", "20", "--mission", "clean")
		v.awaitEnd()
		cpu, _, peak := usage(b, up.Process.Pid)
		b.ReportMetric(peak, "peak-MB")
		b.ReportMetric(100*cpu.Seconds()/v.now().Seconds(), "CPU-%-of-simulated-time")
		if peak >= 150 || v.status().Outcome != "done" {
			b.Errorf("%s in %.0f MB; want done in under 150 MB", v.status().Outcome, peak)
		}
	}
}
