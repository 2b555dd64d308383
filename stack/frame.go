package stack

import (
	"fmt"

	"github.com/wend-robotics/wend/internal/groundtruth/record"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

// keepRecord continues the simulation's record in the state folder. It must run on the node that simulates the robot.
func (s *Stack) keepRecord(n *ros.Node) error {
	earlier, err := record.Read(s.Config.stateFolder())
	if err != nil {
		return err
	}
	if err := s.Config.placeMap(s.Truth, earlier); err != nil {
		return err
	}
	s.Record = earlier.Keep(n, s.Truth)
	return nil
}

// placeMap works out where the robot's map frame lies in the world. A saved map is in the world's frame.
// A map in the state folder keeps the frame of the run that began it. A new map starts in the odom frame.
func (c Config) placeMap(truth *sim.Simulation, earlier *record.Record) error {
	given := c.usesSavedMap()
	stored, turned := earlier.HasMap(), earlier.Turned()
	switch {
	case turned && given:
		return fmt.Errorf("%s: its places are in the frame of the robot's own map, which is not that of --map; leave out --map or --state",
			earlier.Folder)
	case turned && truth.Params().Sensors == sim.Ideal:
		return fmt.Errorf("%s: its map is not in the world's frame, so it takes SLAM; use realistic or harsh sensors", earlier.Folder)
	case given:
	case stored:
		truth.MapOrigin = earlier.MapOrigin
	default:
		truth.MapOrigin = truth.OdometryOrigin()
	}
	return nil
}

// stateFolder returns where a cleaning robot keeps what it learns, whether State or a parameter says so.
func (c Config) stateFolder() string {
	var kept struct {
		Folder string `param:"state_folder"`
	}
	if !c.lists(Delivery) {
		readParameters(Mapper, c.Options, &kept)
	}
	return kept.Folder
}
