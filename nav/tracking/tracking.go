// Package tracking tells what moves in a lidar's scans from what stands still. It needs no map.
//
// Each small cluster of hits has a track. A track counts as moving only when it has entered space that an earlier scan
// showed as free, or has left space that is free now. All other hits are static obstacles. Those are remembered while they
// are out of sight, as they are behind a lidar with a limited field of view.
package tracking

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/motion"
)

const (
	trackingRange = 7.0 // m
	// Only near obstacles are remembered, since a small error of heading puts far ones in the wrong place.
	memoryRange = 2.0 // m
	// Scans are kept as evidence for historyLength seconds, one in each historyPeriod.
	historyLength = 1.2
	historyPeriod = 0.2
	// A track that is out of sight goes on at its velocity for coastTime seconds if it moves, and is otherwise soon dropped.
	coastTime, stillCoastTime = 1.2, 0.25
	// A moving track owns the hits up to claimMargin metres outside its disc.
	claimMargin = 0.15
	// A cluster continues a track that is within gate metres.
	gate = 0.4
	// trailLifetime is how long, in seconds, a mapper may take to forget a mover.
	trailLifetime = 5.0
)

// Tracker follows the obstacles around a robot. It is not safe for concurrent use.
type Tracker struct {
	// Memory is how long, in seconds, a static obstacle is kept while it is out of sight.
	Memory float64

	time    float64
	history []*view
	tracks  []*track
	static  []remembered
	trail   []footstep
}

type remembered struct {
	geom.Point
	seenAt float64
}

type footstep struct {
	motion.Mover
	time float64
}

// Update takes a scan at a time in seconds. Its origin and beams are in a fixed frame, and the beams in order of angle.
func (t *Tracker) Update(time float64, origin geom.Point, beams []logodds.Beam) {
	if time < t.time {
		*t = Tracker{Memory: t.Memory}
	}
	for _, track := range t.tracks {
		track.predict(time - t.time)
	}
	t.time = time
	now := newView(time, origin, beams)
	hits := findHits(origin, beams)
	t.followMovers(hits, now)
	t.followClusters(hits, now)
	t.tracks = slices.DeleteFunc(t.tracks, func(track *track) bool {
		unseen := time - track.seenAt
		return unseen > coastTime || unseen > stillCoastTime && (!track.moves() || now.showsFree(track.Position))
	})
	t.rememberStatic(hits, now)
	t.rememberView(now)
}

func findHits(origin geom.Point, beams []logodds.Beam) (hits []*hit) {
	const maxSpacing = 0.06 // rad; beams that are further apart have a blind sector between them
	all := make([]hit, 0, len(beams))
	for i, b := range beams {
		if !b.Hit || b.Range > trackingRange {
			continue
		}
		neighbour := func(step int) float64 {
			other := beams[(i+step+len(beams))%len(beams)]
			if other.Direction.Dist(b.Direction) > maxSpacing {
				return 0
			}
			return other.Range
		}
		all = append(all, hit{Point: origin.Add(b.Direction.Scale(b.Range)), distance: b.Range, before: neighbour(-1), after: neighbour(1)})
		hits = append(hits, &all[len(all)-1])
	}
	return hits
}

// followMovers gives each moving track the hits around it. That keeps it apart from a wall or another person beside it.
func (t *Tracker) followMovers(hits []*hit, now *view) {
	movers := slices.DeleteFunc(slices.Clone(t.tracks), func(track *track) bool { return !track.moves() })
	owned := make([][]*hit, len(movers))
	for _, h := range hits {
		nearest, best := claimMargin, -1
		for i, track := range movers {
			if gap := h.Dist(track.Position) - track.Radius; gap < nearest {
				nearest, best = gap, i
			}
		}
		if best >= 0 {
			h.owner = movers[best]
			owned[best] = append(owned[best], h)
		}
	}
	for i, track := range movers {
		if len(owned[i]) > 0 {
			t.observe(track, newCluster(owned[i], now.origin), now)
		}
	}
}

// followClusters matches each other small cluster with the nearest track, or starts one.
func (t *Tracker) followClusters(hits []*hit, now *view) {
	for _, members := range segment(hits) {
		c := newCluster(members, now.origin)
		if len(members) < 2 || 2*c.radius > maxWidth {
			continue
		}
		var match *track
		nearest := gate
		for _, track := range t.tracks {
			distance := c.centre(track.Radius).Dist(track.Position)
			if track.seenAt < t.time && distance < nearest {
				match, nearest = track, distance
			}
		}
		if match == nil {
			match = newTrack(c)
			t.tracks = append(t.tracks, match)
		}
		t.observe(match, c, now)
	}
}

func (t *Tracker) observe(track *track, c cluster, now *view) {
	wasMoving := track.moves()
	track.correct(c, t.time)
	track.weighEvidence(now, t.history)
	for _, h := range c.hits {
		h.owner = track
	}
	if !track.moves() || wasMoving {
		return
	}
	// Until now the track has left static points, and perhaps cells on a map.
	for _, s := range track.past {
		t.trail = append(t.trail, footstep{motion.Mover{Position: s.centre, Radius: track.Radius}, t.time})
		t.static = slices.DeleteFunc(t.static, func(p remembered) bool { return p.Dist(s.centre) < track.Radius+claimMargin/2 })
	}
}

func (t *Tracker) rememberStatic(hits []*hit, now *view) {
	const spacing = 0.015 // m between the points that are kept
	t.static = slices.DeleteFunc(t.static, func(p remembered) bool {
		return t.time-p.seenAt > t.Memory || p.Dist(now.origin) > memoryRange || now.supersedes(p.Point)
	})
	previous := now.origin
	for i, h := range hits {
		if h.owner != nil && h.owner.moves() || h.Dist(previous) < spacing {
			continue
		}
		previous = h.Point
		t.static = append(t.static, remembered{smooth(hits, i), t.time})
	}
}

// smooth averages a hit with its two neighbours where they are close. The nearest of many noisy hits is otherwise too near.
func smooth(hits []*hit, i int) geom.Point {
	const within = 0.05 // m
	p := hits[i].Point
	if i == 0 || i+1 == len(hits) || p.Dist(hits[i-1].Point) > within || p.Dist(hits[i+1].Point) > within {
		return p
	}
	return p.Add(hits[i-1].Point).Add(hits[i+1].Point).Scale(1.0 / 3)
}

func (t *Tracker) rememberView(now *view) {
	if len(t.history) > 0 && now.time-t.history[len(t.history)-1].time < historyPeriod-1e-3 {
		return
	}
	t.history = slices.DeleteFunc(append(t.history, now), func(v *view) bool { return now.time-v.time > historyLength })
	t.trail = slices.DeleteFunc(t.trail, func(f footstep) bool { return now.time-f.time > trailLifetime })
	for _, track := range t.tracks {
		if track.moves() {
			t.trail = append(t.trail, footstep{track.Mover, now.time})
		}
	}
}

// Static returns points on all that stands still.
func (t *Tracker) Static() []geom.Point {
	points := make([]geom.Point, len(t.static))
	for i, p := range t.static {
		points[i] = p.Point
	}
	return points
}

// Forget drops the static obstacles at the chosen places. Those that are in sight come back with the next scan.
func (t *Tracker) Forget(chosen func(geom.Point) bool) {
	t.static = slices.DeleteFunc(t.static, func(p remembered) bool { return chosen(p.Point) })
}

// Movers returns all that moves or has been seen to, where it will be at a time.
// With bystanders, it also returns whatever stands apart and is as wide as a person.
func (t *Tracker) Movers(time float64, bystanders bool) (movers []motion.Mover) {
	const minPersonRadius = 0.12 // m
	for _, track := range t.tracks {
		m := track.Mover
		mayMove := track.hasMoved || bystanders && track.inFullView && m.Radius > minPersonRadius
		switch {
		case track.moves(), mayMove && track.seemsToWalk():
			m.Position = m.At(time - t.time)
		case mayMove:
			m.Velocity = geom.Point{}
		default:
			continue
		}
		movers = append(movers, m)
	}
	return movers
}

// Trail returns the places at which movers are, and have been in the last few seconds.
func (t *Tracker) Trail() (places []motion.Mover) {
	for _, f := range t.trail {
		places = append(places, f.Mover)
	}
	for _, track := range t.tracks {
		if track.moves() {
			places = append(places, track.Mover)
		}
	}
	return places
}
