package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fogleman/gg"
)

// writeDrawing draws two rooms of 3.5 m² in pixels of 2 cm, with a window and a door whose swing shuts it.
func writeDrawing(t *testing.T, path string, tint float64) {
	c := gg.NewContext(340, 220)
	for _, r := range []struct{ grey, x, y, width, height float64 }{
		{1, 0, 0, 340, 220}, {0, 65, 50, 210, 115}, {tint, 75, 60, 92, 95}, {tint, 173, 60, 92, 95}, {tint, 167, 70, 6, 38}, {1, 90, 51, 50, 8},
	} {
		c.DrawRectangle(r.x, r.y, r.width, r.height)
		c.SetRGB(r.grey, r.grey, r.grey)
		c.Fill()
	}
	c.SetRGB(0, 0, 0)
	c.DrawArc(173, 70, 38, 0, gg.Radians(90))
	c.DrawLine(173, 70, 211, 70)
	c.Stroke()
	if err := c.SavePNG(path); err != nil {
		t.Fatal(err)
	}
}

func TestAWarningLeadsToAWorldThatIsCleaned(t *testing.T) {
	dir := t.TempDir()
	writeDrawing(t, filepath.Join(dir, "Ann's flat.PNG"), 0.9)
	writeDrawing(t, filepath.Join(dir, "plain.png"), 1)
	expect := func(line string, texts ...string) string {
		t.Helper()
		printed := runCommand(t, dir, line+" 2>&1; echo status $?")
		for _, text := range texts {
			if !strings.Contains(printed, text) {
				t.Fatalf("%s: want %q in\n%s", line, text, printed)
			}
		}
		return printed
	}
	expect("wend world check plain.png --resolution 0.02 --dock 2,2,0", "% of the floor is out of reach", "import plain.png --width 4.2")
	warning := expect(`wend world check "Ann's flat.PNG" --resolution 0.02`, "seems to be outdoors")
	command := regexp.MustCompile("wend world import.*").FindString(warning)
	expect(command, "2 rooms with", "4.20 × 2.30 m", "status 0")
	if printed := expect(`wend clean --world "Ann's flat-world/world.yaml"`, "done", "status 0"); strings.Contains(printed, "warning") {
		t.Error(printed)
	}

	expect("mkdir home; echo mine >home/world.yaml; wend world import plain.png --width 4.2 --out home", "--force", "status 2")
	expect("cat home/*", "mine\nstatus 0")
	expect("wend world import plain.png --width '4,2 m' --out home --force", "4.20 × 2.30 m", "status 0")
	expect("wend world import home/walls.png --width 4.2 --out home --force", "its own input", "status 2")
	expect("wend world import plain.png --out new", "--width: is missing", "status 2")
	expect("wend world import plain.png --width 14ft --out new", "in metres", "status 2")
	expect("wend world import home/world.yaml --width 4 --out new", "not a picture", "status 2")
	expect("printf 'P5 9000 9000 255 ' >huge.pgm; wend world import huge.pgm --width 4 --out new", "outside the limit", "status 2")
	expect("test -e new", "status 1")
}
