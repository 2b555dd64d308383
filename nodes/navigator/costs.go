package navigator

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// These are the costs of nav2_costmap_2d.
const (
	maxInflatedCost = 252
	inscribedCost   = 253
	lethalCost      = 254
	unknownCost     = 255
)

// localCostmapReach is how far the local costmap extends from the robot's centre, in metres. Nav2's is as large.
const localCostmapReach = 1.5

// scene is all that Nav2's costs are made of, at one moment. It never changes, so any goroutine may use it.
type scene struct {
	floor                grid.Occupancy
	marks                []geom.Point
	inscribed, inflation float64 // m
}

func (v *navigator) scene() scene {
	return scene{
		floor: v.obstacles.floor.Occupancy, marks: v.obstacles.markedPoints(),
		inscribed: v.inscribedRadius() + v.Least, inflation: v.Radius + max(v.Preferred, v.Least),
	}
}

// inscribedRadius returns the distance within which an obstacle touches the robot at any heading.
func (v *navigator) inscribedRadius() float64 { return max(0, -v.robot.Distance(geom.Point{})) }

// same relies on each update of the map having cells of its own. The receiver must have a map.
func (s scene) same(other scene) bool {
	return other.floor.Size() > 0 && &s.floor.Cells[0] == &other.floor.Cells[0] && slices.Equal(s.marks, other.marks)
}

// around returns the cells of a map within a reach of a point.
func around(floor grid.Occupancy, centre geom.Point, reach float64) grid.Layout {
	return floor.Crop(geom.Path{centre}, reach)
}

// costsIn returns the costs of a part of the map.
func (s scene) costsIn(window grid.Layout) grid.Grid[uint8] {
	if window == s.floor.Layout {
		return s.costs()
	}
	if window.Size() == 0 {
		return grid.Grid[uint8]{}
	}
	// Obstacles beyond the window inflate into it.
	corners := geom.Path{window.Point(0), window.Point(window.Size() - 1)}
	s.floor = s.floor.Resample(s.floor.Crop(corners, s.inflation+s.floor.Resolution), grid.Unknown)
	return s.costs().Resample(window, unknownCost)
}

// costs returns the costs of the whole map. As in Nav2, distances are between the centres of cells.
func (s scene) costs() grid.Grid[uint8] {
	costs := grid.New[uint8](s.floor.Layout)
	if s.floor.Size() == 0 {
		return costs
	}
	open := s.open()
	hasObstacles := open.Count(false) > 0
	for i, depth := range grid.Depths(open).Cells {
		switch distance := float64(depth); {
		case !open.Cells[i]:
			costs.Cells[i] = lethalCost
		case hasObstacles && distance <= s.inscribed:
			costs.Cells[i] = inscribedCost
		case s.floor.Cells[i] == grid.Unknown:
			costs.Cells[i] = unknownCost
		case hasObstacles && distance < s.inflation:
			costs.Cells[i] = uint8(math.Ceil(maxInflatedCost * (s.inflation - distance) / (s.inflation - s.inscribed)))
		}
	}
	return costs
}

// open returns the cells that are neither occupied nor marked.
func (s scene) open() grid.Mask {
	open := grid.Convert(s.floor, func(value int8) bool { return value == grid.Unknown || grid.IsFree(value) })
	for _, p := range s.marks {
		if cell := open.CellAt(p); open.Contains(cell) {
			open.Cells[open.Index(cell)] = false
		}
	}
	return open
}

// occupancyOf returns the value that stands for a cost on Nav2's topics.
func occupancyOf(cost uint8) int8 {
	const inscribed, maxInflated = 99, 98
	switch cost {
	case 0:
		return grid.Free
	case inscribedCost:
		return inscribed
	case lethalCost:
		return grid.Occupied
	case unknownCost:
		return grid.Unknown
	}
	return int8(1 + (maxInflated-1)*(int(cost)-1)/(maxInflatedCost-1))
}
