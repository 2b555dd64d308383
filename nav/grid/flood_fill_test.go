package grid_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/grid"
)

func randomMask(random *rand.Rand) grid.Mask {
	m := grid.New[bool](grid.Layout{Resolution: 0.05, Width: 1 + random.IntN(40), Height: 1 + random.IntN(20)})
	density := random.Float64()
	for i := range m.Cells {
		m.Cells[i] = random.Float64() < density
	}
	return m
}

// connected is the reference flood fill, which goes cell by cell. Its result is sorted.
func connected(m grid.Mask, seed int, by grid.Connectivity) []int {
	cells := []int{seed}
	for next := 0; next < len(cells); next++ {
		for n := range m.Neighbours(cells[next], by) {
			if m.Cells[n] && !slices.Contains(cells, n) {
				cells = append(cells, n)
			}
		}
	}
	return slices.Sorted(slices.Values(cells))
}

func TestPatchesAgreeWithAFillCellByCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		m, by := randomMask(random), []grid.Connectivity{grid.BySides, grid.ByCorners}[trial%2]
		left := m.Clone()
		for patch := range grid.Patches(m, by) {
			if !left.Cells[patch[0]] || !slices.Equal(slices.Sorted(slices.Values(patch)), connected(m, patch[0], by)) {
				t.Fatalf("trial %d: the patch at %d is wrong, or has come before", trial, patch[0])
			}
			left.Fill(slices.Values(patch), false)
		}
		if slices.Contains(left.Cells, true) {
			t.Fatalf("trial %d: a cell is in no patch", trial)
		}
	}
}

func TestGrowingPutsADiscAroundEachCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 100 {
		m, radius := randomMask(random), 0.025*float64(random.IntN(12))
		grid.Keep(m, randomMask(random), true)
		want := m.Clone()
		for i, in := range m.Cells {
			if in {
				want.FillDisc(m.Point(i), radius, true)
			}
		}
		if !slices.Equal(grid.Grow(m, radius).Cells, want.Cells) {
			t.Fatalf("trial %d: wrong for a radius of %g", trial, radius)
		}
	}
}
