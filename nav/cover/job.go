// Package cover plans how to pass a cleaning head over all reachable floor:
// boustrophedon lanes (Choset and Pignon, 1997), a pass along the edges, and
// then whatever was missed.
//
// Each stage is drawn on the latest map, over the floor that is really still
// dirty, and its strokes are taken nearest first. That is not the shortest
// tour, but it takes obstacles that come and go in its stride.
package cover

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// Params describe the robot and how thorough it is.
type Params struct {
	Radius       float64 `param:"radius" range:"0.05 0.6" doc:"m"`
	Width        float64 `param:"cleaning_width" range:"0.1 1.2" doc:"m, side brushes included"`
	Spacing      float64 `param:"lane_spacing" range:"0.3 1" doc:"share of the cleaning width"`
	EdgePass     bool    `param:"edge_pass" doc:"follow walls and furniture after the lanes"`
	EdgeGap      float64 `param:"edge_gap" range:"0.005 0.1" doc:"m from the body to the edge that it follows"`
	MissedRounds int     `param:"missed_rounds" range:"0 50" doc:"most rounds over what was missed"`
	SmallestSpot float64 `param:"smallest_spot" range:"0.001 1" doc:"m²; less is not worth a stop"`
	LargestGap   float64 `param:"largest_gap" range:"0.005 100" doc:"m²; a patch this large left uncleaned makes the job incomplete"`
}

// Defaults returns the parameters for the reference vacuum.
func Defaults() Params {
	return Params{
		Radius: 0.165, Width: 0.30, Spacing: 0.95, EdgePass: true, EdgeGap: 0.018,
		MissedRounds: 8, SmallestSpot: 0.004, LargestGap: 0.04,
	}
}

type stage int

const (
	notStarted stage = iota
	drivingLanes
	drivingEdges
	drivingMissed
	// lookingAgain visits floor that was blocked, in case it is free by now.
	lookingAgain
)

const (
	maxAttempts = 3
	// detourPerArea is how far the robot goes for missed floor, in m for each m².
	detourPerArea = 300
)

// stroke is a line to clean along. One that ends where it begins can be entered anywhere.
type stroke struct {
	path     geom.Path
	attempts int
}

// Leg is the next thing to drive: the way to a stroke, and the stroke.
type Leg struct {
	Approach, Stroke geom.Path
	Retry            bool // the stroke has failed before, perhaps on this approach
	Look             bool // wait at the end for the map to catch up
}

// Job is the cleaning of one floor.
type Job struct {
	params     Params
	stage      stage
	rounds     int
	looked     bool
	fruitful   bool // whether the stage has produced a leg
	pending    pool
	current    stroke
	unfinished []stroke
}

// NewJob returns a job that has no stage drawn yet.
func NewJob(p Params) *Job { return &Job{params: p} }

// Strokes returns the lines that the stage has left to drive.
func (j *Job) Strokes() []geom.Path { return j.pending.paths() }

// Advance draws the next stage, and returns the floor that is within easy
// reach. It returns false when the job is over; called again, it takes on the
// floor that has been mapped since. Gaps are those of the record.
// It takes long on a large map, and so is given a copy of the swept cells.
func (j *Job) Advance(s *space.Space, robot geom.Point, swept grid.Mask, gaps [][]geom.Point) (grid.Mask, bool) {
	d := newDraft(j.params, s, robot, swept)
	outlines := d.outlines()
	var strokes []stroke
	switch exhausted := j.stage == drivingMissed && !j.fruitful; {
	case j.stage == notStarted:
		d.edges(outlines) // lanes need only cover what the edge pass will leave
		j.stage, strokes = drivingLanes, d.lanes(outlines)
	case j.stage == drivingLanes:
		j.stage, strokes = drivingEdges, d.edges(outlines)
	case j.rounds >= j.params.MissedRounds || exhausted && (j.looked || len(gaps) == 0):
		j.stage, j.rounds = drivingEdges, 0
		return d.easyFloor(), false
	case exhausted:
		j.stage, j.looked, strokes = lookingAgain, true, d.lookouts(gaps)
	default:
		j.rounds++
		j.stage, strokes = drivingMissed, slices.Concat(d.edges(outlines), d.lanes(outlines), d.spots())
	}
	j.pending, j.fruitful = pool{strokes: strokes}, false
	return d.easyFloor(), true
}

// Next returns the stage's next leg, or false if it has none left.
func (j *Job) Next(s *space.Space, robot geom.Point, record *Record) (Leg, bool) {
	for len(j.unfinished) > 0 {
		j.current, j.unfinished = j.unfinished[0], j.unfinished[1:]
		if approach, err := s.Route(robot, j.current.path[0], math.Inf(1)); err == nil {
			return j.leg(approach), true
		}
	}
	for {
		approach, next, ok := j.pending.takeNearest(s, robot)
		if !ok {
			return Leg{}, false
		}
		if j.current = next; j.worthwhile(s, record, approach.Length()) {
			return j.leg(s.Pull(append(approach, next.path[0]))), true
		}
	}
}

func (j *Job) leg(approach geom.Path) Leg {
	j.fruitful = true
	return Leg{Approach: approach, Stroke: j.current.path, Retry: j.current.attempts > 0, Look: j.stage == lookingAgain}
}

func (j *Job) worthwhile(s *space.Space, record *Record, distance float64) bool {
	if j.stage == lookingAgain {
		return true
	}
	cells := map[int]bool{}
	for _, p := range j.current.path.Densify(sampleStep) {
		j.eachDirty(s, record, p, func(i int) { cells[i] = true })
		if record.swept.Area(len(cells)) >= j.params.LargestGap {
			return true
		}
	}
	area := record.swept.Area(len(cells))
	if j.stage != drivingMissed {
		return area > 0
	}
	return area >= j.params.SmallestSpot && distance+j.current.path.Length() <= detourPerArea*area
}

func (j *Job) eachDirty(s *space.Space, record *Record, p geom.Point, visit func(int)) {
	for i := range record.swept.Disc(p, j.params.Width/2) {
		if !record.swept.Cells[i] && grid.IsFree(s.Map().At(record.swept.Point(i), grid.Unknown)) {
			visit(i)
		}
	}
}

// PutBack makes what is left of the last leg's stroke the next to drive. A
// stroke that keeps failing in one place is dropped.
func (j *Job) PutBack(s *space.Space, record *Record, failed bool) {
	if j.stage == lookingAgain {
		if !failed {
			j.unfinished = append(j.unfinished, j.current)
		}
		return
	}
	// The sliver that tracking leaves beside a driven stroke is no reason to drive it again.
	undriven := func(p geom.Point) bool {
		cells := 0
		j.eachDirty(s, record, p, func(int) { cells++ })
		return record.swept.Area(cells) > j.params.Width*fineCell
	}
	rest := cut(j.current.path.Densify(sampleStep), s.Fits, undriven)
	for i := range rest {
		if i == 0 && rest[0].path[0].Dist(j.current.path[0]) < bridge {
			rest[0].attempts = j.current.attempts
		}
		if failed {
			rest[i].attempts++
		}
	}
	rest = slices.DeleteFunc(rest, func(s stroke) bool { return s.attempts >= maxAttempts })
	j.unfinished = append(rest, j.unfinished...)
}
