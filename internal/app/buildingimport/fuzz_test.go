package buildingimport_test

import (
	"testing"

	"github.com/wend-robotics/wend/internal/app/buildingimport"
	"github.com/wend-robotics/wend/nav/space"
)

func FuzzImport(f *testing.F) {
	f.Add([]byte(`coordinate_system: cartesian_meters
levels:
  G: &level
    vertices: [[0, 0, 0, ""], [5, 0, 0, ""], [5, 4, 0, ""], [1, 1, 0, dock, {is_charger: [4, true]}], [2, 1, 0, desk]]
    walls: [[0, 1, {}], [1, 2, {}]]
    doors: [[3, 4, {name: [1, front]}]]
    floors: [{vertices: [0, 1, 2]}]
  up: *level
lifts: {main: {x: 4, y: 2, width: 2, depth: 2, doors: {d: {x: -1, y: 0, width: 1}}, level_doors: {G: [d], up: [d]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := buildingimport.Import(data, 0.25, space.DefaultMargins())
		if err == nil && (len(r.Docks) == 0 || len(r.Floors) == 0) {
			t.Errorf("a building without a dock or a floor: %+v", r.Doubts)
		}
	})
}
