// Package cover plans how to pass a cleaning head over all reachable floor:
// boustrophedon lanes (Choset and Pignon, 1997), a pass along the edges, and
// then whatever was missed.
//
// Each stage is drawn on the latest map, over the floor that is really still
// dirty, so obstacles may come and go.
package cover

import (
	"cmp"
	"errors"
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

type stage string

const (
	notStarted    stage = ""
	drivingLanes  stage = "lanes"
	drivingEdges  stage = "edges"
	drivingMissed stage = "missed floor"
	// lookingAgain visits floor that was blocked, in case it is free by now.
	lookingAgain stage = "blocked floor"
)

const (
	maxAttempts = 3
	// detourPerArea is how far the robot goes for missed floor, in m for each m².
	detourPerArea = 300
)

// stroke is a line to clean along.
type stroke struct {
	path     geom.Path
	attempts int
}

// Leg is the next thing to drive: the way to a stroke, and the stroke.
type Leg struct {
	Approach, Stroke geom.Path
	Retry            bool // the approach is missing or has failed: leave the way to the navigator
	Look             bool // wait at the end for the map to catch up
}

// Job is the cleaning of one floor.
type Job struct {
	params       Params
	stage        stage
	start        *geom.Point
	rounds       int
	looked       bool
	fruitful     bool // whether the stage has produced a leg
	pending      []stroke
	taken, later float64 // m of the strokes handed out, and of those not drawn yet
	current      stroke
}

// NewJob returns a job that has no stage drawn yet.
func NewJob(p Params) *Job { return &Job{params: p} }

// Stage names what the job is working on.
func (j *Job) Stage() string { return string(j.stage) }

// Strokes returns the lines that the stage has left to drive.
func (j *Job) Strokes() (paths []geom.Path) {
	for _, s := range j.pending {
		paths = append(paths, s.path)
	}
	return paths
}

// Progress returns the length of the strokes that were handed out, and of all
// that are foreseen.
func (j *Job) Progress() (taken, total float64) {
	return j.taken, j.taken + length(j.Strokes()) + j.later
}

func length(paths []geom.Path) (sum float64) {
	for _, p := range paths {
		sum += p.Length()
	}
	return sum
}

// Advance draws the next stage, and returns the floor that is within easy
// reach. It returns false when the job is over; called again, it takes on the
// floor that has been mapped since. Gaps are those of the record.
// It takes long on a large map, and so is given a copy of the swept cells.
func (j *Job) Advance(s *space.Space, robot geom.Point, swept grid.Mask, gaps [][]geom.Point) (grid.Mask, bool) {
	j.start = cmp.Or(j.start, new(robot))
	reachable := s.Reachable(robot)
	// The map may have closed a gap behind the robot, which can still retrace its way.
	if outside := s.Reachable(*j.start); outside.Count(true) > reachable.Count(true) {
		robot, reachable = *j.start, outside
	}
	d := newDraft(j.params, s, reachable, swept)
	outlines := d.outlines()
	var strokes []geom.Path
	switch exhausted := j.stage == drivingMissed && !j.fruitful; {
	case j.stage == notStarted:
		j.later = length(d.edges(outlines)) // lanes need only cover what the edge pass will leave
		j.stage, strokes = drivingLanes, d.lanes(outlines)
	case j.stage == drivingLanes:
		j.stage, j.later, strokes = drivingEdges, 0, d.edges(outlines)
	case j.rounds >= j.params.MissedRounds || exhausted && (j.looked || len(gaps) == 0):
		j.stage, j.rounds = drivingEdges, 0
		return d.easyFloor(), false
	case exhausted:
		j.stage, j.looked, strokes = lookingAgain, true, d.lookouts(gaps)
	default:
		j.rounds++
		j.stage, strokes = drivingMissed, slices.Concat(d.edges(outlines), d.lanes(outlines), d.spots())
	}
	j.pending, j.fruitful = d.order(robot, strokes), false
	return d.easyFloor(), true
}

// Next returns the stage's next leg, or false if it has none left.
func (j *Job) Next(s *space.Space, robot geom.Point, record *Record) (Leg, bool) {
	for len(j.pending) > 0 {
		j.current, j.pending = j.pending[0], j.pending[1:]
		if len(j.pending) > 0 {
			j.current = j.current.enterBetween(robot, j.pending[0].path[0])
		}
		j.taken += j.current.path.Length()
		worth := j.worth(s, record)
		if worth < robot.Dist(j.current.path[0]) {
			continue
		}
		approach, err := s.Route(robot, j.current.path[0], 2*worth)
		switch {
		case errors.Is(err, space.ErrGoalBlocked):
			j.PutBack(s, record, true)
			continue
		case err != nil && math.IsInf(worth, 1):
			j.current.attempts = maxAttempts - 1 // the navigator may know a way that the map does not show
		case err != nil || approach.Length() > worth:
			continue
		}
		j.fruitful = true
		return Leg{Approach: approach, Stroke: j.current.path, Retry: j.current.attempts > 0, Look: j.stage == lookingAgain}, true
	}
	return Leg{}, false
}

// worth returns how far it is worth driving to the current stroke; less than 0 if it is clean.
func (j *Job) worth(s *space.Space, record *Record) float64 {
	enough := j.params.LargestGap
	if j.stage != drivingMissed {
		enough = j.params.SmallestSpot
	}
	cells := map[int]bool{}
	for _, p := range j.current.path.Densify(sampleStep) {
		j.eachDirty(s, record, p, func(i int) { cells[i] = true })
		if j.stage == lookingAgain || record.swept.Area(len(cells)) >= enough {
			return math.Inf(1)
		}
	}
	if area := record.swept.Area(len(cells)); area >= j.params.SmallestSpot {
		return detourPerArea*area - j.current.path.Length()
	}
	return -1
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
			j.pending = slices.Insert(j.pending, 0, j.current)
		}
		return
	}
	// The sliver that tracking leaves beside a driven stroke is no reason to drive it again.
	undriven := func(p geom.Point) bool {
		cells := 0
		j.eachDirty(s, record, p, func(int) { cells++ })
		return record.swept.Area(cells) > j.params.Width*fineCell
	}
	var rest []stroke
	for _, path := range cut(j.current.path.Densify(sampleStep), s.Fits, undriven) {
		part := stroke{path: path}
		if path[0].Dist(j.current.path[0]) < bridge {
			part.attempts = j.current.attempts
		}
		if failed {
			part.attempts++
		}
		if part.attempts < maxAttempts {
			rest, j.taken = append(rest, part), j.taken-path.Length()
		}
	}
	j.pending = append(rest, j.pending...)
}
