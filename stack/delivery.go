package stack

import (
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nodes/delivery"
	"github.com/wend-robotics/wend/nodes/dispatcher"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/site"
)

// delivery returns that node, and passes its route graph and pace to started.
// Like the navigation nodes, it is built from the configuration alone and cannot see the simulation.
func (c Config) delivery(started func(*building.Graph, building.Pace)) component {
	return component{Delivery, func(n *ros.Node) error {
		routes, pace, err := delivery.Start(n, c.loadBuilding)
		started(routes, pace)
		return err
	}}
}

func (c Config) dispatcher() component {
	return component{Dispatcher, func(n *ros.Node) error { return dispatcher.Start(n, c.loadBuilding) }}
}

// loadBuilding returns what the robot is told of its building.
func (c Config) loadBuilding(radius float64) (*building.Building, error) {
	return site.LoadFleetBuilding(c.World, radius, c.FloorMaps, c.Robots)
}
