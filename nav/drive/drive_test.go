package drive_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

func TestLimitKeepsTheArc(t *testing.T) {
	body := drive.Vacuum()
	got := body.Limit(drive.Twist{Linear: 1, Angular: 4})
	_, right := body.Wheels(got)
	if math.Abs(right-0.5) > 1e-9 || math.Abs(got.Angular/got.Linear-4) > 1e-9 {
		t.Errorf("got %v", got)
	}
}

func TestStoppingFromFullSpeedTakesAQuarterMetre(t *testing.T) {
	if got := drive.StoppingSpeed(0.25+0.5*0.1, 0.5, 0.1); math.Abs(got-0.5) > 1e-9 {
		t.Errorf("got %g m/s", got)
	}
}

func TestRoomEndsWhereTheFootprintFirstTouches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const radius, step = 0.15, 0.001
	touched := 0
	for trial := range 2000 {
		twist := drive.Twist{Linear: math.Copysign(1, random.NormFloat64()), Angular: float64(trial%3) * (3*random.Float64() - 1.5)}
		p := geom.Polar(radius+0.01+0.3*random.Float64(), 7*random.Float64())
		var pose geom.Pose
		want := 0.0
		for ; want < 0.4 && pose.Dist(p) > radius; want += step {
			pose = drive.Advance(pose, twist, step)
		}
		if want < 0.4 {
			touched++
		}
		if got := min(drive.Room(twist, radius, []geom.Point{p}), 0.4); math.Abs(got-want) > 0.01 {
			t.Fatalf("%v toward %v: got %g, want %g", twist, p, got, want)
		}
	}
	if touched < 100 {
		t.Errorf("only %d trials touched", touched)
	}
}

func TestUndoingATurnDoesNotReverse(t *testing.T) {
	body := drive.Vacuum()
	var trail drive.Trail
	trail.Note(body, geom.Pose{})
	if undo := trail.Undo(body, geom.NewPose(0.002, 0, 0.3), 0.08); undo.Linear != 0 || undo.Angular >= 0 {
		t.Errorf("the turn is undone by %v", undo)
	}
}
