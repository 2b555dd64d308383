//go:build firmware

package emulator

import (
	"math"
	"time"
)

// Motor is one side's gear motors, with their L298N and an encoder. It differs on purpose from what the firmware assumes.
type Motor struct {
	Speed, Travel  float64 // m/s and m
	TopSpeed       float64 // m/s
	CountsPerMetre float64 // edges of channel A; 0 without an encoder

	quarter int // of the encoder's cycle that its pins show
}

func (m *Motor) turn(duty, dt float64) {
	const friction, lag, grip = 0.1, 0.06, 3 // of the duty; s; m/s²
	aim := math.Copysign(max(0, math.Abs(duty)-friction)/(1-friction)*m.TopSpeed, duty)
	if m.Speed += min(max((aim-m.Speed)/lag, -grip), grip) * dt; aim == 0 && math.Abs(m.Speed) < 0.01 {
		m.Speed = 0
	}
	m.Travel += m.Speed * dt
}

// encoder goes one edge toward where the wheel is. Ahead, A leads B.
func (m *Motor) encoder() (a, b bool) {
	if wanted := int(math.Floor(2 * m.Travel * m.CountsPerMetre)); m.CountsPerMetre > 0 {
		m.quarter += min(max(wanted-m.quarter, -1), 1)
	}
	return (m.quarter+1)&2 != 0, m.quarter&2 != 0
}

// sonar is an HC-SR04 whose trigger and echo share a pin.
type sonar struct {
	pin          pin
	trigger      func() (rose, fell time.Duration)
	answered     time.Duration // the trigger
	rises, falls time.Duration
}

// listen times the echo of a new trigger.
func (s *sonar) listen(metres float64) {
	const shortestTrigger, burst, timeOut, reach, sound = 10 * time.Microsecond, 460 * time.Microsecond, 38 * time.Millisecond, 4, 343
	rose, fell := s.trigger()
	if fell <= s.answered || fell-rose < shortestTrigger {
		return
	}
	if s.answered = fell; math.IsNaN(metres) {
		return
	}
	if s.rises, s.falls = fell+burst, fell+burst+timeOut; metres < reach {
		s.falls = s.rises + time.Duration(2*max(metres, 0.005)/sound*float64(time.Second))
	}
}
