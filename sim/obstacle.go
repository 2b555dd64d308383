package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

type obstacleKind int

const (
	panelKind  obstacleKind = iota // a door's leaf, or a side of a dock's plate
	personKind                     // a pedestrian, or a passenger in a lift
	robotKind
	petKind
)

// obstacle is a dynamic obstacle, which is kept as exact geometry and not on the grid.
// A panel is the segment from a to b. A person or a robot is a disc around a.
type obstacle struct {
	kind                  obstacleKind
	a, b                  geom.Point
	radius, radiusSquared float64
}

func panel(a, b geom.Point) obstacle { return obstacle{kind: panelKind, a: a, b: b} }

func personAt(centre geom.Point) obstacle {
	return obstacle{kind: personKind, a: centre, radius: personRadius, radiusSquared: personRadius * personRadius}
}

// footprint returns the robot as an obstacle to other robots.
func (r *Robot) footprint() obstacle {
	radius := r.params.Radius
	return obstacle{kind: robotKind, a: r.state.Pose.Point, radius: radius, radiusSquared: radius * radius}
}

// raycast returns the distance along a ray to the obstacle, or +Inf if the ray misses it.
func (o *obstacle) raycast(from, direction geom.Point) float64 {
	toA := o.a.Sub(from)
	if o.kind != panelKind {
		along, lateral := toA.Dot(direction), toA.Cross(direction)
		if along > 0 && math.Abs(lateral) < o.radius {
			return along - math.Sqrt(o.radiusSquared-lateral*lateral)
		}
		return math.Inf(1)
	}
	span := o.b.Sub(o.a)
	determinant := direction.Cross(span)
	distance := toA.Cross(span) / determinant
	fraction := toA.Cross(direction) / determinant
	if distance > 0 && fraction >= 0 && fraction <= 1 {
		return distance
	}
	return math.Inf(1)
}

// contact returns the contact of a disc with the obstacle.
func (o obstacle) contact(centre geom.Point, radius float64) contact {
	nearest := o.a
	if o.kind == panelKind {
		span := o.b.Sub(o.a)
		fraction := centre.Sub(o.a).Dot(span) / span.Dot(span)
		nearest = o.a.Lerp(o.b, min(max(fraction, 0), 1))
	}
	return contact{depth: max(0, radius+o.radius-nearest.Dist(centre)), toward: nearest.Sub(centre)}
}
