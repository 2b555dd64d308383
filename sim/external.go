package sim

import (
	"slices"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

// Motion is the state of a robot's body as another physics engine, such as Gazebo, has computed it.
type Motion struct {
	Pose, Odometry     geom.Pose
	Velocity, Encoders drive.Twist
	// Depth is the penetration, in metres, of the body into an obstacle at the point Touched.
	Depth   float64
	Touched geom.Point
}

// Follow is [Robot.Step] for a robot that another physics engine moves. The dock, the battery, the dust, the trace
// and any other robots are still simulated here. It returns the events of the robot's floor, for that engine to apply too.
func (r *Robot) Follow(m Motion) []world.Event {
	r.env.stepSurroundings()
	events := slices.Concat(r.initialEvents, r.floor.lastEvents)
	r.initialEvents = nil
	r.external = &m
	for _, each := range r.env.robots {
		if each == r {
			r.recordEncounters(m.Pose, m.Velocity)
			r.setMotion(m.Pose, m.Velocity, contact{depth: m.Depth, toward: m.Touched.Sub(m.Pose.Point)})
			r.checkFall()
			r.holdWheels()
		} else {
			each.move()
		}
		each.finishStep()
	}
	return events
}

// holdWheels decides whether the base's cliff reflex or a cable stops the wheels. The other engine knows of neither.
func (r *Robot) holdWheels() {
	r.updateCliffReflex()
	r.wheelsHeld = r.snagOnCables(r.Command.Twist) != r.Command.Twist || r.state.Time < r.link.brakeUntil
}
