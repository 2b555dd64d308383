package sim

import (
	"slices"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

// Motion is the body as another physics engine has moved it.
type Motion struct {
	Pose, Odometry     geom.Pose
	Velocity, Encoders drive.Twist
	// Depth is how far, in metres, the body is pressed into something at Touched.
	Depth   float64
	Touched geom.Point
}

// Follow is [Simulation.Step] for such a body: the dock, the battery, the dust
// and the trace go on here. It returns the events for that engine to carry out.
func (s *Simulation) Follow(m Motion) []world.Event {
	events := slices.Concat(s.early, s.tick())
	s.moved, s.early = &m, nil
	s.arrive(m.Pose, m.Velocity, contact{depth: m.Depth, toward: m.Touched.Sub(m.Pose.Point)})
	s.work()
	return events
}
