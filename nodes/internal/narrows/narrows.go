// Package narrows takes a robot into the gaps that only the map's cells close.
//
// A cell is occupied if an obstacle fills any of it, so a slanted or noisy wall is up to a cell thicker on the map than it is.
// Wend's navigator follows a path through such a gap for as long as the lidar shows room, but plans none.
package narrows

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/scout"
	"github.com/wend-robotics/wend/ros"
)

// Costmap returns the costmap of a robot that may overlap the lidar's obstacles by most of a cell. What the map has beyond the raw
// one is hazards and zones, which the robot keeps clear of as ever.
func Costmap(m, raw grid.Occupancy, radius float64, margins space.Margins) *space.Space {
	restricted := grid.New[bool](m.Layout)
	for i, value := range m.Cells {
		restricted.Cells[i] = value == grid.Occupied && raw.Cells[i] != grid.Occupied
	}
	m = m.Clone()
	for i, in := range grid.Grow(restricted, math.Sqrt2*m.Resolution).Cells {
		if in {
			m.Cells[i] = grid.Occupied
		}
	}
	overlap := min(0.8*m.Resolution, radius/2)
	margins.Preferred += overlap
	return space.New(radius-overlap, margins).On(m)
}

// Way plans a route in a thin costmap. It returns the part from a little before that leaves the nodes which the robot can reach
// in its usual one. It is nil if there is no route.
func Way(thin *space.Space, reachable grid.Mask, from, to geom.Point) geom.Path {
	const runUp = 4 // points
	route, err := thin.Route(from, to, math.Inf(1))
	if err != nil {
		return nil
	}
	route = route.Densify(reachable.Resolution)
	last := 0
	for i, p := range route {
		if reachable.At(p, false) {
			last = i
		}
	}
	return route[max(0, last-runUp):]
}

// Driver sends the goals. The navigator's giving up on one is no error.
type Driver struct {
	node     *ros.Node
	Goals    *knownfloor.Goals
	Navigate *scout.Navigator
	Follow   *ros.ActionClient[*nav2_msgs.FollowPathGoal, *nav2_msgs.FollowPathResult, *nav2_msgs.FollowPathFeedback]
}

// NewDriver makes the clients of the navigator.
func NewDriver(n *ros.Node) Driver {
	return Driver{
		node: n, Goals: knownfloor.NewGoals(n),
		Navigate: knownfloor.NewClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose),
		Follow:   knownfloor.NewClient(n, "follow_path", nav2_msgs.FollowPath),
	}
}

// GoTo drives to a pose.
func (d Driver) GoTo(t *ros.Task, pose geom.Pose) (arrived bool, err error) {
	_, err = d.Navigate.Call(t, d.Goals.Navigate(convert.MapPoseMsg(d.node, pose)), nil)
	return err == nil, unlessAborted(err)
}

// Along drives a path that begins at the robot. It does nothing with another navigator than Wend's, which may not mind the lidar.
func (d Driver) Along(t *ros.Task, path geom.Path) error {
	if !d.Goals.Offered() {
		return nil
	}
	_, err := d.Follow.Call(t, d.Goals.Follow(d.node, path)[0], nil)
	return unlessAborted(err)
}

// BackOut drives back along the part of a way that lies behind the robot.
func (d Driver) BackOut(t *ros.Task, way geom.Path, robot geom.Point) error {
	nearest := slices.MinFunc(way, func(a, b geom.Point) int { return cmp.Compare(a.Dist(robot), b.Dist(robot)) })
	back := slices.Clone(way[:1+slices.Index(way, nearest)])
	slices.Reverse(back)
	return d.Along(t, back)
}

// Start returns the pose from which a path is driven.
func Start(path geom.Path) geom.Pose {
	return geom.Pose{Point: path[0], Yaw: path[min(1, len(path)-1)].Sub(path[0]).Angle()}
}

func unlessAborted(err error) error {
	if errors.Is(err, ros.ErrAborted) {
		return nil
	}
	return err
}
