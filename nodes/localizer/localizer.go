// Package localizer is the node that serves a saved map and localizes the robot on it. It runs in place of the mapper, and
// does the jobs of Nav2's map_server and AMCL. The algorithms are in package locate.
package localizer

import (
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/nodes/internal/belief"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	Map string `param:"yaml_filename" doc:"a map_server map; if empty, the node waits for load_map"`
}

type localizer struct {
	node      *ros.Node
	belief    *belief.Belief
	maps      *ros.Publisher[*nav_msgs.OccupancyGrid]
	lifecycle *managed.Node

	loadCount   int               // the number of maps that have been loaded
	estimator   *locate.Localizer // nil until a map has been prepared
	scanOdom    geom.Pose         // the last known pose on the map of the frame of the scans' odometry
	initialPose *geom.Pose        // from the topic initialpose, until the next scan applies it

	lastInitial   *geometry_msgs.PoseWithCovarianceStamped // the last message on that topic for this map, or nil
	lastInitialAt time.Duration
}

// Start runs the node.
func Start(n *ros.Node) error {
	p := params{Frames: convert.DefaultFrames()}
	if err := n.Declare(&p); err != nil {
		return err
	}
	locator := sense.NewLocator(n, p.Frames)
	l := &localizer{
		node:   n,
		belief: belief.New(n, &locator.Frames),
		maps:   ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS()),
	}
	l.lifecycle = l.belief.Manage("map_server")
	l.belief.SetLost()
	if p.Map != "" {
		if _, err := l.loadMap(p.Map); err != nil {
			return err
		}
	}
	locator.OnScanForMatching(func(s sense.Scan) { l.onScan(s.Kept()) })
	locator.DozeOnDock(func() bool { return !locator.Lost() })
	ros.Subscribe(n, "initialpose", ros.DefaultQoS(), l.onInitialPose)
	ros.Serve(n, "~/load_map", nav2_msgs.LoadMap, l.serveLoadMap)
	if n.Resolve("map_server/load_map") != n.Resolve("~/load_map") {
		ros.Serve(n, "map_server/load_map", nav2_msgs.LoadMap, l.serveLoadMap)
	}
	return nil
}

func (l *localizer) onScan(scan sense.Scan) {
	if l.estimator == nil || !l.lifecycle.Active() {
		return
	}
	if l.initialPose != nil {
		l.estimator.Suggest(*l.initialPose)
		l.initialPose = nil
		l.belief.Reset()
	}
	if scan.Blurred {
		l.estimator.AddBlurred(scan.Scan)
		if !l.isLocalized() {
			l.belief.SetLost()
		}
		l.belief.UpdateBlurred(scan, l.estimator.MatchPosition)
		return
	}

	l.estimator.Add(scan.Scan)
	if robot, found := l.estimator.Pose(); found {
		l.scanOdom = robot.Compose(scan.Odometry.Inverse())
		l.belief.Update(robot, scan)
		l.belief.PublishPose(robot, scan, l.estimator.Covariance())
	} else {
		l.belief.SetLost()
	}
	l.belief.Relocalize(l.estimator)
}
