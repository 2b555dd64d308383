package localizer

import (
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// A copy of the last message on initialpose within repeatWindow of it says nothing new.
// Nav2's BasicNavigator sends one each second until the robot is found, and each would restart the search.
const repeatWindow = 3 * time.Second

func (l *localizer) onInitialPose(m *geometry_msgs.PoseWithCovarianceStamped) {
	isRepeat := l.lastInitial != nil && *m == *l.lastInitial && l.node.Now()-l.lastInitialAt < repeatWindow
	l.lastInitial, l.lastInitialAt = m, l.node.Now()
	pose := convert.Pose(m.Pose.Pose)
	frame := strings.TrimPrefix(m.Header.FrameID, "/")
	inMapFrame := frame == convert.MapFrame || frame == ""
	finite := pose.Len()+pose.Yaw < 1e6 // The comparison is also false for NaN.
	// BasicNavigator sends this if the script has set no pose.
	isBlank := pose == geom.Pose{} && ros.StampTime(m.Header.Stamp) == 0 && m.Pose.Covariance == [36]float64{}
	switch {
	case isRepeat:
	case !inMapFrame || !finite:
		l.node.Log().Warn("ignoring initialpose: give a finite pose in the map frame")
	case !l.lifecycle.Active():
		l.node.Log().Warn("ignoring initialpose: " + l.lifecycle.Err().Error())
	case isBlank && l.isLocalized():
		l.node.Log().Info("ignoring a blank initialpose, since the robot knows where it is; give a stamp to mean the origin")
	default:
		l.initialPose = &pose
	}
}

func (l *localizer) isLocalized() bool {
	if l.estimator == nil {
		return false
	}
	_, found := l.estimator.Pose()
	return found
}
