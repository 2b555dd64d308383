package run_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const den = "size: [3.4, 2.6]\ndock: [0.4, 1.5, 3.1416]\nfurniture: [{at: [2.9, 0.4], size: [0.8, 0.6]}, {at: [2, 1.5], radius: 0.03}]\n"

func everyNode(parameters string) string { return "/**: {ros__parameters: {" + parameters + "}}" }

func warned(r *run.Result, of string) bool {
	return slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.Contains(w, of) })
}

func expectHome(t *testing.T, r *run.Result, contacts int) {
	t.Helper()
	if !r.Done() || !r.Home || r.Coverage < 0.97 || r.PoseError > 0.03 || r.Contacts > contacts {
		t.Error(r.Summary())
	}
}

func TestEachBodyCleansWithHarshSensors(t *testing.T) {
	for i, body := range []string{"vacuum", "cleaner", "turtlebot3", "turtlebot4", "roomba"} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			r := clean(t, startWith(t, den, everyNode("sensors: harsh"), stack.Config{Body: body}, uint64(i)))
			expectHome(t, r, 1)
			if !warned(r, "last first") || !warned(r, "view are hidden") {
				t.Error(r.Warnings)
			}
		})
	}
}

// The driver lists its rays last first, which the robot learns only from that turn.
func TestTheFirstFastTurnIsNotTakenForACarry(t *testing.T) {
	t.Parallel()
	r := startConfigured(t, stack.Config{World: "hotel"}, everyNode("sensors: harsh"), 11)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.Operator.Every(100*time.Millisecond, func() {
		_, isLocalized := r.PoseError()
		now := r.Operator.Now()
		if !isLocalized && now > 2*time.Second {
			t.Errorf("the robot is lost at %v", now)
		}
		if t.Failed() || now > 20*time.Second {
			cancel()
		}
	})
	r.Execute(ctx, "clean", nil)
}

func TestOneSeedGivesOneHarshRobot(t *testing.T) {
	t.Parallel()
	trace := func(seed uint64) []byte {
		return startWith(t, den, everyNode("sensors: harsh"), stack.Config{}, seed).Execute(t.Context(), "explore", nil).Trace()
	}
	first := trace(1)
	if !bytes.Equal(first, trace(1)) || bytes.Equal(first, trace(2)) {
		t.Error("traces must be equal exactly if their seeds are")
	}
}

// calibrated has the robot explore, and returns its latest calibration.
func calibrated(t *testing.T, parameters string) (c wend_msgs.Calibration) {
	t.Helper()
	r := startWith(t, furnished, everyNode(parameters), stack.Config{}, 1)
	ros.Subscribe(r.Operator, "calibration", ros.LatchedQoS(), func(m *wend_msgs.Calibration) { c = *m })
	result := r.Execute(t.Context(), "explore", nil)
	if !result.Done() || result.PoseError > 0.03 {
		t.Errorf("%s: %s", parameters, result.Summary())
	}
	return c
}

func TestTheRobotCalibratesItsLidarsTiming(t *testing.T) {
	// At 8 Hz a sweep takes 125 ms. The cable adds 40 ms, and polling 50 or 5 ms on average.
	for model, offset := range map[string]float64{
		"rplidar_a1": -0.04, "rplidar_c1": -0.04, "ydlidar_x4": -0.04,
		"turtlebot4_a1": -0.165, "lds01": -0.165, "lds03": -0.165, "lds02": -0.17, "ld19": -0.215,
	} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			c := calibrated(t, "sensors: realistic, harsh: {lidar_rate: 8, scan_delay: 0.04}, lidar.model: "+model)
			if math.Abs(float64(c.ScanOffset)-offset) > 0.025 || math.Abs(float64(c.ScanSweep)+0.125) > 0.02 {
				t.Errorf("got an offset of %g s and a sweep of %g s, want %g and -0.125", c.ScanOffset, c.ScanSweep, offset)
			}
		})
	}
}

func TestFlawlessHardwareGetsNoCorrection(t *testing.T) {
	t.Parallel()
	for _, sensors := range []string{"ideal", "realistic"} {
		c := calibrated(t, "sensors: "+sensors)
		if c.Retimed || c.CommandDelay > 0 || c.DeadBand > 0 || c.RangeNoise > 0.013 {
			t.Errorf("%s: %+v", sensors, c)
		}
	}
}

func TestTheTimingCanBeFixed(t *testing.T) {
	t.Parallel()
	c := calibrated(t, "sensors: realistic, lidar.model: lds03, scan_order: Reversed, scan_offset: -0.107, learn_scan_offset: false")
	if c.ScanOffset != -0.107 || c.ScanSweep > -0.09 {
		t.Errorf("%+v", c)
	}
}

func TestTheRobotAdaptsAndSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		parameters, warning string
		contacts            int
	}{
		"noisy scans":   {"lidar.noise: 0.035", "cm of noise", 0},
		"late wheels":   {"harsh: {command_delay: 0.15, motor_lag: 0.1}", "ms late", 0},
		"sticky wheels": {"harsh.dead_band: 0.045", "do not turn at", 0},
		"a larger body": {"harsh.oversize: 0.035", "the robot now keeps", 3},
		// A wider gap is not enough for this one.
		"a much larger body": {"harsh.oversize: 0.05", "its radius seems to be", 8},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := clean(t, startWith(t, den, everyNode("sensors: realistic, "+c.parameters), stack.Config{}, 1))
			expectHome(t, r, c.contacts)
			if !warned(r, c.warning) || r.SimTime > 300 {
				t.Error(r.Summary())
			}
		})
	}
}

func TestAPetThatKeepsRunningIntoTheRobotFillsNoRoomWithMarks(t *testing.T) {
	t.Parallel()
	r := clean(t, startWith(t, den+"walkers: [{kind: pet}]\n", everyNode("sensors: realistic"), stack.Config{}, 4))
	expectHome(t, r, 3) // Of 14 seeds, none has more.
	if r.WalkedInto < 10 || warned(r, "its radius seems") {
		t.Error(r.Summary())
	}
}

func TestFramesOfOtherNames(t *testing.T) {
	for _, c := range []struct{ namespace, parameters string }{
		{"", "base_frame: base_link"},
		{"", "base_frame: chassis, odom_frame: odom_combined, lidar: {frame: front_laser, x: 0.06, yaw: 2}"},
		{"r1", "base_frame: base_link, prefix_frames: true"},
	} {
		t.Run(c.parameters, func(t *testing.T) {
			t.Parallel()
			config := stack.Config{Options: ros.NodeOptions{Namespace: c.namespace}}
			r := clean(t, startWith(t, den, everyNode("sensors: realistic, "+c.parameters), config, 1))
			expectHome(t, r, 0)
			if r.PoseError == 0 {
				t.Error("the pose was never compared with the truth")
			}
		})
	}
}

func TestSonarsMoveOutWithTheRadius(t *testing.T) {
	t.Parallel()
	const hall = "size: [4.5, 3.5]\ndock: [0.6, 1.7, 3.1416]\n"
	r := clean(t, startWith(t, hall, everyNode("radius: 0.28, cleaning_width: 0.5"), stack.Config{}, 1))
	expect(t, r, "done", true, 0.99)
}

func TestGlassThatIsDrawnOnTheMap(t *testing.T) {
	const hall = "size: [6.6, 3.8]\ndock: [0.35, 1.9, 3.1416]\nfurniture: [{at: [6, 3.3], size: [1, 0.8]}]\n"
	for name, reach := range map[string]float64{"a partition": 2.7, "from wall to wall": 3.8} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			drawn := start(t, hall, "", 1).World.Plan()
			drawn.Fill(drawn.Around(geom.Polygon{{X: 3.05}, {X: 3.05, Y: reach}}, 0.05), grid.Occupied)
			path := filepath.Join(t.TempDir(), "map")
			if err := mapfile.Save(drawn, path, ""); err != nil {
				t.Fatal(err)
			}
			world := hall + fmt.Sprintf("glass: [{from: [3.05, 0], to: [3.05, %g]}]\n", reach)
			expectHome(t, clean(t, startWith(t, world, realistic, stack.Config{Map: path + ".yaml"}, 1)), 2)
		})
	}
}

func TestTheCourierGoesWideOfGlass(t *testing.T) {
	t.Parallel()
	plan := write(t, "floor.yaml", "version: 1\nsize: [8, 4.6]\nglass: [{from: [4, 0], to: [4, 2.4]}]\n"+
		"furniture: [{at: [7.3, 4.2], size: [1.2, 0.6]}]\n")
	building := filepath.Join(filepath.Dir(plan), "building.yaml")
	text := "version: 1\nfloors: [{name: G, plan: floor.yaml, dock: [0.45, 1.3, 3.1416], rooms: [{name: desk, at: [6.8, 1.2, 0]}]}]\n"
	if err := os.WriteFile(building, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := run.New(stack.Config{World: building, Nodes: stack.DeliveryNodes(stack.Simulator), State: t.TempDir()}, 1)
	if err != nil {
		t.Fatal(err)
	}
	r.SendOrders(r.Operator, []string{"desk"})
	result := r.Execute(t.Context(), run.Deliver, nil)
	if !result.Done() || result.Contacts != 1 || !warned(result, "such as glass") {
		t.Error(result.Summary())
	}
}

func TestARobotWithoutABumperAllowsMoreForNoise(t *testing.T) {
	t.Parallel()
	const noisy = "sensors: realistic, harsh.lidar_noise: 0.025, "
	with, without := calibrated(t, noisy+"fitted.bumper: true"), calibrated(t, noisy+"fitted.bumper: false")
	if without.EdgeGap < with.EdgeGap+0.008 {
		t.Errorf("the gap is %g m with a bumper, and %g m without", with.EdgeGap, without.EdgeGap)
	}
}
