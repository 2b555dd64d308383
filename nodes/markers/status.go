package markers

import (
	"fmt"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
)

// drawStatus writes above the floor what the robot is doing.
func (s *scene) drawStatus(p *picture) {
	const largeText = 1.3
	if s.extent == (extent{}) {
		return
	}
	line := s.missionLine()
	if s.delivery.State != "" {
		line = s.deliveryLine()
	}
	above := geom.Point{X: s.extent.centre().X, Y: s.extent.high.Y + largeText*p.textSize}
	p.text(emblemPen.at(textHeight), largeText, above, line)
}

func (s *scene) missionLine() string {
	m := s.mission
	switch {
	case m.State == wend_msgs.MissionStatusCleaning:
		return fmt.Sprintf("cleaning, %.0f %%", 100*m.Progress)
	case m.Outcome != "":
		return fmt.Sprintf("%s (%s: %s)", inWords(m.State), m.Job, inWords(m.Outcome))
	}
	return inWords(m.State)
}

// deliveryLine lists the orders of all floors, of which the map shows only one.
func (s *scene) deliveryLine() string {
	const maxListed = 5
	line := inWords(s.delivery.State)
	if s.delivery.Floor != "" {
		line = "floor " + s.delivery.Floor + ": " + line
	}
	queue := s.queue()
	if len(queue) > 0 {
		line += "; orders for " + strings.Join(queue[:min(len(queue), maxListed)], ", ")
	}
	if len(queue) > maxListed {
		line += fmt.Sprintf(" and %d more", len(queue)-maxListed)
	}
	return line
}
