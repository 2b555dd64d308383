package planimport_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fogleman/gg"

	"github.com/wend-robotics/wend/internal/app/planimport"
	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/internal/testkit/drawn"
	"github.com/wend-robotics/wend/nav/geom"
)

const radius = 0.17

func read(t *testing.T, picture image.Image, o drawing.Options) *planimport.Result {
	t.Helper()
	r, err := planimport.ReadImage(picture, o, radius)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachStyleGivesItsRooms(t *testing.T) {
	for seed := range uint64(drawn.Styles) {
		plan := drawn.New(seed)
		t.Run(plan.Style.String(), func(t *testing.T) {
			r := read(t, plan.Picture, drawing.Options{Width: plan.Width})
			if err := plan.Check(r, 0.05); err != nil {
				t.Error(err)
			}
		})
	}
}

// sketch is a page in pixels of 2 cm.
type sketch struct{ *gg.Context }

func (s sketch) fill(grey, x, y, width, height float64) sketch {
	s.DrawRectangle(x, y, width, height)
	s.SetRGB(grey, grey, grey)
	s.Fill()
	return s
}

func blank(width int) sketch {
	return sketch{gg.NewContext(width, 280)}.fill(1, 0, 0, float64(width), 280)
}

// house draws outer walls of 6 × 4 m and 0.3 m thick, with an entrance, around two rooms with no door between them.
func house(pageWidth int) sketch {
	return blank(pageWidth).fill(0, 40, 30, 300, 200).fill(1, 55, 45, 150, 170).fill(1, 210, 45, 115, 170).fill(1, 100, 215, 45, 15)
}

func doubts(r *planimport.Result, text string) bool {
	return strings.Contains(strings.Join(r.Doubts, "\n"), text)
}

func TestTheWidthIsMeasuredAsTheDimensionLineIs(t *testing.T) {
	for _, c := range []struct {
		line, width float64 // pixels, m
		want        drawing.Measure
	}{{0, 6, drawing.Outsides}, {100, 6, drawing.Outsides}, {285, 5.7, drawing.Middles}, {270, 5.4, drawing.Insides}} {
		r := read(t, house(380).fill(0.2, 190-c.line/2, 255, c.line, 1).Image(), drawing.Options{Width: c.width})
		if r.Measure != c.want || math.Abs(r.PixelSize/0.02-1) > 0.01 {
			t.Errorf("a line of %g pixels: %g m a pixel, between the %s", c.line, r.PixelSize, r.Measure)
		}
	}
}

func TestTheBrushCorrectsAReading(t *testing.T) {
	picture, o := house(380).Image(), drawing.Options{PixelSize: 0.02}
	for _, step := range []struct {
		stroke drawing.Stroke
		rooms  int
		shut   bool
	}{
		{drawing.Stroke{Points: geom.Path{{X: 40, Y: 100}}, Radius: 25}, 2, true}, // The outer wall stays closed.
		{drawing.Stroke{Points: geom.Path{{X: 190, Y: 80}, {X: 230, Y: 80}}, Radius: 18}, 2, false},
		{drawing.Stroke{Points: geom.Path{{X: 208, Y: 140}, {X: 330, Y: 140}}, Radius: 3, Wall: true}, 3, true},
	} {
		o.Strokes = append(o.Strokes, step.stroke)
		if r := read(t, picture, o); len(r.Rooms) != step.rooms || doubts(r, "cannot reach") != step.shut {
			t.Errorf("after %v: %s, %q", step.stroke, r.Summary(), r.Doubts)
		}
	}
}

func TestOfTwoPlansTheLargerIsRead(t *testing.T) {
	r := read(t, house(640).fill(0, 420, 30, 180, 200).fill(1, 435, 45, 150, 170).Image(), drawing.Options{Width: 6})
	if len(r.Rooms) != 2 || math.Abs(r.Size.Y-4) > 0.05 || !doubts(r, "has 2 plans") {
		t.Errorf("%s, %q", r.Summary(), r.Doubts)
	}
}

func TestABlueprintIsRead(t *testing.T) {
	picture := house(380).Image().(*image.RGBA)
	for i := 0; i < len(picture.Pix); i += 4 {
		picture.Pix[i], picture.Pix[i+1] = ^picture.Pix[i], ^picture.Pix[i+1]
		picture.Pix[i+2] = 140 | picture.Pix[i]
	}
	if r := read(t, picture, drawing.Options{Width: 6}); len(r.Rooms) != 2 {
		t.Error(r.Summary())
	}
}

func TestWhatIsNoPlanIsRefused(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 200, 150))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // It never fails.
	words := blank(380)
	words.SetColor(color.Black)
	for line := range 14 {
		words.DrawString(strings.Repeat("FOR SALE ", 5), 20, float64(20+18*line))
	}
	long := drawing.Stroke{Points: geom.Path{{}, {X: 700, Y: 700}, {}, {X: 700}, {Y: 700}, {}, {X: -700}, {X: 700}, {X: -700}}, Radius: 90}
	for _, c := range []struct {
		picture image.Image
		options drawing.Options
		want    string
	}{
		{blank(380).Image(), drawing.Options{Width: 6}, "found no walls"},
		{blank(380).fill(0, 0, 0, 380, 280).Image(), drawing.Options{Width: 6}, "found no walls"},
		{noise, drawing.Options{Width: 6}, "found no walls"},
		{words.Image(), drawing.Options{Width: 6}, "found no walls"},
		{blank(20).Image(), drawing.Options{Width: 6}, "too small"},
		{house(380).Image(), drawing.Options{Width: 6000}, "width: 6000 is out of range"},
		{house(380).Image(), drawing.Options{PixelSize: math.NaN()}, "scale:"},
		{house(380).Image(), drawing.Options{Width: 6, Strokes: []drawing.Stroke{{Radius: -1}}}, "radius"},
		{house(380).Image(), drawing.Options{Width: 6, Strokes: []drawing.Stroke{long}}, "coats"},
	} {
		_, err := planimport.ReadImage(c.picture, c.options, radius)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
