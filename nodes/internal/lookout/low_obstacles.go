package lookout

import (
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/hazard"
)

// LowObstacles returns the hazards that may be a pet. The lidar cannot show that one has gone, so it must be forgotten and tried again.
func LowObstacles(all hazard.List) hazard.List {
	stays := func(h hazard.Hazard) bool { return h.Kind != wend_msgs.HazardEcho && h.Kind != wend_msgs.HazardBump }
	return slices.DeleteFunc(slices.Clone(all), stays)
}
