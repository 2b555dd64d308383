package drawing

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSpreadIsARunningMaximum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		cells := make([]uint8, 1+random.IntN(100))
		for i := range cells {
			cells[i] = uint8(random.Uint32())
		}
		n, step := 1+random.IntN(12), []int{1, -1, 11, -11}[random.IntN(4)]
		want := slices.Clone(cells)
		for i := range want {
			for k := range n {
				if at := i + k*step; at >= 0 && at < len(cells) {
					want[i] = max(want[i], cells[at])
				}
			}
		}
		spread(cells, n, step)
		if !slices.Equal(cells, want) {
			t.Fatalf("%d cells in steps of %d: got %v, want %v", n, step, cells, want)
		}
	}
}
