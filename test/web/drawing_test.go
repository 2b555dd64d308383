//go:build web

package web

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/fogleman/gg"
)

// The drawing is in pixels of 1 cm. It has two rooms with no door between them, a window, an entrance and a label.
const drawingWidth, drawingHeight = 800, 560

func writeDrawing(t *testing.T) string {
	c := gg.NewContext(drawingWidth, drawingHeight)
	for _, r := range []struct{ grey, x, y, width, height float64 }{
		{1, 0, 0, drawingWidth, drawingHeight}, {0, 80, 60, 640, 440}, {0.9, 100, 80, 340, 400}, {1, 450, 80, 250, 400},
		{1, 180, 62, 180, 16}, {1, 200, 480, 90, 20},
	} {
		c.DrawRectangle(r.x, r.y, r.width, r.height)
		c.SetRGB(r.grey, r.grey, r.grey)
		c.Fill()
	}
	c.SetRGB(0, 0, 0)
	c.DrawString("LIVING ROOM", 230, 280)
	path := filepath.Join(t.TempDir(), "Plan.PNG")
	must(t, c.SavePNG(path))
	return path
}

// onDrawing returns where the editor shows a pixel of the drawing.
func (p *page) onDrawing(x, y float64) spot {
	p.t.Helper()
	return eval[spot](p, `(() => {
		const canvas = document.getElementById("drawing-canvas"), r = canvas.getBoundingClientRect();
		const at = canvas.getContext("2d").getTransform().transformPoint({x: %g, y: %g});
		return [r.x + at.x / devicePixelRatio, r.y + at.y / devicePixelRatio];
	})()`, x, y)
}

func TestPageReadsADrawing(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		link, _ := up(t, "--world", "empty", "--mission", "explore", "--speed", "5")
		p := open(t, link, phone)
		p.expect(400, "POST", "/api/simulation/drawing", `{"picture": "AAAA", "resolution": 0.01}`)
		p.tab("lab")
		notes := filepath.Join(t.TempDir(), "notes.png")
		must(t, os.WriteFile(notes, []byte("no picture"), 0o600))
		p.pickPlan(notes)
		p.press("#open-drawing")
		p.reads("#notices", "cannot show that file")
		p.check("drawing-upload")

		p.pickPlan(writeDrawing(t))
		p.press("#open-drawing")
		p.reads("#drawing-hint", "Tap one end")
		p.tap(p.onDrawing(80, 500))
		p.tap(p.onDrawing(720, 500))
		p.reads("#drawing-hint", "Give the length")
		p.check("drawing-scale")
		p.enter("#drawing-length", "6.4")
		p.reads("#drawing-status", "2 rooms")
		p.reads("#drawing-doubts", "cannot reach")
		if area := eval[float64](p, `+document.getElementById("drawing-status").innerText.match(/([\d.]+) m²/)[1]`); math.Abs(area-23.6) > 1 {
			t.Errorf("the floor has %g m², want 23.6", area)
		}
		p.check("drawing-read")

		p.drag(p.onDrawing(450, 280), p.onDrawing(700, 280))
		p.reads("#drawing-status", "3 rooms")
		p.press("#drawing-undo")
		p.reads("#drawing-status", "2 rooms")
		p.press("[name=tool][value=erase]")
		p.drag(p.onDrawing(380, 200), p.onDrawing(510, 200))
		p.lacks("#drawing-doubts", "cannot reach")
		p.check("drawing-corrected")

		p.offline.Store(true)
		p.press("#drawing-use")
		p.reads("#notices", "The plan was taken")
		p.await("both rooms", func(s state) bool { return s.Mission.Mapped > 22 && s.Mission.Mapped < 25 })
	})
}
