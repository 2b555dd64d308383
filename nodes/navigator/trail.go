package navigator

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

const (
	trailStep    = 0.04    // m
	trailPoints  = 500_000 // 20 km; the older half is forgotten beyond that
	retraceSpeed = 0.15    // m/s
)

// note adds to the trail of where the robot has been.
func (v *navigator) note(p geom.Point) {
	if len(v.trail) == trailPoints {
		v.trail = slices.Clone(v.trail[trailPoints/2:])
	}
	if len(v.trail) == 0 || p.Dist(v.trail.End()) >= trailStep {
		v.trail = append(v.trail, p)
	}
}

// retrace drives back through a gap that the robot came by, and that has
// since closed on the map. If that fails, the next route will too.
func (v *navigator) retrace(t *ros.Task, to geom.Point, report func(geom.Pose, float64)) {
	back, ok := v.planner.retrace(t, v.trail, to)
	if !ok {
		return
	}
	v.node.Log().Debug("retracing", "length", back.Length())
	if way, err := v.routeOnTheMove(t, back[0]); err == nil {
		if _, err := v.drive(t, way, pace{speed: v.TravelSpeed}, report); err != nil {
			return
		}
	} else if v.trail.End().Dist(back[0]) > newPlace {
		return
	}
	if _, err := v.drive(t, back, pace{speed: retraceSpeed, drivenBefore: true}, report); err != nil {
		v.node.Log().Debug("retracing failed", "cause", err)
	}
}
