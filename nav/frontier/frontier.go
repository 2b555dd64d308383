// Package frontier does frontier-based exploration (Yamauchi, 1997). A frontier is a run of unknown cells
// that border free space, and the robot always goes to the nearest one.
//
// Only frontiers that the robot can drive up to count, so space that the lidar sees through a narrow gap
// is not explored. No cell is chosen twice, so exploration always ends.
package frontier

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// targetRadius is the radius, in metres, of the part of a frontier that belongs to one target.
	targetRadius = 0.4
	// headingBias is how far ahead of the robot, in metres, the search starts.
	// It keeps the robot from oscillating between two frontiers.
	headingBias = 0.8
)

// Target is a goal for the robot, and the unknown cell that it is to see from there.
type Target struct{ Goal, Unknown geom.Point }

// Finder chooses targets, and keeps a blacklist of the cells that have been tried. The zero value is ready to use.
type Finder struct {
	// Least is the minimum length of a frontier, in metres. Shorter ones are ignored, but not blacklisted.
	Least float64

	blacklist grid.Mask
	start     *geom.Point // where the first search began
}

// Next returns the nearest target, and all frontier cells that are still to be explored.
// Its error is [space.ErrNoRoute] when nothing is left to explore.
func (f *Finder) Next(s *space.Space, robot geom.Pose) (Target, []geom.Point, error) {
	m, nodes := s.Map(), s.Nodes()
	if f.blacklist.Layout != m.Layout {
		f.blacklist = f.blacklist.Resample(m.Layout, false)
	}
	frontiers, points := f.detect(m, 2*s.Least()-m.Resolution)
	from := robot.Point
	ahead := robot.Ahead(headingBias)
	if s.Clear(from, ahead, s.Least()) {
		from = ahead
	}
	if f.start == nil {
		f.start = &from
	}

	if len(points) == 0 {
		// A search that ends at its first node tells whether the start is blocked, and spares one of the whole floor.
		_, err := s.Nearest(from, func(int) bool { return true })
		return Target{}, nil, cmp.Or(err, space.ErrNoRoute)
	}

	// Unknown space counts as an obstacle, so a goal is a node whose small clearance is due to a frontier cell.
	maxClearance := s.Least() + m.Resolution
	var unknown int // the frontier cell beside the last goal found
	isGoal := func(node int) bool {
		clearance := float64(nodes.Cells[node])
		if clearance > maxClearance {
			return false
		}
		for i := range m.Disc(nodes.Point(node), clearance+m.Resolution*math.Sqrt2/2) {
			if frontiers.Cells[i] {
				unknown = i
				return true
			}
		}
		return false
	}
	node, err := s.Nearest(from, isGoal)
	if err != nil {
		// A passage behind the robot may have closed on the map. The robot can still backtrack through it.
		var startErr error
		node, startErr = s.Nearest(*f.start, isGoal)
		if startErr != nil {
			return Target{}, points, err
		}
	}
	f.blacklist.Cells[unknown] = true
	return Target{nodes.Point(node), m.Point(unknown)}, points, nil
}

// Defer makes a target that was not visited available to [Finder.Next] again.
func (f *Finder) Defer(t Target) { f.blacklist.FillDisc(t.Unknown, f.blacklist.Resolution/2, false) }

// Blacklist excludes the frontier around a target from further exploration.
func (f *Finder) Blacklist(t Target) { f.blacklist.FillDisc(t.Unknown, targetRadius, true) }

// Open reports whether the target's cell is still unknown, or enough of a frontier is left around it.
func (t Target) Open(m grid.Occupancy) bool {
	const negligible = 3 // frontier cells that are not worth the trip
	// The margin holds the neighbours of the disc's cells.
	around := m.Crop(geom.Path{t.Unknown}, targetRadius+2*m.Resolution)
	frontiers := frontierCells(m.Resample(around, grid.Unknown))
	count := 0
	for i := range m.Disc(t.Unknown, targetRadius) {
		if frontiers.At(m.Point(i), false) {
			count++
		}
	}
	return count > negligible || m.At(t.Unknown, grid.Free) == grid.Unknown
}

// detect returns the frontier cells that are not blacklisted, as a mask and as points.
// It drops frontiers that touch an obstacle and are shorter than robotWidth, since those are unseen parts of a wall.
func (f *Finder) detect(m grid.Occupancy, robotWidth float64) (grid.Mask, []geom.Point) {
	frontiers := frontierCells(m)
	grid.Keep(frontiers, f.blacklist, false)
	touchesObstacle := func(i int) bool {
		for n := range m.Neighbours(i, grid.ByCorners) {
			if m.Cells[n] != grid.Unknown && !grid.IsFree(m.Cells[n]) {
				return true
			}
		}
		return false
	}
	var points []geom.Point
	for patch := range grid.Patches(frontiers, grid.ByCorners) {
		length := float64(len(patch)) * m.Resolution
		keep := length >= f.Least && (length >= robotWidth || !slices.ContainsFunc(patch, touchesObstacle))
		for _, i := range patch {
			frontiers.Cells[i] = keep
			if keep {
				points = append(points, m.Point(i))
			}
		}
	}
	return frontiers, points
}

// frontierCells returns the unknown cells that border free ones, apart from those on the map's border.
func frontierCells(m grid.Occupancy) grid.Mask {
	frontiers, free := grid.New[bool](m.Layout), grid.FreeCells(m).Cells
	for y := 1; y < m.Height-1; y++ {
		first, end := y*m.Width+1, (y+1)*m.Width-1
		for _, offset := range [...]int{-1, 1, -m.Width, m.Width} {
			for from, to := range runs.Of(free[first+offset:max(first, end)+offset], true) {
				for gap, gapEnd := range runs.Of(free[first+from:first+to], false) {
					for i := first + from + gap; i < first+from+gapEnd; i++ {
						frontiers.Cells[i] = m.Cells[i] == grid.Unknown
					}
				}
			}
		}
	}
	return frontiers
}
