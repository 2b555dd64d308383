package world_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

const room = "version: 1\nsize: [3, 2]\n"

func load(t *testing.T, name, text string) (*world.World, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return world.Load(path, world.Options{Radius: 0.165})
}

func TestAFileIsDrawnAsWritten(t *testing.T) {
	w, err := load(t, "w.YML", strings.ReplaceAll(`Version: 1
size: [3, 2]
resolution: 0.2

walls: [{from: [2.1, 0], to: [2.1, 2]}]
doors: [{at: [2.1, 0.6], size: [0.2, 0.4]}]
furniture:
  - {AT: [0.9, 1.3], size: [0.85, 0.45], legs: 0.05}
  - {at: [2.5, 1.5], radius: 0.01}
rugs:
`, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := sketch.Map(0.2, `
		###############
		#.........#...#
		#.#...#...#.#.#
		#.........#...#
		#.#...#...#...#
		#.........#...#
		#.............#
		#.............#
		#.........#...#
		###############`)
	if !slices.Equal(w.Plan().Cells, want.Cells) {
		t.Errorf("got %v", w.Plan().Cells)
	}
}

func TestTheDockGoesAgainstAWallOfTheLargestRegion(t *testing.T) {
	png, err := mapfile.EncodePNG(sketch.Fine(1, "..#... ..#..."))
	if err != nil {
		t.Fatal(err)
	}
	w, err := load(t, "plan.png", string(png))
	if err != nil {
		t.Fatal(err)
	}
	solidAhead := func(distance float64) bool { return w.Solid.At(w.Dock.Ahead(distance), true) }
	if w.Dock.X < 3 || solidAhead(0.2) || !solidAhead(0.3) || solidAhead(-0.7) {
		t.Errorf("got %v", w.Dock)
	}
}

func TestADockThatFacesOutOfItsWallIsTurnedRound(t *testing.T) {
	w, err := world.Load("Empty", world.Options{Radius: 0.165, Dock: new(geom.NewPose(0.3, 1, 0))})
	if err != nil || w.Dock != geom.NewPose(0.3, 1, math.Pi) {
		t.Errorf("got %v, %v", w, err)
	}
}

func TestADockThatIsTooTightForTheRobotGetsAWarning(t *testing.T) {
	for radius, want := range map[float64]bool{0.2: false, 0.25: true} {
		w, err := world.Load("flat", world.Options{Radius: radius})
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(w.Warning, "all but touches") != want {
			t.Errorf("radius %g: %q", radius, w.Warning)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"size: [3, 2]":                "version: this Wend reads only",
		"version: 2\nfloors: []":      "upgrade",
		"version: 1":                  "size, plan: give exactly one",
		"version: 1\nsize: [3000, 2]": "size: [3000 2] is out of range",
		"version: 1\nsize: [300, 300]\nresolution: 0.01":           "resolution: makes over",
		"version: 1\nsize: [110, 110]":                             "of free floor is over the limit",
		"version: 1\nsize: [0.5, 0.5]":                             "no free floor",
		"version: 1\nsize: [0.8, 0.8]":                             "dock: no wall has",
		"version: 1\nplan: gone.png":                               "gone.png: no such file",
		room + "furnitur: []":                                      `w.yaml:3: furnitur: unknown field; did you mean "furniture"?`,
		room + "furniture: [{at: [1, 1]}]":                         "furniture[0]: give either size",
		room + "furniture: [{radius: 1}]":                          "furniture[0].at: missing",
		room + "rugs: [{at: [100, 100], radius: 1}]":               "rugs[0]: at: lies outside",
		room + "rugs: [{at: [1, .inf], radius: 1}]":                "rugs[0].at[1]: cannot use",
		room + "dock: [1,5, 1, 0]":                                 "dock: needs 3 numbers",
		room + "dock: [0.1, 1, 0]":                                 "dock: at (0.1, 1) the robot would be inside a wall",
		room + "dock: [9, 1, 0]":                                   "dock: (9, 1) is outside the plan",
		"version: 1\nsize: [3, 0.8]\ndock: [1, 0.4, 1.57]":         "dock: the robot cannot back off",
		room + "events: [{time: 1}]":                               "events[0]: give exactly one",
		room + "events: [{time: 1, remove: box}]":                  `no earlier event places "box"`,
		room + "events: [{time: 1, place: {at: [1, 1], legs: 1}}]": "events[0]: place: give either",

		room + "origin: [1e6, 0]":                        "origin: [1e+06 0] is out of range",
		"version: 1\nplan: p.png\norigin: [1, 1]":        "origin: goes with size",
		room + "walkers: [{kind: cat}]":                  `walkers[0]: kind: there is no "cat"`,
		room + "walkers: [{speed: 0}]":                   "walkers[0]: speed: 0 is out of range",
		room + "walkers: [{count: 60}, {count: 41}]":     "walkers[1]: count: 41 is out of range",
		room + "walkers: [{route: [[1, 1]]}]":            "route: give from 2",
		room + "walkers: [{route: [[1, 1], [1, 1]]}]":    "route[1]: is within 0.1 m",
		room + "walkers: [{route: [[1, 1], [1e12, 1]]}]": "route[1]",
		room + "walkers: [{route: [[1, 1], [2.8, 1]]}]":  "route[1]: a person does not fit",
		"version: 1\nsize: [3, 0.5]\nwalkers: [{}]":      "no room for one that roams",

		room + "furniture: [{at: [1.5, 1], radius: 0.1}]\nwalkers: [{route: [[1, 1], [2, 1]]}]": "something solid is in the straight way",
	} {
		_, err := load(t, "w.yaml", text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "w.yaml") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
