package navigator

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
)

// leaveEdge takes a disc away from a drop that lies along its side. Backing up leaves it just as near, and each turn to the
// way back swings a sensor over the edge. So it turns the other way, and drives forward, where its sensors guard it.
func (v *navigator) leaveEdge(t *ros.Task) error {
	const (
		turn            = 0.9 // rad
		distance, speed = 0.2, 0.1
	)
	pose, err := v.locator.Pose()
	if err != nil || v.robot.Polygon != nil {
		return nil
	}
	side := v.sideOfEdge(pose)
	if side == 0 {
		return nil
	}
	away := geom.Pose{Point: pose.Point, Yaw: pose.Yaw - side*turn}
	if !v.obstacles.updateCostmap().Fits(away.Ahead(distance)) || v.rotateTo(t, away.Yaw) != nil {
		return t.Err()
	}
	defer v.sendRecovery(drive.Twist{})
	for range int(ros.Seconds(distance/speed) / controlPeriod) {
		if v.obstacles.mustBackUp() || v.hold.Held() {
			return nil
		}
		v.sendRecovery(drive.Twist{Linear: speed})
		if err := t.Sleep(controlPeriod); err != nil {
			return err
		}
	}
	return nil
}

// sideOfEdge returns 1 if all the drops beside the robot are to its left, -1 if they are to its right, and otherwise 0.
func (v *navigator) sideOfEdge(robot geom.Pose) (side float64) {
	for _, h := range v.obstacles.floor.Hazards {
		if h.Kind != wend_msgs.HazardCliff || h.Dist(robot.Point) > 2*v.Radius {
			continue
		}
		across := robot.Local(h.Point).Y
		if math.Abs(across) < v.Radius/2 || across*side < 0 {
			return 0
		}
		side = math.Copysign(1, across)
	}
	return side
}

// backsTowardDrop reports whether reversing would take the robot's body further over a drop that it knows. The wheels may stay
// on their tracks meanwhile. But in the next turn on the spot, the one that rolls backward would meet the edge before any sensor.
func backsTowardDrop(robot geom.Pose, hazards hazard.List, radius float64) bool {
	const lookBehind, minApproach = 0.03, 0.01 // m
	now, then := math.Inf(1), math.Inf(1)
	for _, h := range hazards {
		if h.Kind == wend_msgs.HazardCliff {
			now, then = min(now, h.Dist(robot.Point)), min(then, h.Dist(robot.Ahead(-lookBehind)))
		}
	}
	return then < radius && then < now-minApproach
}

// edgeTolerance is how far, in metres, a trail may reach into a drop's margin.
const edgeTolerance = 0.01

// keepOffEdges moves a trail sideways, out of the margins of the drops that were found beside it.
// A point stays where it is if that would take it off the floor that the robot's body has covered.
func keepOffEdges(trail geom.Path, hazards hazard.List, radius float64) geom.Path {
	moved := slices.Clone(trail)
	for i, driven := range trail {
		p := driven
		for _, h := range hazards {
			if h.Kind == wend_msgs.HazardCliff && h.Dist(p) < radius+h.Radius {
				p = h.Add(geom.Polar(radius+h.Radius, p.Sub(h.Point).Angle()))
			}
		}
		if p.Dist(driven) < radius {
			moved[i] = p
		}
	}
	return moved
}
