package stack

import (
	"github.com/wend-robotics/wend/nodes/base"
	"github.com/wend-robotics/wend/nodes/battery"
	"github.com/wend-robotics/wend/nodes/bouncer"
	"github.com/wend-robotics/wend/nodes/calibrator"
	"github.com/wend-robotics/wend/nodes/cleaner"
	"github.com/wend-robotics/wend/nodes/coverage"
	"github.com/wend-robotics/wend/nodes/create3"
	"github.com/wend-robotics/wend/nodes/description"
	"github.com/wend-robotics/wend/nodes/docking"
	"github.com/wend-robotics/wend/nodes/explorer"
	"github.com/wend-robotics/wend/nodes/hazards"
	"github.com/wend-robotics/wend/nodes/localizer"
	"github.com/wend-robotics/wend/nodes/mapper"
	"github.com/wend-robotics/wend/nodes/mission"
	"github.com/wend-robotics/wend/nodes/nav2adapter"
	"github.com/wend-robotics/wend/nodes/navigator"
	"github.com/wend-robotics/wend/nodes/rooms"
	"github.com/wend-robotics/wend/nodes/slamadapter"
	"github.com/wend-robotics/wend/ros"
)

// navigation returns the nodes that drive the robot. They are built from the configuration alone and cannot see the simulation.
func (c Config) navigation() []component {
	sensors := c.simulatedSensors()
	exactOdometry := sensors.Model == idealSensors
	startMapper := mapper.Start
	if exactOdometry {
		startMapper = mapper.StartExact
	}
	startCalibrator := calibrator.Start
	// On a saved map even exact odometry does not give an exact pose.
	if exactOdometry && !c.localizesToClean() {
		startCalibrator = calibrator.StartExact
	}
	startBase := base.Start
	if sensors.Cliff {
		startBase = base.StartWithCliffSensors
	}
	plugins := navigator.Plugins{Planners: c.Planners, Controllers: c.Controllers}
	return []component{
		{"create3", create3.Start},
		{"description", description.Start},
		{"calibrator", startCalibrator},
		{"base", startBase},
		{Mapper, startMapper},
		{Localizer, localizer.Start},
		{"hazards", hazards.Start},
		{"rooms", rooms.Start},
		{"navigator", func(n *ros.Node) error { return navigator.StartWith(n, plugins) }},
		{"slam_adapter", slamadapter.Start},
		{"nav2_adapter", nav2adapter.Start},
		{"explorer", explorer.Start},
		{"coverage", func(n *ros.Node) error { return coverage.StartWith(n, c.Strategies) }},
		{Bouncer, bouncer.Start},
		{"cleaner", cleaner.Start},
		{"battery", battery.Start},
		{"docking", docking.Start},
		{"mission", func(n *ros.Node) error { return mission.StartWith(n, c.Strategies) }},
	}
}

// localizesToClean is false for a courier, which follows no edges and so needs no margin for its pose.
func (c Config) localizesToClean() bool { return c.usesSavedMap() && !c.lists(Delivery) }

const idealSensors = "ideal"

// sensorChoice is what the user's parameters say of a simulated robot's sensors, as an owner would of a real robot's.
type sensorChoice struct {
	Model string `param:"sensors"`
	Cliff bool   `param:"fitted.cliff_sensors"`
}

// simulatedSensors returns the zero value unless Wend's simulator starts.
func (c Config) simulatedSensors() sensorChoice {
	if !c.simulates() {
		return sensorChoice{}
	}
	choice := sensorChoice{Model: idealSensors, Cliff: true}
	readParameters(Simulator, c.Options, &choice)
	return choice
}
