package sim

import "github.com/wend-robotics/wend/nav/drive"

// cliffReflexTime is how long, in seconds, a base brakes by itself at a cliff before it follows commands again.
const cliffReflexTime = 0.3

// commandLink models the latency between the controller and the wheels.
type commandLink struct {
	inFlight       []delayedCommand
	sent, received drive.Twist // the latest of each

	// The base's cliff reflex triggers when more sensors see a cliff than in the step before.
	cliffCount int
	brakeUntil float64 // s
}

type delayedCommand struct {
	twist drive.Twist
	due   float64 // s
}

// commandAtWheels sends a command, and returns the command that the wheels have now.
func (r *Robot) commandAtWheels(command drive.Twist) drive.Twist {
	link, flaws, now := &r.link, r.params.Harsh, r.state.Time
	if flaws.CommandDelay == 0 {
		return command
	}
	if command != link.sent {
		link.sent = command
		delay := flaws.DrawDelay(flaws.CommandDelay, r.random)
		// Subtracting half a step rounds the delay to the nearest step.
		link.inFlight = append(link.inFlight, delayedCommand{twist: command, due: now + delay - dt/2})
	}
	for len(link.inFlight) > 0 && link.inFlight[0].due <= now {
		link.received = link.inFlight[0].twist
		link.inFlight = link.inFlight[1:]
	}
	r.updateCliffReflex()
	if now < link.brakeUntil {
		return drive.Twist{}
	}
	return link.received
}

func (r *Robot) updateCliffReflex() {
	if !r.params.Cliff || !r.params.CliffReflex {
		return
	}
	count := 0
	for _, sensor := range r.Infrared() {
		if !sensor.SeesFloor() {
			count++
		}
	}
	if count > r.link.cliffCount {
		r.link.brakeUntil = r.state.Time + cliffReflexTime
	}
	r.link.cliffCount = count
}
