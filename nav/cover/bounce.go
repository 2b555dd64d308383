package cover

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// Bounce drives straight until something is in the way, and turns by chance. It
// uses no map. It ends once hardly any of the floor that it passes is new.
type Bounce struct{}

// Plan implements [Strategy].
func (Bounce) Plan(f *Floor) Stage {
	const (
		// Over the last stretch, which could have swept the known floor once, less than this share was new.
		enough      = 0.02
		leastDashes = 30
	)
	now := f.Progress[len(f.Progress)-1]
	for i := len(f.Progress) - leastDashes; i >= 0; i-- {
		if passed := (now.Driven - f.Progress[i].Driven) * f.Width; passed >= now.Cleaned || len(f.Progress)-i > 100*leastDashes {
			if now.Cleaned-f.Progress[i].Cleaned <= enough*passed {
				return Stage{}
			}
			break
		}
	}
	heading := f.Robot.Yaw + math.Pi*(0.4+1.2*f.Random.Float64())
	return Stage{Name: "bouncing", Blind: true, Strokes: []geom.Path{{f.Robot.Point, f.Robot.Add(geom.Polar(1, heading))}}}
}
