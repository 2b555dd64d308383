package navigator

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/motion"
)

func TestTheFloorUnderTheRobotIsKnown(t *testing.T) {
	s := surroundings{robot: motion.Robot{Body: drive.Vacuum()}}
	m := grid.Occupancy{Layout: grid.Layout{Resolution: 0.1, Width: 5, Height: 1}}
	m.Cells = []int8{grid.Unknown, grid.Occupied, grid.Unknown, grid.Free, grid.Unknown}
	got := s.withKnownFootprint(m, geom.NewPose(0.25, 0.05, 0))
	if want := []int8{grid.Unknown, grid.Occupied, grid.Free, grid.Free, grid.Unknown}; !slices.Equal(got.Cells, want) {
		t.Errorf("got %v, want %v", got.Cells, want)
	}
	if m.Cells[2] != grid.Unknown {
		t.Error("the published map has been changed")
	}
}
