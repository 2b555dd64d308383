package recording

import (
	"slices"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/irobot_create_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// Type is a message type that is known only at run time.
type Type struct {
	Name      string
	New       func() msgs.Message
	Advertise func(n *ros.Node, topic string, qos ros.QoS) (publish func(msgs.Message))
	subscribe func(n *ros.Node, topic string, qos ros.QoS, handle func(msgs.Message))
}

// topics are some of one type. A latched one holds a state, which a late reader gets too.
type topics struct {
	Type
	latched bool
	names   []string
}

func streams[T any, M interface {
	*T
	msgs.Message
}](names ...string) topics {
	return topics{names: names, Type: Type{
		Name: M(nil).ROSType(),
		New:  func() msgs.Message { return M(new(T)) },
		Advertise: func(n *ros.Node, topic string, qos ros.QoS) func(msgs.Message) {
			publisher := ros.Advertise[M](n, topic, qos)
			return func(m msgs.Message) { publisher.Publish(m.(M)) }
		},
		subscribe: func(n *ros.Node, topic string, qos ros.QoS, handle func(msgs.Message)) {
			ros.Subscribe(n, topic, qos, func(m M) { handle(m) })
		},
	}}
}

func latched(t topics) topics {
	t.latched = true
	return t
}

// velocityTopics are Twist or TwistStamped, as a parameter says.
var velocityTopics = []string{"cmd_vel", "cmd_vel_nav", "cmd_vel_behavior", "cmd_vel_dock", "cmd_vel_teleop"}

// recorded lists what the nodes sense, believe and command. Pictures and what is only drawn for viewers are left out.
var recorded = []topics{
	streams[sensor_msgs.LaserScan]("scan"),
	streams[sensor_msgs.Imu]("imu"),
	streams[sensor_msgs.JointState]("joint_states"),
	streams[sensor_msgs.BatteryState]("battery_state"),
	streams[sensor_msgs.Range]("cliff/left", "cliff/front_left", "cliff/front_right", "cliff/right"),
	streams[sensor_msgs.Range]("sonar/front_left", "sonar/front", "sonar/front_right"),
	streams[nav_msgs.Odometry]("odom"),
	streams[tf2_msgs.TFMessage]("/tf"),
	streams[wend_msgs.Bumper]("bumper"),
	streams[wend_msgs.DockBeacon]("dock_beacon"),
	streams[wend_msgs.Dirt]("dirt"),
	streams[wend_msgs.FloorReflectance]("floor_reflectance"),
	streams[wend_msgs.WaterTank]("water_tank"),

	streams[geometry_msgs.PoseStamped]("goal_pose"),
	streams[geometry_msgs.PoseWithCovarianceStamped]("initialpose"),
	streams[geometry_msgs.PointStamped]("dirty_spots"),
	streams[nav2_msgs.SpeedLimit]("speed_limit"),
	streams[std_msgs.Bool]("emergency_stop", "driven_by_hand"),
	streams[std_msgs.Empty]("brake"),
	streams[wend_msgs.CleaningRequest]("cleaning_request"),
	streams[wend_msgs.CleaningCommand]("cleaning_command"),
	streams[wend_msgs.Hazards]("hazard_found"),
	streams[diagnostic_msgs.DiagnosticArray]("diagnostics"),

	latched(streams[tf2_msgs.TFMessage]("/tf_static")),
	latched(streams[rcl_interfaces.Log]("/rosout")),
	latched(streams[geometry_msgs.PoseWithCovarianceStamped]("amcl_pose")),
	latched(streams[geometry_msgs.PoseStamped]("dock_pose", "last_dock_pose", "put_down_pose")),
	latched(streams[nav_msgs.OccupancyGrid]("map", "cleaned", "surfaces", "keepout_mask")),
	latched(streams[nav_msgs.Path]("plan", "lanes", "keyframes")),
	latched(streams[std_msgs.Bool]("localized", "docked", "missed_round")),
	latched(streams[std_msgs.String]("robot_description", "behavior_trees")),
	latched(streams[wend_msgs.Calibration]("calibration")),
	latched(streams[wend_msgs.CleanerStatus]("cleaner_status")),
	latched(streams[wend_msgs.Control]("control")),
	latched(streams[wend_msgs.DeliveryStatus]("delivery_status")),
	latched(streams[wend_msgs.EnergyStatus]("energy_status")),
	latched(streams[wend_msgs.Hazards]("hazards")),
	latched(streams[wend_msgs.MissionStatus]("mission_status")),
	latched(streams[wend_msgs.Rooms]("rooms")),
	latched(streams[wend_msgs.Storeys]("floors")),
	latched(streams[wend_msgs.Zones]("zones")),

	// Parameters name the topics of these.
	streams[geometry_msgs.Twist](),
	streams[geometry_msgs.TwistStamped](),
	streams[sensor_msgs.PointCloud2](),
}

// optional lists the topics of packages that few robots have. The rclgo transport cannot subscribe without the package,
// so each is recorded only once somebody publishes it.
var optional = []topics{
	streams[irobot_create_msgs.DockStatus]("dock_status"),
	streams[irobot_create_msgs.HazardDetectionVector]("hazard_detection"),
	streams[rmf_lift_msgs.LiftState]("/lift_states"),
	streams[rmf_lift_msgs.LiftRequest]("/lift_requests"),
}

var types = func() map[string]Type {
	byName := map[string]Type{}
	for _, t := range slices.Concat(recorded, optional) {
		byName[t.Name] = t.Type
	}
	return byName
}()

// TypeNamed returns one of the types that are recorded.
func TypeNamed(name string) (Type, bool) {
	t, known := types[name]
	return t, known
}
