// Package simulated is the hardware interface that the simulator and the Gazebo bridge share: the commands
// with their time-outs, odometry, the bumper, the dock's beacon, the battery and the cleaning modules.
// In a building it also plays the adapters of the lifts and doors, and the guests.
package simulated

import (
	"cmp"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/body"
	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

const (
	// cleaningTimeout is how long the cleaning modules stay on without a new command.
	cleaningTimeout = time.Second

	// The numbers of steps between two messages.
	beaconEvery = 6
	statusEvery = 12
)

// Hardware connects a simulation to the hardware topics.
type Hardware struct {
	Odometry *wheels.Odometry

	node        *ros.Node
	sim         *sim.Simulation
	params      sim.Params
	frames      convert.Frames
	driver      driver
	firmware    firmware
	command     drive.Twist // the latest on cmd_vel, until it times out
	steps       int
	pressed     [2]bool    // the bumper's switches as last published
	wheelAngles [2]float64 // rad

	lastTwistAt, lastCleaningAt time.Duration // when each command last came

	battery *ros.Publisher[*sensor_msgs.BatteryState]
	bumper  *ros.Publisher[*wend_msgs.Bumper]     // nil if there is none
	beacon  *ros.Publisher[*wend_msgs.DockBeacon] // nil if there is none
}

// New advertises the hardware topics on a node, and passes their commands on to a simulation.
func New(n *ros.Node, s *sim.Simulation, topics wheels.Topics, frames convert.Frames) (*Hardware, error) {
	if err := n.Declare(&s.Dials); err != nil {
		return nil, err
	}
	p := s.Params()
	qos := ros.DefaultQoS()
	err := cmp.Or(p.CheckDriver(), p.Dock.CheckKind())
	if err != nil {
		return nil, err
	}
	h := &Hardware{
		node: n, sim: s, params: p, Odometry: wheels.NewOdometry(n, frames), frames: frames,
		driver: drivers[p.BaseDriver], firmware: passThrough{},
		battery: ros.Advertise[*sensor_msgs.BatteryState](n, "battery_state", qos),
	}
	switch p.BaseDriver {
	case body.Create3:
		h.firmware = newCreate3(n, s)
	case body.Create2:
		h.firmware = newCreate2(n, s)
	}
	if p.Bumper && p.BaseDriver != body.Create3 {
		h.bumper = ros.Advertise[*wend_msgs.Bumper](n, "bumper", qos)
	}
	if p.Dock.Kind == dock.Beacon {
		h.beacon = ros.Advertise[*wend_msgs.DockBeacon](n, "dock_beacon", qos)
	}
	topics.Subscribe(n, "cmd_vel", func(twist drive.Twist) {
		h.command = h.driver.quantize(twist)
		h.lastTwistAt = h.now()
		s.Command.Twist = h.firmware.arbitrate(h.command)
	})
	serveCleaning(n, s, frames.Base, func() { h.lastCleaningAt = h.now() })
	serveViewer(n, s)
	if s.House() != nil {
		serveBuilding(n, s)
	}
	return h, nil
}

// serveBuilding leaves the lifts and the doors to the first of several robots.
func serveBuilding(n *ros.Node, s *sim.Simulation) {
	if s.IsFirst() {
		serveLifts(n, s.House())
	}
	startGuests(n, s)
	if s.IsFirst() && len(s.House().Doors) > 0 {
		serveDoors(n, s.House())
	}
}

func (h *Hardware) now() time.Duration { return ros.Seconds(h.sim.State().Time) }

// AfterStep applies the time-outs and publishes the sensors that are due. Call it after each step of the simulation.
func (h *Hardware) AfterStep() {
	h.updateCommand()
	h.steps++
	h.firmware.afterStep(h.steps)
	wheelRates := h.turnWheels()
	if h.bumper != nil {
		h.publishBumper()
	}
	if h.beacon != nil && h.steps%beaconEvery == 0 {
		h.publishBeacon()
	}
	if h.steps%h.driver.batteryEvery == 0 {
		h.publishBattery()
	}
	if h.steps%statusEvery == 0 {
		h.Odometry.PublishJoints(h.wheelAngles, wheelRates, h.params.AxleSpacing > 0)
	}
}

func (h *Hardware) updateCommand() {
	if h.now()-h.lastTwistAt >= h.driver.timeout {
		h.command = drive.Twist{}
	}
	h.sim.Command.Twist = h.firmware.arbitrate(h.command)
	if h.now()-h.lastCleaningAt >= cleaningTimeout {
		h.sim.Command = sim.Command{Twist: h.sim.Command.Twist}
	}
}

// turnWheels advances the angles of the left and the right wheel by one step, and returns their rates in rad/s.
func (h *Hardware) turnWheels() [2]float64 {
	_, velocity := h.sim.Odometry()
	left, right := h.params.Wheels(velocity)
	rates := [2]float64{left / h.params.WheelRadius, right / h.params.WheelRadius}
	for i, rate := range rates {
		h.wheelAngles[i] += rate / sim.StepRate
	}
	return rates
}

// publishBumper publishes each change at once, and otherwise repeats the state periodically.
func (h *Hardware) publishBumper() {
	left, right := h.sim.Bumper()
	pressed := [2]bool{left, right}
	if pressed != h.pressed || h.steps%statusEvery == 0 {
		h.pressed = pressed
		h.bumper.Publish(&wend_msgs.Bumper{Header: convert.Header(h.node, convert.BodyFrame), Left: left, Right: right})
	}
}

func (h *Hardware) publishBattery() {
	m := h.driver.battery(h.params.Battery, h.sim.State())
	m.Header = convert.Header(h.node, convert.BodyFrame)
	h.battery.Publish(m)
}

func (h *Hardware) publishBeacon() {
	at, seen := h.sim.Beacon()
	if seen {
		h.beacon.Publish(&wend_msgs.DockBeacon{
			Header: convert.Header(h.node, h.frames.Base),
			Range:  float32(at.Len()), Bearing: float32(at.Angle()), Heading: float32(at.Yaw),
		})
	}
}
