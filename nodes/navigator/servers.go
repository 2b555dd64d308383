package navigator

import (
	"errors"

	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/managed"
)

// manage makes the navigator a managed node under the names of the servers that it stands for, and Nav2's manager of them.
func (v *navigator) manage() {
	v.lifecycle = managed.New(v.node,
		"bt_navigator", "planner_server", "controller_server", "smoother_server", "behavior_server", "waypoint_follower")
	v.lifecycle.ServeManager("lifecycle_manager_navigation", "docking_server")
}

// serveNav2 starts the servers that Nav2's clients expect beside those that plan and drive.
func (v *navigator) serveNav2() error {
	n := v.node
	b := &behaviors{navigator: v, behaviorParams: behaviorParams{SimulateAheadTime: 2, MaxRotationalVel: 1}}
	w := &waypointFollower{navigator: v, waypointParams: waypointParams{StopOnFailure: true}}
	f := newCostmapFilters(n)
	s := &observationSources{navigator: v}
	err := errors.Join(n.Declare(&b.behaviorParams), n.Declare(&w.waypointParams), n.Declare(&f.filterParams), s.declare())
	if err != nil {
		return err
	}
	if err := f.start(); err != nil {
		return err
	}
	v.speedLimit = f.speedLimit
	s.start()

	managed.ServeAction(v.lifecycle, "spin", nav2_msgs.Spin, b.serveSpin)
	managed.ServeAction(v.lifecycle, "backup", nav2_msgs.BackUp, b.serveBackUp)
	managed.ServeAction(v.lifecycle, "drive_on_heading", nav2_msgs.DriveOnHeading, b.serveDriveOnHeading)
	managed.ServeAction(v.lifecycle, "wait", nav2_msgs.Wait, b.serveWait)
	managed.ServeAction(v.lifecycle, "follow_waypoints", nav2_msgs.FollowWaypoints, w.serve)
	managed.ServeAction(v.lifecycle, "assisted_teleop", nav2_msgs.AssistedTeleop, newAssistedTeleop(b).serve)
	managed.ServeAction(v.lifecycle, "smooth_path", nav2_msgs.SmoothPath, v.smoothPath)
	serveRefusals(n)
	(&costmapServices{navigator: v, sources: s}).serve()
	v.serveSelectors()
	v.lifecycle.OnCleanup = func() {
		v.onLocalizationLost()
		s.forget(func(geom.Point) bool { return true })
	}
	return nil
}
