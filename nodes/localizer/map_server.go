package localizer

import (
	"errors"
	"os"
	"strings"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/locate"
)

// loadMap reads a map, publishes it and starts to localize on it. After an error, the previous map stays in use.
func (l *localizer) loadMap(path string) (*nav_msgs.OccupancyGrid, error) {
	m, err := mapfile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := m.CheckWalls(); err != nil {
		return nil, err
	}
	if m.Warning != "" {
		l.node.Log().Warn(m.Warning)
	}
	l.belief.Reset()
	l.lastInitial = nil
	l.prepareMap(m.Occupancy)
	msg := convert.GridMsg(l.node, m.Occupancy)
	l.maps.Publish(msg)
	return msg, nil
}

// prepareMap replaces the estimator with one for a new map, which is prepared on a background goroutine. The result is
// dropped if another map has been loaded in the meantime.
func (l *localizer) prepareMap(occupancy grid.Occupancy) {
	l.estimator = nil
	l.loadCount++
	load := l.loadCount
	var prepared *locate.Map
	l.node.Go(func() { prepared = locate.NewMap(occupancy) }, func() {
		if load == l.loadCount {
			l.estimator = locate.New(prepared, l.scanOdom)
		}
	})
}

func (l *localizer) serveLoadMap(request *nav2_msgs.LoadMapRequest) *nav2_msgs.LoadMapResponse {
	if err := l.lifecycle.Err(); err != nil {
		l.node.Log().Error("cannot load the map: " + err.Error())
		return &nav2_msgs.LoadMapResponse{Result: nav2_msgs.LoadMapResponseResultUndefinedFailure}
	}
	path := strings.TrimPrefix(request.MapURL, "file://")
	m, err := l.loadMap(path)
	if err == nil {
		return &nav2_msgs.LoadMapResponse{Map: *m}
	}
	l.node.Log().Error("cannot load the map: " + err.Error())

	_, statErr := os.Stat(path)
	switch {
	case statErr != nil:
		return &nav2_msgs.LoadMapResponse{Result: nav2_msgs.LoadMapResponseResultMapDoesNotExist}
	case errors.Is(err, mapfile.ErrImage):
		return &nav2_msgs.LoadMapResponse{Result: nav2_msgs.LoadMapResponseResultInvalidMapData}
	default:
		return &nav2_msgs.LoadMapResponse{Result: nav2_msgs.LoadMapResponseResultInvalidMapMetadata}
	}
}
