//go:build dds || rclgo

package live

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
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
	const processClock = 2 // Linux derives the id of a process's CPU clock from its pid.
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
		for range 5 { // That is fewer than a queue holds.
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
		b.ReportMetric(growth, "growth-MB")
		if growth > 5 {
			b.Errorf("memory grew by %.1f MB", growth)
		}
	}
}

var released = flag.String("released", "", "the program, as built from the released commit")

// BenchmarkLiveInOneProcess cleans with SLAM for a minute of real time, with the release and with this version.
// It fails on a step back from what has been reached.
func BenchmarkLiveInOneProcess(b *testing.B) {
	const (
		warmUp, span = 15 * time.Second, time.Minute
		limit, goal  = 0.7, 0.5 // times the release's CPU
	)
	if *released == "" {
		b.Fatal("give -released, as make bench does")
	}
	load := func(program string) float64 {
		up := spawn(b, program, "up", "--sensors", "realistic", "--mission", "clean", "--listen", "127.0.0.1:0")
		defer up.kill()
		time.Sleep(warmUp)
		before, _, _ := usage(b, up.Process.Pid)
		time.Sleep(span)
		after, _, _ := usage(b, up.Process.Pid)
		return (after - before).Seconds() / span.Seconds()
	}
	then, now := load(*released), load(wend)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*now, "CPU-%")
	b.ReportMetric(now/then, "x-CPU")
	b.ReportMetric(goal, "x-CPU-goal")
	if now/then > limit {
		b.Errorf("%.2f times the release's CPU; want at most %g", now/then, limit)
	}
}

// BenchmarkLiveStack cleans with SLAM for a minute and a half of real time. The simulator has a process
// of its own, as a robot's drivers do. A scan's delay runs from when this process hears it to when it hears the next cmd_vel.
func BenchmarkLiveStack(b *testing.B) {
	const warmUp, span = 15 * time.Second, 90 * time.Second
	v := newOperator(b).view("")
	spawn(b, wend, "node", "simulator", "--sensors", "realistic")
	up := spawn(b, wend, "up", "--robot", "external", "--mission", "clean", "--listen", "127.0.0.1:0")
	time.Sleep(warmUp)
	var delays []time.Duration
	v.do(func(*ros.Task) {
		var scannedAt time.Time
		moving := false
		ros.Subscribe(v.node, "scan", ros.SensorQoS(), func(*sensor_msgs.LaserScan) {
			if moving {
				scannedAt = time.Now()
			}
		})
		ros.Subscribe(v.node, "cmd_vel", ros.SensorQoS(), func(m *geometry_msgs.Twist) {
			if !scannedAt.IsZero() {
				delays = append(delays, time.Since(scannedAt))
			}
			scannedAt = time.Time{}
			moving = *m != geometry_msgs.Twist{}
		})
	})
	before, _, _ := usage(b, up.Process.Pid)
	time.Sleep(span)
	cpu, _, peak := usage(b, up.Process.Pid)
	var sorted []time.Duration
	v.do(func(*ros.Task) { sorted = slices.Sorted(slices.Values(delays)) })
	if len(sorted) < 500 {
		b.Fatal("the robot has hardly driven")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(cpu-before).Seconds()/span.Seconds(), "CPU-%")
	for unit, figure := range map[string][2]float64{
		"MB":     {peak, 100},
		"p99-ms": {1e3 * sorted[len(sorted)*99/100].Seconds(), 10},
	} {
		b.ReportMetric(figure[0], unit)
		b.ReportMetric(figure[1], unit+"-limit")
		if figure[0] >= figure[1] {
			b.Errorf("%.1f %s; want under %g", figure[0], unit, figure[1])
		}
	}
}
