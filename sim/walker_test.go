package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

const cartFootprint = "[[0.45, 0.25], [-0.45, 0.25], [-0.45, -0.25], [0.45, -0.25]]"

// acrossTheMiddle leads straight through a robot in the middle of the empty room, along its heading.
var acrossTheMiddle = [][2]float64{{0.4, 2.1}, {4.8, 2.1}}

func among(t *testing.T, footprint string, walkers ...world.Walker) *sim.Simulation {
	t.Helper()
	return start(t, func(w *world.World, p *sim.Params) {
		p.Footprint = footprint
		if err := w.AddWalkers(walkers); err != nil {
			t.Fatal(err)
		}
	})
}

// waitUntil lets the robot stand until a condition is true.
func waitUntil(t *testing.T, s *sim.Simulation, condition func() bool) {
	t.Helper()
	for began := s.State().Time; !condition(); run(s, sim.Command{}, 1.0/sim.StepRate) {
		if s.State().Time > began+300 {
			t.Fatal("it never happened")
		}
	}
}

// awaitWalker lets the robot stand until the first walker comes toward it along the x axis, and is at an offset from it.
func awaitWalker(t *testing.T, s *sim.Simulation, offset float64) {
	t.Helper()
	beyond := func() bool { return (s.Walkers(0)[0].X-middle.X)/offset > 1 }
	waitUntil(t, s, beyond)
	waitUntil(t, s, func() bool { return !beyond() })
}

func expectTouches(t *testing.T, s *sim.Simulation, since sim.Totals, movedInto, walkedInto int) {
	t.Helper()
	now := s.Totals()
	if now.MovedIntoWalkers-since.MovedIntoWalkers != movedInto || now.WalkedInto-since.WalkedInto != walkedInto || now.Contacts != 0 {
		t.Errorf("from %+v to %+v; want %d moved into, %d walked into, and no contact", since, now, movedInto, walkedInto)
	}
}

func TestAWalkerPassesThroughAStandingRobot(t *testing.T) {
	s := among(t, "", world.Walker{Route: acrossTheMiddle, Speed: new(1.0)})
	awaitWalker(t, s, 1)
	before := s.Totals()
	scan := s.Scan()
	near(t, "range to the walker", float64(scan[len(scan)/2]), 0.8, 0.06)
	run(s, sim.Command{}, 0.7)
	if left, right := s.Bumper(); !left || !right {
		t.Error("the bumper does not feel the walker")
	}
	run(s, sim.Command{}, 0.3)
	near(t, "longest range of a covered lidar", float64(slices.Max(s.Scan())), 0, 0.05)
	run(s, sim.Command{}, 1)
	near(t, "walker's x", s.Walkers(0)[0].X, middle.X-1, 0.03)
	near(t, "robot's shift", s.State().Pose.Dist(middle.Point), 0, 0)
	expectTouches(t, s, before, 0, 1)
}

func TestTheRobotsMotionDecidesWhoseTouchItIs(t *testing.T) {
	for name, c := range map[string]struct {
		footprint             string
		walkerAt              float64
		twist                 drive.Twist
		movedInto, walkedInto int
	}{
		"head-on":               {"", 1, drive.Twist{Linear: 0.3}, 1, 0},
		"creeping":              {"", 1, drive.Twist{Linear: 0.03}, 1, 0},
		"all but standing":      {"", 1, drive.Twist{Linear: 0.015}, 0, 1},
		"overtaken":             {"", -1, drive.Twist{Linear: 0.2}, 0, 1},
		"backing into it":       {"", -1, drive.Twist{Linear: -0.1}, 1, 0},
		"a disc that spins":     {"", 1, drive.Twist{Angular: 1}, 0, 1},
		"a cart head-on":        {cartFootprint, 1, drive.Twist{Linear: 0.3}, 1, 0},
		"a cart that backs off": {cartFootprint, 1, drive.Twist{Linear: -0.1}, 0, 1},
		"a cart that swings":    {cartFootprint, 1.5, drive.Twist{Angular: 2.6}, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := among(t, c.footprint, world.Walker{Route: acrossTheMiddle, Speed: new(1.0)})
			awaitWalker(t, s, c.walkerAt)
			before := s.Totals()
			run(s, sim.Command{Twist: c.twist}, 2)
			expectTouches(t, s, before, c.movedInto, c.walkedInto)
		})
	}
}

func TestTheRobotCannotDriveThroughAWalker(t *testing.T) {
	for footprint, front := range map[string]float64{"": sim.Defaults().Radius, cartFootprint: 0.45} {
		s := among(t, footprint, world.Walker{Route: [][2]float64{{4.2, 2.1}, {4.8, 2.1}}, Speed: new(0.05)})
		waitUntil(t, s, func() bool { return s.Walkers(0)[0].X < 4.26 })
		run(s, ahead(0.3), 8)
		near(t, "gap", s.Walkers(0)[0].X-0.2-s.State().Pose.X-front, -0.01, 0.01)
		expectTouches(t, s, sim.Totals{}, 1, 0)
	}
}

func TestAWalkerThatGivesWayGoesRound(t *testing.T) {
	s := among(t, cartFootprint, world.Walker{Route: acrossTheMiddle, GivesWay: true})
	low, high, gap := math.Inf(1), 0.0, math.Inf(1)
	for range 30 * sim.StepRate {
		s.Step()
		low, high, gap = min(low, s.Walkers(0)[0].X), max(high, s.Walkers(0)[0].X), min(gap, s.GapToWalkers())
	}
	if low > 0.5 || high < 4.7 || gap < 0.199 {
		t.Errorf("it went from %.2f to %.2f, and came within %.2f m", low, high, gap)
	}
}

func TestRoamersKeepOffWallsAndIgnoreTheRobot(t *testing.T) {
	w, err := world.Load("flat", world.Options{Radius: 0.165})
	if err == nil {
		err = w.AddWalkers([]world.Walker{{Count: new(3)}, {Kind: "Pet", Count: new(3)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	p := sim.Defaults()
	p.Sensors = sim.Realistic
	standing, driving := sim.New(w, p, seeded(3)), sim.New(w, p, seeded(3))
	driving.Command.Twist = drive.Twist{Linear: -0.2, Angular: 0.1}
	ways := make([]geom.Path, len(w.Walkers))
	for range 60 * sim.StepRate {
		standing.Step()
		driving.Step()
		for i, at := range standing.Walkers(0) {
			ways[i] = append(ways[i], at)
			if !w.Walkers[i].Fits(w.Solid, at) || at != driving.Walkers(0)[i] {
				t.Fatalf("walker %d is at %v, and at %v beside a robot that drives", i, at, driving.Walkers(0)[i])
			}
		}
	}
	for i, way := range ways {
		if way.Length() < 15 {
			t.Errorf("walker %d went only %.1f m", i, way.Length())
		}
	}
}

func TestClearanceIsThatOfTheTrueFootprint(t *testing.T) {
	near(t, "a disc", among(t, "").Clearance(3), 2-sim.Defaults().Radius, 1e-6)
	cart := among(t, cartFootprint)
	near(t, "a cart", cart.Clearance(3), 1.75, 1e-6)
	near(t, "beyond the limit", cart.Clearance(1), 1, 0)
	cart.Carry(geom.NewPose(2.6, 2.1, math.Pi/4))
	near(t, "a turned cart", cart.Clearance(3), 2-0.7/math.Sqrt2, 1e-6)
}
