package mapper

import (
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/grid"
)

func TestTheEarlierMapTakesBackChangesButKeepsNewFloor(t *testing.T) {
	before, smeared, want := sketch.Map(1, "#..#.."), sketch.Map(1, "#.#..#"), sketch.Map(1, "#..#.#")
	before.Cells[4], before.Cells[5] = grid.Unknown, grid.Unknown
	for carriedAt := 20 * time.Second; carriedAt < 24*time.Second; carriedAt += time.Second / 2 {
		var earlier earlierMap
		for now := time.Duration(0); now < carriedAt+3*time.Second; now += 100 * time.Millisecond {
			latest := before
			if now >= carriedAt {
				latest = smeared
			}
			earlier.note(latest, now)
		}
		got := smeared.Clone()
		earlier.restore(got)
		if !slices.Equal(got.Cells, want.Cells) {
			t.Errorf("carried at %v: got %v", carriedAt, got.Cells)
		}
	}
}
