package rviz

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// inView returns how many metres the first view spans, across and down.
func inView(t *testing.T, c Config) geom.Point {
	t.Helper()
	var file struct {
		Manager struct {
			Views struct {
				Current struct {
					Scale float64 `yaml:"Scale"`
				} `yaml:"Current"`
			} `yaml:"Views"`
		} `yaml:"Visualization Manager"`
	}
	if err := yaml.Unmarshal([]byte(c.Text()), &file); err != nil {
		t.Fatal(err)
	}
	return geom.Point{X: windowWidth - panelsWidth, Y: windowHeight - barsHeight}.Scale(1 / file.Manager.Views.Current.Scale)
}

func expectFramed(t *testing.T, c Config, floor geom.Point) {
	t.Helper()
	view := inView(t, c)
	if filled := max(floor.X/view.X, floor.Y/view.Y); filled < 0.8 || filled > 1 {
		t.Errorf("a floor of %v m is in a view of %v m", floor, view)
	}
}

func TestAWorldFillsTheView(t *testing.T) {
	for name, floor := range map[string]geom.Point{"flat": {X: 10.2, Y: 7.6}, "hotel": {X: 13.8, Y: 10}, "grand_hotel": {X: 43.8, Y: 10}} {
		c, err := ForWorld(name)
		if err != nil || c.Building != strings.Contains(name, "hotel") {
			t.Fatalf("%s: got %+v, %v", name, c, err)
		}
		expectFramed(t, c, floor)
	}
}

func TestAMapIsFramedWithoutItsUnknownMargin(t *testing.T) {
	m := grid.Convert(grid.New[int8](grid.Layout{Resolution: 0.1, Width: 500, Height: 500}), func(int8) int8 { return grid.Unknown })
	m.FillDisc(geom.Point{X: 15, Y: 30}, 10, grid.Free)
	path := filepath.Join(t.TempDir(), "map")
	if err := mapfile.Save(m, path, "pgm"); err != nil {
		t.Fatal(err)
	}
	c, err := ForMap(path + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	expectFramed(t, c, geom.Point{X: 20, Y: 20})
}

func TestOnlyNav2sPanelNeedsItsPlugins(t *testing.T) {
	for _, c := range []Config{{}, {Building: true}, {Mapless: true}, {Nav2: true}} {
		if inView(t, c).X < 10 || strings.Contains(c.Text(), "nav2_rviz_plugins") != c.Nav2 {
			t.Errorf("%+v gives\n%s", c, c.Text())
		}
	}
}

func TestWhatTheUserSavesIsKept(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	first, err := Config{}.File()
	if err != nil || os.WriteFile(first, []byte("mine"), 0o600) != nil {
		t.Fatal("cannot write the file:", err)
	}
	again, _ := Config{}.File()
	other, _ := Config{Building: true}.File()
	if text, _ := os.ReadFile(again); string(text) != "mine" || other == first {
		t.Errorf("got %q in %s, and %s for a building", text, again, other)
	}
}
