package drive

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// Room returns how far a disc can go along the arc of t before it touches one
// of the points, which are in its own frame. Points behind it do not count,
// so it looks half a turn ahead at most. The answer is infinite if nothing is in the way.
func Room(t Twist, radius float64, points []geom.Point) float64 {
	room := math.Inf(1)
	if t.Linear == 0 {
		return room
	}
	// Mirrored, every motion is forward and to the left.
	forward, left := math.Copysign(1, t.Linear), math.Copysign(1, t.Angular*t.Linear)
	const straight = 1e3 // m
	turn := min(math.Abs(t.Linear/t.Angular), straight)
	for _, p := range points {
		x, y := p.X*forward, p.Y*left
		fromPivot := math.Sqrt(x*x + (turn-y)*(turn-y))
		if x <= 0 || math.Abs(fromPivot-turn) >= radius {
			continue
		}
		abreast := math.Atan2(x, turn-y)
		early := math.Acos(geom.Clamp((turn*turn+fromPivot*fromPivot-radius*radius)/(2*turn*fromPivot), 1))
		room = min(room, max(0, turn*(abreast-early)))
	}
	return room
}
