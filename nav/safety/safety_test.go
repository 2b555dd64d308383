package safety_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/safety"
)

var body = drive.Vacuum()

// robot has ideal wheels and a filter. It starts at the origin and faces along the x axis.
// The x coordinates of the things in its world are +Inf until a test places them.
type robot struct {
	*safety.Filter
	t        *testing.T
	params   safety.Params
	now      time.Duration
	pose     geom.Pose
	output   drive.Twist
	hazards  []safety.Hazard
	commands map[safety.Source]drive.Twist // repeated every period

	wall, glass, cliff       float64
	lidarOn, sonarOn, cliffs bool
	stalled                  bool
	delay, deadBand          float64
}

func newRobot(t *testing.T, hasLidar bool) *robot {
	far := math.Inf(1)
	r := &robot{
		t: t, params: safety.DefaultParams(), commands: map[safety.Source]drive.Twist{},
		wall: far, glass: far, cliff: far, lidarOn: hasLidar, sonarOn: true,
	}
	r.Filter = safety.New(safety.Config{
		Body: body, Params: &r.params, Lidar: hasLidar, Sonars: 1, CliffSensors: 1,
		Now:          func() time.Duration { return r.now },
		MapPose:      func() (geom.Pose, error) { return r.pose, nil },
		CommandDelay: func() float64 { return r.delay },
		DeadBand:     func() float64 { return r.deadBand },
		Send:         func(twist drive.Twist) { r.output = twist },
		Report:       func(h safety.Hazard, _ geom.Point) { r.hazards = append(r.hazards, h) },
	})
	return r
}

func atFront() (geom.Pose, error) { return geom.NewPose(body.Radius, 0, 0), nil }

// gapTo returns the distance from the robot's front to an x coordinate.
func (r *robot) gapTo(x float64) float64 { return x - r.pose.X - body.Radius }

func (r *robot) drive(from safety.Source, speed float64) {
	r.commands[from] = drive.Twist{Linear: speed}
}

func (r *robot) run(seconds float64) {
	for range int(math.Round(seconds / safety.Period.Seconds())) {
		r.now += safety.Period
		velocity := r.output
		if r.stalled {
			velocity = drive.Twist{}
		}
		r.pose = drive.Advance(r.pose, velocity, safety.Period.Seconds())
		r.SetOdometry(r.pose, velocity)
		r.sense()
		for source := safety.Teleop; source >= safety.Navigation; source-- {
			if twist, ok := r.commands[source]; ok {
				r.Command(source, twist)
			}
		}
		r.Tick()
	}
}

func (r *robot) sense() {
	if r.lidarOn {
		beam := logodds.Beam{Direction: geom.Point{X: 1}, Range: min(r.wall-r.pose.X, 6), Hit: true}
		r.SetScan(lidar.Scan{Beams: []logodds.Beam{beam}}, geom.Pose{})
	}
	if r.sonarOn {
		r.SetSonar(0, r.gapTo(min(r.wall, r.glass)), atFront)
	}
	if r.cliffs {
		height := 0.02
		if r.gapTo(r.cliff) < 0 {
			height = math.Inf(1)
		}
		r.SetCliffSensor(0, height, atFront)
	}
}

// expect runs for some seconds, and then checks the forward speed.
func (r *robot) expect(what string, seconds, speed float64) {
	r.t.Helper()
	r.run(seconds)
	if !(math.Abs(r.output.Linear-speed) < 1e-6) {
		r.t.Errorf("%s: got %.3f m/s, want %g", what, r.output.Linear, speed)
	}
}

func (r *robot) expectHazards(want ...safety.Hazard) {
	r.t.Helper()
	if !slices.Equal(r.hazards, want) {
		r.t.Errorf("got the hazards %v, want %v", r.hazards, want)
	}
}

func square(x, side float64) []geom.Polygon {
	return []geom.Polygon{{{X: x, Y: -side / 2}, {X: x + side, Y: -side / 2}, {X: x + side, Y: side / 2}, {X: x, Y: side / 2}}}
}

func TestPriorityAndTimeOut(t *testing.T) {
	r := newRobot(t, true)
	speeds := []float64{safety.Navigation: 0.1, safety.Recovery: 0.2, safety.Docking: 0.3, safety.Teleop: 0.15}
	for source, speed := range speeds {
		r.drive(safety.Source(source), speed)
	}
	for source, speed := range slices.Backward(speeds) {
		r.expect("the highest active source", 1, speed)
		delete(r.commands, safety.Source(source))
		r.expect("before its time-out", 0.2, speed)
	}
	r.expect("no active source", 0.5, 0)
}

func TestVelocityAndAccelerationLimits(t *testing.T) {
	r := newRobot(t, true)
	r.expect("after a pause", 5, 0)
	r.drive(safety.Navigation, 3)
	r.expect("accelerating", 0.5, 0.5*body.Acceleration)
	r.expect("at top speed", 1, body.MaxSpeed)
	r.drive(safety.Navigation, 0)
	r.expect("decelerating", 0.5, body.MaxSpeed-0.5*body.Acceleration)
	r.deadBand = 0.04
	r.drive(safety.Navigation, 0.01)
	r.expect("raised over the dead band", 1, 0.05)
}

func TestReleasingTeleopBrakes(t *testing.T) {
	r := newRobot(t, true)
	r.drive(safety.Teleop, 0.5)
	r.expect("driving", 2, 0.5)
	r.Command(safety.Teleop, drive.Twist{})
	r.expect("released", 0, 0)
}

func TestEmergencyStop(t *testing.T) {
	r := newRobot(t, true)
	r.drive(safety.Teleop, 0.5)
	r.run(2)
	r.SetEmergencyStop(true)
	r.expect("at once", 0, 0)
	r.expect("while engaged", 1, 0)
	r.SetEmergencyStop(false)
	r.expect("released", 2, 0.5)
}

func TestAReleaseCarriesOutNoCommandFromTheStop(t *testing.T) {
	r := newRobot(t, true)
	r.SetEmergencyStop(true)
	r.run(1)
	r.Command(safety.Teleop, drive.Twist{Linear: 0.5})
	r.SetEmergencyStop(false)
	r.run(1)
	if r.pose != (geom.Pose{}) {
		t.Errorf("the robot has moved to %v", r.pose)
	}
}

func TestStopsWithoutRanges(t *testing.T) {
	for _, hasLidar := range []bool{true, false} {
		r := newRobot(t, hasLidar)
		r.drive(safety.Navigation, 0.3)
		r.run(1)
		r.lidarOn = false
		r.sonarOn = hasLidar // Sonars do not stand in for a lidar that is fitted.
		r.expect("before the time-out", 0.3, 0.3)
		r.expect("at the time-out", 0.05, 0)
		early := r.LidarFailed()
		r.run(10)
		if early || r.LidarFailed() != hasLidar {
			t.Errorf("lidar %v: LidarFailed is first %v, and then %v", hasLidar, early, r.LidarFailed())
		}
	}
}

func TestCollisionMonitorSlowsToACreep(t *testing.T) {
	speedAt := func(gap, delay float64) float64 {
		r := newRobot(t, true)
		r.wall = 2
		r.delay = delay
		r.params.CreepDistance = 0.1
		r.drive(safety.Navigation, 0.5)
		for r.gapTo(r.wall) > gap && r.now < time.Minute {
			r.run(0.05)
		}
		r.expectHazards() // The scan explains the sonar's echoes.
		return r.output.Linear
	}
	far, near, delayed, last := speedAt(0.6, 0), speedAt(0.25, 0), speedAt(0.25, 0.2), speedAt(0.05, 0)
	if far != 0.5 || near > 0.4 || delayed > near-0.03 || math.Abs(last-0.05) > 1e-6 {
		t.Errorf("got %.3f m/s far off, %.3f near, %.3f near with a delay, and %.3f at last", far, near, delayed, last)
	}
}

func TestBrakesForASuddenObstacle(t *testing.T) {
	r := newRobot(t, true)
	r.drive(safety.Navigation, 0.5)
	r.run(2)
	r.wall = r.pose.X + body.Radius + 0.05
	r.sense()
	r.expect("with the scan", 0, 0)
	r.drive(safety.Navigation, -0.2)
	r.expect("reversing", 1, -0.2)
}

func TestBumper(t *testing.T) {
	r := newRobot(t, true)
	r.drive(safety.Navigation, 0.3)
	r.run(1)
	r.SetBumper(true, geom.Point{})
	r.expect("at once", 0, 0)
	r.SetBumper(true, geom.Point{})
	r.expect("forward", 2, 0)
	r.drive(safety.Navigation, -0.1)
	r.expect("reversing", 1, -0.1)
	r.expectHazards(safety.Bump)

	r = newRobot(t, true)
	r.wall = body.Radius
	r.run(0.1)
	r.SetBumper(true, geom.Point{})
	r.expectHazards() // The scan explains this bump.
}

func TestSonarStopsShortOfGlass(t *testing.T) {
	r := newRobot(t, true)
	r.run(0.1)
	r.SetSonar(0, 0.1, atFront)
	r.run(0.1)
	r.expectHazards() // A single echo is ignored.

	r.glass = 1
	r.drive(safety.Navigation, 0.3)
	r.run(20)
	gap := r.gapTo(r.glass)
	if gap < 0.005 || gap > 0.02 || !slices.Contains(r.hazards, safety.Echo) {
		t.Errorf("stopped %.3f m from the glass, with %d reports", gap, len(r.hazards))
	}
}

func TestAnOperatorMustLetGoAfterASonarStop(t *testing.T) {
	r := newRobot(t, true)
	r.glass = 1
	r.drive(safety.Teleop, 0.3)
	r.expect("held forward", 10, 0)
	if gap := r.gapTo(r.glass); gap < 0.15 {
		t.Errorf("stopped only %.3f m from the glass", gap)
	}
	r.drive(safety.Teleop, 0)
	r.run(1)
	r.drive(safety.Teleop, 0.05)
	r.expect("after letting go", 0.5, 0.05)
}

func TestStall(t *testing.T) {
	r := newRobot(t, true)
	r.drive(safety.Navigation, 0.3)
	r.run(1)
	r.stalled = true
	r.run(1.2)
	r.expectHazards()
	delete(r.commands, safety.Navigation)
	r.expect("stalled", 0.05, 0)
	r.expectHazards(safety.Stall)
}

func TestARobotThatStallsAfterATurnReversesALittle(t *testing.T) {
	r := newRobot(t, true)
	r.cliffs = true
	r.commands[safety.Navigation] = drive.Twist{Angular: 1}
	r.run(1.5)
	r.stalled = true
	r.drive(safety.Navigation, 0.2)
	r.run(2)
	delete(r.commands, safety.Navigation)
	r.run(1)
	caught := r.pose
	r.stalled = false
	r.drive(safety.Recovery, -0.1)
	r.run(3)
	if back := -caught.Local(r.pose.Point).X; back < 0.01 || back > 0.05 {
		t.Errorf("the robot has reversed by %.3f m", back)
	}
}

func TestKeepOutZone(t *testing.T) {
	r := newRobot(t, true)
	r.SetZones(square(1, 1), nil)
	r.drive(safety.Teleop, 0.5)
	r.run(10)
	if gap := r.gapTo(1); gap < 0 || gap > 0.02 {
		t.Errorf("stopped %.3f m from the zone", gap)
	}
	r.SetZones(square(0.5, 1), nil)
	r.expect("leaving a zone that was drawn over the robot", 2, 0.5)
}

func TestAZoneUnderTheRimBarsOnlyTheWayIn(t *testing.T) {
	for yaw, speed := range map[float64]float64{0: 0, 1.3: 0, 1.9: 0.2, 2.5: 0.2, math.Pi: 0.2} {
		r := newRobot(t, true)
		r.pose.Yaw = yaw
		r.SetZones(square(0.6*body.Radius, 2), nil)
		r.drive(safety.Teleop, 0.2)
		r.expect(fmt.Sprint("heading ", yaw), 2, speed)
		if r.pose.X > 0.001 {
			t.Errorf("heading %g: the robot went %.3f m further in", yaw, r.pose.X)
		}
	}
}

func TestStopsAtACliffAndRetreats(t *testing.T) {
	r := newRobot(t, true)
	r.cliffs = true
	r.cliff = 1
	r.drive(safety.Navigation, 0.5)
	r.expect("at the cliff", 20, 0)
	if over := -r.gapTo(r.cliff); over < 0 || over > r.params.CliffLead {
		t.Errorf("the sensor is %.3f m over the edge", over)
	}
	r.expectHazards(safety.Cliff, safety.Cliff, safety.Cliff)
	_, early := r.Trapped()
	r.run(20)
	if _, trapped := r.Trapped(); early || !trapped {
		t.Errorf("Trapped is first %v, and then %v", early, trapped)
	}
	r.drive(safety.Recovery, -0.1)
	r.expect("retreating", 1, -0.08)
	if _, trapped := r.Trapped(); trapped {
		t.Error("still trapped after the retreat")
	}
}

func TestDarkFloorIsNoCliff(t *testing.T) {
	r := newRobot(t, true)
	r.cliffs = true
	r.cliff = 0.5
	r.SetZones(nil, square(0.4, 3))
	r.drive(safety.Navigation, 0.2)
	r.expect("on the dark floor", 5, 0.2)
	r.expectHazards()
}

func TestReversesOnlyOverKnownFloor(t *testing.T) {
	for name, c := range map[string]struct {
		source      safety.Source
		charging    bool
		least, most float64 // m reversed
	}{
		"without a trail": {safety.Teleop, false, 0, 0.03},
		"off the dock":    {safety.Teleop, true, 0.45, 0.53},
		"undocking":       {safety.Docking, false, 0.9, 1},
	} {
		r := newRobot(t, true)
		r.cliffs = true
		r.SetCharging(c.charging)
		r.drive(c.source, -0.1)
		r.run(10)
		if reversed := -r.pose.X; reversed < c.least || reversed > c.most {
			t.Errorf("%s: reversed %.3f m, want %g to %g", name, reversed, c.least, c.most)
		}
	}
}

func TestBackUpsAndTurnsDoNotCreepBeyondTheTrail(t *testing.T) {
	r := newRobot(t, true)
	r.cliffs = true
	r.drive(safety.Teleop, 0.1)
	r.run(2)
	for range 20 {
		r.drive(safety.Teleop, -0.1)
		r.run(3)
		for _, turn := range []float64{0, 0.4, 0, -0.4, 0, -0.4, 0, 0.4, 0} {
			r.commands[safety.Teleop] = drive.Twist{Angular: turn}
			r.run(0.5)
		}
	}
	if r.pose.X < -0.025 {
		t.Errorf("the robot is %.3f m behind its start", -r.pose.X)
	}
}

func TestAFailedCliffSensorStopsTheRobot(t *testing.T) {
	r := newRobot(t, true)
	r.drive(safety.Navigation, 0.2)
	r.expect("without cliff sensors", 6, 0.2)
	if _, failed := r.FailedCliffSensor(); failed {
		t.Error("a sensor that is not fitted has failed")
	}
	r.SetCliffSensor(0, math.NaN(), atFront)
	r.expect("after an invalid reading", 0.05, 0)
	if _, failed := r.FailedCliffSensor(); !failed {
		t.Error("a sensor without a valid reading has not failed")
	}
	r.cliffs = true
	r.expect("with valid readings", 1, 0.2)
}
