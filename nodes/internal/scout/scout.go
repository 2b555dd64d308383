// Package scout drives to frontiers, for the nodes that explore. The package frontier chooses them.
package scout

import (
	"cmp"
	"errors"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/visualization_msgs"
	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// pollPeriod is how often a visit checks whether its frontier has been mapped.
const pollPeriod = 500 * time.Millisecond

// Scout visits one frontier at a time.
type Scout struct {
	node    *ros.Node
	floor   *sense.Map
	driver  knownfloor.Driver
	markers *ros.Publisher[*visualization_msgs.MarkerArray]

	goal               *ros.Goal[*nav2_msgs.NavigateToPoseResult] // of the last visit, or nil
	blindSectorsMapped bool

	// Refusal is why the navigator gave up the last visit. It is empty if it did not.
	Refusal string
}

// New returns an idle scout, which publishes the topic frontiers.
func New(n *ros.Node, floor *sense.Map, driver knownfloor.Driver) *Scout {
	markers := ros.Advertise[*visualization_msgs.MarkerArray](n, "frontiers", ros.LatchedQoS())
	return &Scout{node: n, floor: floor, driver: driver, markers: markers}
}

// Visit drives toward a target. It returns as soon as the frontier there has been mapped, with the robot still
// under way, so that the next goal takes over without a stop. If the navigator arrives or fails first,
// driving there again would not help, so Visit passes the target to blacklist.
func (s *Scout) Visit(t *ros.Task, target frontier.Target, blacklist func(frontier.Target)) error {
	facing := geom.Pose{Point: target.Goal, Yaw: target.Unknown.Sub(target.Goal).Angle()}
	s.Refusal = ""
	s.goal = s.driver.Navigate.Send(s.driver.Goals.Navigate(convert.MapPoseMsg(s.node, facing)), nil)
	for !s.goal.Done() {
		if err := t.Sleep(pollPeriod); err != nil {
			return err
		}
		if !s.goal.Done() && !target.Open(s.floor.Occupancy) {
			return nil
		}
	}
	result, err := s.goal.Wait(t)
	switch {
	case errors.Is(err, ros.ErrLost):
		// The navigator has gone, which says nothing about the target.
	case err == nil:
		blacklist(target)
	case errors.Is(err, ros.ErrAborted):
		s.Refusal = cmp.Or(result.ErrorMsg, err.Error())
		blacklist(target)
	default:
		return err
	}
	return t.Sleep(pollPeriod)
}

// Halt cancels the last visit, and waits until it has ended.
func (s *Scout) Halt(t *ros.Task) {
	if s.goal == nil {
		return
	}
	s.goal.Cancel()
	_, _ = s.goal.Wait(t) // The result does not matter, only that the robot has stopped.
	s.goal = nil
}

// PublishFrontier publishes frontier cells as markers.
func (s *Scout) PublishFrontier(cells []geom.Point) {
	m := visualization_msgs.NewMarker()
	m.Header = convert.Header(s.node, convert.MapFrame)
	m.Ns = "frontiers"
	m.Type = visualization_msgs.MarkerPoints
	m.Scale = geometry_msgs.Vector3{X: s.floor.Resolution, Y: s.floor.Resolution}
	m.Color = std_msgs.ColorRGBA{R: 1, G: 0.5, A: 1}
	m.Points = convert.PointsMsg(cells)
	s.markers.Publish(&visualization_msgs.MarkerArray{Markers: []visualization_msgs.Marker{*m}})
}

// MapBlindSectors turns the robot until it has seen what its lidar's blind sectors hide, and does nothing once that has worked.
// Those sectors leave wedges of unknown space right up to the body, through which no route leads.
func (s *Scout) MapBlindSectors(t *ros.Task, locator *sense.Locator) error {
	const (
		turn     = 0.9 // rad
		maxTurns = 4
		mapLag   = 2 * time.Second
	)
	if s.blindSectorsMapped || len(locator.Calibration.Blind) == 0 {
		return nil
	}
	// The map's first scans fix its frame, and the more there are from one pose, the better.
	if err := t.Sleep(2 * mapLag); err != nil {
		return err
	}
	for range maxTurns {
		pose, err := locator.Await(t)
		if err != nil {
			return err
		}
		pose.Yaw += turn
		// A failure to turn is not an error here. The planner reports it if it then finds no route.
		_, err = s.driver.Navigate.Call(t, s.driver.Goals.Navigate(convert.MapPoseMsg(s.node, pose)), nil)
		s.blindSectorsMapped = err == nil
		if err := t.Sleep(mapLag); err != nil || !s.hasWedgeAt(pose.Point) {
			return err
		}
	}
	return nil
}

// hasWedgeAt reports whether the map has unknown cells under the robot.
func (s *Scout) hasWedgeAt(robot geom.Point) bool {
	const leastRadius = 0.12 // m, of any body
	for i := range s.floor.Raw.Disc(robot, leastRadius) {
		if s.floor.Raw.Cells[i] == grid.Unknown {
			return true
		}
	}
	return false
}
