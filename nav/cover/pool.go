package cover

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// pool holds the strokes of a stage. One that was taken has no path.
type pool struct {
	strokes []stroke
	doors   map[int][]door // by node
	hasDoor grid.Mask      // spares the search a map look-up at every node
}

// door is a point at which a stroke can be entered.
type door struct{ stroke, point int }

func (s stroke) isLoop() bool { return len(s.path) > 2 && s.path[0] == s.path.End() }

func (p *pool) paths() (paths []geom.Path) {
	for _, s := range p.strokes {
		if s.path != nil {
			paths = append(paths, s.path)
		}
	}
	return paths
}

// takeNearest removes the stroke that is cheapest to reach, and returns it in
// driving order with the way there.
func (p *pool) takeNearest(s *space.Space, robot geom.Point) (geom.Path, stroke, bool) {
	if !slices.ContainsFunc(p.strokes, func(s stroke) bool { return s.path != nil }) {
		return nil, stroke{}, false
	}
	if p.hasDoor.Layout != s.Nodes().Layout {
		p.findDoors(s)
	}
	var chosen door
	approach, _, err := s.Nearest(robot, func(node int) bool {
		if !p.hasDoor.Cells[node] {
			return false
		}
		for _, chosen = range p.doors[node] {
			if p.strokes[chosen.stroke].path != nil {
				return true
			}
		}
		return false
	})
	if err != nil {
		return nil, stroke{}, false
	}
	taken := p.strokes[chosen.stroke]
	p.strokes[chosen.stroke].path = nil
	if taken.isLoop() {
		taken.path = slices.Concat(taken.path[chosen.point:], taken.path[1:chosen.point+1])
	} else if chosen.point > 0 {
		taken.path = slices.Clone(taken.path)
		slices.Reverse(taken.path)
	}
	return approach, taken, true
}

func (p *pool) findDoors(s *space.Space) {
	p.doors, p.hasDoor = map[int][]door{}, grid.New[bool](s.Nodes().Layout)
	for i, stroke := range p.strokes {
		for k, point := range stroke.path {
			if k > 0 && k < len(stroke.path)-1 && !stroke.isLoop() {
				continue
			}
			if node, ok := s.Snap(point, 2*p.hasDoor.Resolution); ok {
				p.doors[node], p.hasDoor.Cells[node] = append(p.doors[node], door{i, k}), true
			}
		}
	}
}
