package buildingimport

import (
	"math"

	"github.com/wend-robotics/wend/internal/format/trafficeditor"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
)

// cabinWall is the thickness, in metres, that Open-RMF gives the walls of a cabin, inside its size.
const cabinWall = 0.05

// addLifts keeps each lift's door of the lowest level that it serves, since the robot leaves a cabin the way that it came in.
func (r *Result) addLifts(source *trafficeditor.Building) {
	for _, lift := range source.Lifts {
		var l building.Lift
		var first trafficeditor.LiftDoor
		for floor, level := range source.Levels {
			door, serves := lift.Doors[level.Name]
			switch {
			case !serves:
			case l.Doors == nil:
				first, l = door, withDoor(lift, door, floor)
			case door == first:
				l.Doors = append(l.Doors, building.Spot{Floor: floor, Pose: l.Doors[0].Pose})
			default:
				r.doubt("lift %s: level %s is left out, since it opens there at another door", lift.Name, level.Name)
			}
		}
		const maxSide = 10 // m
		isSound := l.DoorWidth > 0 && min(l.Width, l.Depth) > 0 && max(l.Width, l.Depth) <= maxSide && !math.IsNaN(lift.X+lift.Y+lift.Yaw)
		if len(l.Doors) < 2 || !isSound {
			r.doubt("lift %s is left out, since it serves fewer than two levels or has no sound size", lift.Name)
			continue
		}
		r.Lifts = append(r.Lifts, l)
	}
}

// withDoor returns a lift that serves one floor. As in Open-RMF, the door is in the side that it is nearest to.
// If it is off the middle, only that part of the cabin counts which is behind it.
func withDoor(lift trafficeditor.Lift, door trafficeditor.LiftDoor, floor int) building.Lift {
	width, depth, offset := lift.Width, lift.Depth, door.X
	sill := geom.NewPose(door.X, math.Copysign(depth/2, door.Y), -math.Copysign(math.Pi/2, door.Y))
	if math.Abs(math.Abs(door.X)-width/2) <= math.Abs(math.Abs(door.Y)-depth/2) {
		sill = geom.NewPose(math.Copysign(width/2, door.X), door.Y, math.Pi/2+math.Copysign(math.Pi/2, door.X))
		width, depth, offset = depth, width, door.Y
	}
	l := building.Lift{Name: lift.Name, Width: width - 2*cabinWall - 2*math.Abs(offset), Depth: depth - cabinWall}
	l.DoorWidth = min(door.Width, l.Width)
	l.Doors = []building.Spot{{Floor: floor, Pose: lift.Compose(sill)}}
	return l
}
