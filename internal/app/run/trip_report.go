package run

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// The outcomes that only a trip has.
const (
	outcomeAborted  = "aborted"
	outcomeMissed   = "missed"
	outcomeTimedOut = "timed_out"
)

// Trip is the part of a report that only a trip to a goal has.
type Trip struct {
	Start          []float64 `json:"start"`
	Goal           []float64 `json:"goal"`
	Within         float64   `json:"within_m"`
	Arrived        bool      `json:"arrived"`
	FinalError     float64   `json:"final_error_m"`
	FinalYawError  *float64  `json:"final_yaw_error_rad,omitempty"`
	TravelTime     float64   `json:"travel_time_s"`
	MeanSpeed      float64   `json:"mean_speed_mps"`
	TopSpeed       float64   `json:"top_speed_mps"`
	LeastClearance float64   `json:"least_clearance_m"`
	LeastWalkerGap *float64  `json:"least_walker_gap_m,omitempty"`
	Recoveries     int       `json:"recoveries"`
	ErrorCode      uint16    `json:"navigator_error_code,omitempty"`
	NavigatorError string    `json:"navigator_error,omitempty"`
	Ride
}

// errorAt returns by how much a pose misses the goal, in metres and radians.
func (g Goal) errorAt(p geom.Pose) (distance, yaw float64) {
	if g.Yaw != nil {
		yaw = math.Abs(geom.Wrap(p.Yaw - *g.Yaw))
	}
	return p.Dist(g.Point), yaw
}

// judgeTrip returns the outcome of a trip that has ended. Where the robot truly is decides, whatever the navigator believes.
func (r *Recorder) judgeTrip(timedOut bool) (outcome, message string) {
	const yawAllowance = 0.05 // rad, for the error of the robot's estimate
	tolerance := struct {
		Yaw float64 `param:"yaw_tolerance"`
	}{0.25}
	r.readParameters("navigator", &tolerance)
	distance, yaw := r.trip.errorAt(r.Truth.State().Pose)
	switch {
	case timedOut:
		return outcomeTimedOut, fmt.Sprintf("the navigator had not finished after %g s; --time-limit gives it longer", r.trip.TimeLimit.Seconds())
	case distance <= r.trip.Within && yaw <= tolerance.Yaw+yawAllowance:
		return wend_msgs.RunMissionResultDone, ""
	case r.trip.errorText != "":
		return outcomeAborted, r.trip.errorText
	case distance > r.trip.Within:
		return outcomeMissed, fmt.Sprintf("the navigator reported success, but the robot is %.3f m from the goal", distance)
	}
	return outcomeMissed, fmt.Sprintf("the navigator reported success, but the robot's heading is %.2f rad off", yaw)
}

func (r *Recorder) evaluateTrip(report Report) *Result {
	l := r.trip
	distance, yaw := l.errorAt(r.Truth.State().Pose)
	report.World = r.World.Name
	report.Home = false
	report.Distance = round(l.distance)
	report.Trip = &Trip{
		Start:          []float64{round(l.start.Pose.X), round(l.start.Pose.Y), round(l.start.Pose.Yaw)},
		Goal:           []float64{l.X, l.Y},
		Within:         l.Within,
		Arrived:        l.arrival != nil,
		FinalError:     round(distance),
		TravelTime:     round(l.clockedTime()),
		TopSpeed:       round(l.topSpeed),
		LeastClearance: round(l.clearance),
		Recoveries:     l.recoveries,
		ErrorCode:      l.errorCode,
		NavigatorError: l.errorText,
		Ride:           l.ride.report(),
	}
	if l.Yaw != nil {
		report.Goal = append(report.Goal, *l.Yaw)
		report.FinalYawError = new(round(yaw))
	}
	if len(l.ways) > 0 {
		report.LeastWalkerGap = new(round(l.walkerGap))
	}
	if l.clockedTime() > 0 {
		report.MeanSpeed = round(l.clockedDistance / l.clockedTime())
	}
	if r.World.Solid.At(l.Point, false) {
		report.Warnings = append(report.Warnings, "the goal is inside a wall or furniture")
	}
	return &Result{Report: report, recorder: r, states: r.Truth.Trace(), robotMap: reframe.Map(r.robotMap, r.Truth.MapOrigin)}
}

func (r Report) tripHeadline() string {
	return fmt.Sprintf("%.2f m from the goal, %.1f m driven in %.1f s", r.FinalError, r.Distance, r.TravelTime)
}

func (r *Result) tripPicture() picture.Trip {
	truth, w, l := r.recorder.Truth, r.recorder.World, r.recorder.trip
	return picture.Trip{
		Title: filepath.Base(r.World) + ": " + r.Outcome, Caption: r.Headline(),
		Plan: w.Solid, Solid: truth.Solid(), Mapped: grid.FreeCells(r.robotMap), Hazards: hazardOutlines(w),
		Footprint: truth.Outline(), Track: l.track, Contacts: l.contacts,
		Ways: l.ways, MovedInto: l.movedInto, WalkedInto: l.walkedInto,
		Goal: l.Point, GoalYaw: l.Yaw, Within: l.Within,
	}
}
