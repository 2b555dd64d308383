package navigator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
)

// wheelSpin notices that odometry goes on while the robot stays in its place on the map. For a robot without a bumper,
// that is the only sign of something below the lidar.
type wheelSpin struct{ recent []fix }

// fix is the robot's pose at a scan, by odometry and on the map.
type fix struct {
	at              time.Duration
	odometry, onMap geom.Pose
}

// update returns 1 if the robot is held while it drives forward, -1 if while it reverses, and otherwise 0.
func (w *wheelSpin) update(now fix) (direction float64) {
	const (
		window    = 1500 * time.Millisecond
		minTravel = 0.2 // m by odometry
		maxShare  = 0.3 // of that, on the map
	)
	w.recent = append(slices.DeleteFunc(w.recent, func(f fix) bool { return now.at-f.at > window }), now)
	for _, earlier := range w.recent {
		travel := earlier.odometry.Local(now.odometry.Point)
		if travel.Len() >= minTravel && earlier.onMap.Dist(now.onMap.Point) < maxShare*travel.Len() {
			w.recent = w.recent[:0]
			return math.Copysign(1, travel.X)
		}
	}
	return 0
}

// watchWheels treats wheel spin as a bump across the whole front, or the rear.
func (o *obstacleLayer) watchWheels(now fix) {
	direction := o.spin.update(now)
	if direction == 0 {
		return
	}
	o.node.Log().Debug("the wheels spin", "x", float32(now.onMap.X), "y", float32(now.onMap.Y))
	var bumps hazard.List
	for _, side := range []float64{-0.5, 0, 0.5} {
		contact := now.onMap.Global(geom.Point{X: direction, Y: side}.Scale(o.radius))
		o.markContact(contact)
		bumps = append(bumps, hazard.Hazard{Kind: wend_msgs.HazardBump, Point: contact})
	}
	o.found.Publish(convert.HazardsMsg(o.node, convert.MapFrame, bumps...))
	if direction > 0 {
		o.atHazardUntil = o.node.Now() + hazardStopTime
	}
}
