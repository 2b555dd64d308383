package smooth_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/smooth"
)

func free(geom.Pose) float64 { return math.Inf(1) }

func corner() motion.Path {
	return motion.Through(geom.Path{{}, {X: 1}, {X: 1, Y: 1}}).Densify(0.05, 1)
}

func TestACornerIsRounded(t *testing.T) {
	given := corner()
	path := smooth.Path(given, false, free, 0.02)
	if path[0] != given[0] || path.End() != given.End() {
		t.Errorf("the ends have moved to %v and %v", path[0], path.End())
	}
	for i := 1; i < len(path); i++ {
		if turn := math.Abs(path[i].Yaw - path[i-1].Yaw); turn > 0.5 || path[i].Dist(path[i-1].Point) > 0.0501 {
			t.Errorf("from %v to %v", path[i-1], path[i])
		}
	}
}

func TestThePathKeepsOffAPostInTheCorner(t *testing.T) {
	gap := func(p geom.Pose) float64 { return p.Dist(geom.Point{X: 0.8, Y: 0.2}) - 0.18 }
	tooNear := func(p geom.Pose) bool { return gap(p) < 0.0199 }
	if !slices.ContainsFunc(smooth.Path(corner(), false, func(geom.Pose) float64 { return 1 }, 0.02), tooNear) {
		t.Fatal("the post is not in the way")
	}
	if path := smooth.Path(corner(), false, gap, 0.02); slices.ContainsFunc(path, tooNear) {
		t.Errorf("got %v", path)
	}
}

func TestACuspStays(t *testing.T) {
	cusp := geom.NewPose(1, 0, 0)
	path := smooth.Path(motion.Path{{}, cusp, geom.NewPose(0.5, 0, 0)}.Densify(0.05, 1), true, free, 0.02)
	turns := slices.ContainsFunc(path, func(p geom.Pose) bool { return math.Abs(p.Yaw) > 1e-9 })
	if path[path.NextCusp()].Dist(cusp.Point) > 1e-9 || turns {
		t.Errorf("got %v", path)
	}
}
