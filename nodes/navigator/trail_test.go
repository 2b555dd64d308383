package navigator

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
)

func TestTheWayOutSkipsEarlierTries(t *testing.T) {
	var trail geom.Path
	for _, x := range []float64{-0.2, 0, 0.2, 0.4, 0.6, 0.8, 1, 0.8, 1, 0.8, 0.6} {
		trail = append(trail, geom.Point{X: x})
	}
	back, before := wayOut(trail, geom.Point{X: 0.6}, func(p geom.Point) bool { return p.X <= 0 })
	if !slices.Equal(back, geom.Path{{X: 0.4}, {X: 0.2}, {}}) || !slices.Equal(before, trail[:1]) {
		t.Errorf("the way out is %v, and leaves %v", back, before)
	}
}
