//go:build accept

package accept_test

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/app/planimport"
	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/internal/testkit/drawn"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	vacuumRadius = 0.17
	firstDrawing = 1200 // The method was tuned on lower seeds.
)

func TestImportGenerated(t *testing.T) {
	const perStyle = 5
	right := map[drawn.Style]int{}
	for seed := range uint64(perStyle * drawn.Styles) {
		plan := drawn.New(firstDrawing + seed)
		r, err := planimport.ReadImage(plan.Picture, drawing.Options{Width: plan.Width}, vacuumRadius)
		if err == nil {
			err = plan.Check(r, 0.05)
		}
		if err != nil {
			t.Logf("seed %d, %s: %v", firstDrawing+seed, plan.Style, err)
			continue
		}
		right[plan.Style]++
	}
	total := 0
	for style := range drawn.Styles {
		t.Logf("%s: %d of %d", style, right[style], perStyle)
		total += right[style]
	}
	expectAtMost(t, "share of plans with a fault", 1-float64(total)/float64(perStyle*drawn.Styles), 0.2)
}

func TestImportIsCleaned(t *testing.T) {
	for seed := range uint64(2) {
		plan, dir := drawn.New(firstDrawing+seed), t.TempDir()
		var file bytes.Buffer
		if err := png.Encode(&file, plan.Picture); err != nil {
			t.Fatal(err)
		}
		picture := filepath.Join(dir, "plan.png")
		if err := os.WriteFile(picture, file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		execute(t, *wend, "world", "import", picture, "--width", fmt.Sprint(plan.Width), "--out", dir)
		floor := 0.0
		for _, room := range plan.Rooms {
			floor += room.Area
		}
		r := mission(t, "clean", filepath.Join(dir, planimport.WorldFile))
		// The strip along the walls that no brush reaches is 8 % of such a home, and its smallest room another 6 %.
		expectAtMost(t, "drawn floor over coverable floor", floor/r.Coverable, 1.12)
	}
}

// rmfLevel is what Open-RMF's authors traced on a drawing, in pixels.
type rmfLevel struct {
	Vertices     [][]any
	Walls, Doors [][]any
	Measurements [][]any
	Floors       []struct{ Vertices []int }
}

func (l rmfLevel) vertex(index any) (p geom.Point) {
	v := l.Vertices[index.(int)]
	_, _ = fmt.Sscan(fmt.Sprint(v[0], " ", v[1]), &p.X, &p.Y) // YAML gives either an int or a float.
	return p
}

func (l rmfLevel) pixelSize() float64 {
	m := l.Measurements[0]
	return m[2].(map[string]any)["distance"].([]any)[1].(float64) / l.vertex(m[0]).Dist(l.vertex(m[1]))
}

// trace returns the cells of a layout that are outside the traced walls and floors, and those of one floor.
func (l rmfLevel) trace(r *planimport.Result, layout grid.Layout, lobby int) (outside, floor grid.Mask) {
	traced := grid.New[bool](layout)
	floor = grid.New[bool](layout)
	for i, f := range l.Floors {
		var outline geom.Polygon
		for _, index := range f.Vertices {
			outline = append(outline, r.FromPicture(l.vertex(index)))
		}
		traced.Fill(layout.Around(outline, 0.1), true)
		if i == lobby {
			floor.Fill(layout.Around(outline, 0), true)
		}
	}
	for _, wall := range append(l.Walls, l.Doors...) {
		for _, p := range (geom.Path{r.FromPicture(l.vertex(wall[0])), r.FromPicture(l.vertex(wall[1]))}).Densify(0.05) {
			traced.FillDisc(p, 0.15, true)
		}
	}
	return grid.Flood(grid.Convert(traced, func(is bool) bool { return !is }), 0), floor
}

func TestImportRMF(t *testing.T) {
	const buildingPixels = 566 // over the outer walls, on each drawing
	var hotel struct{ Levels map[string]rmfLevel }
	if err := yaml.Unmarshal(readFile(t, find(t, "rmf/hotel.building.yaml")[0]), &hotel); err != nil {
		t.Fatal(err)
	}
	for name, lobby := range map[string]int{"L1": 2, "L2": 0, "L3": 0} {
		t.Run(name, func(t *testing.T) {
			level := hotel.Levels[name]
			picture := readFile(t, find(t, "rmf/hotel_"+name+".png")[0])
			r, err := planimport.Read(picture, drawing.Options{Width: buildingPixels * level.pixelSize()}, vacuumRadius)
			if err != nil {
				t.Fatal(err)
			}
			t.Log(r.Summary(), r.Doubts)
			layout := grid.Covering(geom.Point{X: -2, Y: -2}, r.Size.Add(geom.Point{X: 2, Y: 2}), 0.1)
			outside, floor := level.trace(r, layout, lobby)
			reached := map[uint16]bool{}
			for _, room := range r.Rooms {
				reached[room.ID] = room.Reached
			}
			var floorOutside, lost, lobbyReached int
			for i := range layout.Size() {
				p := layout.Point(i)
				kind := r.Kinds.At(p, drawing.Outside)
				switch {
				case outside.Cells[i] && kind >= drawing.Doorway:
					floorOutside++
				case !outside.Cells[i] && kind == drawing.Outside:
					lost++
				case floor.Cells[i] && kind >= drawing.Doorway && reached[r.Labels.At(p, 0)]:
					lobbyReached++
				}
			}
			expectAtMost(t, "m² of floor outside the traced walls", layout.Area(floorOutside), 2)
			expectAtMost(t, "m² within them that were taken for the outside", layout.Area(lost), 2)
			// The traced lobby of L1 takes in the lifts, the store and the washrooms, which are drawn without doors.
			limit := map[string]float64{"L1": 0.3, "L2": 0.1, "L3": 0.1}[name]
			expectAtMost(t, "share of the lobby out of reach", 1-float64(lobbyReached)/float64(floor.Count(true)), limit)
		})
	}
}
