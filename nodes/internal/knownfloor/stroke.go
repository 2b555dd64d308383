package knownfloor

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/ros"
)

const (
	// poseSpacing is in metres. Nav2's controllers steer by the poses, and not by the lines between them.
	poseSpacing = 0.05
	// goalReach is how near, in metres, a path may pass to its own end. Nav2 takes a robot there to have arrived.
	goalReach = 0.15
	// foreignGap is in metres. Another controller cuts corners, and does not bend a path away from what the lidar sees.
	foreignGap = 0.04
)

// Margins returns the gaps that a path must keep, for the navigator that is to follow it.
func (g *Goals) Margins(own space.Margins) space.Margins {
	if g.Offered() {
		return own
	}
	return space.Margins{Least: max(own.Least, foreignGap), Preferred: max(own.Preferred, foreignGap)}
}

// Follow returns the goals of follow_path that drive a path exactly, one after the other.
// Wend's navigator takes any path as one goal.
func (g *Goals) Follow(n *ros.Node, path geom.Path) (goals []*nav2_msgs.FollowPathGoal) {
	parts := []geom.Path{path}
	if !g.Offered() {
		parts = openParts(path.Densify(poseSpacing))
	}
	for _, part := range parts {
		goals = append(goals, &nav2_msgs.FollowPathGoal{Path: *convert.PathMsg(n, part), ControllerID: g.id})
	}
	return goals
}

// openParts cuts a dense path into long parts, of which none comes near its own end before it ends.
func openParts(path geom.Path) (parts []geom.Path) {
	for {
		count := len(path)
		for passesItsEnd(path[:count]) {
			count--
		}
		parts = append(parts, path[:count])
		if count == len(path) {
			return parts
		}
		path = path[count-1:]
	}
}

func passesItsEnd(path geom.Path) bool {
	remaining := 0.0
	for i := len(path) - 2; i >= 0; i-- {
		remaining += path[i].Dist(path[i+1])
		if remaining > 2*goalReach && path[i].Dist(path.End()) < goalReach {
			return true
		}
	}
	return false
}
