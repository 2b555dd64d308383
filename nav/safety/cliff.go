package safety

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

const (
	// cliffReactionTime is the time, in seconds, from a sensor passing an edge to braking.
	cliffReactionTime = 0.04
	// turnWeight is the share of a wheel's turning speed that counts toward the speed limit for cliffs.
	// Turning counts because the sensors swing wider than the wheels.
	turnWeight = 0.75
	// restSpeed is the speed, in m/s, up to which the robot counts as having stopped.
	restSpeed    = 0.02
	retreatSpeed = 0.08 // m/s
	// floorBehindDock is the length of floor, in metres, that is certain to be behind a docked robot.
	floorBehindDock = 0.5
	// floorBehindBump is that behind a robot that starts with its bumper pressed, since it has driven there.
	floorBehindBump = 0.06
	// floorBehindStall keeps the wheels well within the floor that the body has covered.
	floorBehindStall = 0.025
	// enoughTrail is the length of straight trail, in metres, with which the robot backs up as it is told.
	enoughTrail = 0.04

	maxCliffReports     = 3
	cliffReportInterval = 2 * time.Second
	// A robot that has been at a cliff for trappedAfter needs a person's help.
	trappedAfter = 30 * time.Second
)

// cliffs is the state of the cliff reflex. The robot has no cliff sensors at its back,
// so it reverses only over floor that its wheels have just been on.
type cliffs struct {
	sensors []cliffSensor
	// enabled is true once the robot is known to have cliff sensors.
	enabled bool
	// detected is true while any sensor sees no floor. clearAt is the last time at which all of them saw it.
	detected bool
	clearAt  time.Duration
	// retreating is true while the robot undoes its last moves along the trail.
	retreating bool
	charging   bool
	hasMoved   bool // since the start, or by assumption
	trail      drive.Trail
}

type cliffSensor struct {
	readAt   time.Duration // the time of the last valid reading
	detected bool
	reports  int // of the present cliff
}

func newCliffs(count int, required bool) cliffs {
	timedOut := cliffSensor{readAt: -time.Second}
	return cliffs{sensors: slices.Repeat([]cliffSensor{timedOut}, count), enabled: required}
}

// SetCliffSensor takes a cliff sensor's distance to the floor, which is NaN if the reading is invalid.
// From the first call on, the robot drives only while every cliff sensor gives valid readings.
func (f *Filter) SetCliffSensor(sensor int, distance float64, mount Mount) {
	c := &f.cliffs
	c.enabled = true
	if math.IsNaN(distance) {
		return
	}
	at, detected := f.locateCliff(distance, mount)
	s := &c.sensors[sensor]
	isNew := detected && !s.detected
	s.readAt = f.now()
	s.detected = detected
	c.detected = slices.ContainsFunc(c.sensors, func(s cliffSensor) bool { return s.detected })
	if !c.detected {
		c.clearAt = f.now()
	}
	if isNew {
		c.retreating = false
		s.reports = 0
		f.update()
	}

	// The report is repeated because the navigator backs up a little for each one.
	reportDue := f.now()-c.clearAt >= time.Duration(s.reports)*cliffReportInterval
	if detected && s.reports < maxCliffReports && reportDue {
		s.reports++
		f.config.Report(Cliff, at)
	}
}

// locateCliff reports whether a reading shows a cliff, and where that is in the robot's frame.
// A sensor whose mount is unknown is assumed to be at the front.
func (f *Filter) locateCliff(distance float64, mount Mount) (at geom.Point, detected bool) {
	if distance <= f.params.CliffThreshold {
		return geom.Point{}, false
	}
	at = geom.Point{X: f.body.Radius}
	if sensor, err := mount(); err == nil {
		at = sensor.Point
	}
	return at, !f.onDarkFloor(at)
}

// SetCharging takes whether the robot is charging. It is then on its dock, and may reverse straight off it.
func (f *Filter) SetCharging(charging bool) {
	c := &f.cliffs
	if charging && !c.charging {
		c.trail.Assume(f.body, f.pose, floorBehindDock)
	}
	c.charging = charging
}

// FailedCliffSensor returns a required cliff sensor that has given no valid reading for five seconds, if there is one.
func (f *Filter) FailedCliffSensor() (sensor int, failed bool) {
	sensor, age := f.oldestCliffReading()
	return sensor, f.cliffs.enabled && age > sensorFailedAfter
}

// Trapped reports whether the robot has been at a cliff for thirty seconds, and returns a sensor that sees no floor.
func (f *Filter) Trapped() (sensor int, trapped bool) {
	sensor = slices.IndexFunc(f.cliffs.sensors, func(s cliffSensor) bool { return s.detected })
	return sensor, sensor >= 0 && f.now()-f.cliffs.clearAt > trappedAfter
}

// oldestCliffReading returns the sensor that has gone longest without a valid reading, and for how long.
func (f *Filter) oldestCliffReading() (sensor int, age time.Duration) {
	now := f.now()
	for i, s := range f.cliffs.sensors {
		if now-s.readAt > age {
			sensor, age = i, now-s.readAt
		}
	}
	return sensor, age
}

// recordTrail adds the robot's pose to the floor that is known to be safe.
func (f *Filter) recordTrail() {
	c := &f.cliffs
	if f.bumped && !c.hasMoved {
		c.trail.Assume(f.body, f.pose, floorBehindBump)
	}
	c.hasMoved = c.hasMoved || f.bumped || !isZero(f.output)
	if c.enabled && !c.retreating {
		c.trail.Note(f.body, f.pose)
	}
}

// assumeFloorBehindStall lets a robot that is caught right after a turn reverse a little, since a cable lets go of no turning wheel.
func (f *Filter) assumeFloorBehindStall() {
	c := &f.cliffs
	if c.enabled && f.lacksTrail(drive.Twist{Linear: -retreatSpeed}) {
		c.trail.Assume(f.body, f.pose, floorBehindStall)
	}
}

// limitForCliffs returns as much of a command as keeps the robot on the floor, and whether it must brake at once.
func (f *Filter) limitForCliffs(t drive.Twist) (allowed drive.Twist, brake bool) {
	c := &f.cliffs
	c.retreating = c.retreating && f.continuesRetreat(t)
	_, age := f.oldestCliffReading()
	switch {
	case !c.enabled:
		return t, false
	case age > duration(f.params.CliffTimeout):
		return drive.Twist{}, true
	case c.detected && f.velocity.Linear > restSpeed:
		// With any other command, even one to reverse, the wheels would slow down gently.
		return drive.Twist{}, true
	case t.Linear < 0 && (c.retreating || f.startsRetreat(t)):
		// Only the way by which the robot came is known to be safe, and that may have been a turn.
		c.retreating = true
		return c.trail.Undo(f.body, f.pose, retreatSpeed), false
	case c.detected:
		return drive.Twist{}, true
	}
	return f.limitSpeedOnFloor(t)
}

// startsRetreat reports whether a command to reverse must be replaced by a retreat along the trail. That is so for a
// robot at rest that is at a cliff, or that must get clear of an obstacle but has turned and has no trail straight behind it.
func (f *Filter) startsRetreat(reverse drive.Twist) bool {
	if !isZero(f.output) {
		return false
	}
	if f.cliffs.detected {
		return true
	}
	mustGetClear := (f.bumped || f.isActive(Recovery)) && !f.isActive(Docking)
	return mustGetClear && f.lacksTrail(reverse)
}

// lacksTrail reports whether a command to reverse would soon take the robot off the floor that it has driven on.
func (f *Filter) lacksTrail(reverse drive.Twist) bool {
	return f.cliffs.trail.Room(f.body, f.pose, reverse, enoughTrail) < enoughTrail
}

// continuesRetreat reports whether the reason for a retreat still holds.
func (f *Filter) continuesRetreat(t drive.Twist) bool {
	leavingBump := f.bumped && t.Linear <= 0
	backingUp := f.isActive(Recovery) && t.Linear < 0
	return f.cliffs.detected || t.Angular == 0 && (leavingBump || backingUp)
}

// limitSpeedOnFloor slows a command so that the robot can stop at a cliff that it has not yet detected.
// In reverse, the robot also stops at the end of its trail.
func (f *Filter) limitSpeedOnFloor(t drive.Twist) (allowed drive.Twist, brake bool) {
	reaction := cliffReactionTime
	if !f.params.HardwareCliffStop {
		reaction += f.config.CommandDelay()
	}
	limit := drive.StoppingSpeed(f.params.CliffLead, f.body.Braking, reaction)

	// Undocking reverses along the dock's axis even without a trail, since the robot may have been put there by hand.
	undocking := f.isActive(Docking) && !f.isActive(Teleop)
	if t.Linear < 0 && !undocking {
		trailLeft := f.cliffs.trail.Room(f.body, f.pose, t, f.stoppingDistance(limit))
		limit = min(limit, drive.StoppingSpeed(trailLeft-stopMargin, f.body.Acceleration, f.reactionTime()))
		brake = f.output.Linear < 0 && trailLeft == 0
	}
	speed := math.Abs(t.Linear) + turnWeight*math.Abs(t.Angular)*f.body.WheelBase/2
	if speed > limit {
		t = t.Scale(limit / speed)
	}
	return t, brake
}
