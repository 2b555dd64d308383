package hazard_test

import (
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
)

func TestOnlyNeighboursOfAKindAreJoined(t *testing.T) {
	at := func(kind string, x float64) hazard.Hazard {
		return hazard.Hazard{Kind: kind, Point: geom.Point{X: x, Y: 0.5}, Radius: 0.06}
	}
	list := hazard.List{at("cliff", 0.2), at("cliff", 0.6), at("cliff", 1.4), at("echo", 1.8)}
	avoided := grid.New[bool](grid.Covering(geom.Point{}, geom.Point{X: 2, Y: 1}, 0.05))
	avoided.Fill(list.Cells(avoided.Layout), true)
	for x, want := range map[float64]bool{0.2: true, 0.4: true, 1: false, 1.4: true, 1.6: false, 1.8: true} {
		if avoided.At(geom.Point{X: x, Y: 0.5}, !want) != want {
			t.Errorf("at %g m, want %v", x, want)
		}
	}
}
