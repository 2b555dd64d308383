package match_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/match"
)

var room = sketch.Fine(0.5, `
	############
	#......#...#
	#..........#
	#..........#
	#..........#
	##.........#
	###......###
	############`)

// observe returns the surfels of a scan of the room, in the room's frame.
func observe(robot geom.Pose, random *rand.Rand) []match.Surfel {
	return match.Transform(match.Extract(scanner.Scan(room, robot, random)), robot)
}

func TestBranchAndBoundThenICPFindsAnyPose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	surface := match.NewSurface(observe(geom.NewPose(3, 2, 0), random))
	field := match.NewLikelihoodField(surface.Surfels)
	for range 30 {
		truth := geom.NewPose(1.5+3*random.Float64(), 1.5+random.Float64(), geom.Wrap(7*random.Float64()))
		surfels := match.Extract(scanner.Scan(room, truth, random))
		peak := field.Search(surfels, field.FullWindow(), 0.3, 0.9)[0].Pose
		fit := surface.Align(surfels, peak, match.Estimate{Pose: peak, Information: mat3.Information(1, 1)})
		offset := truth.To(fit.Pose)
		if offset.Len() > 0.006 || math.Abs(offset.Yaw) > 0.004 || !fit.WellConstrained() {
			t.Errorf("the match at %v is off by %v; well constrained: %v", truth, offset, fit.WellConstrained())
		}
	}
}

func TestMergingTheSameViewHardlyGrowsASurface(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	robot := geom.NewPose(3, 2, 0)
	var surface match.Surface
	var sizes []int
	for range 500 {
		robot.Yaw += 0.1
		surface = surface.Merge(observe(robot, random))
		sizes = append(sizes, len(surface.Surfels))
	}
	if sizes[499] > sizes[49]*11/10 {
		t.Errorf("%d surfels after 50 scans, %d after 500", sizes[49], sizes[499])
	}
}

func TestOnlySeveralSurfelsMoveASurfaceAlongACorridor(t *testing.T) {
	// corridor runs along x, and has some surfels of a jamb that faces along it.
	corridor := func(jambX float64, onJamb int) *match.Surface {
		var surfels []match.Surfel
		for x := -5.0; x < 5; x += 0.08 {
			for _, side := range []float64{-1, 1} {
				surfels = append(surfels, match.Surfel{Point: geom.Point{X: x, Y: side}, Normal: geom.Point{Y: -side}, Weight: 10})
			}
		}
		for i := range onJamb {
			surfels = append(surfels, match.Surfel{Point: geom.Point{X: jambX, Y: 1.1 + 0.08*float64(i)}, Normal: geom.Point{X: -1}, Weight: 10})
		}
		return new(match.NewSurface(surfels))
	}
	prior := match.Estimate{Information: mat3.Information(0.1, 0.03)}
	for onJamb, want := range map[int]float64{1: 0, 2: 0, 8: 0.07} {
		fit := corridor(2.07, onJamb).AlignSurface(corridor(2, onJamb), geom.NewPose(0, 0.02, 0), prior)
		if fit.Dist(geom.Point{X: want}) > 0.003 {
			t.Errorf("%d surfels move it to %v; want %g m along", onJamb, fit.Pose, want)
		}
	}
}
