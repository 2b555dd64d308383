package geom_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
)

const epsilon = 1e-9

func pt(x, y float64) geom.Point { return geom.Point{X: x, Y: y} }

func near(a, b float64) bool { return math.Abs(a-b) < epsilon }

func samePoint(a, b geom.Point) bool { return near(a.X, b.X) && near(a.Y, b.Y) }

func samePose(a, b geom.Pose) bool {
	return samePoint(a.Point, b.Point) && near(math.Remainder(a.Yaw-b.Yaw, 2*math.Pi), 0)
}

func randomPose(random *rand.Rand) geom.Pose {
	return geom.NewPose(5*random.NormFloat64(), 5*random.NormFloat64(), math.Pi*(2*random.Float64()-1))
}

func TestVectorArithmetic(t *testing.T) {
	p, q := pt(3, 4), pt(-1, 2)
	for name, c := range map[string]struct{ got, want geom.Point }{
		"Add":             {p.Add(q), pt(2, 6)},
		"Sub":             {p.Sub(q), pt(4, 2)},
		"Scale":           {p.Scale(-2), pt(-6, -8)},
		"Unit":            {p.Unit(), pt(0.6, 0.8)},
		"Lerp":            {p.Lerp(q, 0.25), pt(2, 3.5)},
		"Lerp beyond end": {p.Lerp(q, 2), pt(-5, 0)},
		"Polar":           {geom.Polar(2, math.Pi/6), pt(math.Sqrt(3), 1)},
		"Rotate":          {p.Rotate(math.Pi / 2), pt(-4, 3)},
		"Turn":            {p.Turn(geom.Polar(1, 0.7)), p.Rotate(0.7)},
	} {
		if !samePoint(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	for name, c := range map[string]struct{ got, want float64 }{
		"Dot":                 {p.Dot(q), 5},
		"Cross anticlockwise": {p.Cross(q), 10},
		"Cross clockwise":     {q.Cross(p), -10},
		"Len":                 {p.Len(), 5},
		"Dist":                {p.Dist(q), math.Sqrt(20)},
		"Angle":               {pt(-1, -1).Angle(), -3 * math.Pi / 4},
	} {
		if !near(c.got, c.want) {
			t.Errorf("%s: got %g, want %g", name, c.got, c.want)
		}
	}
}

func TestProjectStaysOnTheSegment(t *testing.T) {
	a, b := pt(1, 1), pt(5, 1)
	for p, want := range map[geom.Point]float64{pt(2, 7): 0.25, pt(-3, 0): 0, pt(9, 2): 1} {
		if got := p.Project(a, b); !near(got, want) {
			t.Errorf("%v: got %g, want %g", p, got, want)
		}
	}
	if got := b.Project(a, a); got != 0 {
		t.Errorf("on a segment of zero length: got %g, want 0", got)
	}
}

func TestAPoseHasXAheadAndYToTheLeft(t *testing.T) {
	north := geom.NewPose(1, 2, math.Pi/2)
	for name, c := range map[string]struct{ got, want geom.Point }{
		"Ahead":          {north.Ahead(3), pt(1, 5)},
		"Ahead negative": {north.Ahead(-1), pt(1, 1)},
		"Global":         {north.Global(pt(3, 1)), pt(0, 5)},
		"Local":          {north.Local(pt(0, 5)), pt(3, 1)},
	} {
		if !samePoint(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	got := north.Compose(geom.NewPose(3, 1, math.Pi))
	if !samePoint(got.Point, pt(0, 5)) || !near(got.Yaw, -math.Pi/2) {
		t.Errorf("Compose: got %v, want (0, 5) with the yaw wrapped to −π/2", got)
	}
}

func TestPosesFormAGroup(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		p, q, r := randomPose(random), randomPose(random), randomPose(random)
		for law, c := range map[string]struct{ got, want geom.Pose }{
			"identity":          {p.Compose(geom.Pose{}), p},
			"inverse":           {p.Compose(p.Inverse()), geom.Pose{}},
			"associativity":     {p.Compose(q).Compose(r), p.Compose(q.Compose(r))},
			"To undoes Compose": {p.To(p.Compose(q)), q},
		} {
			if !samePose(c.got, c.want) || math.Abs(c.got.Yaw) > math.Pi {
				t.Fatalf("%s for %v, %v, %v: got %v, want %v", law, p, q, r, c.got, c.want)
			}
		}
	}
}

func TestWrap(t *testing.T) {
	for angle, want := range map[float64]float64{
		1:                1,
		math.Pi:          math.Pi,
		-math.Pi:         -math.Pi,
		1.5 * math.Pi:    -0.5 * math.Pi,
		-1.5 * math.Pi:   0.5 * math.Pi,
		20*math.Pi + 0.1: 0.1,
	} {
		if got := geom.Wrap(angle); !near(got, want) {
			t.Errorf("Wrap(%g) = %g, want %g", angle, got, want)
		}
	}
}

func TestClamp(t *testing.T) {
	for v, want := range map[float64]float64{-3: -2, -1: -1, 2: 2, math.Inf(1): 2} {
		if got := geom.Clamp(v, 2); got != want {
			t.Errorf("Clamp(%g, 2) = %g, want %g", v, got, want)
		}
	}
}

func TestWarpMovesAPoseWithItsNearestKeyframe(t *testing.T) {
	// The first keyframe stays. The second moves 1 m north and turns left.
	w := geom.Warp{
		Before: []geom.Pose{geom.NewPose(0, 0, 0), geom.NewPose(10, 0, 0)},
		After:  []geom.Pose{geom.NewPose(0, 0, 0), geom.NewPose(10, 1, math.Pi/2)},
	}
	for before, want := range map[geom.Pose]geom.Pose{
		geom.NewPose(4, 1, 0.3):  geom.NewPose(4, 1, 0.3),
		geom.NewPose(10, 0, 0):   geom.NewPose(10, 1, math.Pi/2),
		geom.NewPose(12, 0, 0.3): geom.NewPose(10, 3, math.Pi/2+0.3),
	} {
		got := w.Move(before)
		if !samePose(got, want) {
			t.Errorf("%v moves to %v, want %v", before, got, want)
		}
		if back := w.Inverse().Move(got); !samePose(back, before) {
			t.Errorf("%v moves back to %v", before, back)
		}
	}
}

func TestSectorAgreesWithAngle(t *testing.T) {
	const count = 360
	for sector := range count {
		for _, within := range []float64{0.01, 0.5, 0.99} {
			p := geom.Polar(3, 2*math.Pi*(float64(sector)+within)/count)
			if got := p.Sector(count); got != sector {
				t.Errorf("%v is in sector %d, want %d", p, got, sector)
			}
		}
	}
	for _, p := range []geom.Point{{}, {X: math.NaN()}, {X: 1}, {X: 1, Y: -1e-300}, {X: math.Inf(1), Y: 1}} {
		if got := p.Sector(count); got != 0 && got != count-1 {
			t.Errorf("%v is in sector %d", p, got)
		}
	}
}
