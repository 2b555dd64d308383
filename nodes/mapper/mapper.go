// Package mapper is the node that builds the occupancy grid and localizes the robot on it, as slam_toolbox does.
// It uses SLAM or, where odometry is exact, mapping with known poses. It keeps a map for each floor of a home, and tells
// which of them the robot is on. The algorithms are in packages slam, logodds and locate.
package mapper

import (
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/internal/belief"
	"github.com/wend-robotics/wend/nodes/internal/faults"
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
	Floor         string  `param:"floor" doc:"the floor on which the robot starts, by name or id, or new; if empty, it finds out"`
}

// method is a way of mapping: by SLAM, or with known poses.
type method interface {
	// onScan takes a scan while the robot is not lost.
	onScan(sense.Scan)
	// begin and resume take the first scan after the robot was lost, on a floor without and with a map.
	begin(sense.Scan)
	resume(scan sense.Scan, robot geom.Pose)
	// odometryFrame returns the pose on the map of the frame of the scans' odometry.
	odometryFrame() geom.Pose
	// origin returns the pose at which the map began, or nil if that is unknown.
	origin() *geom.Pose

	// load goes on with another floor's pose graph, which may be nil. announce publishes it, and snapshot returns it to be stored.
	load(*storedGraph)
	announce()
	snapshot() *storedGraph
}

// mapper holds what mapping with and without SLAM have in common.
type mapper struct {
	params
	node    *ros.Node
	locator *sense.Locator
	belief  *belief.Belief
	putDown *ros.Publisher[*geometry_msgs.PoseStamped]
	maps    *ros.Publisher[*nav_msgs.OccupancyGrid]

	method  method
	store   *mapStore
	floors  *floors
	dangers *dangers
	search  *search // nil unless the robot is lost
	review  *review // nil unless the floor is under review
	recent  recentTrack
	earlier earlierMap
	dock    *geom.Pose // of the floor that is shown, if it is known

	settling     bool // true until the map of another floor may be published
	charging     bool
	atWork, held bool // whether a job is under way, and paused

	grid             *logodds.Map
	publishedVersion int // the grid's version when it was last published
	publishedAt      time.Duration
	published        grid.Occupancy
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
	m.locator = sense.NewLocator(n, m.Frames)
	m.grid = logodds.New(m.Params)
	m.belief = belief.New(n, &m.locator.Frames)
	m.maps = ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS())
	m.putDown = ros.Advertise[*geometry_msgs.PoseStamped](n, "put_down_pose", ros.LatchedQoS())

	m.method = &odometryMapper{mapper: m}
	if m.SLAM {
		m.method = newSLAMMapper(m)
	}
	if err := m.openFloors(); err != nil {
		return err
	}
	lifecycle := m.belief.Manage("slam_toolbox")
	var cover lidarCover
	m.locator.OnScanForMatching(func(scan sense.Scan) {
		if !lifecycle.Active() {
			return
		}
		cover.mask(scan.Beams, scan.Robot.Point)
		limitNoReturns(scan.Beams, m.NoReturnRange)
		m.onScan(scan)
		if robot, found := m.belief.Pose(scan); found {
			m.recent.add(robot.Point, n.Now())
			m.earlier.note(m.published, n.Now())
			m.belief.PublishPose(robot, scan, [3][3]float64{}) // In ROS, zeros mean that the covariance is unknown.
		}
	})
	m.locator.DozeOnDock(func() bool { return m.search == nil })
	n.Every(ros.Seconds(m.PublishPeriod), func() {
		if m.mapIsDue() && !m.settling {
			m.publishMap()
		}
	})
	sense.OnBattery(n, func(b sense.Battery) { m.charging = b.Charging })
	ros.Subscribe(n, "mission_status", ros.LatchedQoS(), m.onMissionStatus)
	ros.Subscribe(n, "zones", ros.LatchedQoS(), m.onZones)
	m.watchDock()
	faults.Warn(n, m.questionWarning)
	ros.Serve(n, "~/edit_floors", wend_msgs.EditStoreys, m.serveEditFloors)
	ros.Serve(n, "~/save_map", nav2_msgs.SaveMap, m.serveSaveMap)
	ros.Serve(n, "map_server/load_map", nav2_msgs.LoadMap, m.refuseLoadMap)
	return nil
}

// openFloors continues the floors in the state folder. If there are any, the robot must find out which it is on.
func (m *mapper) openFloors() (err error) {
	m.floors, err = openFloors(m.node, m.stateParams)
	if err != nil {
		return err
	}
	told, err := m.parseFloorParameter()
	if err != nil {
		return err
	}
	m.store, err = openMapStore(m)
	if err != nil {
		return err
	}
	m.dangers = m.watchDangers()
	m.floors.onPublish = m.store.file.Update
	if m.grid.Occupancy().Size() == 0 && len(m.floors.Floors) == 1 {
		m.floors.publish()
		return nil
	}
	m.belief.Reset()
	m.startSearch(reasonSwitchedOn).answer = told
	return nil
}

func (m *mapper) onScan(scan sense.Scan) {
	switch {
	case m.search == nil:
		m.method.onScan(scan)
		m.reviewScan(scan)
	// In a long turn even a scan that is far off counts as sharp. That is better than odometry alone, but no evidence of a place.
	case !scan.Blurred && scan.JitterMotion.Angular <= maxScanTurn:
		m.search.onScan(scan.Kept())
	}
}

// insertScan adds a scan to the occupancy grid, with the robot at the given pose. It reports whether that has changed
// more cells than noise does.
func (m *mapper) insertScan(scan lidar.Scan, robot geom.Pose) (showedNews bool) {
	const noiseCells = 3
	before := m.grid.Version()
	origin, beams := scan.Place(robot, m.beams)
	m.beams = beams
	if err := m.grid.Insert(origin, beams); err != nil {
		m.node.Log().Warn("dropping a scan", "error", err)
	}
	return m.grid.Version()-before > noiseCells
}

// mapIsDue reports whether the map has changed. A large one, which costs every subscriber a copy, waits while only a few cells have.
func (m *mapper) mapIsDue() bool {
	const (
		cellsPerChange = 10_000
		largeCells     = 150_000
		maxWait        = 1400 * time.Millisecond
	)
	changes := m.grid.Version() - m.publishedVersion
	mayWait := m.published.Size() > largeCells && m.node.Now()-m.publishedAt < maxWait
	if mayWait {
		return changes >= m.published.Size()/cellsPerChange
	}
	return changes != 0
}

func (m *mapper) publishMap() {
	m.publishedAt = m.node.Now()
	m.published, m.publishedVersion = m.grid.Occupancy(), m.grid.Version()
	m.maps.Publish(convert.GridMsg(m.node, m.published))
}
