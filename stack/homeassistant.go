package stack

import "github.com/wend-robotics/wend/nodes/homeassistant"

// homeAssistant is in no list of nodes by default, because it sends the map of a home away from the robot.
func homeAssistant() component { return component{HomeAssistant, homeassistant.Start} }
