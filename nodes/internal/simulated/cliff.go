package simulated

import (
	"time"

	"github.com/wend-robotics/wend/nav/body"
	"github.com/wend-robotics/wend/nodes/internal/ranges"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

const cliffPeriod = 20 * time.Millisecond

// StartCliffSensors publishes cliff/NAME from the floor's reflectance, if the robot has those topics.
func StartCliffSensors(n *ros.Node, s *sim.Simulation) {
	p := s.Params()
	if !p.Cliff || p.BaseDriver == body.Create3 { // A Create 3 reports cliffs in hazard_detection.
		return
	}
	var publish []func(drop bool)
	for _, name := range world.CliffSensors {
		publish = append(publish, ranges.Cliff(n, name))
	}
	n.Every(cliffPeriod, func() {
		for i, reading := range s.Infrared() {
			if !reading.Silent {
				publish[i](!reading.SeesFloor())
			}
		}
	})
}
