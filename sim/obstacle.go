package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// obstacle moves, and so is on no grid: a person, who is a disc at a, or a lift's door from a to b.
type obstacle struct {
	a, b   geom.Point
	person bool
}

// cast returns how far a ray goes before it meets the obstacle, or infinity.
func (o obstacle) cast(from, direction geom.Point) float64 {
	to := o.a.Sub(from)
	if o.person {
		if along, aside := to.Dot(direction), to.Cross(direction); along > 0 && math.Abs(aside) < personRadius {
			return along - math.Sqrt(personRadius*personRadius-aside*aside)
		}
		return math.Inf(1)
	}
	span := o.b.Sub(o.a)
	if distance, share := to.Cross(span)/direction.Cross(span), to.Cross(direction)/direction.Cross(span); distance > 0 && share >= 0 && share <= 1 {
		return distance
	}
	return math.Inf(1)
}

// touch returns the contact of a disc with the obstacle.
func (o obstacle) touch(centre geom.Point, radius float64) contact {
	nearest := o.a
	if span := o.b.Sub(o.a); o.person {
		radius += personRadius
	} else {
		nearest = o.a.Lerp(o.b, min(max(centre.Sub(o.a).Dot(span)/span.Dot(span), 0), 1))
	}
	return contact{depth: max(0, radius-nearest.Dist(centre)), toward: nearest.Sub(centre)}
}
