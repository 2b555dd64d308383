package space

import (
	"errors"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/search"
)

// The errors with which planning fails.
var (
	ErrStartBlocked = errors.New("the robot does not fit at the start")
	ErrGoalBlocked  = errors.New("the robot does not fit at the goal")
	ErrNoRoute      = errors.New("no route")
)

// Snap returns the nearest node at which the robot fits, if one lies within a distance of p with no obstacle between them.
func (s *Space) Snap(p geom.Point, within float64) (node int, ok bool) {
	nearest := math.Inf(1)
	needed := min(s.Clearance(p), s.least) / 2
	for i := range s.costs.Disc(p, within) {
		if s.costs.Cells[i] == search.Blocked {
			continue
		}
		q := s.costs.Point(i)
		if q.Dist(p) < nearest && s.Clear(p, q, needed) {
			node, nearest = i, q.Dist(p)
		}
	}
	return node, nearest <= within+1e-6
}

// startNode searches further than for a goal, since a robot may find itself closer to an obstacle than it would plan to be.
func (s *Space) startNode(p geom.Point) (int, bool) { return s.Snap(p, 2*s.least) }

// Route plans a smoothed path between two points, which is no longer than about limit metres.
// If the robot does not quite fit at the goal, the path ends at a node close by.
func (s *Space) Route(from, to geom.Point, limit float64) (geom.Path, error) {
	start, ok := s.startNode(from)
	if !ok {
		return nil, ErrStartBlocked
	}
	goal, ok := s.Snap(to, s.least)
	if !ok {
		return nil, ErrGoalBlocked
	}
	nodes, ok := s.search(start, goal, limit/s.costs.Resolution)
	if !ok {
		return nil, ErrNoRoute
	}
	path := geom.Path{from}
	for _, node := range nodes {
		path = append(path, s.costs.Point(node))
	}
	if s.Fits(to) {
		path = append(path, to)
	}
	return s.smooth(path), nil
}

// Nearest returns the node that is cheapest to reach among those that satisfy isGoal.
func (s *Space) Nearest(from geom.Point, isGoal func(node int) bool) (node int, err error) {
	start, ok := s.startNode(from)
	if !ok {
		return 0, ErrStartBlocked
	}
	searcher := borrowSearcher()
	defer spareSearcher.Store(searcher)
	found, ok := searcher.Nearest(s.costs, start, isGoal)
	if !ok {
		return 0, ErrNoRoute
	}
	return found.Path[len(found.Path)-1], nil
}

// Reachable returns the nodes that the robot can drive to.
func (s *Space) Reachable(from geom.Point) grid.Mask {
	start, ok := s.startNode(from)
	if !ok {
		return grid.New[bool](s.costs.Layout)
	}
	return grid.Flood(grid.Mask{Layout: s.costs.Layout, Cells: runs.Between(s.costs.Cells, search.Plain, maxCost+1)}, start)
}

// smooth straightens a path by string pulling. A shortcut keeps the preferred gap, or else as much clearance as
// the stretch that it replaces.
func (s *Space) smooth(path geom.Path) geom.Path {
	smoothed := geom.Path{path[0]}
	for i := 0; i < len(path)-1; {
		i = s.longestShortcut(path, i)
		smoothed = append(smoothed, path[i])
	}
	return smoothed
}

// longestShortcut returns the index of the furthest point of a path that may be joined straight to an earlier one.
func (s *Space) longestShortcut(path geom.Path, from int) (to int) {
	// A line that grazes a corner may clear it further on, so the search ends only after maxMisses failures in a row.
	const maxMisses = 8
	to = from + 1
	needed := min(s.preferred, s.Clearance(path[from]))
	for next := to; next < len(path) && next <= to+maxMisses; next++ {
		needed = min(needed, s.Clearance(path[next]))
		// A shortcut with little clearance must be short. Otherwise one tight end would let all of it run close to a wall.
		length := path[from].Dist(path[next])
		if needed < s.preferred && length > 4*s.preferred || needed < s.least-fitTolerance && length > 2*s.least {
			break
		}
		if s.Clear(path[from], path[next], needed) {
			to = next
		}
	}
	return to
}
