package hazards

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
)

func TestTheNextRunLooksAgainAtAllButDropsCablesAndPanes(t *testing.T) {
	lasting := entries{{Kind: "cliff", Runs: 5000}, {Kind: "cable", Runs: 5000}}
	var pane entries
	for x := 0.0; x < 1.5; x += 0.3 {
		pane = append(pane, entry{Kind: "echo", At: [2]float64{x, 5}, Runs: 1})
	}
	var shoes entries
	for i := range 6 {
		shoes = append(shoes, entry{Kind: "bump", At: [2]float64{0.3 * float64(i), 0.3 * float64(i%2)}, Runs: 1})
	}
	all := slices.Concat(lasting, pane, shoes)
	if got := all.withoutExpired(0); !slices.Equal(got, slices.Concat(lasting, pane)) {
		t.Errorf("after one run: %v", got)
	}
	if got := all.withoutExpired(1); !slices.Equal(got, all) {
		t.Errorf("with obstacle_runs 1: %v", got)
	}
	for i := range pane {
		pane[i].Runs = 2
	}
	if got := pane.withoutExpired(0); len(got) > 0 {
		t.Errorf("a pane that gave no echo for a whole run: %v", got)
	}
	pane.confirm(hazard.Hazard{Kind: "echo", Point: geom.Point{Y: 5.05}})
	if got := pane.withoutExpired(0); len(got) != len(pane) {
		t.Errorf("a pane that gave an echo at one end: %v", got)
	}
}
