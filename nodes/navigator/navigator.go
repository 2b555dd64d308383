// Package navigator is the node that plans paths, follows them and recovers from failures. It does the work of Nav2's
// planner, controller and behaviour servers, and serves their actions. It also serves wander, which needs no map.
// The planners and controllers are those of package motion, and [StartWith] takes more.
package navigator

import (
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/recovery"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	drive.Body
	space.Margins
	wheels.Topics
	PlannerID      string  `param:"planner_id" doc:"grid, hybrid or one of your own; empty for grid with a disc, and hybrid with a polygon"`
	ControllerID   string  `param:"controller_id" doc:"pure_pursuit, mppi or one of your own; empty for mppi with a polygon or among people, and otherwise pure_pursuit"`
	AllowUnknown   bool    `param:"allow_unknown,live" doc:"plan through unknown space, except for goals that ask for known_floor"`
	ReverseSpeed   float64 `param:"reverse_speed" range:"0 3" doc:"m/s at which a polygon may drive backward, over floor that it has seen; 0 forbids that"`
	XYTolerance    float64 `param:"xy_tolerance,live" range:"0 10" doc:"m from a goal at which the robot has arrived; with 0 it goes as near as it can"`
	TravelSpeed    float64 `param:"travel_speed,live" range:"0.02 3" doc:"m/s on the way to a goal"`
	FollowSpeed    float64 `param:"follow_speed,live" range:"0.02 3" doc:"m/s along a given path, as when cleaning"`
	TurnRate       float64 `param:"turn_rate,live" range:"0.2 6" doc:"rad/s at most"`
	YawTolerance   float64 `param:"yaw_tolerance,live" range:"0.02 3.15" doc:"rad by which the final heading may differ from the goal's"`
	StuckAfter     float64 `param:"stuck_after,live" range:"2 600" doc:"s without progress after which the progress checker starts a recovery"`
	TimeHeadway    float64 `param:"time_headway,live" formerly:"courtesy" range:"0 10" doc:"s of travel that the robot keeps from unmapped obstacles, such as people; 0 turns this off"`
	ObstacleMemory float64 `param:"obstacle_memory" range:"0.2 60" doc:"s for which an unmapped obstacle stays in the costmap once it is out of sight"`
	PaneWidth      float64 `param:"pane_width" range:"0 10" doc:"m of glass to mark in the costmap after a bump where the lidar shows nothing; 0 marks none"`
	Recoveries     int     `param:"recoveries,live" range:"0 100" doc:"recoveries in one place before a goal is aborted"`
	HasBumper      bool    `param:"fitted.bumper" doc:"the robot has a bumper"`
}

const controlPeriod = 50 * time.Millisecond

type navigator struct {
	params
	node        *ros.Node
	locator     *sense.Locator
	hold        *sense.Hold
	obstacles   *obstacleLayer
	robot       motion.Robot
	planner     *planner
	pursuit     *purePursuit
	planners    *registry[motion.Planner]
	controllers *registry[motion.Controller]
	// predictor sends the controller's commands, and predicts the pose at which the next one takes effect.
	predictor    *sense.Predictor
	sendRecovery func(drive.Twist)
	plans        *ros.Publisher[*nav_msgs.Path]
	brake        *ros.Publisher[*std_msgs.Empty]
	// motion is held by the one goal that may move the robot.
	motion    *handover.Slot
	lifecycle *managed.Node
	selected  selection
	// speedLimit returns the m/s that are allowed at a place on the map, given the speed that the robot would drive there.
	speedLimit func(at geom.Point, speed float64) float64

	velocity      drive.Twist // from odometry
	charging      bool
	possibleDrops *possibleDrops
	trail         recovery.Trail
	trailWhenLost recovery.Trail
	isOnTrail     bool // while it drives back along that
	// glances counts the turns that the robot has made to calibrate its lidar.
	glances int
	// metDrop is true if the robot has come to a cliff while wandering, since it last got lost.
	wandering, metDrop bool
}

// Start runs the node.
func Start(n *ros.Node) error { return StartWith(n, Plugins{}) }

// StartWith is [Start] with further planners and controllers.
func StartWith(n *ros.Node, plugins Plugins) error {
	v := &navigator{node: n, params: params{
		Frames: convert.DefaultFrames(), Body: drive.Vacuum(), Margins: space.DefaultMargins(),
		TravelSpeed: 0.5, FollowSpeed: 0.3, TurnRate: 2, YawTolerance: 0.25, StuckAfter: 10, ObstacleMemory: 5, Recoveries: 4,
		AllowUnknown: true, ReverseSpeed: 0.25, HasBumper: true,
	}}
	if err := n.Declare(&v.params); err != nil {
		return err
	}
	polygon, err := v.Outline()
	if err != nil {
		return err
	}
	v.robot = motion.Robot{
		Body: v.Body, Polygon: polygon, PreferredGap: v.Preferred, ReverseSpeed: v.ReverseSpeed, Period: controlPeriod.Seconds(),
	}
	v.locator = sense.NewLocator(n, v.Frames)
	v.hold = sense.NewHold(n)
	v.hold.FollowBase()
	v.obstacles = newObstacleLayer(n, v.locator, &v.params)
	v.obstacles.onCliff = v.noteDrop
	v.obstacles.surroundings = newSurroundings(v.obstacles, v.robot)
	v.planner = &planner{obstacles: v.obstacles, grid: space.NewPlanner(v.Radius, v.Margins), bare: space.New(v.Radius, v.Margins)}
	v.pursuit = &purePursuit{navigator: v}
	if err := v.loadPlugins(plugins); err != nil {
		return err
	}
	if v.robot.Polygon != nil || !strings.EqualFold(v.controllerID(""), purePursuitID) {
		v.obstacles.surroundings.activate()
	}
	v.predictor = sense.NewPredictor(v.locator, v.Advertise(n, "cmd_vel_nav"))
	v.sendRecovery = v.Advertise(n, "cmd_vel_behavior")
	v.plans = ros.Advertise[*nav_msgs.Path](n, "plan", ros.LatchedQoS())
	v.brake = ros.Advertise[*std_msgs.Empty](n, "brake", ros.DefaultQoS())
	ros.Subscribe(n, "odom", ros.SensorQoS(), func(m *nav_msgs.Odometry) { v.velocity = convert.Twist(m.Twist.Twist) })
	sense.OnBattery(n, func(b sense.Battery) { v.charging = b.Charging })

	v.possibleDrops = newPossibleDrops(n)

	v.motion = handover.NewSlot(n)
	v.manage()
	managed.ServeAction(v.lifecycle, "navigate_to_pose", nav2_msgs.NavigateToPose, v.navigateToPose)
	managed.ServeAction(v.lifecycle, "compute_path_to_pose", nav2_msgs.ComputePathToPose, v.computePathToPose)
	managed.ServeAction(v.lifecycle, "navigate_through_poses", nav2_msgs.NavigateThroughPoses, v.navigateThroughPoses)
	managed.ServeAction(v.lifecycle, "compute_path_through_poses", nav2_msgs.ComputePathThroughPoses, v.computePathThroughPoses)
	managed.ServeAction(v.lifecycle, "follow_path", nav2_msgs.FollowPath, v.followPath)
	managed.ServeAction(v.lifecycle, "wander", wend_msgs.Wander, v.wander)
	v.locator.OnLost = v.onLocalizationLost
	anchor.Follow(n, func(c anchor.Correction) { v.trail.Warp(c.Warp) })
	forwardGoalPoses(n)
	knownfloor.Offer(n)
	v.publishCostmaps()
	return v.serveNav2()
}

// onLocalizationLost drops everything that was placed on the map by the robot's pose.
func (v *navigator) onLocalizationLost() {
	v.metDrop = false
	if len(v.trail.Path()) > 0 {
		v.trailWhenLost = v.trail
	}
	v.trail = recovery.Trail{}
	v.obstacles.clear()
}

// resumeTrail takes the trail up again if the robot has found itself where it got lost, as it does after its wheels have slipped.
func (v *navigator) resumeTrail(robot geom.Point) {
	const minOnFloor = 0.9 // the share of the trail that must lie on free floor, since the map may be another storey's by now
	trail := v.trailWhenLost
	v.trailWhenLost = recovery.Trail{}
	if !trail.EndsNear(robot) {
		return
	}
	onFloor := 0
	for _, p := range trail.Path() {
		if grid.IsFree(v.obstacles.floor.Raw.At(p, grid.Unknown)) {
			onFloor++
		}
	}
	if float64(onFloor) >= minOnFloor*float64(len(trail.Path())) {
		v.trail = trail
	}
}

// forwardGoalPoses turns each message on goal_pose, such as a click in RViz, into a goal of navigate_to_pose.
func forwardGoalPoses(n *ros.Node) {
	client := ros.NewActionClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose)
	ros.Subscribe(n, "goal_pose", ros.DefaultQoS(), func(m *geometry_msgs.PoseStamped) {
		n.Spawn(func(t *ros.Task) {
			result, err := client.Call(t, &nav2_msgs.NavigateToPoseGoal{Pose: *m}, nil)
			// The sender gets no result, so a failure is logged.
			if err != nil && result.ErrorCode != 0 {
				n.Log().Warn("cannot go to goal_pose: " + result.ErrorMsg)
			}
		})
	})
}
