package dock_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

const radius = 0.165

// scan returns about fifteen sweeps of a lidar with 3 cm of noise, among some polylines.
func scan(from geom.Point, random *rand.Rand, lines ...geom.Path) (rays []dock.Ray) {
	for range 15 * 360 {
		r := dock.Ray{Origin: from, Direction: geom.Polar(1, 2*math.Pi*random.Float64()), Range: 4}
		for _, line := range lines {
			for i := 1; i < len(line); i++ {
				to := line[i-1].Sub(from)
				span := line[i].Sub(line[i-1])
				distance := to.Cross(span) / r.Direction.Cross(span)
				share := to.Cross(r.Direction) / r.Direction.Cross(span)
				if distance > 0 && share >= 0 && share <= 1 {
					r.Range = min(r.Range, distance)
				}
			}
		}
		r.Range += 0.03 * random.NormFloat64()
		rays = append(rays, r)
	}
	return rays
}

var wall = geom.Path{{X: 0.3, Y: -2}, {X: 0.3, Y: 2}}

func TestFindsAPlateThatHasBeenMovedAndTurned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, notch := range []dock.Notch{dock.DefaultDesign().Notch, {Width: 0.6, Depth: 0.15, Gap: 0.03}} {
		plate := notch.Plate(radius)
		for _, truth := range []geom.Pose{{}, geom.NewPose(0, 0.2, 0), geom.NewPose(0, -0.2, 0.15), geom.NewPose(-0.2, 0, -0.2)} {
			v := plate.Outline()
			rays := scan(geom.Point{X: -0.5}, random, wall, geom.Path{truth.Global(v[0]), truth.Global(v[1]), truth.Global(v[2])})
			found, ok := plate.Find(rays, geom.Pose{})
			off := truth.To(found)
			if !ok || off.Len() > 0.025 || math.Abs(off.Yaw) > 0.1 {
				t.Errorf("%v at %v: found %v, off by %.3f", notch, truth, ok, off)
			}
		}
	}
}

func TestTakesNothingElseForAPlate(t *testing.T) {
	for name, other := range map[string]geom.Path{
		"a wall":        nil,
		"a corner":      {{X: -0.7, Y: 1}, {X: 0.25}, {X: -0.7, Y: -1}},
		"a wide corner": {{X: -0.15, Y: 1}, {X: 0.25}, {X: -0.15, Y: -1}},
		"a step":        {{X: 0.3}, {X: 0.2}, {X: 0.2, Y: 1}},
		"a box":         {{X: 0.3, Y: -0.15}, {X: 0.1, Y: -0.15}, {X: 0.1, Y: 0.15}, {X: 0.3, Y: 0.15}},
	} {
		for seed := range uint64(15) {
			rays := scan(geom.Point{X: -0.5}, rand.New(rand.NewPCG(seed, 1)), wall, other)
			at, found := dock.DefaultDesign().Notch.Plate(radius).Find(rays, geom.Pose{})
			if found {
				t.Errorf("seed %d: %s is taken for a dock at %.2f", seed, name, at)
			}
		}
	}
}

func TestNoiseDoesNotBlockAnAlcove(t *testing.T) {
	const side = radius + 0.04
	alcove := geom.Path{{X: -0.6, Y: side}, {X: 0.3, Y: side}, {X: 0.3, Y: -side}, {X: -0.6, Y: -side}}
	leg := geom.Path{{X: -1, Y: -0.04}, {X: -1, Y: 0.04}}
	ahead, behind := dock.FreeDistance(scan(geom.Point{}, rand.New(rand.NewPCG(1, 1)), alcove, leg), geom.Pose{}, radius)
	if math.Abs(ahead-(0.3-radius)) > 0.025 || math.Abs(behind-(1-radius)) > 0.025 {
		t.Errorf("%.3f m ahead, and %.3f m behind", ahead, behind)
	}
}

func TestApproachEndsOnTheContactsThoughCommandsAreLate(t *testing.T) {
	const period = 0.05
	for _, robot := range []geom.Pose{geom.NewPose(-0.5, 0.08, 0.35), geom.NewPose(-0.6, -0.2, -1), geom.NewPose(-0.15, 0.02, 0)} {
		delayed := make([]drive.Twist, 4)
		for range 400 {
			command, _ := dock.Approach(drive.Vacuum(), 0.15, robot)
			robot = drive.Advance(robot, delayed[0], period)
			delayed = append(delayed[1:], command)
		}
		if robot.Len() > 0.015 || math.Abs(robot.Yaw) > 0.15 {
			t.Errorf("ended at %.3f", robot)
		}
	}
}
