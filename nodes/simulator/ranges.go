package simulator

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	cliffPeriod = 20 * time.Millisecond
	sonarPeriod = 100 * time.Millisecond
)

// ranger returns a function that publishes a sensor's readings, as REP 117 has them.
func (s *simulator) ranger(kind, name string, like sensor_msgs.Range) func(metres float64) {
	publisher, frame := ros.Advertise[*sensor_msgs.Range](s.node, kind+"/"+name, ros.DefaultQoS()), kind+"_"+name
	return func(metres float64) {
		m := like
		if m.Header, m.Range = convert.Header(s.node, frame), float32(metres); m.Range < m.MinRange {
			m.Range = float32(math.Inf(-1))
		}
		publisher.Publish(&m)
	}
}

func (s *simulator) offerCliffSensors() {
	const aboveFloor = 0.018 // m
	var publish []func(float64)
	for _, name := range world.CliffSensors {
		publish = append(publish, s.ranger("cliff", name, sensor_msgs.Range{RadiationType: sensor_msgs.RangeInfrared, MinRange: 0.01, MaxRange: 0.15}))
	}
	s.node.Every(cliffPeriod, func() {
		for i, seen := range s.sim.Infrared() {
			switch {
			case seen.Silent:
			case seen.SeesFloor():
				publish[i](aboveFloor)
			default:
				publish[i](math.Inf(1))
			}
		}
	})
}

func (s *simulator) offerSonars() {
	like := sensor_msgs.Range{RadiationType: sensor_msgs.RangeUltrasound, FieldOfView: sim.SonarSpread, MinRange: 0.02, MaxRange: sim.SonarRange}
	for _, sonar := range sim.Sonars {
		publish := s.ranger("sonar", sonar.Name, like)
		s.node.Every(sonarPeriod, func() { publish(s.sim.Sonar(sonar.Bearing)) })
	}
}
