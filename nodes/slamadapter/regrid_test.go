package slamadapter

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// asPublished draws a scene as slam_toolbox does, with the origin at the centre of the first cell.
func asPublished(origin geom.Point, isOccupied func(geom.Point) bool) grid.Occupancy {
	const resolution = 0.025
	m := grid.New[int8](grid.Layout{Origin: origin, Resolution: resolution, Width: 60, Height: 60})
	for i := range m.Cells {
		if isOccupied(m.Point(i).Sub(geom.Point{X: resolution / 2, Y: resolution / 2})) {
			m.Cells[i] = grid.Occupied
		}
	}
	return m
}

func TestWallsAndLegsStayWhereverTheOriginIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		leg := geom.Point{X: 0.5 + random.Float64()/10, Y: 0.5 + random.Float64()/10}
		m := regrid(asPublished(geom.Point{X: -random.Float64() / 5, Y: -random.Float64() / 5}, func(p geom.Point) bool {
			return p.X < 0.11 || p.X > 0.99 || p.Dist(leg) < 0.02
		}))
		if math.Abs(math.Remainder(m.Origin.X, cellSize))+math.Abs(math.Remainder(m.Origin.Y, cellSize)) > 1e-9 {
			t.Fatalf("the origin is at %v", m.Origin)
		}
		for x, want := range map[float64]int8{0.075: grid.Occupied, 0.125: grid.Free, 0.975: grid.Free, 1.025: grid.Occupied} {
			if got := m.At(geom.Point{X: x, Y: 0.2}, grid.Unknown); got != want {
				t.Fatalf("at x = %v: got %d, want %d", x, got, want)
			}
		}
		if !slices.ContainsFunc(slices.Collect(m.Disc(leg, cellSize+0.01)), func(i int) bool { return m.Cells[i] == grid.Occupied }) {
			t.Fatalf("the leg at %v is gone", leg)
		}
	}
}
