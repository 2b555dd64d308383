package slam

import (
	"math"

	"github.com/wend-robotics/wend/nav/internal/heap"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/posegraph"
)

// doubt is how far off one submap may be, as seen from another.
type doubt struct {
	covariance mat3.Mat // along the map's axes
	way        float64  // m along the edges between them
}

func (d doubt) spread() float64 { return math.Sqrt(d.covariance[0][0] + d.covariance[1][1]) }

// Errors of real scans are not independent, so both of these add a share of the way.
func (d doubt) reach() float64 { return min(4*d.spread()+0.02*d.way, 8) }
func (d doubt) turn() float64  { return min(4*math.Sqrt(d.covariance[2][2])+0.001*d.way, 0.5) }

// doubts adds up the edges' errors along the surest way from a submap to each other.
func (a *atlas) doubts(from int) []doubt {
	touching := make([][]*posegraph.Edge, len(a.poses))
	for k := range a.edges {
		e := &a.edges[k]
		touching[e.From], touching[e.To] = append(touching[e.From], e), append(touching[e.To], e)
	}
	doubts, reached, done := make([]doubt, len(a.poses)), make([]bool, len(a.poses)), make([]bool, len(a.poses))
	for open := (heap.Heap{{Index: from}}); len(open) > 0; {
		i := open.Pop().Index
		if done[i] {
			continue
		}
		done[i] = true
		for _, e := range touching[i] {
			j := e.From + e.To - i
			if done[j] {
				continue
			}
			step := a.poses[j].Sub(a.poses[i].Point)
			sin, cos := math.Sincos(a.poses[e.From].Yaw)
			lever, turn := mat3.Mat{{1, 0, -step.Y}, {0, 1, step.X}, {2: 1}}, mat3.Mat{{cos, -sin}, {sin, cos}, {2: 1}}
			d := doubt{
				lever.Mul(doubts[i].covariance).Mul(lever.T()).Add(turn.Mul(e.Information.Inverse()).Mul(turn.T())),
				doubts[i].way + step.Len(),
			}
			if !reached[j] || d.spread() < doubts[j].spread() {
				doubts[j], reached[j] = d, true
				open.Push(d.spread(), j)
			}
		}
	}
	return doubts
}
