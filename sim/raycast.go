package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// raycast returns the distance along a ray to the first solid cell of the field, dynamic obstacle or
// other robot. It returns +Inf if there is none within maxRange. The direction is a unit vector.
func (r *Robot) raycast(field *distanceField, from, direction geom.Point, maxRange float64) float64 {
	distance, _ := r.raycastObstacles(from, direction, field.low)
	if distance > maxRange {
		return field.raycast(from, direction, maxRange)
	}
	return min(distance, field.raycast(from, direction, distance))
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

// distanceField holds each cell's distance to the nearest solid cell, in whole cells. A solid cell holds 0.
//
// Rays are cast by ray marching: they jump across open floor, and visit every cell only near obstacles.
// The result is the same as that of a cell-by-cell traversal, at the cost of a distance transform whenever the floor changes.
type distanceField struct {
	grid.Grid[uint8]
	low bool // whether its rays run close to the floor
}

func newDistanceField(solid grid.Mask) distanceField {
	free := grid.Convert(solid, func(isSolid bool) bool { return !isSolid })
	inCells := func(metres float32) uint8 {
		return uint8(min(float64(metres)/solid.Resolution+1e-3, math.MaxUint8))
	}
	return distanceField{Grid: grid.Convert(grid.Depths(free), inCells)}
}

// raycast returns the distance to the first solid cell within maxRange, or +Inf.
// It needs no bounds check, since a world's border is solid.
func (f *distanceField) raycast(from, direction geom.Point, maxRange float64) float64 {
	const (
		minJump    = 6   // cells; a shorter jump is no faster than the traversal
		jumpMargin = 1.5 // cells by which a jump falls short, to allow for a cell's diagonal
	)
	cells := f.Cells
	start, step := f.Scaled(from), direction.Scale(1/f.Resolution)
	travelled := 0.0
	for {
		// Jump while the floor is open.
		for {
			if travelled > maxRange {
				return math.Inf(1)
			}
			clearance := cells[int(start.Y+step.Y*travelled)*f.Width+int(start.X+step.X*travelled)]
			if clearance < minJump {
				break
			}
			travelled += (float64(clearance) - jumpMargin) * f.Resolution
		}
		// Visit every cell until the ray hits, ends or reaches open floor.
		for i, entered := range f.Ray(from.Add(direction.Scale(travelled)), direction) {
			clearance := cells[i]
			distance := travelled + entered
			if clearance == 0 && distance <= maxRange {
				return distance
			}
			if clearance >= minJump || distance > maxRange {
				travelled += entered + max(0, float64(clearance)-jumpMargin)*f.Resolution
				break
			}
		}
	}
}
