package grid_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

var layout = grid.Layout{Origin: geom.Point{X: -1.01, Y: -0.98}, Resolution: 0.05, Width: 40, Height: 41}

func TestRayEntersEachCellWhereTheLineDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 500 {
		from := geom.Polar(0.2*random.Float64(), 7*random.Float64())
		direction := geom.Polar(1, 7*random.Float64())
		if trial < 2 {
			// The first two rays are parallel to the axes.
			direction = geom.Point{X: float64(trial), Y: float64(trial - 1)}
		}
		cell := -1
		entered := 0.0
		for next, exited := range layout.Ray(from, direction) {
			if entered >= 0.6 {
				break
			}
			if cell < 0 {
				cell = next
				continue
			}
			for _, s := range []float64{entered + 1e-9, exited - 1e-9} {
				want := layout.Index(layout.CellAt(from.Add(direction.Scale(s))))
				if cell != want {
					t.Fatalf("from %v along %v at %g m: cell %d, want %d", from, direction, s, cell, want)
				}
			}
			cell, entered = next, exited
		}
	}
}

func TestDiscHasTheCellsWithinItsRadius(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		centre := geom.Polar(2*random.Float64(), 2*math.Pi*random.Float64())
		radius := 0.6 * random.Float64()
		var want []int
		for i := range layout.Size() {
			if layout.Point(i).Dist(centre) <= radius {
				want = append(want, i)
			}
		}
		got := slices.Collect(layout.Disc(centre, radius))
		if !slices.Equal(got, want) {
			t.Fatalf("%v, %g: got %v, want %v", centre, radius, got, want)
		}
	}
}

func TestDistanceTransformAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, density := range []float64{0.2, 0.9, 0.995} {
		m := grid.New[bool](grid.Layout{Resolution: 0.05, Width: 23, Height: 17})
		for i := range m.Cells {
			m.Cells[i] = random.Float64() < density
		}
		m.Cells[random.IntN(m.Size())] = false

		for i, got := range grid.Depths(m).Cells {
			want := math.Inf(1)
			for j, in := range m.Cells {
				if !in {
					want = min(want, m.Point(i).Dist(m.Point(j)))
				}
			}
			if math.Abs(float64(got)-want) > 1e-6 {
				t.Fatalf("density %g, cell %v: got %g, want %g", density, m.Cell(i), got, want)
			}
		}
	}
}

// mask returns the cells that are drawn as #, with the top row first.
func mask(text string) grid.Mask {
	return grid.Convert(sketch.Map(1, text), func(v int8) bool { return v == grid.Occupied })
}

func TestMaskOperations(t *testing.T) {
	m := mask(`##... ..#.. ..... ....#`)
	shifted := grid.Layout{Origin: geom.Point{X: 2, Y: 2}, Resolution: 1, Width: 4, Height: 3}
	for name, c := range map[string]struct{ got, want grid.Mask }{
		"grow":     {grid.Grow(m, 1), mask(`###.. ####. ..#.# ...##`)},
		"flood":    {grid.Flood(m, m.Index(grid.Cell{Y: 3}), 0), mask(`##... ..... ..... .....`)},
		"resample": {m.Resample(shifted, true), mask(`#### ...# #..#`)},
	} {
		if !slices.Equal(c.got.Cells, c.want.Cells) {
			t.Errorf("%s: got %v", name, c.got.Cells)
		}
	}
	for by, want := range map[grid.Connectivity]int{grid.BySides: 3, grid.ByCorners: 2} {
		got := slices.Collect(grid.Patches(m, by))
		if len(got) != want {
			t.Errorf("%d-connected components: %v", by, got)
		}
	}
}

func TestResamplingTakesTheValueAtEachCentre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	g := grid.New[int](layout)
	for i := range g.Cells {
		g.Cells[i] = i
	}
	for trial := range 200 {
		to := grid.Layout{Resolution: []float64{0.025, 0.05, 0.1, 0.07}[trial%4], Width: random.IntN(60), Height: random.IntN(60)}
		to.Origin = geom.Point{X: 6*random.Float64() - 4, Y: 6*random.Float64() - 4}
		for i, got := range g.Resample(to, -1).Cells {
			if want := g.At(to.Point(i), -1); got != want {
				t.Fatalf("trial %d, cell %d: got %d, want %d", trial, i, got, want)
			}
		}
	}
}

func TestFreeCellsAgreeWithIsFreeForEveryValue(t *testing.T) {
	// With 259 columns, each value meets every place in a word of eight cells, and the last cells are in none.
	m := grid.New[int8](grid.Layout{Resolution: 1, Width: 259, Height: 9})
	for i := range m.Cells {
		m.Cells[i] = int8(i % m.Width)
	}
	if !slices.Equal(grid.FreeCells(m).Cells, grid.Convert(m, grid.IsFree).Cells) {
		t.Error("they differ")
	}
}
