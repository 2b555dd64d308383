// Package simulator is the node that stands in for a robot's hardware.
package simulator

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/simulated"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

const (
	lidarFrame    = "laser"
	odometryEvery = 3 // steps
)

type fitted = sense.Fitted

type simulator struct {
	hasLidar         bool
	node             *ros.Node
	sim              *sim.Simulation
	params           sim.Params
	hardware         *simulated.Hardware
	steps, scanEvery int
	scan             *ros.Publisher[*sensor_msgs.LaserScan]
	imu              *ros.Publisher[*sensor_msgs.Imu]
}

// Start runs the node. Load is given the robot's radius, which is a parameter.
// The simulation is returned for scoring; no other node may see it.
func Start(n *ros.Node, load func(radius float64) (sim.Place, error)) (*sim.Simulation, error) {
	p := struct {
		sim.Params
		wheels.Topics
		fitted
		Camera bool `param:"camera" doc:"run the camera also while no viewer has asked for it on the topic wanted"`
	}{Params: sim.Defaults(), fitted: fitted{Lidar: true}}
	if err := n.Declare(&p); err != nil {
		return nil, err
	}
	place, err := load(p.Radius)
	if err != nil {
		return nil, err
	}
	s := &simulator{
		node: n, sim: place.Start(p.Params, n.Rand()), params: p.Params, hasLidar: p.fitted.Lidar,
		scanEvery: odometryEvery * int(math.Round(sim.StepRate/odometryEvery/p.Params.Lidar.Rate)),
		scan:      ros.Advertise[*sensor_msgs.LaserScan](n, "scan", ros.DefaultQoS()),
		imu:       ros.Advertise[*sensor_msgs.Imu](n, "imu", ros.DefaultQoS()),
	}
	if s.hardware, err = simulated.New(n, s.sim, p.Topics); err != nil {
		return nil, err
	}
	s.offerCamera(p.Camera)
	n.Every(time.Second/sim.StepRate, s.step)
	if p.Cliff {
		s.offerCliffSensors()
	}
	if p.Sonar {
		s.offerSonars()
	}
	return s.sim, nil
}

func (s *simulator) step() {
	s.sim.Step()
	s.hardware.Stepped()
	if s.steps++; s.steps%odometryEvery == 0 {
		s.publishGyro()
		pose, velocity := s.sim.Odometry()
		s.hardware.Odometry.Publish(s.node.ROSTime(), pose, velocity)
	}
	if s.hasLidar && s.steps%s.scanEvery == 0 {
		s.publishScan()
	}
}

func (s *simulator) publishGyro() {
	if rate, fitted := s.sim.Gyro(); fitted {
		const notMeasured = -1
		m := &sensor_msgs.Imu{Header: convert.Header(s.node, convert.BodyFrame)}
		m.Orientation.W, m.OrientationCovariance[0], m.LinearAccelerationCovariance[0] = 1, notMeasured, notMeasured
		m.AngularVelocity.Z, m.AngularVelocityCovariance[8] = rate, s.params.Realistic.GyroNoise*s.params.Realistic.GyroNoise
		s.imu.Publish(m)
	}
}

func (s *simulator) publishScan() {
	ranges := s.sim.Scan()
	increment := 2 * math.Pi / float64(len(ranges))
	m := &sensor_msgs.LaserScan{
		Header:   convert.Header(s.node, lidarFrame),
		AngleMin: -math.Pi, AngleMax: float32(math.Pi - increment), AngleIncrement: float32(increment),
		ScanTime: float32(s.scanEvery) / sim.StepRate,
		RangeMin: float32(s.params.Radius / 2), RangeMax: float32(s.params.Lidar.Range),
		Ranges: ranges,
	}
	if s.params.Sensors == sim.Realistic { // the stamp is that of the first ray
		m.TimeIncrement = m.ScanTime / float32(len(ranges))
		m.Header.Stamp = ros.Stamp(s.node.ROSTime() - ros.Seconds(float64(m.ScanTime-m.TimeIncrement)))
	}
	s.scan.Publish(m)
}
