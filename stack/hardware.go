package stack

import (
	"cmp"
	"fmt"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/bridge/gazebo"
	"github.com/wend-robotics/wend/nodes/bridge/lidar"
	"github.com/wend-robotics/wend/nodes/bridge/serial"
	"github.com/wend-robotics/wend/nodes/camera"
	"github.com/wend-robotics/wend/nodes/simulator"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

// hardware returns the nodes that offer the sensors and take cmd_vel.
func (s *Stack) hardware() []component {
	return []component{
		{Simulator, s.startSimulator},
		{Gazebo, s.startGazebo},
		{Serial, serial.Start},
		{Lidar, lidar.Start},
		{Camera, camera.Start},
	}
}

func (s *Stack) startSimulator(n *ros.Node) (err error) {
	if s.first == nil {
		s.Truth, err = simulator.Start(n, s.loadPlace)
	} else {
		s.Truth, err = simulator.StartBeside(n, s.first.Truth, s.homeDock)
	}
	if err != nil {
		return err
	}
	return cmp.Or(s.checkStart(), s.keepRecord(n))
}

func (s *Stack) startGazebo(n *ros.Node) error {
	dock := cmp.Or(s.Config.Dock, &geom.Pose{})
	bridge, err := gazebo.Start(n, s.loadPlace, s.Config.World, *dock)
	if err != nil {
		return err
	}
	s.Truth = bridge.Truth
	s.failed = bridge.Failed
	return cmp.Or(s.checkStart(), s.keepRecord(n))
}

// checkStart returns an error if the robot's true footprint touches something at the start that the configuration gives.
func (s *Stack) checkStart() error {
	const anyGap = 0.01 // m
	at := s.Config.Start
	if at != nil && s.Truth.Clearance(anyGap) <= 0 {
		return fmt.Errorf("%s: start: at (%g, %g) the robot would touch a wall or furniture; move it or turn it", s.Config.World, at.X, at.Y)
	}
	return nil
}

// loadPlace reads the world or the building for a robot of a radius. The place stays zero for an SDF file, which only Gazebo reads.
func (s *Stack) loadPlace(radius float64) (_ sim.Place, err error) {
	c := s.Config
	switch {
	case s.Place != sim.Place{}: // A survey brings its own place.
	case c.Start != nil && (c.lists(Delivery) || sdf.IsFile(c.World)):
		err = fmt.Errorf("%s: start: in a building or an SDF world the robot starts on its dock; leave it out", c.World)
	case c.Day < 0:
		err = fmt.Errorf("day: %d is out of range; count from 1", c.Day)
	case c.lists(Delivery):
		s.Site, err = site.LoadForFleet(c.World, radius, c.Robots)
	case !sdf.IsFile(c.World):
		s.World, err = world.Load(c.World, world.Options{Radius: radius, Resolution: c.Resolution, Dock: c.Dock, Start: c.Start})
		if err == nil {
			s.World = s.World.OnDay(max(c.Day, 1))
		}
	case !c.lists(Gazebo):
		err = fmt.Errorf("%s: only Gazebo takes an SDF world; use wend up --robot gazebo, or gazebo.launch.xml", c.World)
	case c.Resolution != 0:
		err = fmt.Errorf("%s: resolution: only a bare picture takes one; leave it out", c.World)
	}
	return s.Place, err
}
