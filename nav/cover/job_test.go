package cover

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

func TestLaneCount(t *testing.T) {
	// N = ⌈(W − 2r)/(0.95·wc)⌉ + 1
	for width, want := range map[float64]int{0.33: 1, 0.615: 2, 0.62: 3, 3: 11, 4: 14, 5: 18} {
		offsets := laneOffsets(width, 0.165, 0.95*0.30)
		if len(offsets) != want || offsets[0] != 0.165 || math.Abs(offsets[want-1]-(width-0.165)) > 1e-9 {
			t.Errorf("%g m: got %v, want %d lanes from wall to wall", width, offsets, want)
		}
	}
}

// fixture drives a job's legs without tracking error.
type fixture struct {
	*Job
	space  *space.Space
	record Record
	robot  geom.Point
}

func newFixture(p Params, m grid.Occupancy, robot geom.Point) *fixture {
	b := &fixture{Job: newJob(p, Lanes{}, Area{}), space: space.New(p.Radius, space.DefaultMargins()), robot: robot}
	b.space.Update(m, nil)
	b.record.Fit(m.Layout)
	return b
}

func (b *fixture) advance() bool {
	pending, more := b.Advance(View{Space: b.space, Robot: geom.Pose{Point: b.robot}, Record: &b.record})
	b.record.AddPending(pending)
	return more
}

func (b *fixture) sweep(path geom.Path) {
	for i, p := range path {
		b.record.Sweep(path[max(i-1, 0)], p, b.params.Width)
	}
	b.robot = path.End()
}

func (b *fixture) finish() {
	more := true
	for more {
		leg, ok := b.Next(b.space, b.robot, &b.record)
		if ok {
			b.sweep(leg.Stroke)
		} else {
			more = b.advance()
		}
	}
}

var (
	room   = sketch.Fine(1, "..... ..... ..... .....")
	corner = geom.Point{X: 0.5, Y: 0.5}
)

func TestPlainLanesRunAlongTheLongWall(t *testing.T) {
	p := Defaults()
	p.EdgePass = false
	b := newFixture(p, room, corner)
	b.advance()
	lanes := b.Strokes()
	if len(lanes) != 14 || math.Abs(lanes[0][0].Y-lanes[0].End().Y) > 1e-6 {
		t.Errorf("got %d lanes: %v", len(lanes), lanes)
	}
}

func TestLanesFollowTurnedWalls(t *testing.T) {
	m := grid.New[int8](grid.Layout{Resolution: 0.05, Width: 160, Height: 160})
	frame := geom.NewPose(4, 4, 0.5)
	for i := range m.Cells {
		p := frame.Local(m.Point(i))
		if math.Abs(p.X) > 3 || math.Abs(p.Y) > 1.5 {
			m.Cells[i] = grid.Occupied
		}
	}
	b := newFixture(Defaults(), m, frame.Point)
	b.advance()
	lane := slices.MaxFunc(b.Strokes(), func(a, b geom.Path) int { return cmp.Compare(a.Length(), b.Length()) })
	off := math.Remainder(lane.End().Sub(lane[0]).Angle()-frame.Yaw, math.Pi)
	if math.Abs(off) > 0.01 {
		t.Errorf("the lanes are %.3f rad off", off)
	}
}

func TestFloorThatGetsBlockedStaysPendingUntilItIsCleaned(t *testing.T) {
	b := newFixture(Defaults(), room, corner)
	b.advance()
	b.space.Update(sketch.Fine(1, "..... ..#.. ..... ....."), nil)
	b.queue = nil
	b.finish()
	if len(b.record.Gaps(0.04)) != 1 || b.record.Remaining() < 1 || b.record.Remaining() > 1.2 {
		t.Errorf("with the box, %.3f m² remain", b.record.Remaining())
	}
	b.space.Update(room, nil)
	b.Job = newJob(b.params, nil, Area{})
	b.finish()
	if len(b.record.Gaps(0.02)) > 0 || b.record.Remaining() > 0.15 {
		t.Errorf("without it, %.3f m² remain", b.record.Remaining())
	}
}

func TestAnInterruptedStrokeGoesOnWhereItStopped(t *testing.T) {
	b := newFixture(Defaults(), room, corner)
	b.advance()
	leg, _ := b.Next(b.space, b.robot, &b.record)
	stop := leg.Stroke[0].Lerp(leg.Stroke.End(), 0.5)
	b.sweep(geom.Path{leg.Stroke[0], stop})
	b.PutBack(b.space, &b.record, false)
	rest, _ := b.Next(b.space, geom.Point{X: 4, Y: 3}, &b.record)
	if rest.Stroke[0].Dist(stop) > 0.1 || rest.Stroke.End().Dist(leg.Stroke.End()) > 1e-6 {
		t.Errorf("stopped at %v, but goes on from %v to %v", stop, rest.Stroke[0], rest.Stroke.End())
	}
}

func TestAStrokeIsNotGivenUpForItsBeginning(t *testing.T) {
	b := newFixture(Defaults(), room, corner)
	b.advance()
	first, _ := b.Next(b.space, b.robot, &b.record)
	leg := first
	for range maxAttempts {
		b.PutBack(b.space, &b.record, true)
		leg, _ = b.Next(b.space, b.robot, &b.record)
	}
	if skipped := first.Stroke.Length() - leg.Stroke.Length(); leg.Stroke.End() != first.Stroke.End() || skipped < 0.5 || skipped > 1.2 {
		t.Errorf("%.1f m of %.1f m are left", leg.Stroke.Length(), first.Stroke.Length())
	}
}

func TestTheRecordFollowsALoopClosure(t *testing.T) {
	var r Record
	r.Fit(grid.Covering(geom.Point{}, geom.Point{X: 10, Y: 4}, 0.05))
	r.Sweep(geom.Point{X: 1, Y: 1}, geom.Point{X: 2, Y: 1}, 0.3)
	r.Sweep(geom.Point{X: 8, Y: 1}, geom.Point{X: 9, Y: 1}, 0.3)
	area := r.Cleaned()
	r.Bend(geom.Warp{
		Before: []geom.Pose{geom.NewPose(1, 1, 0), geom.NewPose(8, 1, 0)},
		After:  []geom.Pose{geom.NewPose(1, 1, 0), geom.NewPose(8, 2, math.Pi/2)},
	})
	for p, want := range map[geom.Point]bool{{X: 1.9, Y: 1}: true, {X: 8.9, Y: 1}: false, {X: 8, Y: 2.9}: true} {
		if r.Swept().At(p, false) != want {
			t.Errorf("%v: swept should be %v", p, want)
		}
	}
	if math.Abs(r.Cleaned()-area) > 0.01 {
		t.Errorf("%.2f m² became %.2f", area, r.Cleaned())
	}
}
