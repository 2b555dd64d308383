package tour

import (
	"math"
	"math/bits"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/heap"
	"github.com/wend-robotics/wend/nav/space"
)

const cachedPerPoint = 32

// roadmap estimates driving distances between points. It links the points whose geodesic
// Voronoi regions touch, and searches that small graph instead of the grid.
type roadmap struct {
	space  *space.Space
	points []geom.Point
	edges  [][]edge   // of each point
	cache  []estimate // a hash table by pair of points, in which a newer entry displaces an older one

	// These are reused by every search.
	open  heap.Heap
	cost  []float64
	stamp []int // of each point: epoch-1 if this search has reached it, and epoch if it has closed it
	epoch int
}

type edge struct {
	to     int
	length float64
}

// estimate is a distance if it is exact, and otherwise a lower bound.
type estimate struct {
	pair   int // 0 for none
	length float64
	exact  bool
}

func newRoadmap(s *space.Space, reachable grid.Mask, points []geom.Point) *roadmap {
	m := &roadmap{
		space:  s,
		points: points,
		edges:  make([][]edge, len(points)),
		cache:  make([]estimate, cachedPerPoint<<bits.Len(uint(len(points)))),
		cost:   make([]float64, len(points)),
		stamp:  make([]int, len(points)),
	}
	// A wavefront spreads from all points at once. Two points get an edge where their fronts meet.
	type claim struct{ owner, steps int32 } // owner is a point's index plus 1, or 0 for none
	claims := make([]claim, reachable.Size())
	var wave, next []int
	for i, p := range points {
		node, ok := s.Snap(p, 2*s.Least())
		if !ok {
			continue
		}
		if claims[node].owner != 0 {
			m.connect(i, int(claims[node].owner-1), 0)
			continue
		}
		claims[node].owner = int32(i + 1)
		next = append(next, node)
	}
	for len(next) > 0 {
		wave, next = next, wave[:0]
		for _, node := range wave {
			here := claims[node]
			// Nodes on the grid's border have no clearance, so no index here wraps around to a reachable one.
			for _, neighbour := range [...]int{node + 1, node - 1, node + reachable.Width, node - reachable.Width} {
				if uint(neighbour) >= uint(len(claims)) || !reachable.Cells[neighbour] {
					continue
				}
				there := claims[neighbour]
				if there.owner == 0 {
					claims[neighbour] = claim{here.owner, here.steps + 1}
					next = append(next, neighbour)
				} else if there.owner != here.owner {
					gridDistance := float64(here.steps+there.steps+1) * reachable.Resolution
					m.connect(int(here.owner-1), int(there.owner-1), gridDistance)
				}
			}
		}
	}
	return m
}

// connect adds an edge between two points, unless they have one. The first that is found is about the shortest.
func (m *roadmap) connect(a, b int, gridDistance float64) {
	for _, e := range m.edges[a] {
		if e.to == b {
			return
		}
	}
	length := m.points[a].Dist(m.points[b])
	if !m.lineOfSight(a, b) {
		const diagonalCorrection = 0.85 // steps along the axes overstate the length of a slanted line
		length = max(length, diagonalCorrection*gridDistance)
	}
	m.edges[a] = append(m.edges[a], edge{b, length})
	m.edges[b] = append(m.edges[b], edge{a, length})
}

func (m *roadmap) lineOfSight(a, b int) bool {
	const clearanceFraction = 0.9 // the line may graze an obstacle
	return m.space.Clear(m.points[a], m.points[b], clearanceFraction*m.space.Least())
}

// search runs A* from a point. It calls visit for each point that it closes, until visit returns false.
func (m *roadmap) search(from int, heuristic func(point int) float64, visit func(point int, distance float64) bool) {
	m.epoch += 2
	reached, closed := m.epoch-1, m.epoch
	m.cost[from] = 0
	m.open = m.open[:0]
	m.open.Push(0, from)
	for len(m.open) > 0 {
		point := m.open.Pop().Index
		if m.stamp[point] == closed {
			continue
		}
		m.stamp[point] = closed
		more := visit(point, m.cost[point])
		if !more {
			return
		}
		for _, e := range m.edges[point] {
			cost := m.cost[point] + e.length
			if m.stamp[e.to] < reached || m.stamp[e.to] == reached && cost < m.cost[e.to] {
				m.stamp[e.to] = reached
				m.cost[e.to] = cost
				m.open.Push(cost+heuristic(e.to), e.to)
			}
		}
	}
}

// noHeuristic makes [roadmap.search] Dijkstra's algorithm.
func noHeuristic(int) float64 { return 0 }

// distance returns the driving distance between two points.
// If that exceeds limit, it may return a lower bound that also exceeds limit.
func (m *roadmap) distance(a, b int, limit float64) float64 {
	a, b = min(a, b), max(a, b)
	pair := a*len(m.points) + b + 1
	const scatter = 0x9e3779b97f4a7c15
	e := &m.cache[uint64(pair)*scatter>>32&uint64(len(m.cache)-1)]
	cached := e.pair == pair
	if cached && (e.exact || e.length > limit) {
		return e.length
	}
	straight := func(point int) float64 { return m.points[point].Dist(m.points[b]) }
	switch {
	case straight(a) > limit:
		return straight(a)
	case !cached && m.lineOfSight(a, b):
		*e = estimate{pair, straight(a), true}
	default:
		*e = estimate{pair, math.Inf(1), true}
		m.search(a, straight, func(point int, distance float64) bool {
			lowerBound := distance + straight(point)
			if point == b || lowerBound > limit {
				*e = estimate{pair, lowerBound, point == b}
				return false
			}
			return true
		})
	}
	return e.length
}
