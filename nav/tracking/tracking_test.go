package tracking_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/tracking"
)

// scan returns what a lidar with a field of view sees of some discs at a time. It faces along x.
func scan(origin geom.Point, discs []motion.Mover, time, view float64, random *rand.Rand) (beams []logodds.Beam) {
	for angle := -view / 2; angle < view/2; angle += math.Pi / 180 {
		b := logodds.Beam{Direction: geom.Polar(1, angle), Range: 10}
		for _, d := range discs {
			to := d.At(time).Sub(origin)
			along, aside := to.Dot(b.Direction), to.Cross(b.Direction)
			if along > 0 && math.Abs(aside) < d.Radius {
				b.Range = min(b.Range, along-math.Sqrt(d.Radius*d.Radius-aside*aside)+0.01*random.NormFloat64())
				b.Hit = true
			}
		}
		beams = append(beams, b)
	}
	return beams
}

func hasPointOn(points []geom.Point, d motion.Mover) bool {
	return slices.ContainsFunc(points, func(p geom.Point) bool { return p.Dist(d.Position) < d.Radius+0.05 })
}

func TestFindsAWalkerInAnyDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for heading := 0.0; heading < 6; heading += math.Pi / 4 {
		walker := motion.Mover{Position: geom.Point{X: 3, Y: 1}, Velocity: geom.Polar(1.1, heading), Radius: 0.2}
		tracker := tracking.Tracker{Memory: 5}
		const end = 1.2
		for time := 0.0; time < end+0.01; time += 0.1 {
			tracker.Update(time, geom.Point{}, scan(geom.Point{}, []motion.Mover{walker}, time, 2*math.Pi, random))
		}
		movers := tracker.Movers(end, false)
		if len(movers) != 1 || movers[0].Position.Dist(walker.At(end)) > 0.1 || movers[0].Velocity.Dist(walker.Velocity) > 0.3 {
			t.Errorf("heading %.1f: got %.2f", heading, movers)
		}
		if static := tracker.Static(); len(static) > 0 {
			t.Errorf("heading %.1f: the walker has left %d static points", heading, len(static))
		}
	}
}

func TestPostsDoNotMoveWhileTheRobotDrivesPast(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	var posts []motion.Mover
	for i := range 60 {
		side := float64(2*(i%2) - 1)
		posts = append(posts, motion.Mover{Position: geom.Point{X: 8 * random.Float64(), Y: side * (0.5 + 2*random.Float64())}, Radius: 0.1})
	}
	tracker := tracking.Tracker{Memory: 5}
	for time := 0.0; time < 4; time += 0.05 {
		robot := geom.Point{X: 2 * time}
		tracker.Update(time, robot, scan(robot, posts, time, 2*math.Pi, random))
		if movers := tracker.Movers(time, false); len(movers) > 0 {
			t.Fatalf("at %.2f s: %.2f", time, movers)
		}
	}
}

func TestRemembersWhatIsOutOfSightUntilItIsSeenToHaveGone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	post := motion.Mover{Position: geom.Point{X: 1, Y: 0.5}, Radius: 0.1}
	tracker := tracking.Tracker{Memory: 5}
	passed := geom.Point{X: 2}
	tracker.Update(0, geom.Point{}, scan(geom.Point{}, []motion.Mover{post}, 0, math.Pi, random))
	tracker.Update(1, passed, scan(passed, nil, 1, math.Pi, random))
	if !hasPointOn(tracker.Static(), post) {
		t.Error("the post is forgotten behind the robot")
	}
	tracker.Update(2, passed, scan(passed, nil, 2, 2*math.Pi, random))
	if hasPointOn(tracker.Static(), post) {
		t.Error("the post is still there, though the lidar has seen through its place")
	}
}

// Nothing proves that such a person moves, since the floor that they cross was hidden, and they hide the floor that they leave.
func TestSomebodyWhoStepsOutAndComesNearerHasAVelocityAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	walker := motion.Mover{Position: geom.Point{X: 1.5}, Velocity: geom.Point{X: -1.2}, Radius: 0.2}
	tracker := tracking.Tracker{Memory: 5}
	const end = 0.2
	for time := 0.0; time < end+0.01; time += 0.1 {
		tracker.Update(time, geom.Point{}, scan(geom.Point{}, []motion.Mover{walker}, time, 2*math.Pi, random))
	}
	movers := tracker.Movers(end, true)
	if len(movers) != 1 || movers[0].Velocity.Dist(walker.Velocity) > 0.4 {
		t.Errorf("got %.2f", movers)
	}
}
