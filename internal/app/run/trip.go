package run

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

const (
	// setOffDistance is how far from its start, in metres, the robot starts the clock of a trip, as in the BARN benchmark.
	setOffDistance = 0.1
	// clearanceLimit is the distance in metres beyond which no obstacle is looked for.
	clearanceLimit = 2
)

// tripLog follows a trip at every step of the simulation. The trace is too coarse for a fast robot.
type tripLog struct {
	Goal
	start, last sim.State
	// setOff and arrival are the states in which the clock started and stopped. They are nil until then.
	setOff, arrival *sim.State
	clockedDistance float64 // m while the clock ran

	distance, topSpeed, clearance float64
	track                         []picture.Sample
	contacts                      geom.Path

	ride ride

	ways                  []picture.Way // of each walker
	walkerGap             float64       // m, the least so far
	movedInto, walkedInto geom.Path     // where the robot was each time

	// The navigator has reported these.
	recoveries int
	errorCode  uint16
	errorText  string
}

// sendGoal sends the navigator its goal, and follows the robot until it has come to rest or the time is up.
func (r *Recorder) sendGoal(n *ros.Node, g Goal) {
	start := r.Truth.State()
	r.job = Navigate
	r.status = wend_msgs.MissionStatus{Job: Navigate, State: "navigating"}
	r.trip = &tripLog{Goal: g, start: start, last: start, clearance: clearanceLimit, walkerGap: math.Inf(1)}
	for i := range r.Truth.Walkers(0) {
		r.trip.ways = append(r.trip.ways, picture.Way{Radius: r.World.Walkers[i].Radius()})
	}
	r.trip.observe(r.Truth)
	n.Every(time.Second/sim.StepRate, func() {
		r.trip.observe(r.Truth)
		r.status.Progress = float32(max(0, 1-r.trip.last.Pose.Dist(g.Point)/max(start.Pose.Dist(g.Point), g.Within)))
	})
	r.trip.ride.listen(n, r.Truth, func() bool { return r.trip.setOff != nil && r.trip.arrival == nil })
	if r.Config.Map != "" {
		announceStart(n, start.Pose)
	}
	client := ros.NewActionClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose)
	to := geom.Pose{Point: g.Point, Yaw: g.Sub(start.Pose.Point).Angle()}
	if g.Yaw != nil {
		to.Yaw = *g.Yaw
	}
	n.Spawn(func(t *ros.Task) {
		goal := &nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(n, r.Truth.MapOrigin.To(to))}
		sent := client.Send(goal, func(f *nav2_msgs.NavigateToPoseFeedback) {
			r.trip.recoveries = max(r.trip.recoveries, int(f.NumberOfRecoveries))
		})
		r.awaitGoal(t, sent)
	})
}

// announceStart tells the localizer where on its map the robot stands, as a user does in RViz.
func announceStart(n *ros.Node, start geom.Pose) {
	m := &geometry_msgs.PoseWithCovarianceStamped{Header: convert.Header(n, convert.MapFrame)}
	m.Pose.Pose = convert.PoseMsg(start)
	ros.Advertise[*geometry_msgs.PoseWithCovarianceStamped](n, "initialpose", ros.DefaultQoS()).Publish(m)
}

// awaitGoal sets the outcome of the trip, unless the run is interrupted first.
func (r *Recorder) awaitGoal(t *ros.Task, sent *ros.Goal[*nav2_msgs.NavigateToPoseResult]) {
	const brakingTime = 3 * time.Second
	timedOut := t.Until(r.trip.TimeLimit, sent.Done) != nil
	if timedOut {
		sent.Cancel()
	} else {
		result, err := sent.Wait(t)
		r.trip.noteResult(result, err)
	}
	_ = t.Until(brakingTime, func() bool { return atRest(r.Truth.State()) }) // A robot that still moves is judged where it is.
	if t.Err() == nil {
		r.status.Outcome, r.status.Message = r.judgeTrip(timedOut)
	}
}

func atRest(s sim.State) bool {
	const still = 0.005 // m/s and rad/s
	return math.Abs(s.Velocity.Linear) < still && math.Abs(s.Velocity.Angular) < still
}

func (l *tripLog) noteResult(result *nav2_msgs.NavigateToPoseResult, err error) {
	if err == nil {
		return
	}
	l.errorText = err.Error()
	if result != nil && result.ErrorMsg != "" {
		l.errorCode, l.errorText = result.ErrorCode, result.ErrorMsg
	}
}

// observe adds the robot's true state to the log.
func (l *tripLog) observe(truth *sim.Simulation) {
	const carriedBeyond = 0.3 // m in one step
	now, totals := truth.State(), truth.Totals()
	moved := now.Pose.Dist(l.last.Pose.Point)
	carried := moved > carriedBeyond
	if carried {
		moved = 0
	}
	// Gazebo reports a huge speed just after it has put the robot down, so a speed counts only if the robot has moved to match.
	speed := math.Abs(now.Velocity.Linear)
	if speed > 4*moved*sim.StepRate {
		speed = 0
	}
	l.distance += moved
	l.topSpeed = max(l.topSpeed, speed)
	if len(l.track) == 0 || now.Pose != l.last.Pose {
		l.clearance = truth.Clearance(l.clearance)
		l.track = append(l.track, picture.Sample{Pose: now.Pose, Speed: speed, Carried: carried})
	}
	l.contacts = mark(l.contacts, totals.Contacts, now.Pose.Point)
	l.movedInto = mark(l.movedInto, totals.MovedIntoWalkers, now.Pose.Point)
	l.walkedInto = mark(l.walkedInto, totals.WalkedInto, now.Pose.Point)
	l.observeWalkers(truth)
	l.last = now
	l.clock(moved)
}

func (l *tripLog) observeWalkers(truth *sim.Simulation) {
	const spacing = 0.1 // m between the points of a way
	for i, at := range truth.Walkers(0) {
		way := &l.ways[i]
		if len(way.Path) == 0 || way.Path.End().Dist(at) >= spacing {
			way.Path = append(way.Path, at)
		}
	}
	l.walkerGap = min(l.walkerGap, truth.GapToWalkers())
}

// mark returns as many places as a count says, of which any new ones are here.
// A count can fall, when a walker's touch turns out to be the robot's doing.
func mark(places geom.Path, count int, here geom.Point) geom.Path {
	for len(places) < count {
		places = append(places, here)
	}
	return places[:count]
}

// clock runs from the robot's setting off until it is first within the tolerance.
func (l *tripLog) clock(moved float64) {
	now := l.last
	switch {
	case l.arrival != nil:
		return
	case l.setOff != nil:
		l.clockedDistance += moved
	case now.Pose.Dist(l.start.Pose.Point) >= setOffDistance:
		l.setOff = &now
	}
	if now.Pose.Dist(l.Point) <= l.Within {
		l.arrival = &now
	}
}

// clockedTime returns the seconds for which the clock has run.
func (l *tripLog) clockedTime() float64 {
	switch {
	case l.setOff == nil:
		return 0
	case l.arrival == nil:
		return l.last.Time - l.setOff.Time
	}
	return l.arrival.Time - l.setOff.Time
}
