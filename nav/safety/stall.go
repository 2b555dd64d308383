package safety

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
)

// The wheels are stalled if the robot stands still for stallTime although the output is stallSpeed or more.
const (
	stallTime     = 1200 * time.Millisecond
	stallSpeed    = 0.04 // m/s
	stallTurnRate = 0.1  // rad/s; a robot that turns faster does not stand still
)

// detectStall stops the robot and reports a hazard if something other than a bump holds the wheels.
func (f *Filter) detectStall() {
	now := f.now()
	moving := f.velocity.Linear > stallSpeed/4 || math.Abs(f.velocity.Angular) > stallTurnRate
	if f.bumped || f.output.Linear < stallSpeed || moving {
		f.notStalledAt = now
		return
	}
	if now-f.notStalledAt <= stallTime {
		return
	}
	f.notStalledAt = now
	// The wheels are already at rest. Ramping the output down would use up the time that backing up needs.
	f.output = drive.Twist{}
	f.config.Send(f.output)
	f.assumeFloorBehindStall()
	f.config.Report(Stall, geom.Point{X: f.body.WheelBase / 2})
}
