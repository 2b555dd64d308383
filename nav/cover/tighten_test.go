package cover

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

func TestATallyCountsTheCellsWithinReachOfALine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dirty := grid.Convert(grid.New[bool](grid.Covering(geom.Point{}, geom.Point{X: 1, Y: 1}, fineCell)), func(bool) bool { return true })
	anywhere := func() geom.Point { return geom.Point{X: 1.4*random.Float64() - 0.2, Y: 1.4*random.Float64() - 0.2} }
	for i := range 200 {
		a, b := anywhere(), anywhere()
		b = []geom.Point{b, {X: a.X, Y: b.Y}, {X: b.X, Y: a.Y}, a}[i%4]
		want := 0
		for cell := range dirty.Cells {
			p := dirty.Point(cell)
			if p.Dist(a.Lerp(b, p.Project(a, b))) <= 0.15 {
				want++
			}
		}
		passes, line := newTally(dirty), newSwath(&dirty.Layout, geom.Path{a, b}, 0.3)
		got := []float64{passes.add(line), passes.add(line), passes.remove(line), passes.remove(line)}
		if !slices.Equal(got, []float64{dirty.Area(want), 0, 0, dirty.Area(want)}) {
			t.Fatalf("from %v to %v: got %v, want %v m² for the first pass alone", a, b, got, dirty.Area(want))
		}
	}
}

func TestASwathHasEachCellOfAWindingPathOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	on := grid.Covering(geom.Point{}, geom.Point{X: 1, Y: 1}, fineCell)
	for range 50 {
		var path geom.Path
		for range 6 {
			path = append(path, geom.Point{X: 1.4*random.Float64() - 0.2, Y: 1.4*random.Float64() - 0.2})
		}
		got, want := make([]int, on.Size()), make([]int, on.Size())
		for _, part := range newSwath(&on, path, 0.2) {
			for cell := part.from; cell < part.to; cell++ {
				got[cell]++
			}
		}
		for cell := range want {
			for k := 1; k < len(path); k++ {
				if p, a, b := on.Point(cell), path[k-1], path[k]; p.Dist(a.Lerp(b, p.Project(a, b))) <= 0.1 {
					want[cell] = 1
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the swath of %v is wrong", path)
		}
	}
}

// tightened tightens strokes in an empty room, in which only some lines of floor are dirty.
func tightened(dirt, strokes []geom.Path) []geom.Path {
	b := newFixture(Defaults(), room, strokes[0][0])
	f := &Floor{Params: b.params}
	b.prepareFloor(f, View{Space: b.space, Robot: geom.Pose{Point: b.robot}, Record: &b.record})
	dirty := grid.New[bool](f.Dirty.Layout)
	for _, line := range dirt {
		for _, p := range line.Densify(fineCell) {
			dirty.FillDisc(p, 0.1, true)
		}
	}
	return f.tighten(dirty, strokes)
}

func TestALaneEndsWhereItsDirtDoes(t *testing.T) {
	dirt := []geom.Path{{{X: 1, Y: 1}, {X: 3, Y: 1}}, {{X: 3, Y: 1.3}, {X: 1, Y: 1.3}}}
	for _, turnAt := range []float64{2.7, 3.5} {
		lanes := tightened(dirt, []geom.Path{{{X: 1, Y: 1}, {X: turnAt, Y: 1}}, {{X: turnAt, Y: 1.3}, {X: 1, Y: 1.3}}})
		if len(lanes) != 2 || max(lanes[0].End().X, lanes[1][0].X) > 3.15 || min(lanes[0].End().X, lanes[1][0].X) < 2.85 {
			t.Errorf("lanes that turn at %g have become %.2f; want a turn near 3", turnAt, lanes)
		}
	}
}

func TestAStrokeIsDroppedUnlessItsOwnFloorPaysForIt(t *testing.T) {
	first, last := geom.Path{{X: 1, Y: 1}, {X: 2, Y: 1}}, geom.Path{{X: 3, Y: 1}, {X: 4, Y: 1}}
	aside := geom.Path{{X: 2.4, Y: 2}, {X: 2.6, Y: 2}}
	strokes := []geom.Path{first, aside, last}
	if got := tightened(strokes, strokes); len(got) != 3 {
		t.Errorf("a stroke over dirt is lost: %.2f", got)
	}
	if got := tightened([]geom.Path{first, last}, strokes); len(got) != 2 {
		t.Errorf("a stroke over clean floor is kept: %.2f", got)
	}
}

func TestARoomTakesInItsNookButNotTheNextRoom(t *testing.T) {
	before := sketch.Fine(1, "??...??? ??...??? ??...??? ??...???")
	after := sketch.Fine(1, "##...#.. ........ ##...#.. ##...#..")
	chosen := newClaim(Area{Name: "hall", own: grid.Convert(before, grid.IsFree)}, before)
	floor := chosen.area(after, grid.New[bool](after.Layout)).On(after)
	for p, want := range map[geom.Point]bool{{X: 3.5, Y: 0.5}: true, {X: 0.2, Y: 2.5}: true, {X: 5.5, Y: 2.5}: true, {X: 7.5, Y: 2.5}: false} {
		if floor.At(p, false) != want {
			t.Errorf("%v: want in the room: %t", p, want)
		}
	}
}
