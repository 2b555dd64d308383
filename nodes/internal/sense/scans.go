package sense

import (
	"errors"
	"math"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

const (
	maxWaitingScans = 5
	maxRange        = 50 // m, for drivers that claim an endless one
)

// Scan is a lidar's readings in some frame. Beams are valid only during the call.
type Scan struct {
	Origin geom.Point
	Beams  []logodds.Beam
}

// OnScan calls use with each scan, seen from a frame at the scan's stamp. A
// scan that outruns its transform waits for it. Call OnScan once a locator.
func (l *Locator) OnScan(frame string, use func(Scan)) {
	var waiting []*sensor_msgs.LaserScan
	var scan Scan
	l.onTF = func() {
		for ; len(waiting) > 0; waiting = waiting[1:] {
			m := waiting[0]
			lidar, err := l.frames.Lookup(frame, m.Header.FrameID, ros.StampTime(m.Header.Stamp))
			if err == nil {
				scan.read(m, lidar)
				use(scan)
			} else if !errors.Is(err, tf.ErrTooEarly) && len(waiting) <= maxWaitingScans {
				return
			}
		}
	}
	ros.Subscribe(l.node, "scan", ros.SensorQoS(), func(m *sensor_msgs.LaserScan) {
		waiting = append(waiting, m)
		l.onTF()
	})
}

// read follows REP 117: +Inf is free space, and readings out of range say nothing.
func (s *Scan) read(m *sensor_msgs.LaserScan, lidar tf.Transform) {
	flat := func(x, y float64) geom.Point {
		p := lidar.Apply(geometry_msgs.Vector3{X: x, Y: y})
		return geom.Point{X: p.X, Y: p.Y}
	}
	s.Origin, s.Beams = flat(0, 0), s.Beams[:0]
	ahead, left := flat(1, 0).Sub(s.Origin), flat(0, 1).Sub(s.Origin)
	ray, turn := geom.Polar(1, float64(m.AngleMin)), geom.Polar(1, float64(m.AngleIncrement))
	limit := min(m.RangeMax, maxRange)
	for _, r := range m.Ranges {
		direction := ahead.Scale(ray.X).Add(left.Scale(ray.Y))
		ray = geom.Point{X: ray.X*turn.X - ray.Y*turn.Y, Y: ray.X*turn.Y + ray.Y*turn.X}
		if hit := r >= m.RangeMin && r > 0 && r <= limit; hit || math.IsInf(float64(r), 1) {
			level := direction.Len() // below 1 if the lidar is tilted
			s.Beams = append(s.Beams, logodds.Beam{Direction: direction.Scale(1 / level), Range: float64(min(r, limit)) * level, Hit: hit})
		}
	}
}
