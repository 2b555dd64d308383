package navigator

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
)

func TestWheelSpin(t *testing.T) {
	for name, c := range map[string]struct{ wheels, body, want float64 }{
		"driving":          {wheels: 0.5, body: 0.5},
		"on a rug":         {wheels: 0.5, body: 0.4},
		"standing":         {},
		"held ahead":       {wheels: 0.3, want: 1},
		"held at the rear": {wheels: -0.25, want: -1},
	} {
		var spin wheelSpin
		got := 0.0
		for at := time.Duration(0); at < 2*time.Second && got == 0; at += 100 * time.Millisecond {
			got = spin.update(fix{at, geom.NewPose(c.wheels*at.Seconds(), 0, 0), geom.NewPose(1, c.body*at.Seconds(), 1.57)})
		}
		if got != c.want {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}
