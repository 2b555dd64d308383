// Package gazebo is the node that runs Gazebo, and offers the robot in
// it on the hardware topics. The dock, its beacon, the battery and the dust are
// Wend's own models, which follow Gazebo's true pose.
package gazebo

import (
	"fmt"
	"math"
	"time"

	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/rosgraph_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/energy"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/model"
	"github.com/wend-robotics/wend/nodes/internal/simulated"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/world"
)

const sdfLimitMB = 64

type params struct {
	drive.Body
	energy.Model
	wheels.Topics
	sim.Equipment
	model.Params
	Speed  float64 `param:"top_speed" range:"0.01 100" doc:"times real time that Gazebo does not exceed"`
	Window bool    `param:"gui" doc:"open Gazebo's window"`
	Cliff  bool    `param:"cliff_sensors" doc:"render cliff/NAME, which slows Gazebo; otherwise only a world with hazards has them, from a model"`
	Sonar  bool    `param:"sonars" doc:"offer sonar/NAME also in a world without hazards, which slows Gazebo"`
	Camera bool    `param:"camera" doc:"run the camera also while no viewer has asked for it on the topic wanted"`

	HasCliff    bool `param:"fitted.cliff_sensors" doc:"the robot has cliff/NAME"`
	CliffReflex bool `param:"fitted.cliff_reflex" doc:"the base brakes by itself at a cliff, whatever the command latency"`
	HasSonar    bool `param:"fitted.sonars" doc:"the robot has sonar/NAME"`

	HangTimeout float64 `param:"hang_timeout" range:"1 86400" doc:"s of silence after which Gazebo is restarted; waiting for a CPU does not count"`
}

// Bridge is the running node.
type Bridge struct {
	// Truth is the ground truth for scoring. No other node may see it.
	Truth *sim.Simulation
	// Failed gets the reason if Gazebo does not start, or ends by itself. Time then stands still.
	Failed <-chan error

	params
	node     *ros.Node
	server   *server
	hardware *simulated.Hardware
	clock    *ros.Publisher[*rosgraph_msgs.Clock]
	topics   map[string]func(gz.Message) // the handlers of the Gazebo topics

	place          sim.Place
	moving         movingModels
	urdf           string
	odometryOrigin geom.Pose     // where Gazebo's odometry began, in the odom frame
	now            time.Duration // Gazebo's time
	motion         sim.Motion
	touchedAt      time.Duration // the stamp of the latest contact
	paused         bool
	placedModels   map[string][]string // the models that events have placed, by their shape's name
	staged         map[string]request  // the calls that have placed or moved models, by the model's name
}

// Start runs the node on a live runtime. It calls load with the robot's radius.
// If load returns an empty place, the world is the SDF file, with the dock at the given pose.
func Start(n *ros.Node, load func(radius float64) (sim.Place, error), file string, dock geom.Pose) (*Bridge, error) {
	truth := sim.Defaults()
	b := &Bridge{node: n, placedModels: map[string][]string{}, staged: map[string]request{}}
	b.params = params{
		Body: truth.Body, Model: truth.Model, Equipment: truth.Equipment, Params: model.Defaults(), Speed: 1, HangTimeout: 30,
		HasCliff: truth.Cliff, CliffReflex: truth.CliffReflex, HasSonar: truth.Sonar,
	}
	if err := n.Declare(&b.params); err != nil {
		return nil, err
	}
	robot, err := readRobot(b.params)
	if err != nil {
		return nil, err
	}
	failed := make(chan error, 1)
	b.Failed = failed
	b.urdf = robot.text
	b.server, err = newServer(n, failed)
	if err != nil {
		return nil, err
	}
	b.place, err = load(b.Radius)
	if err != nil {
		return nil, err
	}
	if err := b.prepareWorld(file, dock); err != nil {
		return nil, err
	}
	truth.Body = b.Body
	truth.Model = b.Model
	truth.Equipment = b.Equipment
	truth.Cliff, truth.CliffReflex = b.HasCliff, b.CliffReflex
	truth.Sensors = "gazebo" // With this unknown model, package sim adds no sensor errors of its own.
	b.Truth = b.place.Start(truth, n.Rand())
	b.motion.Odometry = b.Truth.State().Pose
	b.hardware, err = simulated.New(n, b.Truth, b.Topics, b.Frames)
	if err != nil {
		return nil, err
	}
	b.clock = ros.Advertise[*rosgraph_msgs.Clock](n, "/clock", ros.QoS{Depth: 1})
	b.relaySensors(robot)
	n.Post(func() { b.server.start(b) })
	return b, nil
}

// prepareWorld gives the server its SDF, which is generated from the place or else read from the file.
func (b *Bridge) prepareWorld(file string, dock geom.Pose) (err error) {
	var text []byte
	switch {
	case b.place.Site != nil:
		b.server.text, err = b.scene().Building(b.place.Site)
	case b.place.World != nil:
		b.server.text, err = b.scene().World(b.place.World)
	default:
		b.server.file = file
		b.place.World = openFloor(dock, b.Dock.BeaconRange+1)
		text, err = input.Read(file, sdfLimitMB)
	}
	if err != nil {
		return err
	}
	b.server.Facts, err = sdf.Inspect(append(text, b.server.text...))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// worlds returns each floor's world.
func (b *Bridge) worlds() []*world.World {
	if b.place.Site != nil {
		return b.place.Site.Worlds
	}
	return []*world.World{b.place.World}
}

func (b *Bridge) scene() sdf.Scene { return sdf.Scene{LidarHeight: b.Lidar.Z} }

// onFloor returns a pose at the height of the robot's floor.
func (b *Bridge) onFloor(p geom.Pose) modelPose {
	return modelPose{p, floorHeight(b.Truth.State().Floor)}
}

// openFloor returns a world with nothing within reach of its dock that could hide the beacon.
func openFloor(dock geom.Pose, reach float64) *world.World {
	margin := geom.Point{X: reach, Y: reach}
	return &world.World{Solid: grid.New[bool](grid.Covering(dock.Sub(margin), dock.Add(margin), 0.1)), Dock: dock}
}

// onTruePose advances the clock and Wend's own models to Gazebo's time, and sends Gazebo the velocity command.
func (b *Bridge) onTruePose(m gz.Message) {
	if m.Stamp() <= b.now {
		return
	}
	b.now = m.Stamp()
	b.publishClock()
	// Gazebo sends no message when a contact ends.
	const contactTimeout = 50 * time.Millisecond
	b.motion.Pose, b.motion.Velocity = odometry(m)
	// Gazebo derives the velocity from the pose, so it is far too high just after the robot has been put somewhere.
	if math.Abs(b.motion.Velocity.Linear) > 2*b.MaxSpeed {
		b.motion.Velocity = b.motion.Encoders
	}
	if b.now-b.touchedAt > contactTimeout {
		b.motion.Depth = 0
	}
	for b.Truth.State().Time+0.5/sim.StepRate < b.now.Seconds() {
		for _, e := range b.Truth.Follow(b.motion) {
			b.applyEvent(e)
		}
		b.hardware.AfterStep()
	}
	b.server.publish("cmd_vel", twistMsg(b.Truth.EffectiveCommand().Twist))
	if h := b.Truth.House(); h != nil {
		b.syncBuilding(h, position(m).Z)
	}
	b.syncWalkers()
}

func (b *Bridge) publishClock() { b.clock.Publish(&rosgraph_msgs.Clock{Clock: ros.Stamp(b.now)}) }

func (b *Bridge) setPaused(paused bool) {
	if paused && !b.paused {
		b.node.Log().Warn("Gazebo is paused; the robot waits")
	}
	b.paused = paused
}

// applyEvent repeats an event of the robot's floor in Gazebo.
func (b *Bridge) applyEvent(e world.Event) {
	floor := b.Truth.State().Floor
	w := b.worlds()[floor]
	switch {
	case e.Place != nil:
		model := fmt.Sprint("placed_", b.node.Rand().Uint32())
		b.placedModels[e.Place.Name] = append(b.placedModels[e.Place.Name], model)
		b.stage(model, create(b.scene().Thing(w, *e.Place, model), model, b.onFloor(geom.Pose{})))
	case e.MoveDock != nil:
		dock := sdf.DockOf(b.place.Site, floor)
		b.stage(dock, move(dock, b.onFloor(b.Truth.Dock())))
	case e.Carry != nil:
		b.server.enqueue(move(robotName, b.onFloor(geom.NewPose(e.Carry[0], e.Carry[1], e.Carry[2]))))
	case e.Remove != "":
		for _, model := range b.placedModels[e.Remove] {
			delete(b.staged, model)
			b.server.enqueue(remove(model))
		}
		delete(b.placedModels, e.Remove)
	}
}
