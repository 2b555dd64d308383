package mapper

import (
	"errors"
	"strings"

	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
)

// serveSaveMap is the service of Nav2's map_saver. That service has no field for an error, so the error is logged.
func (m *mapper) serveSaveMap(request *nav2_msgs.SaveMapRequest) *nav2_msgs.SaveMapResponse {
	err := m.saveMap(request)
	if err != nil {
		m.node.Log().Error("cannot save the map: " + err.Error())
	}
	return &nav2_msgs.SaveMapResponse{Result: err == nil}
}

// saveMap writes the map in map_server's format. It ignores the request's thresholds, because the map is trinary.
func (m *mapper) saveMap(request *nav2_msgs.SaveMapRequest) error {
	occupancy := m.grid.Occupancy()
	if occupancy.Size() == 0 {
		return errors.New("there is no map yet")
	}
	if request.MapTopic != "" && m.node.Resolve(request.MapTopic) != m.node.Resolve("map") {
		return errors.New("map_topic: the mapper saves only its own map; leave this empty")
	}
	path := strings.TrimPrefix(request.MapURL, "file://")
	return mapfile.Save(occupancy, path, request.ImageFormat)
}

// refuseLoadMap answers the clients of Nav2's map_server, which would otherwise wait for ever.
func (m *mapper) refuseLoadMap(*nav2_msgs.LoadMapRequest) *nav2_msgs.LoadMapResponse {
	m.node.Log().Error("cannot load a map while making one; start Wend on a saved map")
	return &nav2_msgs.LoadMapResponse{Result: nav2_msgs.LoadMapResponseResultUndefinedFailure}
}
