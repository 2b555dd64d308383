package slam

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/internal/posegraph"
)

const (
	// A submap is matched against those within constraintRange metres of it, plus their uncertainty.
	constraintRange = 6
	// Only this many of the nearest submaps get a new constraint from ICP alone.
	maxLocalConstraints = 10
	// maxLoopSearches limits the costly loop closure searches for one submap in one optimization.
	maxLoopSearches = 3

	// If the uncertainty between two submaps is within both of these, ICP converges without a search.
	icpLinearRange  = 0.3  // m
	icpAngularRange = 0.05 // rad

	// Two submaps overlap if at least minMatched surfels match, and at least minOverlap of those of the smaller submap.
	minMatched = 40
	minOverlap = 0.3
)

// weakInformation is added to a constraint to keep it invertible in a direction that its surfels do not constrain.
var weakInformation = mat3.Information(3, 1)

// updateConstraints matches submap i against the submaps around it. It refreshes the edges that exist, adds edges to
// submaps whose relative pose is well known, and searches the others for loop closures.
func (g *poseGraph) updateConstraints(i int) {
	uncertainties := g.uncertainties(i)
	searches := 0
	for rank, j := range g.submapsInRange(i, uncertainties) {
		from, to := min(i, j), max(i, j)
		existing := g.findEdge(from, to)
		u := uncertainties[j]
		switch {
		case existing >= 0:
			if e, ok := g.matchLocally(from, to); ok {
				g.edges[existing] = e
			}
		case u.linearWindow() < icpLinearRange && u.angularWindow() < icpAngularRange:
			if rank >= maxLocalConstraints {
				continue
			}
			if e, ok := g.matchLocally(from, to); ok {
				g.edges = append(g.edges, e)
			}
		case searches < maxLoopSearches:
			searches++
			loop, found := g.detectLoopClosure(from, to, u)
			if !found {
				continue
			}
			accepted := g.tryLoopClosure(loop)
			if accepted {
				uncertainties = g.uncertainties(i)
			}
		}
	}
}

// submapsInRange returns the other submaps that may overlap submap i, with the nearest first.
func (g *poseGraph) submapsInRange(i int, uncertainties []uncertainty) (inRange []int) {
	centre := g.poses[i].Point
	for j, origin := range g.poses {
		if j != i && origin.Dist(centre) < constraintRange+uncertainties[j].linearWindow() {
			inRange = append(inRange, j)
		}
	}
	g.sortByDistance(inRange, centre)
	return inRange
}

// matchLocally returns the constraint between two submaps whose relative pose is nearly right, by ICP. It reports false
// if too little matches, or if the result is far from the expected pose.
func (g *poseGraph) matchLocally(from, to int) (e posegraph.Edge, ok bool) {
	newer := &g.submaps[to]
	guess := g.relativePose(from, to)
	if newer.parent != from {
		fit := g.align(from, to, guess)
		return newConstraint(from, to, fit, weakInformation), g.overlaps(from, to, fit) && match.SamePeak(fit.Pose, guess)
	}

	// The robot drove from one submap into the other, so the front end's estimate is the prior.
	prior := newer.fromParent
	fit := g.submaps[from].surface.AlignSurface(&newer.surface, guess, prior)
	e = newConstraint(from, to, fit, prior.Information)
	e.Trusted = true
	return e, fit.Matched > match.MinSurfels && match.SamePeak(fit.Pose, prior.Pose)
}

// align refines a guess at the pose of submap to in the frame of submap from.
func (g *poseGraph) align(from, to int, guess geom.Pose) match.Fit {
	prior := match.Estimate{Pose: guess, Information: mat3.Information(0.2, 0.2)}
	return g.submaps[from].surface.AlignSurface(&g.submaps[to].surface, guess, prior)
}

// overlaps reports whether a fit matches enough of two submaps to make a constraint.
func (g *poseGraph) overlaps(from, to int, fit match.Fit) bool {
	smaller := min(len(g.submaps[from].surface.Surfels), len(g.submaps[to].surface.Surfels))
	return fit.Matched >= max(minMatched, minOverlap*float64(smaller))
}

// newConstraint returns the edge for a fit between two submaps, with the information of a prior added.
func newConstraint(from, to int, fit match.Fit, prior mat3.Mat) posegraph.Edge {
	const (
		// The errors of neighbouring surfels are correlated, so each surfel counts for less than its residual suggests.
		correlationFactor = 4
		minResidual       = 0.004 // m
	)
	noiseRatio := correlationFactor * max(fit.Residual, minResidual) / match.PairNoise
	information := fit.Information.Scale(1 / (noiseRatio * noiseRatio)).Add(prior)
	return posegraph.Edge{From: from, To: to, Pose: fit.Pose, Information: information}
}
