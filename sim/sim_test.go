package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

var (
	middle     = geom.NewPose(2.6, 2.1, 0)
	everywhere = []world.Shape{{At: [2]float64{2.6, 2.1}, Radius: 9}}
)

// start puts the robot in the middle of the empty room, on a dock without power. Change may alter both first.
func start(t *testing.T, change func(*world.World, *sim.Params)) *sim.Simulation {
	t.Helper()
	p := sim.Defaults()
	p.Dock.Power = 0
	w, err := world.Load("empty", world.Options{Radius: p.Radius, Dock: &middle})
	if err != nil {
		t.Fatal(err)
	}
	if change != nil {
		change(w, &p)
	}
	return sim.New(w, p, seeded(1))
}

func run(s *sim.Simulation, c sim.Command, seconds float64) sim.State {
	s.Command = c
	for range int(math.Round(seconds * sim.StepRate)) {
		s.Step()
	}
	return s.State()
}

func ahead(speed float64) sim.Command { return sim.Command{Twist: drive.Twist{Linear: speed}} }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %.6g, want %.6g", what, got, want)
	}
}

func TestSteadyTurnRadius(t *testing.T) {
	for _, wheels := range [][2]float64{{0.1, 0.3}, {0, 0.2}, {0.4, 0.25}} {
		left, right := wheels[0], wheels[1]
		s := start(t, nil)
		turn := sim.Command{Twist: drive.Vacuum().Twist(left, right)}
		run(s, turn, 1)
		var circle geom.Path
		for range 15 * sim.StepRate {
			circle = append(circle, run(s, turn, 1.0/sim.StepRate).Pose.Point)
		}
		low, high := circle.Bounds()
		near(t, "radius", (high.X-low.X)/2, math.Abs(0.23/2*(right+left)/(right-left)), 1e-4)
	}
}

func TestAccelerationTopSpeedAndBrakes(t *testing.T) {
	s := start(t, nil)
	state := run(s, ahead(9), 0.5)
	near(t, "speed after 0.5 s", state.Velocity.Linear, 0.25, 1e-9)
	near(t, "semi-implicit distance", state.Pose.X-middle.X, 0.5/3600*30*31/2, 1e-9)
	near(t, "top speed", run(s, ahead(9), 1).Velocity.Linear, 0.5, 1e-9)
	near(t, "slowing", run(s, ahead(0.01), 0.2).Velocity.Linear, 0.4, 1e-9)
	near(t, "braking", run(s, ahead(0), 0.1).Velocity.Linear, 0.15, 1e-9)
	spin := run(start(t, nil), sim.Command{Twist: drive.Twist{Angular: 4}}, 0.2)
	near(t, "rate of turn", spin.Velocity.Angular, 2*0.1/0.23, 1e-9)
}

func TestBodyStallsWithinTheBumpersTravel(t *testing.T) {
	for yaw, want := range map[float64][2]bool{0: {true, true}, 0.5: {false, true}, -0.5: {true, false}} {
		s := start(t, func(w *world.World, _ *sim.Params) { w.Dock.Yaw = yaw })
		depth := run(s, ahead(0.5), 10).Pose.X + 0.165 - 5.1
		left, right := s.Bumper()
		totals := s.Totals()
		if depth <= 0 || depth > 0.015 || totals.Contacts != 1 || [2]bool{left, right} != want {
			t.Errorf("yaw %g: %.4f m deep, bumper %v %v, %+v", yaw, depth, left, right, totals)
		}
		run(s, ahead(-0.1), 1)
		if left, right := s.Bumper(); left || right {
			t.Errorf("yaw %g: still pressed after backing off", yaw)
		}
	}
}

func TestLidar(t *testing.T) {
	s := start(t, func(_ *world.World, p *sim.Params) { p.Lidar.Range = 2.6 })
	var sum, squares float64
	const scans = 2000
	for range scans {
		ranges := s.Scan()
		if len(ranges) != 90 || !math.IsInf(float64(ranges[45+10]), 1) {
			t.Fatalf("%d rays; the corner, out of range, reads %g", len(ranges), ranges[55])
		}
		off := float64(ranges[45+20]) - 2/math.Sin(80*math.Pi/180)
		sum += off
		squares += off * off
	}
	near(t, "bias", sum/scans, 0, 0.001)
	near(t, "noise", math.Sqrt(squares/scans), 0.01, 0.001)
}

func TestDustDecaysExponentially(t *testing.T) {
	for name, c := range map[string]struct {
		rugs, stains     []world.Shape
		suction          float64
		density, removal float64
	}{
		"parquet":      {nil, nil, 1, 0.5, 4},
		"rug":          {everywhere, nil, 1, 0.5, 4 * 0.6},
		"stain":        {nil, everywhere, 1, 3.5, 4},
		"half suction": {nil, nil, 0.5, 0.5, 2},
		"off":          {nil, nil, 0, 0.5, 0},
	} {
		s := start(t, func(w *world.World, _ *sim.Params) {
			w.Rugs = c.rugs
			w.Stains = c.stains
		})
		run(s, sim.Command{Suction: c.suction, Brushes: true}, 0.5)
		for offset, removal := range map[float64]float64{0.1: c.removal, 0.15: 0} {
			cell := grid.Layout{Origin: middle.Add(geom.Point{X: offset}), Resolution: 0.05, Width: 1, Height: 1}
			before, now := s.Dust(grid.Mask{Layout: cell, Cells: []bool{true}})
			near(t, name+" before", before/0.0025, c.density, 1e-9)
			near(t, name+" after", now/before, math.Exp(-removal*0.5), 1e-5)
		}
	}
}

func TestPowerConsumption(t *testing.T) {
	for name, c := range map[string]struct {
		rugs    []world.Shape
		command sim.Command
		watts   float64
	}{
		"idle":     {nil, sim.Command{}, 5},
		"cleaning": {nil, sim.Command{Twist: ahead(0.3).Twist, Suction: 1}, 5 + 3.5*9.81*0.02*0.3/0.6 + 25},
		"rug, mop": {everywhere, sim.Command{Twist: ahead(-0.3).Twist, Mop: true}, 5 + 3.5*9.81*0.05*0.3/0.6 + 4},
	} {
		s := start(t, func(w *world.World, _ *sim.Params) { w.Rugs = c.rugs })
		before := run(s, c.command, 1).Battery
		after := run(s, c.command, 1).Battery
		near(t, name, (before-after)*75*3600, c.watts, 1e-6)
		near(t, name+" in total", s.Totals().Energy, (1-after)*75, 1e-9)
	}
}

func TestChargeFlowsOnlyOnTheContacts(t *testing.T) {
	s := start(t, func(_ *world.World, p *sim.Params) {
		p.Dock.Power = 40
		p.Battery.Level = 0.5
		p.Battery.Health = 0.5
	})
	near(t, "level", run(s, sim.Command{}, 9).Battery, 0.5+40*9/3600.0/37.5, 1e-9)
	state := run(s, ahead(-0.07), 1)
	if state.Docked || state.Power >= 0 {
		t.Errorf("7 cm off: %+v", state)
	}
	dock, seen := s.Beacon()
	if off := dock.Dist(s.State().Pose.Local(middle.Point)); !seen || off > 0.04 {
		t.Errorf("the beacon is seen: %v, %g m off", seen, off)
	}
	run(s, ahead(0.3), 3)
	_, seen = s.Beacon()
	if seen {
		t.Error("the beacon shows behind the dock")
	}
}

func TestAnEmptyBatteryStopsTheRobot(t *testing.T) {
	s := start(t, func(_ *world.World, p *sim.Params) { p.Battery.Level = 1e-5 })
	state := run(s, sim.Command{Twist: ahead(0.3).Twist, Suction: 1}, 2)
	if state.Velocity.Linear != 0 || state.Vacuum || state.Battery != 0 {
		t.Errorf("got %+v", state)
	}
}

func TestNoObjectIsPlacedOnTheRobot(t *testing.T) {
	s := start(t, func(w *world.World, _ *sim.Params) {
		w.Events = []world.Event{{Time: 1, Place: &world.Shape{At: [2]float64{2.6, 2.1}, Radius: 0.1}}}
	})
	run(s, sim.Command{}, 2)
	early := s.Solid().At(middle.Point, false)
	run(s, ahead(0.3), 3)
	if early || !s.Solid().At(middle.Point, false) {
		t.Error("the box must wait until the robot has left")
	}
}

func TestARobotThatStandsSeesWhatIsPutBeforeIt(t *testing.T) {
	s := start(t, func(w *world.World, _ *sim.Params) {
		w.Events = []world.Event{{Time: 1, Place: &world.Shape{At: [2]float64{3.6, 2.1}, Radius: 0.2}}}
	})
	const straightAhead = 45
	near(t, "the range to the wall", float64(s.Scan()[straightAhead]), 2.5, 0.05)
	run(s, sim.Command{}, 2)
	near(t, "the range to the box", float64(s.Scan()[straightAhead]), 0.8, 0.05)
}

func TestALongTraceKeepsEverySample(t *testing.T) {
	s := start(t, nil)
	circle := sim.Command{Twist: drive.Twist{Linear: 0.1, Angular: 0.5}, Suction: 0.5}
	want := []sim.State{s.State()}
	for sample := 1; sample <= 10_000; sample++ {
		want = append(want, run(s, circle, 0.1))
		if sample%4500 == 0 && !slices.Equal(s.Trace(), want) {
			t.Fatal("the trace differs after sample", sample)
		}
	}
	if !slices.Equal(s.Trace(), want) {
		t.Error("the trace differs at the end")
	}
}
