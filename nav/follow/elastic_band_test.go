package follow_test

import (
	"math"
	"testing"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/follow"
	"github.com/wend-robotics/wend/nav/geom"
)

// passBy drives along the x axis. It returns the robot's least distance to an obstacle, the least clearance
// of any bottleneck, and the robot's last pose.
func passBy(t *testing.T, obstacles geom.Path) (nearest, bottleneck float64, robot geom.Pose) {
	t.Helper()
	const clearance = 0.2
	f := follow.New(geom.Path{{}, {X: 2}}, follow.Limits{Body: body, Speed: 0.3, TurnRate: 2, Period: period}, drive.Twist{})
	nearest, bottleneck = math.Inf(1), math.Inf(1)
	for step := 0; !f.Done(); step++ {
		bottleneck = min(bottleneck, f.Deform(obstacles, clearance).Clearance)
		f.Hold(f.Brake(robot, obstacles, clearance-0.015))
		command, err := f.Step(robot)
		if err != nil || step > 2000 {
			t.Fatal("the robot does not arrive", err)
		}
		robot = drive.Advance(robot, command, period)
		for _, o := range obstacles {
			nearest = min(nearest, o.Dist(robot.Point))
		}
	}
	return nearest, bottleneck, robot
}

func TestElasticBandKeepsItsClearance(t *testing.T) {
	for name, c := range map[string]struct {
		obstacles           geom.Path
		nearest, bottleneck float64
		end                 geom.Point
	}{
		"a leg beside the path": {geom.Path{{X: 1, Y: 0.15}}, 0.2, 0.2, geom.Point{X: 2}},
		"a wall at the end":     {geom.Path{{X: 2.15, Y: -1}, {X: 2.15, Y: 1}}.Densify(0.01), 0.2, 0.2, geom.Point{X: 1.95}},
		"a gap that is narrow":  {geom.Path{{X: 1, Y: 0.15}, {X: 1, Y: -0.21}}, 0.18, 0.18, geom.Point{X: 2}},
	} {
		nearest, bottleneck, end := passBy(t, c.obstacles)
		if math.Abs(nearest-c.nearest) > 0.012 || math.Abs(bottleneck-c.bottleneck) > 0.006 || end.Dist(c.end) > 0.015 {
			t.Errorf("%s: came to %.3f m, found a bottleneck of %.3f m, and ended at %.3f", name, nearest, bottleneck, end.Point)
		}
	}
}

func TestTheRobotDoesNotOvershootACornerThatFollowsABend(t *testing.T) {
	for _, kink := range []geom.Point{{X: 0.017, Y: 0.017}, {X: 0.02, Y: 0.02}, {X: 0.025, Y: 0.02}, {X: 0.03, Y: 0.03}} {
		corner := geom.Point{X: 1, Y: 0.23}.Add(kink)
		path := geom.Path{{}, corner.Sub(kink), corner, {X: corner.X, Y: 1}}
		wall := geom.Path{{X: corner.X + 0.183}, {X: corner.X + 0.183, Y: 1}}.Densify(0.01)
		f := follow.New(path, follow.Limits{Body: body, Speed: 0.3, TurnRate: 2, Period: period}, drive.Twist{})
		var robot geom.Pose
		furthest := 0.0
		for !f.Done() {
			f.Hold(f.Brake(robot, wall, 0.155))
			command, err := f.Step(robot)
			if err != nil {
				t.Fatal(err)
			}
			robot = drive.Advance(robot, command, period)
			furthest = max(furthest, robot.X-corner.X)
		}
		if furthest > 0.005 {
			t.Errorf("after a kink of %v, the robot goes %.3f m too far", kink, furthest)
		}
	}
}
