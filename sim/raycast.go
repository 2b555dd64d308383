package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// raycast returns the distance along a ray to the first solid cell of the field, dynamic obstacle or
// other robot. It returns +Inf if there is none within maxRange. The direction is a unit vector.
func (r *Robot) raycast(field *rayField, from, direction geom.Point, maxRange float64) float64 {
	distance, _ := r.raycastObstacles(from, direction, field.low)
	if distance > maxRange {
		return field.raycast(from, direction, maxRange)
	}
	return min(distance, field.raycast(from, direction, distance))
}

// raycastBundle is [Robot.raycast] for each ray of the robot's bundle, on the lidar's field. The result is valid until the next call.
func (r *Robot) raycastBundle(maxRange float64) []float64 {
	b := &r.bundle
	distances := b.cast(r.floor.lidarField, maxRange)
	if len(r.obstacles)+len(r.floor.walkers) == 0 && len(r.floor.robots) <= 1 {
		return distances
	}
	for i, ray := range b.rays {
		distance, _ := r.raycastObstacles(ray.from, ray.direction, false)
		if distance <= maxRange {
			distances[i] = min(distances[i], distance)
		}
	}
	return distances
}

// raycastObstacles returns the distance along a ray to the first dynamic obstacle or other robot, or +Inf.
// Only a low ray meets a walker that lies flat.
func (r *Robot) raycastObstacles(from, direction geom.Point, low bool) (nearest float64, kind obstacleKind) {
	nearest = math.Inf(1)
	for i := range r.obstacles {
		distance := r.obstacles[i].raycast(from, direction)
		if distance < nearest {
			nearest, kind = distance, r.obstacles[i].kind
		}
	}
	for _, w := range r.floor.walkers {
		if w.lyingFlat && !low {
			continue
		}
		distance, its := w.raycast(from, direction)
		if distance < nearest {
			nearest, kind = distance, its
		}
	}
	for _, other := range r.floor.robots {
		if other == r {
			continue
		}
		distance := other.raycastBody(from, direction)
		if distance < nearest {
			nearest, kind = distance, robotKind
		}
	}
	return nearest, kind
}

// raycastBody returns the distance along another robot's ray to this one, or +Inf.
func (r *Robot) raycastBody(from, direction geom.Point) float64 {
	disc := r.footprint()
	distance := disc.raycast(from, direction)
	missesDisc := math.IsInf(distance, 1) && from.Dist(disc.a) > disc.radius
	if r.outline == nil || missesDisc {
		return distance
	}
	return r.hullAt(r.state.Pose).raycast(from, direction)
}
