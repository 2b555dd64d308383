// Package simulator is the node that simulates a robot's hardware with package sim.
// It subscribes to the commands, and publishes odometry, scans and the other sensors as real drivers do.
package simulator

import (
	"fmt"
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/simulated"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

// fitted lets params embed [sense.Fitted] without exporting the field.
type fitted = sense.Fitted

type params struct {
	sim.Params
	wheels.Topics
	convert.Frames
	fitted
	Prefix bool `param:"prefix_frames" doc:"put the namespace before odometry's frames, as diff_drive_controller does"`
	Camera bool `param:"camera" doc:"run the camera also while no viewer has asked for it on the topic wanted"`

	OdometryRate float64 `param:"odometry_rate" range:"10 60" doc:"Hz of odom and imu, rounded to 60 divided by a whole number"`
}

type simulator struct {
	node      *ros.Node
	sim       *sim.Simulation
	params    sim.Params
	hardware  *simulated.Hardware
	steps     int
	contacts  int // that have been logged
	stepLidar func()
	odomEvery int // steps between two messages of odometry
	imu       *ros.Publisher[*sensor_msgs.Imu]
}

// Start runs the node. It calls load with the robot's radius, which is a parameter.
// It returns the ground truth for scoring, which no other node may see.
func Start(n *ros.Node, load func(radius float64) (sim.Place, error)) (*sim.Simulation, error) {
	return start(n, func(p sim.Params) (*sim.Simulation, error) {
		place, err := load(p.Radius)
		if err != nil {
			return nil, err
		}
		return place.Start(p, n.Rand()), nil
	})
}

// StartBeside is like [Start] for a further robot, on one of the docks of the first robot's building.
// The first robot's node moves them all, so it must be the host of this one.
func StartBeside(n *ros.Node, first *sim.Simulation, dock int) (*sim.Simulation, error) {
	return start(n, func(p sim.Params) (*sim.Simulation, error) { return first.AddNeighbour(p, dock, n.Rand()) })
}

func start(n *ros.Node, newRobot func(sim.Params) (*sim.Simulation, error)) (*sim.Simulation, error) {
	p := params{Params: sim.Defaults(), Frames: convert.DefaultFrames(), fitted: fitted{Lidar: true}, OdometryRate: 20}
	if err := n.Declare(&p); err != nil {
		return nil, err
	}
	robot, err := newRobot(p.Params)
	if err != nil {
		return nil, err
	}
	s := &simulator{node: n, sim: robot, stepLidar: func() {}}
	s.params = s.sim.Params()
	s.odomEvery = int(math.Round(sim.StepRate / p.OdometryRate))
	if s.params.Sensors == sim.Harsh {
		n.Log().Debug("drew the flaws", "lidar", s.params.Lidar.Model, "harsh", fmt.Sprintf("%+.3v", s.params.Harsh))
	}
	if p.fitted.Lidar {
		s.stepLidar = s.startLidar()
	}
	s.imu = ros.Advertise[*sensor_msgs.Imu](n, "imu", ros.DefaultQoS())
	if p.Prefix {
		p.Frames = p.Prefixed(n)
	}
	s.hardware, err = simulated.New(n, s.sim, p.Topics, p.Frames)
	if err != nil {
		return nil, err
	}
	s.startCamera(p.Camera)
	n.Every(time.Second/sim.StepRate, s.step)
	simulated.StartCliffSensors(n, s.sim)
	if p.Sonar {
		s.startSonars()
	}
	return s.sim, nil
}

func (s *simulator) step() {
	if s.sim.IsFirst() {
		s.sim.Step()
	}
	if s.sim.Totals().Contacts > s.contacts {
		s.contacts = s.sim.Totals().Contacts
		state := s.sim.State()
		s.node.Log().Debug("contact", "x", float32(state.Pose.X), "y", float32(state.Pose.Y), "speed", float32(state.Velocity.Linear))
	}
	s.hardware.AfterStep()
	s.steps++
	if s.steps%s.odomEvery == 0 {
		s.publishGyro()
		pose, velocity := s.sim.Odometry()
		s.hardware.Odometry.Publish(s.node.ROSTime(), pose, velocity)
	}
	s.stepLidar()
}

func (s *simulator) publishGyro() {
	const notMeasured = -1 // as the first element of a covariance
	rate, ok := s.sim.Gyro()
	if !ok {
		return
	}
	noise := s.params.Realistic.GyroNoise
	m := &sensor_msgs.Imu{Header: convert.Header(s.node, convert.BodyFrame)}
	m.Orientation.W = 1
	m.OrientationCovariance[0] = notMeasured
	m.LinearAccelerationCovariance[0] = notMeasured
	m.AngularVelocity.Z = rate
	m.AngularVelocityCovariance[8] = noise * noise
	s.imu.Publish(m)
}
