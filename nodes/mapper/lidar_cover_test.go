package mapper

import (
	"math"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

// view is a room in which the returns of some degrees are missing, beside a return from some distance.
type view struct {
	missing int
	beside  float64 // m
	x       float64 // m, of the robot
}

func (v view) beams() (beams []logodds.Beam) {
	for degree := range 360 {
		b := logodds.Beam{Direction: geom.Polar(1, float64(degree)*math.Pi/180), Range: 2, Hit: true}
		switch {
		case degree == 100:
			b.Range = v.beside
		case degree > 100 && degree <= 100+v.missing:
			b.Range, b.Hit = 12, false
		}
		beams = append(beams, b)
	}
	return beams
}

func TestWhatIsTooNearToMeasureIsNoOpenSpace(t *testing.T) {
	for name, c := range map[string]struct {
		views  []view
		clears bool // whether the missing returns of the last view do
	}{
		"a hand comes slowly":             {[]view{{0, 0.2, 0}, {30, 0.15, 0}, {60, 2, 0}}, false},
		"a pet jumps up":                  {[]view{{0, 0.3, 0}, {90, 2, 0}, {90, 2, 0.3}}, false},
		"a door opens onto a hall":        {[]view{{0, 0.8, 0}, {90, 0.8, 0}}, true},
		"the robot passes a jamb":         {[]view{{20, 0.19, 0}, {45, 0.19, 0.07}, {70, 0.19, 0.14}}, true},
		"the hand has gone":               {[]view{{30, 0.15, 0}, {0, 2, 0}, {30, 2, 0}}, true},
		"the robot drives on into a hall": {[]view{{30, 0.15, 0}, {30, 2, 0.6}}, true},
	} {
		var cover lidarCover
		var beams []logodds.Beam
		for _, v := range c.views {
			beams = v.beams()
			cover.mask(beams, geom.Point{X: v.x})
		}
		if clears := beams[110].Range > 0; clears != c.clears || beams[0].Range != 2 {
			t.Errorf("%s: a missing return clears %g m, and the wall is %g m away", name, beams[110].Range, beams[0].Range)
		}
	}
}
