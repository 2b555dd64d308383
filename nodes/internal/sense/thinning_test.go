package sense

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

func TestWhichScansAreMatched(t *testing.T) {
	for name, c := range map[string]struct {
		rate, speed, turnRate, noise, jitter, walls float64
		want                                        int // in the second of two seconds
	}{
		"driving calmly":    {rate: 10, speed: 0.2, want: 5},
		"a slow lidar":      {rate: 5, speed: 0.2, want: 5},
		"standing":          {rate: 10, want: 10},
		"turning":           {rate: 10, speed: 0.2, turnRate: 1.2, want: 10},
		"driving fast":      {rate: 10, speed: 1, want: 10},
		"a noisy lidar":     {rate: 10, speed: 0.2, noise: 0.02, want: 10},
		"a jittering lidar": {rate: 10, speed: 0.2, jitter: 0.02, want: 10},
		"in a hall":         {rate: 10, speed: 0.2, walls: 5, want: 10},
		"a fast lidar":      {rate: 40, want: 10},
	} {
		var thin thinner
		thin.look([]logodds.Beam{{Range: c.walls, Hit: true}})
		got := 0
		for i := range int(2 * c.rate) {
			at := float64(i) / c.rate
			s := Scan{Stamp: time.Duration(at * float64(time.Second)), Robot: geom.NewPose(c.speed*at, 0, c.turnRate*at), Noise: c.noise}
			s.JitterMotion.Linear = c.jitter * c.speed
			kept := thin.keep(&s)
			if kept && at >= 1 {
				got++
			}
		}
		if got != c.want {
			t.Errorf("%s: %d scans a second; want %d", name, got, c.want)
		}
	}
}
