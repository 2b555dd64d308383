package slam

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/internal/posegraph"
)

const (
	// A submap is linked to at most maxLinks others, within linkRange metres.
	maxLinks, linkRange = 10, 6
	// maxSearches bounds the costly attempts at a loop in one review of a submap.
	maxSearches = 3
	// Within this doubt, in metres and radians, aligning needs no search.
	sureReach, sureTurn = 0.3, 0.05

	// What a loop must show: matching surfels, their share of the smaller submap,
	leastMatched, leastShare = 40, 0.3
	// few surfels where the other submap saw free floor, as a share of the matching,
	mostConflicts = 0.15
	// no other fit that is nearly as good,
	rivalShare = 0.85
	// and a graph that can bend to it at this cost, in variances.
	mostStrain = 100
)

// link measures where a submap is, as seen from those around it.
func (a *atlas) link(i int) {
	doubts, searches := a.doubts(i), 0
	var near []int
	for j, origin := range a.poses {
		if j != i && origin.Dist(a.poses[i].Point) < linkRange+doubts[j].reach() {
			near = append(near, j)
		}
	}
	a.sortByDistance(near, a.poses[i].Point)
	for rank, j := range near {
		from, to := min(i, j), max(i, j)
		linked := slices.IndexFunc(a.edges, func(e posegraph.Edge) bool { return e.From == from && e.To == to })
		switch d := doubts[j]; {
		case linked >= 0:
			if e, ok := a.measure(from, to); ok {
				a.edges[linked] = e
			}
		case d.reach() < sureReach && d.turn() < sureTurn:
			if rank < maxLinks {
				if e, ok := a.measure(from, to); ok {
					a.edges = append(a.edges, e)
				}
			}
		case searches < maxSearches:
			searches++
			if e, ok := a.search(from, to, d); ok && a.bendTo(e) {
				doubts = a.doubts(i)
			}
		}
	}
}

// measure aligns two submaps that are nearly in place.
func (a *atlas) measure(from, to int) (posegraph.Edge, bool) {
	s, guess := &a.submaps[to], a.poses[from].To(a.poses[to])
	if s.parent != from {
		fit := a.align(from, to, guess)
		return edge(from, to, fit, vague), a.overlap(from, to, fit) && match.Near(fit.Pose, guess)
	}
	fit := a.submaps[from].surface.Align(s.surface.Surfels, guess, s.way)
	e := edge(from, to, fit, s.way.Information)
	e.Trusted = true
	return e, fit.Matched > match.FewSurfels && match.Near(fit.Pose, s.way.Pose)
}

// vague keeps a fit solvable in a direction that its surfels leave open.
var vague = mat3.Information(3, 1)

func (a *atlas) align(from, to int, guess geom.Pose) match.Fit {
	return a.submaps[from].surface.Align(a.submaps[to].surface.Surfels, guess, match.Estimate{Pose: guess, Information: mat3.Information(0.2, 0.2)})
}

func edge(from, to int, fit match.Fit, prior mat3.Mat) posegraph.Edge {
	// Neighbouring surfels err together, so each counts for less than its residual suggests.
	noise := 4 * max(fit.Residual, 0.004) / match.Noise
	return posegraph.Edge{From: from, To: to, Pose: fit.Pose, Information: fit.Information.Scale(1 / (noise * noise)).Add(prior)}
}

func (a *atlas) overlap(from, to int, fit match.Fit) bool {
	smaller := min(len(a.submaps[from].surface.Surfels), len(a.submaps[to].surface.Surfels))
	return fit.Matched >= max(leastMatched, leastShare*float64(smaller))
}

// search looks for the one way in which two submaps fit, within a doubt.
func (a *atlas) search(from, to int, d doubt) (posegraph.Edge, bool) {
	older, newer := &a.submaps[from], &a.submaps[to]
	if min(len(older.surface.Surfels), len(newer.surface.Surfels)) < leastMatched {
		return posegraph.Edge{}, false
	}
	window := match.Window{Centre: a.poses[from].To(a.poses[to]), Reach: d.reach(), Turn: d.turn()}
	peaks := match.NewField(older.surface.Surfels).Search(newer.surface.Surfels, window, leastShare, rivalShare)
	var best, rival match.Fit
	for _, peak := range peaks[:min(len(peaks), 5)] {
		fit := a.align(from, to, peak.Pose)
		if fit.Matched > best.Matched {
			best, fit = fit, best
		}
		if fit.Matched > rival.Matched && !match.Near(fit.Pose, best.Pose) {
			rival = fit
		}
	}
	verified := a.overlap(from, to, best) && best.Firm() && rival.Matched < rivalShare*best.Matched &&
		older.conflicts(newer, best.Pose)+newer.conflicts(older, best.Inverse()) < 2*mostConflicts*best.Matched
	return edge(from, to, best, vague), verified
}

// conflicts counts the surfels of another submap, which is at a pose, that stand on this one's free floor.
func (s *submap) conflicts(other *submap, at geom.Pose) (count float64) {
	const slack = 0.15 // m
	floor := s.floor()
	for _, f := range match.Place(other.surface.Surfels, at) {
		behind := f.Sub(f.Normal.Scale(slack))
		if floor.At(f.Point, grid.Unknown) == grid.Free && floor.At(behind, grid.Unknown) == grid.Free && !s.surface.Has(f, slack) {
			count++
		}
	}
	return count
}

// bendTo adds a loop, unless the other edges speak against it.
func (a *atlas) bendTo(loop posegraph.Edge) bool {
	a.poses = posegraph.Optimize(a.poses, a.edges)
	edges := append(slices.Clone(a.edges), loop)
	edges[len(a.edges)].Trusted = true // or the robust loss would ignore it
	poses := posegraph.Optimize(a.poses, edges)
	if !(posegraph.Cost(poses, edges)-posegraph.Cost(a.poses, a.edges) < mostStrain) {
		return false
	}
	a.poses, a.edges = poses, append(a.edges, loop)
	return true
}
