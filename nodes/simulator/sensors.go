package simulator

import (
	"math"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
	"github.com/wend-robotics/wend/sim"
)

const (
	bodyFrame   = "base_link"
	lidarFrame  = "laser"
	wheelRadius = 0.035 // m

	// Steps between messages.
	odometryEvery = 3
	beaconEvery   = 6
	statusEvery   = 12
)

// sensors publishes what the simulated hardware measures.
type sensors struct {
	node      *ros.Node
	sim       *sim.Simulation
	params    sim.Params
	steps     int
	scanEvery int
	pressed   [2]bool
	wheels    [2]float64 // rad

	frames  *tf.Broadcaster
	odom    *ros.Publisher[*nav_msgs.Odometry]
	scan    *ros.Publisher[*sensor_msgs.LaserScan]
	imu     *ros.Publisher[*sensor_msgs.Imu]
	joints  *ros.Publisher[*sensor_msgs.JointState]
	battery *ros.Publisher[*sensor_msgs.BatteryState]
	bumper  *ros.Publisher[*wend_msgs.Bumper]
	beacon  *ros.Publisher[*wend_msgs.DockBeacon]
}

func newSensors(n *ros.Node, s *sim.Simulation) *sensors {
	qos := ros.DefaultQoS()
	return &sensors{
		node: n, sim: s, params: s.Params(), frames: tf.NewBroadcaster(n),
		scanEvery: odometryEvery * int(math.Round(sim.StepRate/odometryEvery/s.Params().Lidar.Rate)),
		odom:      ros.Advertise[*nav_msgs.Odometry](n, "odom", qos),
		scan:      ros.Advertise[*sensor_msgs.LaserScan](n, "scan", qos),
		imu:       ros.Advertise[*sensor_msgs.Imu](n, "imu", qos),
		joints:    ros.Advertise[*sensor_msgs.JointState](n, "joint_states", qos),
		battery:   ros.Advertise[*sensor_msgs.BatteryState](n, "battery_state", qos),
		bumper:    ros.Advertise[*wend_msgs.Bumper](n, "bumper", qos),
		beacon:    ros.Advertise[*wend_msgs.DockBeacon](n, "dock_beacon", qos),
	}
}

func (s *sensors) step() {
	s.steps++
	state := s.sim.State()
	odometry, velocity := s.sim.Odometry()
	leftSpeed, rightSpeed := s.params.Wheels(velocity)
	s.wheels[0] += leftSpeed / wheelRadius / sim.StepRate
	s.wheels[1] += rightSpeed / wheelRadius / sim.StepRate

	if left, right := s.sim.Bumper(); s.pressed != [2]bool{left, right} || s.steps%statusEvery == 0 {
		s.pressed = [2]bool{left, right}
		s.bumper.Publish(&wend_msgs.Bumper{Header: convert.Header(s.node, bodyFrame), Left: left, Right: right})
	}
	if s.steps%odometryEvery == 0 {
		s.publishGyro()
		s.publishOdometry(odometry, velocity)
	}
	if s.steps%s.scanEvery == 0 {
		s.publishScan()
	}
	if s.steps%beaconEvery == 0 {
		s.publishBeacon()
	}
	if s.steps%statusEvery == 0 {
		s.publishBattery(state)
		s.joints.Publish(&sensor_msgs.JointState{
			Header: convert.Header(s.node, ""), Name: []string{"left_wheel_joint", "right_wheel_joint"},
			Position: []float64{s.wheels[0], s.wheels[1]}, Velocity: []float64{leftSpeed / wheelRadius, rightSpeed / wheelRadius},
		})
	}
}

func (s *sensors) publishGyro() {
	if rate, fitted := s.sim.Gyro(); fitted {
		const notMeasured = -1
		m := &sensor_msgs.Imu{Header: convert.Header(s.node, bodyFrame)}
		m.Orientation.W, m.OrientationCovariance[0], m.LinearAccelerationCovariance[0] = 1, notMeasured, notMeasured
		m.AngularVelocity.Z, m.AngularVelocityCovariance[8] = rate, s.params.Realistic.GyroNoise*s.params.Realistic.GyroNoise
		s.imu.Publish(m)
	}
}

func (s *sensors) publishOdometry(pose geom.Pose, velocity drive.Twist) {
	m := &nav_msgs.Odometry{Header: convert.Header(s.node, convert.OdomFrame), ChildFrameID: convert.BaseFrame}
	m.Pose.Pose, m.Twist.Twist = convert.PoseMsg(pose), *convert.TwistMsg(velocity)
	s.frames.Send(convert.TransformMsg(m.Header, convert.BaseFrame, pose))
	s.odom.Publish(m)
}

func (s *sensors) publishScan() {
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

func (s *sensors) publishBeacon() {
	if dock, seen := s.sim.Beacon(); seen {
		s.beacon.Publish(&wend_msgs.DockBeacon{
			Header: convert.Header(s.node, convert.BaseFrame),
			Range:  float32(dock.Len()), Bearing: float32(dock.Angle()), Heading: float32(dock.Yaw),
		})
	}
}

func (s *sensors) publishBattery(state sim.State) {
	b := s.params.Battery
	status := sensor_msgs.BatteryStatePowerSupplyStatusDischarging
	if state.Docked && state.Battery >= 1 {
		status = sensor_msgs.BatteryStatePowerSupplyStatusFull
	} else if state.Docked {
		status = sensor_msgs.BatteryStatePowerSupplyStatusCharging
	}
	ampereHours := b.Capacity * b.Health / b.Voltage
	s.battery.Publish(&sensor_msgs.BatteryState{
		Header: convert.Header(s.node, bodyFrame), Present: true, PowerSupplyStatus: status,
		Voltage: float32(b.Voltage), Current: float32(state.Power / b.Voltage), Temperature: float32(math.NaN()),
		Charge: float32(state.Battery * ampereHours), Capacity: float32(ampereHours),
		DesignCapacity: float32(b.Capacity / b.Voltage), Percentage: float32(state.Battery),
		PowerSupplyTechnology: sensor_msgs.BatteryStatePowerSupplyTechnologyLion,
	})
}
