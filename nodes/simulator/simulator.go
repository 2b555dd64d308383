// Package simulator is the node that stands in for a robot's hardware.
package simulator

import (
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

// The hardware stops whatever it is not reminded of.
const (
	wheelTimeout    = 500 * time.Millisecond
	cleaningTimeout = time.Second
)

// Start runs the node. Load is given the robot's radius, which is a parameter.
// The simulation is returned for scoring; no other node may see it.
func Start(n *ros.Node, load func(radius float64) (*world.World, error)) (*sim.Simulation, error) {
	params := struct {
		sim.Params
		wheels.Topics
	}{Params: sim.Defaults()}
	if err := n.Declare(&params); err != nil {
		return nil, err
	}
	w, err := load(params.Radius)
	if err != nil {
		return nil, err
	}
	s := sim.New(w, params.Params, n.Rand())

	var lastWheels, lastCleaning time.Duration
	params.Subscribe(n, "cmd_vel", func(twist drive.Twist) { s.Command.Twist, lastWheels = twist, n.Now() })
	ros.Subscribe(n, "cleaning_command", ros.DefaultQoS(), func(m *wend_msgs.CleaningCommand) {
		s.Command.Suction, s.Command.Mop, lastCleaning = 0, m.Mop, n.Now()
		if m.Suction > 0 {
			s.Command.Suction = min(float64(m.Suction), 4)
		}
	})
	sensors := newSensors(n, s)
	n.Every(time.Second/sim.StepRate, func() {
		if n.Now()-lastWheels > wheelTimeout {
			s.Command.Twist = drive.Twist{}
		}
		if n.Now()-lastCleaning > cleaningTimeout {
			s.Command.Suction, s.Command.Mop = 0, false
		}
		s.Step()
		sensors.step()
	})
	return s, nil
}
