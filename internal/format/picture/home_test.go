package picture

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

func TestEachPartOfAHomeShows(t *testing.T) {
	layout := grid.Covering(geom.Point{}, geom.Point{X: 4, Y: 4}, 0.05)
	floor, cleaned := grid.New[int8](layout), grid.New[int8](layout)
	middle := geom.Point{X: 2, Y: 2}
	cleaned.FillDisc(middle, 1, grid.Occupied)
	zones := []geom.Polygon{geom.Circle(middle, 1)}
	seen := map[color.Color]string{}
	for name, home := range map[string]Home{
		"no map":   {},
		"floor":    {Floor: floor},
		"cleaned":  {Floor: floor, Cleaned: cleaned},
		"keep-out": {Floor: floor, KeepOut: zones},
		"no mop":   {Floor: floor, NoMop: zones},
		"dock":     {Floor: floor, Dock: &geom.Pose{Point: middle}},
		"robot":    {Floor: floor, Robot: &geom.Pose{Point: middle}},
	} {
		data, err := home.PNG()
		if err != nil {
			t.Fatal(err)
		}
		img, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		colour := img.At(img.Bounds().Dx()/2, img.Bounds().Dy()/2)
		if other, same := seen[colour]; same {
			t.Errorf("%s looks like %s", name, other)
		}
		seen[colour] = name
	}
}
