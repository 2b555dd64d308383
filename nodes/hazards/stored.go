package hazards

import (
	"errors"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
)

// entry is a hazard as it is stored.
type entry struct {
	Kind   string     `json:"kind"`
	At     [2]float64 `json:"at"`
	Radius float64    `json:"radius"`
	Runs   int        `json:"runs"` // cleaning runs that have finished since it was last found
}

func (e entry) point() geom.Point { return geom.Point{X: e.At[0], Y: e.At[1]} }

// entries is the content of hazards.json.
type entries []entry

// Check implements [state.Content].
func (all entries) Check() error {
	if slices.ContainsFunc(all, func(e entry) bool { return e.Kind == "" || e.Radius <= 0 }) {
		return errors.New("a hazard has no kind or no radius")
	}
	return nil
}

func (all entries) list() (list hazard.List) {
	for _, e := range all {
		list = append(list, hazard.Hazard{Kind: e.Kind, Point: e.point(), Radius: e.Radius})
	}
	return list
}
