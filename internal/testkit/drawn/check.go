package drawn

import (
	"errors"
	"fmt"
	"math"

	"github.com/wend-robotics/wend/internal/app/planimport"
	"github.com/wend-robotics/wend/internal/format/drawing"
)

// Check returns how an import differs from the plan: each room must be there and within reach, with its area right to a share.
func (p Plan) Check(r *planimport.Result, tolerance float64) error {
	var faults []error
	if len(r.Rooms) != len(p.Rooms) {
		faults = append(faults, fmt.Errorf("%d rooms, want %d", len(r.Rooms), len(p.Rooms)))
	}
	for _, want := range p.Rooms {
		id := r.Labels.At(r.FromPicture(want.Middle), 0)
		area := 0.0
		for _, room := range r.Rooms {
			if room.ID == id && room.Reached {
				area = room.Area
			}
		}
		if math.Abs(area/want.Area-1) > tolerance {
			faults = append(faults, fmt.Errorf("room %d has %.2f m² within reach, want %.2f", id, area, want.Area))
		}
	}
	for _, door := range p.Doors {
		if r.Kinds.At(r.FromPicture(door), drawing.Outside) < drawing.Doorway {
			faults = append(faults, fmt.Errorf("the door at pixel %.0f is shut", door))
		}
	}
	return errors.Join(faults...)
}
