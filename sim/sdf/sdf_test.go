package sdf_test

import (
	"encoding/xml"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

var update = flag.Bool("update", false, "rewrite the built-in worlds' SDF")

func convert(t *testing.T, name string) (*world.World, string) {
	t.Helper()
	w, err := world.Load(name, world.Options{Radius: 0.165})
	if err != nil {
		t.Fatal(err)
	}
	text, err := sdf.World(w)
	if err != nil {
		t.Fatal(err)
	}
	return w, text
}

func TestTheBuiltInWorldsAreCurrent(t *testing.T) {
	hotel, err := site.Load("hotel", 0.25)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	files["buildings/hotel"], err = sdf.Building(hotel)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range world.BuiltIn() {
		_, files[name] = convert(t, name)
	}
	for name, want := range files {
		path := "../../worlds/" + name + ".sdf"
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got, _ := os.ReadFile(path)
		if string(got) != want {
			t.Errorf("%s is out of date; run make generate", path)
		}
	}
}

// collisions paints the boxes of an SDF.
func collisions(t *testing.T, text string, l grid.Layout) grid.Mask {
	t.Helper()
	var file struct {
		Collisions []struct {
			Pose string `xml:"pose"`
			Size string `xml:"geometry>box>size"`
		} `xml:"world>model>link>collision"`
	}
	if err := xml.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	var shapes []world.Shape
	for _, c := range file.Collisions[1:] { // The first is the ground.
		var s world.Shape
		if _, err := fmt.Sscan(c.Size+" "+c.Pose, &s.Size[0], &s.Size[1], new(float64), &s.At[0], &s.At[1]); err != nil {
			t.Fatal(err)
		}
		shapes = append(shapes, s)
	}
	return world.Paint(l, shapes)
}

func TestWhatCanBeTouchedIsThePlan(t *testing.T) {
	names := slices.DeleteFunc(world.BuiltIn(), func(name string) bool { return name == "hazards" })
	kinds := []string{"radius: 0.3", "size: [0.9, 0.01]", "size: [1, 0.6], legs: 0.03", "size: [1, 0.7], name: '<my> Sofa & bed'"}
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := "version: 1\nsize: [6, 5]\nwalls: [{from: [1, 0], to: [2, 2], thickness: 0.9}]\nfurniture:\n"
		for _, kind := range kinds {
			text += fmt.Sprintf("- {at: [%f, %f], yaw: %f, %s}\n", 6*random.Float64(), 5*random.Float64(), random.NormFloat64(), kind)
		}
		names = append(names, t.TempDir()+"/world.yaml")
		if err := os.WriteFile(names[len(names)-1], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
		w, text := convert(t, name)
		got := collisions(t, text, w.Solid.Layout)
		isFree := func(cell int) bool { return !w.Solid.Cells[cell] }
		for i := range got.Cells {
			reachable := slices.ContainsFunc(slices.Collect(got.Neighbours(i, grid.BySides)), isFree)
			if reachable && got.Cells[i] != w.Solid.Cells[i] {
				t.Fatalf("%s: at %v the plan is solid: %v", name, got.Point(i), w.Solid.Cells[i])
			}
		}
	}
}

func TestHazardsAreThereForTheBodyAndNotForTheLidar(t *testing.T) {
	_, text := convert(t, "hazards")
	var file struct {
		Models []struct {
			Name       string   `xml:"name,attr"`
			Collisions []string `xml:"link>collision>pose"`
			Flags      []int    `xml:"link>visual>visibility_flags"`
		} `xml:"world>model"`
	}
	if err := xml.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	const sonarsOnly = 4
	var echoing []string
	for _, m := range file.Models {
		if len(m.Collisions) > 0 && slices.Equal(m.Flags, slices.Repeat([]int{sonarsOnly}, len(m.Collisions))) {
			echoing = append(echoing, m.Name)
		}
	}
	if want := []string{"glass_1", "low_scales_1", "low_book_2"}; !slices.Equal(echoing, want) {
		t.Errorf("got %v, want %v", echoing, want)
	}
}

func TestStairsAreHolesInTheFloor(t *testing.T) {
	w, text := convert(t, "hazards")
	carried := collisions(t, text, w.Solid.Layout)
	stairs := world.Paint(w.Solid.Layout, w.Stairs)
	for i, solid := range w.Solid.Cells {
		if !solid && carried.Cells[i] == stairs.Cells[i] {
			t.Fatalf("at %v there are stairs: %v", carried.Point(i), stairs.Cells[i])
		}
	}
}

func TestInspect(t *testing.T) {
	const withPlugins = `<sdf><world name="w">
		<plugin name="ignition::gazebo::systems::Physics"/><plugin name="gz::sim::systems::Sensors"/>
	</world></sdf>`
	_, flat := convert(t, "flat")
	for text, want := range map[string]string{
		flat:                           "wend 0.01 true",
		`<sdf><world name="w"/></sdf>`: "w 0.001 false Contact Imu Sensors",
		withPlugins:                    "w 0.001 false UserCommands SceneBroadcaster Contact Imu",
		"<sdf>\n<world>":               "not an SDF file, at line 2",
		"<sdf><model/></sdf>":          "has no <world",
	} {
		facts, err := sdf.Inspect([]byte(text))
		got := fmt.Sprint(facts.Name, " ", facts.Step, facts.HasDock)
		for _, s := range facts.Lacks {
			got += " " + strings.TrimPrefix(s.Name, "gz::sim::systems::")
		}
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
