package tour_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/tour"
	"github.com/wend-robotics/wend/nav/space"
)

func order(plan string, from geom.Point, lines []geom.Path) []geom.Path {
	s := space.New(0.165, space.DefaultMargins())
	s.Update(sketch.Fine(1, plan), nil)
	return tour.Order(s, s.Reachable(from), from, nil, lines)
}

func TestImprovesOnTheNearestNeighbourTour(t *testing.T) {
	var stops []geom.Path
	for _, x := range []float64{2.5, 3.2, 4, 5, 1.2, 6} {
		stops = append(stops, geom.Path{{X: x, Y: 0.5}})
	}
	got := slices.Concat(order(".......", geom.Point{X: 2, Y: 0.5}, stops)...)
	if len(got) != len(stops) || got[0].X != 1.2 || got.Length() > 4.81 {
		t.Errorf("got %v", got)
	}
}

func TestTakesEachReachableLineOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 20 {
		lines := []geom.Path{{{X: 4.5, Y: 0.5}, {X: 4.5, Y: 1.5}}} // behind the wall
		point := func() geom.Point { return geom.Point{X: 0.3 + 2.4*random.Float64(), Y: 0.3 + 1.4*random.Float64()} }
		for range 3 * trial {
			lines = append(lines, geom.Path{point(), point()})
		}
		got := order("...#. ...#.", point(), lines)
		for i, line := range lines {
			same := func(p geom.Path) bool { return slices.Contains(p, line[0]) && slices.Contains(p, line[1]) }
			if slices.ContainsFunc(got, same) != (i > 0) || len(got) != len(lines)-1 {
				t.Fatalf("trial %d: line %d is wrong among %d", trial, i, len(got))
			}
		}
	}
}

func TestALineThatEndsOutOfReachNeitherHangsNorEndsTheTour(t *testing.T) {
	s := space.New(0.165, space.DefaultMargins())
	s.Update(sketch.Fine(1, "...### ...###"), nil)
	random := rand.New(rand.NewPCG(1, 1))
	point := func() geom.Point { return geom.Point{X: 0.3 + 2.4*random.Float64(), Y: 0.3 + 1.4*random.Float64()} }
	for trial := range 20 {
		lines := []geom.Path{{point(), {X: 5, Y: 1}}}
		for range 2 + trial {
			lines = append(lines, geom.Path{point(), point()})
		}
		from := point()
		if got := tour.Order(s, s.Reachable(from), from, new(point()), lines); len(got) != len(lines) {
			t.Fatalf("trial %d: %d of %d lines", trial, len(got), len(lines))
		}
	}
}
