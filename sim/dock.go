package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/geom"
)

// noDock is the pose of the dock on a floor that has none. It is infinitely far from every robot.
var noDock = geom.NewPose(math.Inf(1), 0, 0)

// Dock returns the current pose of the first dock on the robot's floor.
func (r *Robot) Dock() geom.Pose { return r.floor.dock }

// NearestDock returns the dock that is nearest to the robot, and whether it has power.
// Events move and switch only a floor's first dock.
func (r *Robot) NearestDock() (nearest geom.Pose, powered bool) {
	position := r.state.Pose.Point
	nearest, powered = r.floor.dock, r.floor.dockPowered
	for _, other := range r.floor.otherDocks {
		if other.Dist(position) < nearest.Dist(position) {
			nearest, powered = other, true
		}
	}
	canCharge := r.params.Dock.Power > 0 && r.params.Dock.Kind != dock.Park
	return nearest, powered && canCharge
}

// onPoweredDock reports whether the robot is on the charging contacts of a dock that has power.
func (r *Robot) onPoweredDock() bool {
	const yawTolerance = 0.2 // rad
	nearest, powered := r.NearestDock()
	pose := r.state.Pose
	return powered && pose.Dist(nearest.Point) <= r.params.Dock.Tolerance && angleBetween(pose.Yaw, nearest.Yaw) <= yawTolerance
}

// Beacon returns a noisy measurement of the docked pose, in the robot's frame.
// The beacon works without mains power, but needs a line of sight from the front of the dock.
func (r *Robot) Beacon() (dock geom.Pose, seen bool) {
	const halfBeamAngle = 1.2 // rad to each side of the dock's axis
	p, robot := r.params.Dock, r.state.Pose
	dock, _ = r.NearestDock()
	if robot.Dist(dock.Point) >= p.BeaconRange {
		return geom.Pose{}, false
	}
	toEmitter := dock.Ahead(r.params.Radius / 2).Sub(robot.Point)
	inBeam := angleBetween(toEmitter.Angle(), dock.Yaw) <= halfBeamAngle
	if !inBeam || !r.hasLineOfSight(geom.Polar(1, toEmitter.Angle()), toEmitter.Len()) {
		return geom.Pose{}, false
	}
	noise := func() float64 { return p.BeaconNoise * r.random.NormFloat64() }
	return geom.Pose{
		Point: robot.Local(dock.Point).Add(geom.Point{X: noise(), Y: noise()}),
		Yaw:   geom.Wrap(dock.Yaw - robot.Yaw + noise()),
	}, true
}

// DockInSight reports whether an iRobot base receives the infrared beams of the nearest dock.
// The figures are those of iRobot's simulator of the Create 3.
func (r *Robot) DockInSight() bool {
	const (
		emitterOffset   = 0.157 // m ahead of a docked robot's centre
		maxRange        = 1.0   // m
		halfBeamAngle   = 25 * math.Pi / 180
		halfFieldOfView = 45 * math.Pi / 180
	)
	nearest, powered := r.NearestDock()
	robot := r.state.Pose
	toEmitter := nearest.Ahead(emitterOffset).Sub(robot.Point)
	return powered && toEmitter.Len() < maxRange &&
		angleBetween(toEmitter.Angle(), nearest.Yaw) < halfBeamAngle &&
		angleBetween(toEmitter.Angle(), robot.Yaw) < halfFieldOfView &&
		r.hasLineOfSight(toEmitter.Unit(), toEmitter.Len())
}

// hasLineOfSight reports whether a ray from the robot's centre is clear for a distance.
func (r *Robot) hasLineOfSight(direction geom.Point, distance float64) bool {
	return r.raycast(r.floor.lidarField, r.state.Pose.Point, direction, distance) >= distance
}

// angleBetween returns the absolute difference of two angles, from 0 to π.
func angleBetween(a, b float64) float64 { return math.Abs(geom.Wrap(a - b)) }

// addDockPlates adds the V-shaped plate of each dock to the robot's obstacles, if its parameters describe such docks.
// The plates are not on the grid, because they are finer than its cells and move with their docks.
func (r *Robot) addDockPlates() {
	if r.params.Dock.Kind != dock.Shape {
		return
	}
	nominalRadius := r.params.Radius - r.params.Harsh.Oversize
	v := r.params.Dock.Notch.Plate(nominalRadius).Outline()
	// Two sides, and a back through the V's vertex, close the plate into a solid block.
	corners := [...]geom.Point{v[0], v[1], v[2], {X: v[1].X, Y: v[2].Y}, {X: v[1].X, Y: v[0].Y}, v[0]}
	for _, at := range append([]geom.Pose{r.floor.dock}, r.floor.otherDocks...) {
		if math.IsInf(at.X, 0) { // The floor has no first dock.
			continue
		}
		for i := range len(corners) - 1 {
			r.obstacles = append(r.obstacles, panel(at.Global(corners[i]), at.Global(corners[i+1])))
		}
	}
}
