package cover

import (
	"math/rand/v2"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

type phase int

const (
	strategyPhase phase = iota // drives the strategy's stages
	missedPhase                // returns to floor that those stages missed
	recheckPhase               // looks at floor that was blocked, in case it has become free
)

// New free space for the robot's centre makes a stage outdated once it is more than replanArea,
// and has grown by less than settledArea since the last check. Both are in m².
const (
	replanArea  = 0.05
	settledArea = 0.03
)

// maxIdleStages is after how many stages in a row with nothing to drive a strategy counts as finished.
// One that never says so would otherwise keep the robot planning for hours.
const maxIdleStages = 100

// View is a snapshot of what the robot knows. Nothing in it may change during planning.
type View struct {
	Space  *space.Space
	Robot  geom.Pose
	Record *Record
	// Allowed is optional. It is free where the job may clean, and occupied where the working head must not go.
	Allowed grid.Occupancy
	// Driven is an odometer reading in metres. Only its differences matter.
	Driven float64
	// Standoff is the clearance, in metres, that the robot keeps from obstacles even if a stroke runs closer.
	Standoff float64
	Random   *rand.Rand
}

// Job is one pass over one area.
type Job struct {
	params   Params
	strategy Strategy // if nil, the job only cleans missed floor
	area     Area
	start    *geom.Point // where the robot began, once that is known
	exit     *geom.Point // where the robot goes after the job, if that is known
	// isHallway is true if the job is broken off for a [sideTrip] at each door.
	isHallway bool

	phase          phase
	stage          Stage
	progress       []Progress
	strategyStages int  // number of stages that the strategy has planned
	idleStages     int  // number of those in a row that have produced no leg
	missedRounds   int  // number of stages planned over missed floor
	rechecked      bool // whether the recheck phase has been entered

	// These describe the map at the time when the stage was planned.
	areaCells grid.Mask   // the free cells of the area
	cleanable grid.Mask   // the part of areaCells that [View.Allowed] permits
	cramped   geom.Path   // see [crampedNodes]
	doorway   *geom.Point // where the robot leaves the area, or nil

	outdated       bool
	freed          int // how many cramped nodes had gained clearance at the last check
	checkedVersion int // the version of the space that [Job.Outdated] last examined

	producedLeg bool     // whether the stage has produced a leg
	queue       []stroke // the strokes that the stage has left
	current     stroke
}

// newJob returns a job that has not planned a stage yet.
func newJob(p Params, strategy Strategy, area Area) *Job {
	return &Job{params: p, strategy: strategy, area: area}
}

// Stage returns the name of the current stage.
func (j *Job) Stage() string { return j.stage.Name }

// Strokes returns the strokes that the stage has left to drive. It returns none for a blind stage.
func (j *Job) Strokes() (paths []geom.Path) {
	if j.stage.Blind {
		return nil
	}
	for _, s := range j.queue {
		if !s.isDoor {
			paths = append(paths, s.path)
		}
	}
	return paths
}

// Advance plans the next stage. It returns the floor that is within easy reach, for [Record.AddPending],
// and false once the job is over. It is slow on a large floor.
func (j *Job) Advance(v View) (pending grid.Mask, more bool) {
	j.progress = append(j.progress, Progress{v.Driven, v.Record.Cleaned()})
	if j.outdated {
		j.strategyStages-- // the strategy plans the same stage again
		j.outdated = false
	}
	f := &Floor{
		Params: j.params, Stage: j.strategyStages, Robot: v.Robot, Progress: j.progress, Random: v.Random,
		standoff: v.Standoff,
	}
	wasBlind := j.stage.Blind
	if !wasBlind {
		reachable := j.prepareFloor(f, v)
		if !reachable {
			return pending, false
		}
	}
	if j.phase == strategyPhase && j.strategy != nil {
		j.stage = j.planStage(f)
		j.strategyStages++
	}
	if j.stage.Name == "" && wasBlind {
		return pending, false
	}
	more = j.phase == strategyPhase && j.stage.Name != ""
	if !more {
		more = j.planMissed(f, v.Record)
	}
	j.fillQueue()
	if !j.stage.Blind {
		pending = f.easilyReached()
	}
	return pending, more
}

// planStage asks the strategy for its next stage, unless too many have been idle.
func (j *Job) planStage(f *Floor) Stage {
	j.idleStages++
	if j.producedLeg {
		j.idleStages = 0
	}
	if j.idleStages > maxIdleStages {
		return Stage{}
	}
	return j.strategy.Plan(f)
}

// fillQueue replaces the queue by the strokes of a new stage.
func (j *Job) fillQueue() {
	j.queue = nil
	j.producedLeg = false
	j.freed = 0
	for _, path := range j.stage.Strokes {
		if len(path) > 0 {
			j.queue = append(j.queue, stroke{path: path})
		}
	}
}

// isOnTour reports whether the stage is a flowing one of the strategy.
func (j *Job) isOnTour() bool { return j.phase == strategyPhase && j.stage.Flowing }

// Revise makes a flowing stage of the strategy outdated, so that floor that has become dirty again gets a place in it.
func (j *Job) Revise() { j.outdated = j.outdated || j.isOnTour() }

// Outdated reports whether enough of the area has been mapped since planning that the stage must be replanned.
// Only a flowing stage of the strategy can become outdated. It then stays so until the next [Job.Advance].
func (j *Job) Outdated(s *space.Space) bool {
	if j.isOnTour() && !j.outdated && s.Version() != j.checkedVersion {
		freed := 0
		for _, p := range j.cramped {
			if s.Clearance(p) > s.Least()+easyClearance {
				freed++
			}
		}
		// A plan that is made while more is coming into view would be outdated at once.
		settled := j.areaCells.Area(freed-j.freed) < settledArea
		j.freed = freed
		j.outdated = settled && j.areaCells.Area(freed) > replanArea
		if settled {
			j.checkedVersion = s.Version()
		}
	}
	return j.outdated
}
