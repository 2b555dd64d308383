package slamadapter

import (
	"math"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

func TestResamplingKeepsAWallStraightAndALegApart(t *testing.T) {
	const wall, leg, legAngle = 2, 0.5, 0.3
	for _, step := range []float64{0.0195, -0.0195, 0.005} {
		var beams []logodds.Beam
		for angle := -math.Copysign(1, step); math.Abs(angle) <= 1; angle += step {
			b := logodds.Beam{Direction: geom.Polar(1, angle), Range: wall / math.Cos(angle), Hit: true}
			if math.Abs(angle-legAngle) < 0.01 {
				b.Range = leg
			}
			beams = append(beams, b)
		}
		sawLeg := false
		for i, r := range resample(beams) {
			angle, got := -math.Pi+float64(i)*binAngle, float64(r)
			onWall := math.Abs(got*math.Cos(angle)-wall) < 0.002
			sawLeg = sawLeg || got == leg
			switch {
			case math.Abs(angle-legAngle) < 0.05:
				if got > leg && got < wall {
					t.Errorf("step %v: %v m is between the leg and the wall", step, got)
				}
			case math.Abs(angle) < 0.97 && !onWall, math.Abs(angle) > 1.02 && !math.IsInf(got, 1):
				t.Errorf("step %v: %v m at %.2f rad", step, got, angle)
			}
		}
		if !sawLeg {
			t.Errorf("step %v: the leg is gone", step)
		}
	}
}
