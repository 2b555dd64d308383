package run

import (
	"fmt"
	"math"
	"time"

	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/score"
)

// A job counts as incomplete beyond these limits, whatever the robot reports.
const (
	minCoverage    = 0.95 // true share of the floor
	maxMissedPatch = 0.2  // m², in one piece
)

// parkingTolerance is the distance from its start, in metres, within which a robot without a dock is home.
const parkingTolerance = 0.15

// evaluate scores the run against the ground truth.
func (r *Recorder) evaluate(outcome, message string, wall time.Duration) *Result {
	totals := r.Truth.Totals()
	state := r.Truth.State()
	state.Docked = state.Docked || r.endedDocked
	report := Report{
		Version:          reportVersion,
		Job:              r.job,
		Seed:             r.seed,
		Outcome:          outcome,
		Message:          message,
		SimTime:          round(state.Time),
		WallTime:         round(wall.Seconds()),
		DockedTime:       round(totals.DockedTime),
		Energy:           round(totals.Energy),
		LowestBattery:    round(totals.LowestBattery),
		Contacts:         totals.Contacts,
		DeepestContact:   round(totals.DeepestContact),
		MovedIntoWalkers: totals.MovedIntoWalkers,
		WalkedInto:       totals.WalkedInto,
		Falls:            totals.Falls,
		Snags:            totals.Snags,
		Recharges:        int(r.status.Recharges),
		Docked:           state.Docked,
		Home:             state.Docked || r.parked(),
		Sensors:          r.Truth.Params().Sensors,
		PoseError:        round(math.Sqrt(r.squaredErrorSum / max(r.poseSamples, 1))),
		Warnings:         r.warnings.messages(r.Warning()),
	}
	if r.Site != nil {
		return r.evaluateDelivery(report)
	}
	if r.trip != nil {
		return r.evaluateTrip(report)
	}
	return r.evaluateFloor(report)
}

// evaluateFloor completes the report of a job that explores or cleans one floor.
func (r *Recorder) evaluateFloor(report Report) *Result {
	order, zones, verified := r.verifiedOrder()
	brief := r.scoringBrief(order, zones)
	brief.InMissedRound = r.missedRounds.covers
	s := brief.Judge(r.World, r.Truth)
	robotMap := reframe.Map(r.robotMap, r.Truth.MapOrigin)
	report.World, report.Floor = r.World.Name, r.floorName()
	report.Distance = round(s.Distance)
	report.Mapping = &Mapping{Coverable: round(s.CoverableArea), Mapped: round(s.Mapped(robotMap))}
	achieved, missedPatch := report.Mapped, 0.0
	if r.job == wend_msgs.RunMissionGoalClean {
		achieved, missedPatch = cleanedShare(s, r.order.Mode)
		report.Cleaning = r.cleaningReport(s)
	}
	caveats, conclusive := r.scoringCaveats(verified)
	report.Warnings = append(caveats, report.Warnings...)

	// The robot cannot know of floor that it never saw free, such as a room behind a box,
	// so the ground truth overrules an outcome of "done".
	missed := (1 - achieved) * s.CoverableArea
	allowed := (1 - minCoverage) * (s.CoverableArea + s.FinishedArea)
	incomplete := missed > allowed || missedPatch >= maxMissedPatch
	if report.Done() && incomplete && conclusive {
		report.Outcome = wend_msgs.RunMissionResultIncomplete
		report.Message = fmt.Sprintf("the robot did not get to %.2f m² of the floor; run.png shows where", missed)
	}
	return &Result{Report: report, Score: s, recorder: r, states: r.Truth.Trace(), robotMap: robotMap, brief: brief}
}

// cleanedShare returns the share of the floor that was cleaned in the given mode, and the largest missed patch in m².
func cleanedShare(s score.Score, mode string) (share, missedPatch float64) {
	switch mode {
	case wend_msgs.CleaningOrderMop:
		return s.MoppedAwayFromRugs, 0
	case wend_msgs.CleaningOrderBoth:
		return min(s.Coverage, s.MoppedAwayFromRugs), s.LargestMiss
	}
	return s.Coverage, s.LargestMiss
}

func (r *Recorder) cleaningReport(s score.Score) *Cleaning {
	totals := r.Truth.Totals()
	return &Cleaning{
		Coverage:      round(s.Coverage),
		OwnCoverage:   round(s.OwnCoverage),
		CoverageTight: round(s.CoverageTight),
		Uncleaned:     round((1 - s.Coverage) * s.CoverableArea),
		PathRatio:     round(s.PathRatio),
		Repeated:      round(s.RepeatedArea),
		DustRemoved:   round(s.DustRemoved),
		Mopped:        round(s.Mopped),
		FilmRemoved:   round(s.FilmRemoved),
		Water:         round(totals.Water),
		WaterOnRugs:   round(totals.WaterOnRugs),
		WetRug:        round(s.WetRug),
		WetDust:       round(s.WetDust),
		Strategy:      r.order.Strategy,
		Mode:          r.order.Mode,
	}
}

// scoringCaveats returns warnings about what limits the score.
// Conclusive is true if the simulation knows enough to overrule the robot's outcome.
func (r *Recorder) scoringCaveats(orderVerified bool) (caveats []string, conclusive bool) {
	caveats = append([]string{}, r.history.Warnings()...)
	conclusive = true
	switch {
	case !orderVerified && r.requested.goal != nil:
		caveats = append(caveats, "the robot names zones that it was not given; the scores leave them out")
	case !orderVerified:
		caveats = append(caveats, "the robot names an order or zones that the simulation did not see given; "+
			"the scores leave those out, and the outcome is unchecked")
		conclusive = false
	}
	if r.history.Gap() && r.job == wend_msgs.RunMissionGoalClean {
		caveats = append(caveats, "the state folder has no true record of what the robot cleaned before it was restarted; "+
			"the scores count that floor as missed, and the outcome is unchecked")
		conclusive = false
	}
	return caveats, conclusive
}

// parked reports whether a robot that has no dock is back where it started, or where it was last put down.
func (r *Recorder) parked() bool {
	start, end := r.Truth.Trace()[0], r.Truth.State()
	d := r.Truth.Params().Dock
	dockless := r.World != nil && r.World.Start != nil || d.Kind == dock.Park || d.Power == 0 && d.BeaconRange == 0
	putDown := start.Pose.Point
	if r.World != nil {
		for _, e := range r.World.Events {
			if e.Carry != nil && e.Time <= end.Time {
				putDown = geom.Point{X: e.Carry[0], Y: e.Carry[1]}
			}
		}
	}
	return dockless && end.Floor == start.Floor && min(end.Pose.Dist(start.Pose.Point), end.Pose.Dist(putDown)) <= parkingTolerance
}
