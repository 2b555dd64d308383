package simulator

import (
	"time"

	"github.com/wend-robotics/wend/nodes/internal/ranges"
	"github.com/wend-robotics/wend/sim"
)

const sonarPeriod = 100 * time.Millisecond

func (s *simulator) startSonars() {
	for _, sonar := range sim.Sonars {
		publish := ranges.Sonar(s.node, sonar.Name, sim.SonarSpread, sim.SonarRange)
		s.node.Every(sonarPeriod, func() { publish(s.sim.Sonar(sonar.Bearing)) })
	}
}
