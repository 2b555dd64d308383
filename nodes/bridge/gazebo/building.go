package gazebo

import (
	"fmt"
	"math"

	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/sdf"
)

// modelPose is the pose of a model on a level surface.
type modelPose struct {
	geom.Pose
	z float64 // m
}

func floorHeight(floor int) float64 { return float64(floor * sdf.Storey) }

// movingModels collects the poses of the doors and people that have moved, to send them in one request.
type movingModels struct {
	poses   map[string]modelPose
	changes gz.Message // a Pose_V
}

func (m *movingModels) set(name string, at modelPose) {
	if m.poses == nil {
		m.poses = map[string]modelPose{}
	}
	if m.poses[name] != at {
		m.poses[name] = at
		m.changes = m.changes.With(2, poseMsg(at).WithText(2, name))
	}
}

// setLift moves a lift's doors and passengers.
func (m *movingModels) setLift(index int, l *sim.Lift) {
	for _, door := range l.Doors {
		slid := geom.NewPose(0, l.DoorWidth*l.OpenAt(door.Floor), 0)
		m.set(sdf.Door(index, door.Floor), modelPose{door.Compose(slid), floorHeight(door.Floor)})
	}
	for i := range sdf.MostRiders {
		at := modelPose{z: sdf.Offstage}
		if i < len(l.Riders) {
			at = modelPose{geom.Pose{Point: l.Doors[0].Global(l.Riders[i])}, l.Height * sdf.Storey}
		}
		m.set(sdf.Rider(index, i), at)
	}
}

// setDoor slides a door's leaves apart. Open ones go offstage, since the wall beside the door may be too short to hide them.
func (m *movingModels) setDoor(index int, d *sim.PoweredDoor) {
	for side, sign := range []float64{-1, 1} {
		at := modelPose{d.Compose(geom.NewPose(0, sign*d.Open*d.Width/2, 0)), floorHeight(d.Floor)}
		if d.Open == 1 {
			at.z = sdf.Offstage
		}
		m.set(sdf.Leaf(index, side), at)
	}
}

// syncBuilding makes Gazebo's lifts, doors and people follow those of package sim. It runs with each true pose.
// The doors and people wait while other requests are queued, so that the queue cannot grow.
func (b *Bridge) syncBuilding(h *sim.House, robotHeight float64) {
	for i, l := range h.Lifts {
		b.server.publish(sdf.Cabin(i), gz.Message{}.WithFloat(2, l.Height*sdf.Storey))
	}
	b.checkFall(h, robotHeight)
	if len(b.server.requests) > 0 {
		return
	}
	for i, l := range h.Lifts {
		b.moving.setLift(i, l)
	}
	for i, d := range h.Doors {
		b.moving.setDoor(i, d)
	}
	for floor := range h.Floors {
		for i, p := range h.People(floor) {
			b.moving.set(sdf.Person(floor, i), modelPose{geom.Pose{Point: p}, floorHeight(floor)})
		}
	}
}

// syncWalkers makes Gazebo's walkers follow those of package sim, and sends the poses of all models that have moved.
func (b *Bridge) syncWalkers() {
	if len(b.server.requests) > 0 {
		return
	}
	floor := b.Truth.State().Floor
	for i, p := range b.Truth.Walkers(floor) {
		b.moving.set(sdf.Walker(floor, i), b.onFloor(geom.Pose{Point: p}))
	}
	if b.moving.changes != nil {
		b.server.enqueue(request{"set_pose_vector", "Pose_V", b.moving.changes})
		b.moving.changes = nil
	}
}

// cabin returns the lift that the robot is in, or nil.
func (b *Bridge) cabin(h *sim.House) *sim.Lift {
	for _, l := range h.Lifts {
		if l.Holds(l.Doors[0].Pose, b.motion.Pose.Point) {
			return l
		}
	}
	return nil
}

// checkFall ends the run if the robot is not at the height of its floor or its cabin.
func (b *Bridge) checkFall(h *sim.House, height float64) {
	const tolerance = 1 // m
	expected := floorHeight(b.Truth.State().Floor)
	if l := b.cabin(h); l != nil {
		expected = l.Height * sdf.Storey
	}
	if math.Abs(height-expected) > tolerance {
		b.server.end(fmt.Errorf("the robot has fallen in Gazebo: it is %.1f m up, not %.1f m", height, expected))
	}
}
