package grid_test

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/grid"
)

func TestChanges(t *testing.T) {
	before := grid.New[int8](grid.Layout{Resolution: 1, Width: 50, Height: 3})
	after, want := before.Clone(), []int{0, 63, 64, 149}
	for _, i := range want {
		after.Cells[i] = grid.Occupied
	}
	if got := slices.Collect(grid.Changes(before, after)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := slices.Collect(grid.Changes(grid.Occupancy{}, after)); len(got) != after.Size() {
		t.Errorf("on a new layout, only %d cells have changed", len(got))
	}
}
