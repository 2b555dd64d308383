package cover

import (
	"errors"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// maxAttempts is the number of failures in one place after which that part of a stroke is dropped.
	maxAttempts = 3
	// maxLegLength is the length, in metres, beyond which no more strokes are chained to a flowing leg.
	maxLegLength = 60
	// simplifyTolerance is how far, in metres, a simplified stroke may deviate from the planned one.
	simplifyTolerance = 0.001
)

// stroke is a path to clean along.
type stroke struct {
	path     geom.Path
	attempts int  // that have failed
	isCutOff bool // whether the map shows no route to it
	isDoor   bool // whether it only stands for a [sideTrip]
}

// afterSkipping returns a densely sampled rest of the stroke without its beginning, which has kept failing. That may be the only
// bad part of a long leg. The second skip is twice as long, and the last.
func (s stroke) afterSkipping(rest geom.Path, earlierSkips int) geom.Path {
	const firstSkip, maxSkips = 1, 2 // m, and a number
	if s.isCutOff || earlierSkips == maxSkips {
		return nil
	}
	return rest[min(len(rest), int(firstSkip/sampleStep)<<earlierSkips):]
}

// Leg is the next thing to drive: the route to a stroke, and the stroke.
type Leg struct {
	Approach, Stroke geom.Path
	// Travel means that the approach is long, is missing or has failed before.
	// The navigator should take the robot to the stroke, with the head off.
	Travel bool
	// Look asks the robot to wait at the end until the map shows what it sees.
	Look bool
	// Missed means that the strategy did not plan the stroke. It belongs to a round over missed floor.
	Missed bool
	// Blind is as in [Stage].
	Blind bool
	// Peek, if not nil, is a frontier to explore, and the other fields are unset.
	// The robot drives toward it until the unknown space there has been mapped.
	Peek *frontier.Target
}

// Next returns the stage's next leg, or false if it is time to call [Job.Advance].
func (j *Job) Next(s *space.Space, robot geom.Point, record *Record) (Leg, bool) {
	outdated := j.Outdated(s)
	if outdated {
		return Leg{}, false
	}
	first, approach, ok := j.popStroke(s, robot, record, math.Inf(1))
	if !ok {
		return Leg{}, false
	}
	j.current = first
	j.producedLeg = true
	isRetry := first.attempts > 0
	leg := Leg{
		Approach: approach,
		Stroke:   first.path.Simplify(simplifyTolerance),
		Travel:   isRetry || approach.Length() > j.params.LongApproach,
		Look:     j.phase == recheckPhase,
		Missed:   j.phase != strategyPhase,
		Blind:    j.stage.Blind,
	}
	if !j.stage.Flowing || isRetry {
		return leg, true
	}

	var joints geom.Path // the corners between strokes
	length := first.path.Length()
	for length < maxLegLength && len(first.path) > 1 {
		next, route, ok := j.popStroke(s, leg.Stroke.End(), record, j.params.LongApproach)
		if !ok {
			break
		}
		joints = append(append(joints, route...), next.path[0])
		leg.Stroke = slices.Concat(leg.Stroke, route, next.path.Simplify(simplifyTolerance))
		length = length + route.Length() + next.path.Length()
	}
	leg.Stroke = j.params.roundCorners(s, slices.Compact(leg.Stroke), joints)
	j.current.path = leg.Stroke
	return leg, true
}

// popStroke removes strokes from the queue until one is worth driving, and returns it with the route to its start.
// A finite maxRoute is for chaining: a stroke that is further away, or that has failed before, stays in the queue.
func (j *Job) popStroke(s *space.Space, from geom.Point, record *Record, maxRoute float64) (stroke, geom.Path, bool) {
	chaining := !math.IsInf(maxRoute, 1)
	for len(j.queue) > 0 && !j.isAtDoor() {
		next := j.queue[0]
		j.queue = j.queue[1:]
		if j.stage.Blind {
			return next, nil, true
		}
		budget := math.Inf(1)
		if j.phase != recheckPhase {
			budget = j.params.detourBudget(next.path, record.swept, j.dirtyTest(s, record), record.inGap)
		}
		detour := j.straightDetour(from, next.path)
		if budget < detour {
			continue
		}
		route, err := s.Route(from, next.path[0], 2*maxRoute)
		switch {
		case chaining && (err != nil || route.Length() > maxRoute || next.attempts > 0):
			j.queue = slices.Insert(j.queue, 0, next)
			return stroke{}, nil, false
		case errors.Is(err, space.ErrGoalBlocked):
			j.current = next
			j.PutBack(s, record, true)
			continue
		case err != nil && math.IsInf(budget, 1):
			// The navigator gets one attempt, since it may know a route that the map does not show.
			next.attempts, next.isCutOff = maxAttempts-1, true
		case err != nil || route.Length()-from.Dist(next.path[0])+detour > budget:
			continue
		}
		return next, route, true
	}
	return stroke{}, nil, false
}

// straightDetour returns the straight-line distance that going to a stroke adds to the transits of the stage.
// In the strategy's phase, the robot must go on to the next stroke in the queue in any case. Otherwise it must only leave the area.
func (j *Job) straightDetour(from geom.Point, line geom.Path) float64 {
	var onward geom.Point
	switch {
	case len(j.queue) > 0 && j.phase == strategyPhase:
		onward = j.queue[0].path[0]
	case j.doorway != nil:
		onward = *j.doorway
	default:
		return from.Dist(line[0])
	}
	return from.Dist(line[0]) + line.End().Dist(onward) - from.Dist(onward)
}

// dirtyTest returns a function that reports whether a cell of the record is still to be cleaned by this job.
func (j *Job) dirtyTest(s *space.Space, record *Record) func(cell int) bool {
	return func(cell int) bool {
		if record.swept.Cells[cell] {
			return false
		}
		p := record.swept.Point(cell)
		return j.cleanable.At(p, false) && grid.IsFree(s.Map().At(p, grid.Unknown))
	}
}

// PutBack returns the undriven parts of the last leg's stroke to the front of the queue.
// Where a stroke keeps failing, a part of it is dropped.
func (j *Job) PutBack(s *space.Space, record *Record, failed bool) {
	if j.phase == recheckPhase || j.stage.Blind {
		if !failed {
			j.queue = slices.Insert(j.queue, 0, j.current)
		}
		return
	}
	// Tracking error leaves a sliver of dirt beside a driven stroke. A point counts as undriven only if it has more.
	dirty := j.dirtyTest(s, record)
	undriven := func(p geom.Point) bool {
		cells := 0
		for i := range record.swept.Disc(p, j.params.Width/2) {
			if dirty(i) {
				cells++
			}
		}
		return record.swept.Area(cells) > j.params.Width*fineCell
	}
	var rest []stroke
	for i, path := range clip(j.current.path.Densify(sampleStep), s.Fits, undriven) {
		part := stroke{path: path}
		if path[0].Dist(j.current.path[0]) < maxCleanStretch {
			part.attempts = j.current.attempts
		}
		// Of a flowing leg, only the first remaining part has been attempted.
		if failed && (i == 0 || !j.stage.Flowing) {
			part.attempts++
		}
		if part.attempts >= maxAttempts {
			part.path = j.current.afterSkipping(path, part.attempts-maxAttempts)
		}
		if len(part.path) > 0 {
			rest = append(rest, part)
		}
	}
	j.queue = append(rest, j.queue...)
}
