// Package mapper is the node that builds the occupancy grid and localizes the robot on it, as slam_toolbox does.
// It uses SLAM or, where odometry is exact, mapping with known poses. The algorithms are in packages slam and logodds.
package mapper

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/internal/belief"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// stateParams lets params embed a second type that is named Params.
type stateParams = state.Params

type params struct {
	convert.Frames
	logodds.Params
	stateParams
	SLAM          bool    `param:"slam" doc:"correct the pose by scan matching; false trusts the odometry, and is the default with ideal sensors"`
	NoReturnRange float64 `param:"no_return_range" range:"0 50" doc:"m that a ray without a return clears; lower it where there is glass"`
	PublishPeriod float64 `param:"publish_period" range:"0.1 0.9" doc:"s between maps, while the map changes"`
}

// mapper holds what mapping with and without SLAM have in common.
type mapper struct {
	params
	node   *ros.Node
	belief *belief.Belief
	maps   *ros.Publisher[*nav_msgs.OccupancyGrid]

	grid             *logodds.Map
	publishedVersion int            // the grid's version when it was last published
	publishedCells   int            // its size then
	beams            []logodds.Beam // a buffer
}

// Start runs the node. It uses SLAM unless the parameter slam is false.
func Start(n *ros.Node) error { return start(n, true) }

// StartExact is like [Start], for a robot whose odometry is exact. It uses SLAM only if the parameter slam is true.
func StartExact(n *ros.Node) error { return start(n, false) }

func start(n *ros.Node, slamByDefault bool) error {
	m := &mapper{node: n}
	m.params = params{
		Frames:        convert.DefaultFrames(),
		Params:        logodds.Defaults(),
		SLAM:          slamByDefault,
		NoReturnRange: 6,
		PublishPeriod: 0.5,
	}
	if err := n.Declare(&m.params); err != nil {
		return err
	}
	locator := sense.NewLocator(n, m.Frames)
	m.grid = logodds.New(m.Params)
	m.belief = belief.New(n, &locator.Frames)
	m.maps = ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS())

	var withSLAM *slamMapper
	var onScan func(sense.Scan)
	if m.SLAM {
		withSLAM = newSLAMMapper(m)
		onScan = withSLAM.onScan
	} else {
		onScan = (&odometryMapper{mapper: m}).onScan
	}
	if err := m.persist(withSLAM); err != nil {
		return err
	}
	lifecycle := m.belief.Manage("slam_toolbox")
	locator.OnScanForMatching(func(scan sense.Scan) {
		if !lifecycle.Active() {
			return
		}
		limitNoReturns(scan.Beams, m.NoReturnRange)
		onScan(scan)
		if robot, found := m.belief.Pose(scan); found {
			m.belief.PublishPose(robot, scan, [3][3]float64{}) // In ROS, zeros mean that the covariance is unknown.
		}
	})
	n.Every(ros.Seconds(m.PublishPeriod), func() {
		if m.grid.Version() != m.publishedVersion {
			m.publishMap()
		}
	})
	ros.Serve(n, "~/save_map", nav2_msgs.SaveMap, m.serveSaveMap)
	ros.Serve(n, "map_server/load_map", nav2_msgs.LoadMap, m.refuseLoadMap)
	return nil
}

// limitNoReturns shortens each beam without a return to at most maxRange, in place.
func limitNoReturns(beams []logodds.Beam, maxRange float64) {
	for i, b := range beams {
		if !b.Hit {
			beams[i].Range = min(b.Range, maxRange)
		}
	}
}

// insertScan adds a scan to the occupancy grid, with the robot at the given pose.
func (m *mapper) insertScan(scan lidar.Scan, robot geom.Pose) {
	origin, beams := scan.Place(robot, m.beams)
	m.beams = beams
	if err := m.grid.Insert(origin, beams); err != nil {
		m.node.Log().Warn("dropping a scan", "error", err)
	}
}

func (m *mapper) publishMap() {
	occupancy := m.grid.Occupancy()
	m.publishedVersion = m.grid.Version()
	m.publishedCells = occupancy.Size()
	m.maps.Publish(convert.GridMsg(m.node, occupancy))
}
