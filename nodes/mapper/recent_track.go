package mapper

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
)

// recentTrack is where the robot has believed itself to be, in each of the last seconds before it was lost.
// Wheels that spin against something low take the pose away from the robot, which is then found on this track.
type recentTrack struct {
	points geom.Path
	next   time.Duration
}

func (r *recentTrack) add(p geom.Point, now time.Duration) {
	const seconds = 20
	if now >= r.next {
		r.points, r.next = append(r.points[max(0, len(r.points)-seconds):], p), now+time.Second
	}
}

// passes also looks between the points, since a fast robot drives a metre in a second. It looks as far beside them, since such a robot
// slides and turns while its wheels spin.
func (r *recentTrack) passes(p geom.Point) bool {
	return slices.ContainsFunc(r.points.Densify(minCarry/10), func(q geom.Point) bool { return q.Dist(p) < 2*minCarry })
}
