package navigator

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

// contactError is how far, in metres, the two switches of a bumper may put a contact from what has touched it.
const contactError = 0.2

// bumpCauses tells the bumps and the echoes whose cause has left. A pet that darts at the robot is in no scan before those, and so
// passes for a low obstacle. It is in the scans after, and a room with a lively one would otherwise fill with marks.
type bumpCauses []bumpCause

type bumpCause struct {
	contact geom.Point
	at      time.Duration
	// hit is of something that the map lacks, and was last in view at seenAt. It is nil until a scan has shown one at the contact.
	hit    *geom.Point
	seenAt time.Duration
}

// update takes the hits of a scan, and returns the contacts whose cause it no longer shows.
func (all *bumpCauses) update(hits geom.Path, isUnmapped func(geom.Point) bool, now time.Duration) (left geom.Path) {
	const (
		// A late scan shows the cause within maxLatency. Blind sectors and dropped rays hide a thing for less than minAbsence.
		maxLatency, minAbsence = 700 * time.Millisecond, time.Second
		samePlace              = 0.1 // m
	)
	var kept bumpCauses
	for _, b := range *all {
		if b.hit == nil {
			b.hit = bodyAt(b.contact, hits, isUnmapped)
		}
		if b.hit != nil && slices.ContainsFunc(hits, func(p geom.Point) bool { return p.Dist(*b.hit) < samePlace }) {
			b.seenAt = now
		}
		switch {
		case b.hit == nil && now-b.at > maxLatency, now-b.at > contactLifetime:
		case b.hit != nil && now-b.seenAt >= minAbsence:
			left = append(left, b.contact)
		default:
			kept = append(kept, b)
		}
	}
	*all = kept
	return left
}

// bodyAt returns the middle one of the unmapped hits at a contact, or nil. Glass too gives a few, where a beam meets it squarely.
func bodyAt(contact geom.Point, hits geom.Path, isUnmapped func(geom.Point) bool) *geom.Point {
	const minWidth = 0.08 // m
	near := slices.DeleteFunc(slices.Clone(hits), func(p geom.Point) bool { return p.Dist(contact) > contactError || !isUnmapped(p) })
	if len(near) == 0 {
		return nil
	}
	if low, high := near.Bounds(); low.Dist(high) < minWidth {
		return nil
	}
	return &near[len(near)/2]
}

// watch begins to look for the cause of a contact, unless one nearby is still without a cause.
func (all *bumpCauses) watch(contact geom.Point, now time.Duration) {
	if !slices.ContainsFunc(*all, func(b bumpCause) bool { return b.hit == nil && b.contact.Dist(contact) < contactError/2 }) {
		*all = append(*all, bumpCause{contact: contact, at: now})
	}
}

// watchBumpCauses takes back the marks and the hazards of the bumps whose cause has left.
func (o *obstacleLayer) watchBumpCauses(scan sense.Scan, robot geom.Pose) {
	if len(o.causes) == 0 {
		return
	}
	var hits geom.Path
	for _, b := range scan.Beams {
		if b.Hit {
			hits = append(hits, robot.Global(scan.End(b)))
		}
	}
	isUnmapped := func(p geom.Point) bool { return !hasOccupiedNear(o.floor.Raw, p, mappedToleranceOf(scan)) }
	for _, contact := range o.causes.update(hits, isUnmapped, o.node.Now()) {
		o.marks = slices.DeleteFunc(o.marks, func(m mark) bool { return m.origin == fromContact && m.at.Dist(contact) < contactError })
		o.forget(lookout.LowObstaclesNear(o.floor.Hazards, contactError/2, contact))
	}
}

func hasOccupiedNear(m grid.Occupancy, p geom.Point, distance float64) bool {
	for i := range m.Disc(p, distance+m.Resolution/2) {
		if m.Cells[i] == grid.Occupied {
			return true
		}
	}
	return false
}
