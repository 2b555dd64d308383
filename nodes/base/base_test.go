package base_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nodes/base"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

// rig stands in for the hardware and for the nodes that send commands.
type rig struct {
	*ros.Lockstep
	base, node *ros.Node
	lidar      *ros.Timer
	ahead      float32 // m to the only obstacle in the scan
	wheels     drive.Twist
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{Lockstep: ros.NewLockstep(1), ahead: 5}
	r.startBase(t)
	r.node, _ = r.NewNode("rig", ros.NodeOptions{})
	ros.Subscribe(r.node, "cmd_vel", ros.DefaultQoS(), func(m *geometry_msgs.Twist) { r.wheels = convert.Twist(*m) })
	scans := ros.Advertise[*sensor_msgs.LaserScan](r.node, "scan", ros.DefaultQoS())
	r.lidar = r.node.Every(100*time.Millisecond, func() {
		header := convert.Header(r.node, convert.BaseFrame)
		scans.Publish(&sensor_msgs.LaserScan{Header: header, RangeMax: 6, Ranges: []float32{r.ahead}})
	})
	r.Run(100 * time.Millisecond)
	return r
}

func (r *rig) startBase(t *testing.T) {
	t.Helper()
	r.base, _ = r.NewNode("base", ros.NodeOptions{})
	if err := base.Start(r.base); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) command(topic string, speed float64) *ros.Timer {
	p := ros.Advertise[*geometry_msgs.Twist](r.node, topic, ros.DefaultQoS())
	return r.node.Every(50*time.Millisecond, func() { p.Publish(convert.TwistMsg(drive.Twist{Linear: speed})) })
}

func (r *rig) expect(t *testing.T, what string, after time.Duration, speed float64) {
	t.Helper()
	r.Run(after)
	if math.Abs(r.wheels.Linear-speed) > 1e-6 {
		t.Errorf("%s: %.3f m/s, want %g", what, r.wheels.Linear, speed)
	}
}

func TestLimitsPriorityAndTimeOut(t *testing.T) {
	r := newRig(t)
	nav := r.command("cmd_vel_nav", 3)
	r.expect(t, "accelerating", 500*time.Millisecond, 0.25)
	r.expect(t, "at top speed", time.Second, 0.5)
	teleop := r.command("cmd_vel_teleop", 0.1)
	dock := r.command("cmd_vel_dock", 0.2)
	r.expect(t, "teleop wins", time.Second, 0.1)
	teleop.Stop()
	r.expect(t, "then docking", time.Second, 0.2)
	dock.Stop()
	nav.Stop()
	r.expect(t, "all have timed out", 700*time.Millisecond, 0)
	r.command("cmd_vel_nav", math.NaN())
	r.expect(t, "not a number", time.Second, 0)
}

func TestReflexesStopAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		trigger         func(*rig)
		within          time.Duration
		later, backward float64
	}{
		"emergency stop": {func(r *rig) {
			ros.Advertise[*std_msgs.Bool](r.node, "emergency_stop", ros.DefaultQoS()).Publish(&std_msgs.Bool{Data: true})
		}, 0, 0, 0},
		"bumper": {func(r *rig) {
			ros.Advertise[*wend_msgs.Bumper](r.node, "bumper", ros.DefaultQoS()).Publish(&wend_msgs.Bumper{Left: true})
		}, 0, 0, -0.1},
		"no scans":        {func(r *rig) { r.lidar.Stop() }, 400 * time.Millisecond, 0, 0},
		"something close": {func(r *rig) { r.ahead = 0.14 }, 100 * time.Millisecond, 0.05, -0.1},
	} {
		r := newRig(t)
		forward := r.command("cmd_vel_nav", 0.5)
		r.expect(t, name+", before", 2*time.Second, 0.5)
		c.trigger(r)
		r.expect(t, name, c.within, 0)
		r.expect(t, name+", later", time.Second, c.later)
		forward.Stop()
		r.command("cmd_vel_nav", -0.1)
		r.expect(t, name+", backward", time.Second, c.backward)
	}
}

func TestBinaryCliffSensors(t *testing.T) {
	r := newRig(t)
	reading := math.Inf(-1)
	for _, name := range []string{"left", "front_left", "front_right", "right"} {
		p := ros.Advertise[*sensor_msgs.Range](r.node, "cliff/"+name, ros.DefaultQoS())
		r.node.Every(20*time.Millisecond, func() {
			p.Publish(&sensor_msgs.Range{MinRange: 0.04, MaxRange: 0.04, Range: float32(reading)})
		})
	}
	r.command("cmd_vel_nav", 0.2)
	r.expect(t, "over floor", time.Second, 0.2)
	reading = math.Inf(1)
	r.expect(t, "at a cliff", 20*time.Millisecond, 0)
}

func TestTheWheelsAreHeldByControlAndByTheEmergencyStop(t *testing.T) {
	const stop, release = "stop", "release"
	const stopped, byHand = wend_msgs.ControlStopped, wend_msgs.ControlDrivenByHand
	const paused, working = wend_msgs.ControlPaused, wend_msgs.ControlWorking
	for name, c := range map[string]struct {
		events      []string
		nav, teleop bool // whether each moves the robot afterwards
	}{
		"stopped":                          {[]string{stopped}, false, false},
		"driven by hand":                   {[]string{byHand}, false, true},
		"handed back":                      {[]string{byHand, paused}, true, true},
		"released, and the owner is dead":  {[]string{stopped, release}, true, true},
		"the owner died during a drive":    {[]string{byHand, stop, release}, true, true},
		"a needless release":               {[]string{byHand, release}, false, true},
		"only the owner heard the release": {[]string{stop, stopped, paused}, true, true},
		"the owner answers late":           {[]string{stop, release, stopped, working}, true, true},
		"a late answer after a new stop":   {[]string{stop, stopped, release, stop, paused}, false, false},
		"the owner has not heard the stop": {[]string{stop, paused}, false, false},
		"the owner has forgotten the stop": {[]string{stopped, working}, false, false},
	} {
		r := newRig(t)
		stops := ros.Advertise[*std_msgs.Bool](r.node, "emergency_stop", ros.DefaultQoS())
		control := ros.Advertise[*wend_msgs.Control](r.node, "control", ros.LatchedQoS())
		reported := false
		r.command("cmd_vel_dock", 0.3)
		r.expect(t, name+", before", time.Second, 0.3)
		for i, event := range c.events {
			if event == stop || event == release {
				stops.Publish(&std_msgs.Bool{Data: event == stop})
			} else {
				control.Publish(&wend_msgs.Control{State: event, Paused: event != working})
			}
			r.Run(0)
			if i == 0 {
				r.expect(t, name+", at once", 0, 0)
			}
		}
		faults.Listen(r.node, func(f faults.Fault) { reported = reported || f.Name == faults.EmergencyStop })
		r.expect(t, name, 2*time.Second, map[bool]float64{true: 0.3}[c.nav])
		r.command("cmd_vel_teleop", 0.1)
		r.expect(t, name+", by hand", time.Second, map[bool]float64{true: 0.1}[c.teleop])
		if reported == c.teleop {
			t.Errorf("%s: a stop is reported: %v", name, reported)
		}
	}
}

func TestABaseThatRestartsIsHeldAtOnce(t *testing.T) {
	r := newRig(t)
	r.base.Close()
	ros.Advertise[*wend_msgs.Control](r.node, "control", ros.LatchedQoS()).Publish(&wend_msgs.Control{State: wend_msgs.ControlStopped})
	r.command("cmd_vel_nav", 0.3)
	r.startBase(t)
	for range 40 {
		r.expect(t, "after the restart", 50*time.Millisecond, 0)
	}
}

func TestTheAdviceOfADarkFloorZoneWarnsOfStairs(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"left", "front_left", "front_right", "right"} {
		p := ros.Advertise[*sensor_msgs.Range](r.node, "cliff/"+name, ros.DefaultQoS())
		r.node.Every(20*time.Millisecond, func() { p.Publish(&sensor_msgs.Range{MaxRange: 1, Range: 0.5}) })
	}
	var advice string
	faults.Listen(r.node, func(f faults.Fault) { advice = f.Message })
	r.Run(40 * time.Second)
	if !strings.Contains(advice, "dark-floor zone") || !strings.Contains(advice, "never draw one near stairs") {
		t.Errorf("got %q", advice)
	}
}

func TestAnIdleBaseFallsSilentUnlessItIsHeld(t *testing.T) {
	r := newRig(t)
	sent := 0
	ros.Subscribe(r.node, "cmd_vel", ros.DefaultQoS(), func(*geometry_msgs.Twist) { sent++ })
	sentWithin := func(d time.Duration) int {
		sent = 0
		r.Run(d)
		return sent
	}
	nav := r.command("cmd_vel_nav", 0.1)
	r.expect(t, "driving", 3*time.Second, 0.1)
	nav.Stop()
	r.expect(t, "stopped", 600*time.Millisecond, 0)
	if zeros := sentWithin(time.Second); zeros < 10 {
		t.Errorf("only %d zeros follow the stop, and some may be lost", zeros)
	}
	if zeros := sentWithin(5 * time.Second); zeros > 0 {
		t.Errorf("an idle base sends %d commands", zeros)
	}
	ros.Advertise[*std_msgs.Bool](r.node, "emergency_stop", ros.DefaultQoS()).Publish(&std_msgs.Bool{Data: true})
	if zeros := sentWithin(5 * time.Second); zeros < 100 {
		t.Errorf("a held base sends only %d commands in 5 s", zeros)
	}
}
