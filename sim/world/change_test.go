package world_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

const home = `version: 1
size: [7, 4]
dock: [0.35, 2, 3.14]
walls: [{from: [4, 0], to: [4, 4]}]
doors: [{name: Study, at: [4, 3], size: [0.1, 0.8]}]
furniture:
  - {name: sofa, at: [2.2, 0.6], size: [1.6, 0.8]}
  - {name: chair, at: [2, 2], size: [0.45, 0.45], legs: 0.05}
  - {name: chair, at: [2.6, 2], size: [0.45, 0.45], legs: 0.05}
`

func TestEachDayHasItsOwnArrangement(t *testing.T) {
	w, err := load(t, "w.yaml", home+`changes:
  - {move: Chair, within: 0.5, turn: 1}
  - {move: sofa, within: 1, every: 7}
  - {drop: {at: [5.5, 1.5], size: [0.28, 0.1], height: 0.06}, within: 3, turn: 3.14, count: 2}
  - {door: study, shut_days: 0.25}
`)
	if err != nil {
		t.Fatal(err)
	}
	const days = 140
	sofas, chairs, shutDays := map[world.Shape]bool{}, map[world.Shape]bool{}, 0
	for day := 1; day <= days; day++ {
		today := w.OnDay(day)
		sofas[today.Furniture[0]], chairs[today.Furniture[1]] = true, true
		if today.Doors[0].ShutAllDay {
			shutDays++
		}
		if len(today.Low) != 2 || today.Low[0].At[0] < 4 || today.Dock != w.Dock {
			t.Fatalf("day %d: the shoes must lie on their side of the wall, and the dock must stay: %v, %v", day, today.Low, today.Dock)
		}
		sofa := today.Furniture[0]
		for _, corner := range today.Furniture[1].Outline() {
			if world.Near([]world.Shape{sofa}, 0, corner.Lerp(today.Furniture[1].Pose().Point, 0.2)) {
				t.Fatalf("day %d: a chair stands in the sofa", day)
			}
		}
		if !today.Solid.At(sofa.Pose().Point, false) {
			t.Fatalf("day %d: the sofa is not solid", day)
		}
	}
	if len(sofas) < 15 || len(sofas) > days/7 || len(chairs) < days-5 || shutDays < 20 || shutDays > 50 {
		t.Errorf("%d places of the sofa, %d of a chair, and %d days with the door shut", len(sofas), len(chairs), shutDays)
	}
	if !slices.Equal(w.OnDay(9).Solid.Cells, w.OnDay(9).Solid.Cells) || w.Furniture[0].At != [2]float64{2.2, 0.6} || len(w.Low) > 0 {
		t.Error("a day must be the same each time, and must leave the world as it was drawn")
	}
}

func TestADoorOpensTowardTheNearWall(t *testing.T) {
	w, err := load(t, "w.yaml", strings.Replace(home, "[4, 3]", "[4, 3.2]", 1)+"changes: [{door: study}]")
	if err != nil {
		t.Fatal(err)
	}
	open := w.Doors[0].Open
	if open == nil || open.At[1] < 3.6 || !w.Doors[0].Sweeps(geom.Point{X: open.At[0], Y: 3.1}, 0) {
		t.Errorf("the open leaf is %v", open)
	}
}

func TestBadChangesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"changes: [{move: chiar, within: 1}]":                         `"chair"`,
		"changes: [{move: chair}]":                                    "nothing moves",
		"changes: [{move: chair, door: study}]":                       "exactly one",
		"changes: [{move: chair, turn: 90}]":                          "radians",
		"changes: [{move: chair, within: 1, every: 0}]":               "every: 0",
		"changes: [{move: chair, within: 1, count: 2}]":               "goes with drop",
		"changes: [{drop: {at: [9, 9], radius: 0.1}}]":                "drop: at: lies outside",
		"changes: [{door: study, shut_days: 25}]":                     "share of the days",
		"changes: [{door: study, shut_for: [1, 2]}]":                  "both or neither",
		"changes: [{door: study, open_for: [9, 1], shut_for: [1,2]}]": "open_for: [9 1]",
		"changes: [{door: study}, {door: STUDY}]":                     "in changes[0] already",
		"walkers: [{rests: [5, 9]}]":                                  "both or neither",
		"walkers: [{kind: pet, lies_flat: 0.5}]":                      "give walks and rests",
	} {
		if _, err := load(t, "w.yaml", home+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
