//go:build web

package web

import (
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/sim/site"
)

// runWend returns what a command prints, and fails unless it succeeds.
func runWend(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), wend, slices.Concat(args, []string{"--out", t.TempDir()})...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v", out, err)
	}
	return string(out)
}

// layerSpy notes where the map draws the corner of its grid, and how large a cell is.
const layerSpy = `{
	const pen = CanvasRenderingContext2D.prototype, {drawImage} = pen;
	pen.drawImage = function (...a) {
		const r = this.canvas.getBoundingClientRect(), m = this.getTransform(), k = devicePixelRatio;
		window.layer = [r.x + m.e / k, r.y + m.f / k, m.a / k];
		drawImage.apply(this, a);
	};
}`

// tapOn taps points of one of the draft's maps, which must be the one that is shown.
func (p *page) tapOn(index int, points ...spot) {
	p.t.Helper()
	m := p.await("the map", func(s state) bool { return len(s.Maps) > index }).Maps[index].Map
	eval[any](p, `window.layer = undefined, document.getElementById("zoom-fit").click()`)
	p.until("window.layer")
	layer := eval[[3]float64](p, "layer")
	scale := layer[2] / m.Resolution
	for _, at := range points {
		p.tap(spot{layer[0] + scale*(at[0]-m.Origin[0]), layer[1] - scale*(at[1]-m.Origin[1])})
	}
}

func (p *page) addFloor(name, source string) {
	p.t.Helper()
	p.choose("#floor-source", source)
	p.enter("#new-floor-name", name)
	p.until(`document.getElementById("draft-floor").value == %q`, name)
}

func (p *page) draftTool(name string) { p.press(`#draft-tools [value="` + name + `"]`) }

// A phone is the harder screen for this, and the test is too long to run on both.
func TestPageCommissionsABuilding(t *testing.T) {
	t.Parallel()
	const ground, upstairs = 0, 1
	robot := []string{"--body", "courier", "--state", t.TempDir()}
	runWend(t, append([]string{"explore", "--world", "hotel"}, robot...)...)
	robot = append(robot, "--world", "testdata/landing.yaml")
	runWend(t, append([]string{"explore", "--floor", "new"}, robot...)...)
	link, _ := up(t, robot...)
	p := open(t, link, true)
	eval[any](p, layerSpy)
	p.tab("building")
	p.check("commission-empty")

	p.addFloor("G", "1")
	p.reads("#draft-problems", "No floor has a dock; place one")
	p.draftTool("docks")
	p.press("#known-dock")
	p.label("Home")
	p.draftTool("lifts")
	p.tapOn(ground, spot{12, 4.35}, spot{12, 5.45}, spot{13.7, 5.2})
	p.label("lift 1")
	p.enter("#item-name", "<b>main")
	p.label("<b>main")
	p.check("commission-lift")

	p.addFloor("1", "2")
	p.draftTool("lifts")
	p.tapOn(upstairs, spot{1.45, 2.5}, spot{2.55, 2.5}, spot{2, 4.2})
	p.label("<b>main")
	p.draftTool("doors")
	p.tapOn(upstairs, spot{4, 0.5}, spot{4, 1.9})
	p.label("door 1-1")
	p.press("#item-fire")
	p.draftTool("rooms")
	p.tapOn(upstairs, spot{6, 2.35}, spot{7, 2.35}, spot{7, 0.6}, spot{7, 0})
	p.label("102")
	p.press("#item-remove")
	p.until(`!labels["102"]`)
	p.press("#draft-undo")
	p.label("102")
	p.reads("#draft-problems", "room 101")
	p.label("! 1")
	p.check("commission-mistake")

	p.press("#draft-problems button", "#item-move")
	p.tapOn(upstairs, spot{6, 1.8})
	p.press("#item-turn")
	p.tapOn(upstairs, spot{6, 2.5})
	p.addFloor("2", `"1"`)
	p.label("201")

	must(t, p.browser.navigate(link+"?reloaded#building"))
	p.press("#save-building")
	p.reads("#draft-saved", "Saved as")
	p.check("commission-saved")

	file := p.checkedDraft().File
	if out := runWend(t, "world", "check", file); !strings.Contains(out, "101,102,201,202") {
		t.Error(out)
	}
	saved, err := site.Load(file, 0.25)
	must(t, err)
	if room := saved.Rooms[0]; math.Abs(room.Y-1.8) > 0.1 || math.Abs(room.Yaw-math.Pi/2) > 0.2 || !saved.Doors[1].Fire {
		t.Errorf("saved %+v and %+v", room, saved.Doors)
	}
	runWend(t, "deliver", "--world", file, "--rooms", "201")
}
