package follow

import (
	"math"
	"slices"
	"sort"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

const (
	spacing     = 0.02 // m between a track's points
	cornerSpan  = 0.04 // m to each side over which a corner is measured
	sharpCorner = 0.7  // rad; at a sharper corner the robot stops and rotates in place
	// The velocity profile uses brakingShare of the wheels' acceleration, and leaves the rest for steering.
	brakingShare = 0.7
)

// track is a stretch of path that can be driven without stopping.
type track struct {
	points  geom.Path
	planned geom.Path // the points before the elastic band has deformed them
	along   []float64 // the arc length at each point, in metres
	speed   []float64 // the velocity profile: the highest safe speed at each point
}

func newTrack(points geom.Path) track {
	t := track{points: points, planned: slices.Clone(points), along: make([]float64, len(points))}
	for i := 1; i < len(points); i++ {
		t.along[i] = t.along[i-1] + points[i].Dist(points[i-1])
	}
	return t
}

// splitAtCorners cuts a path into tracks. Where several neighbouring points form a sharp corner, it cuts at the sharpest.
func splitAtCorners(path geom.Path) []track {
	whole := newTrack(path.Densify(spacing))
	var tracks []track
	var start, corner int
	sharpest := sharpCorner
	for i := 1; i < len(whole.points); i++ {
		last := i == len(whole.points)-1
		if corner > start && (last || whole.along[i]-whole.along[corner] > cornerSpan) {
			tracks = append(tracks, newTrack(whole.points[start:corner+1]))
			start = corner
			sharpest = sharpCorner
		}
		if last {
			return append(tracks, newTrack(whole.points[start:]))
		}
		bend := math.Abs(whole.bend(i, cornerSpan))
		if bend > sharpest {
			corner, sharpest = i, bend
		}
	}
	return tracks
}

func (t *track) length() float64 { return t.along[len(t.along)-1] }

// segment returns the index of the point that begins the segment at the arc length s.
func (t *track) segment(s float64) int {
	return min(max(sort.SearchFloat64s(t.along, s)-1, 0), len(t.along)-2)
}

// at returns the point at the arc length s. Beyond its end, the track is extended in a straight line.
func (t *track) at(s float64) geom.Point {
	if over := s - t.length(); over > 0 {
		heading := t.points.End().Sub(t.at(t.length() - cornerSpan)).Angle()
		return t.points.End().Add(geom.Polar(over, heading))
	}
	i := t.segment(s)
	return t.points[i].Lerp(t.points[i+1], max(0, s-t.along[i])/(t.along[i+1]-t.along[i]))
}

// bend returns the signed angle between the chords over span metres before and after point i.
func (t *track) bend(i int, span float64) float64 {
	if i == 0 || i == len(t.points)-1 {
		return 0
	}
	before := t.points[i].Sub(t.at(t.along[i] - span))
	after := t.at(min(t.along[i]+span, t.length())).Sub(t.points[i])
	return math.Atan2(before.Cross(after), before.Dot(after))
}

// planSpeeds computes the velocity profile. It limits the speed in each bend to one at which the wheels can steer
// through it. A backward pass then makes the robot brake in time.
func (t *track) planSpeeds(body drive.Body, top float64) {
	steering := brakingShare * body.Acceleration / (body.WheelBase / 2) // rad/s²
	t.speed = make([]float64, len(t.points))
	bends := make([]float64, len(t.points))
	for i := range bends {
		bends[i] = t.bend(i, minLookahead)
	}
	for i, bend := range bends {
		// In an S-bend the wheels must first undo the opposite turn, so they have twice as much to change.
		near := bends[t.segment(t.along[i]-minLookahead) : t.segment(t.along[i]+1.5*minLookahead)+2]
		swing := max(math.Abs(bend), 2*min(slices.Max(near), -slices.Min(near))+math.Abs(bend))
		t.speed[i] = min(top, minLookahead*math.Sqrt(steering/swing))
	}
	for i := len(t.speed) - 2; i >= 0; i-- {
		gap := t.along[i+1] - t.along[i]
		t.speed[i] = min(t.speed[i], math.Sqrt(t.speed[i+1]*t.speed[i+1]+2*brakingShare*body.Acceleration*gap))
	}
}

// stoppingShare returns the share of the wheels' acceleration with which the robot can count on stopping at the end.
// If the track bends there, steering takes its half first.
func (t *track) stoppingShare() float64 {
	const slightBend, whileSteering = 0.15, 0.4 // rad, and a share
	if math.Abs(t.bend(t.segment(t.length()-cornerSpan/2), minLookahead)) > slightBend {
		return whileSteering
	}
	return brakingShare
}

// project returns the arc length of the point nearest to p. It searches only from s to s+window,
// so progress never goes back and a track that crosses itself is never cut short.
func (t *track) project(p geom.Point, s, window float64) float64 {
	best, nearest := s, math.Inf(1)
	for i := t.segment(s); i < len(t.points)-1 && t.along[i] <= s+window; i++ {
		share := p.Project(t.points[i], t.points[i+1])
		d := p.Dist(t.points[i].Lerp(t.points[i+1], share))
		if d < nearest {
			best, nearest = t.along[i]+share*(t.along[i+1]-t.along[i]), d
		}
	}
	return max(best, s)
}
