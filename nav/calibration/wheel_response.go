package calibration

import (
	"math"
	"slices"
)

const (
	// The delays that are tried are the first delayCount multiples of delayStep seconds.
	delayStep  = 0.02
	delayCount = 26
	// Wheels that obey each command at once still show a delay of up to negligibleDelay seconds.
	negligibleDelay = 0.05

	// Only a change of speed reveals the delay. Excitation is the sum of those changes, in m/s.
	minExcitation    = 0.5 // the first estimate needs this much
	excitationMemory = 20  // older observations fade over this much

	// Wheels that stand for stallTime seconds are in their dead band, unless a command exceeded maxDeadBand.
	// A band that has been found may grow to half as much again.
	stallTime     = 0.2
	maxDeadBand   = 0.04  // m/s
	standingSpeed = 0.002 // m/s
)

// WheelSpeeds are the speeds of both wheels of a differential drive, in m/s.
type WheelSpeeds struct{ Left, Right float64 }

func (s WheelSpeeds) sub(other WheelSpeeds) WheelSpeeds {
	return WheelSpeeds{Left: s.Left - other.Left, Right: s.Right - other.Right}
}

// fastest returns the absolute speed of the faster wheel.
func (s WheelSpeeds) fastest() float64 { return max(math.Abs(s.Left), math.Abs(s.Right)) }

// WheelResponse estimates the command delay (dead time) and the dead band of a drive, by comparing the commanded wheel
// speeds with the measured ones. The zero value reports neither a delay nor a dead band.
type WheelResponse struct {
	// DeadBand is the highest commanded speed, in m/s, at which the wheels have failed to turn.
	DeadBand float64

	commands     []wheelCommand      // the recent changes of the command, oldest first
	costs        [delayCount]float64 // for each delay, a fading sum of the errors between command and measurement
	excitation   float64             // m/s
	lastMeasured WheelSpeeds
	lastMovedAt  float64 // s
}

type wheelCommand struct {
	time   float64
	speeds WheelSpeeds
}

// Command records the speeds that were commanded at a time, in seconds.
func (w *WheelResponse) Command(time float64, speeds WheelSpeeds) {
	oldestNeeded := time - delayStep*delayCount - stallTime
	for len(w.commands) > 1 && w.commands[1].time < oldestNeeded {
		w.commands = w.commands[1:]
	}
	if len(w.commands) == 0 || w.commands[len(w.commands)-1].speeds != speeds {
		w.commands = append(w.commands, wheelCommand{time: time, speeds: speeds})
	}
}

// Observe records the speeds that were measured at a time. Do not call it while an obstacle holds the robot back.
func (w *WheelResponse) Observe(time float64, measured WheelSpeeds) {
	if len(w.commands) == 0 {
		return
	}
	w.updateCosts(time, measured)
	if measured.fastest() > standingSpeed {
		w.lastMovedAt = time
	} else if time-w.lastMovedAt > stallTime {
		w.updateDeadBand(time)
	}
}

// updateCosts compares a measurement with the command that was in force at each of the possible delays before it.
func (w *WheelResponse) updateCosts(time float64, measured WheelSpeeds) {
	change := measured.sub(w.lastMeasured).fastest()
	w.lastMeasured = measured
	w.excitation += change

	fading := 1 - change/excitationMemory
	inForce := len(w.commands) - 1
	for i := range w.costs {
		for inForce > 0 && w.commands[inForce].time > time-delayStep*float64(i) {
			inForce--
		}
		residual := measured.sub(w.commands[inForce].speeds)
		w.costs[i] = w.costs[i]*fading + math.Abs(residual.Left) + math.Abs(residual.Right)
	}
}

// updateDeadBand is called while the wheels stand. It widens the dead band to the slowest of the commands that they
// should have followed by now.
func (w *WheelResponse) updateDeadBand(time float64) {
	since := time - w.Delay() - negligibleDelay - stallTime
	slowest, fastest := math.Inf(1), 0.0
	for _, c := range slices.Backward(w.commands) {
		slowest = min(slowest, c.speeds.fastest())
		fastest = max(fastest, c.speeds.fastest())
		if c.time > since {
			continue
		}
		// The robot creeps a quarter faster than its estimate. If that fails too, the estimate was too low.
		if fastest <= min(1.5*maxDeadBand, max(maxDeadBand, 1.3*w.DeadBand)) {
			w.DeadBand = max(w.DeadBand, slowest)
		}
		return
	}
}

// Delay returns the time, in seconds, by which the wheels lag their commands. It is 0 if it is negligible or not yet known.
func (w *WheelResponse) Delay() float64 {
	if w.excitation < minExcitation {
		return 0
	}
	best := slices.Index(w.costs[:], slices.Min(w.costs[:]))
	delay := delayStep * float64(best)
	if delay <= negligibleDelay {
		return 0
	}
	return delay
}
