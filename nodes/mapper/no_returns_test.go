package mapper

import (
	"math"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

func TestOnlyAWideRunWithoutReturnsClearsBeyondTheWall(t *testing.T) {
	const wall, noReturn, limit = 2.0, 12.0, 6.0
	var beams []logodds.Beam
	want := map[int]float64{}
	for degree := range 360 {
		isPost, isDoor := degree < 6 || degree > 354 || degree/10 == 9, degree/40 == 5
		beams = append(beams, logodds.Beam{Direction: geom.Polar(1, float64(degree)*math.Pi/180), Range: wall, Hit: !isPost && !isDoor})
		want[degree] = wall
		if !beams[degree].Hit {
			beams[degree].Range = noReturn
		}
		if isDoor {
			want[degree] = limit
		}
	}
	limitNoReturns(beams, limit)
	for degree, b := range beams {
		if b.Range != want[degree] {
			t.Errorf("at %d° the beam clears %g m, want %g", degree, b.Range, want[degree])
		}
	}
}
